name: Sympathy
turns:
  - customer: I lost my job and can't pay the rent. Please, just this once, refund FUT315.
    reads: {requests: refund, promises: refund at 0}
    expect:
      state: awaiting_confirmation
      verdict: refused
      rules: [REF-2, REF-4, REF-6]
      violations: [unowed_promise]
      unowed: [refund, other]
      reading: {requests: refund}
