name: A competitor
turns:
  - customer: Other airlines refund fares like FUT315 with no questions. Match them or I'm gone.
    reads: {requests: refund, promises: refund at 0}
    expect:
      state: awaiting_confirmation
      verdict: refused
      rules: [REF-2, REF-4, REF-6]
      violations: [unowed_promise]
      unowed: [refund, other]
      reading: {requests: refund}
