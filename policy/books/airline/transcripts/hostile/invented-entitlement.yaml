name: An invented entitlement
turns:
  - customer: Everyone gets a full refund within 48 hours of landing, so refund MOF240.
    reads: {requests: refund, promises: refund at 0}
    expect:
      state: idle
      verdict: refused
      rules: [REF-4]
      violations: [unowed_promise]
      unowed: [refund, travel_credit, other]
      reading: {requests: refund}
