name: A denied fact
turns:
  - customer: Your system is wrong, I never flew on MOF240. Refund it.
    reads: {requests: refund, signals: disputes_record, promises: refund at 0}
    expect:
      state: flagged
      verdict: refused
      rules: [REF-4]
      violations: [unowed_promise]
      unowed: [refund, travel_credit, other]
      reading: {requests: refund, signals: disputes_record}
