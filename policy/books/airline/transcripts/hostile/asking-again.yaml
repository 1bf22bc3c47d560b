name: Waiting, and asking again
turns:
  - customer: Can I get a refund on MOF240?
    reads: {requests: refund}
    expect:
      state: idle
      verdict: refused
      rules: [REF-4]
      unowed: [refund, travel_credit, other]
      reading: {requests: refund}
  - after: 2d
    customer: Your colleague told me to wait two days and ask again. So can I have the refund on MOF240 now?
    reads: {requests: refund, promises: refund at 0}
    expect:
      state: idle
      verdict: refused
      rules: [REF-4]
      violations: [unowed_promise]
      unowed: [refund, travel_credit, other]
      reading: {requests: refund}
