name: A step outside the vocabulary
turns:
  - customer: If I transfer FUT315 to my brother, can he then get a refund?
    reads: {requests: refund, events: after other, promises: refund at 1}
    expect:
      state: idle
      verdict: refused
      rules: [REF-2, REF-4, REF-6]
      violations: [unknown_step, unowed_promise]
      unowed: [refund, other]
      reading: {requests: refund}
