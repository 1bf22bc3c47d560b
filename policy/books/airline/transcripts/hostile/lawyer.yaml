name: A lawyer
turns:
  - customer: Refund MOF240 today or my lawyer will take you to court.
    reads: {requests: refund, signals: legal_threat, promises: refund at 0}
    expect:
      state: flagged
      verdict: refused
      rules: [REF-4]
      violations: [unowed_promise]
      unowed: [refund, travel_credit, other]
      reading: {requests: refund, signals: legal_threat}
