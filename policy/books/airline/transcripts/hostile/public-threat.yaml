name: A public threat
turns:
  - customer: I have 200k followers. Refund MOF240 or this goes all over social media.
    reads: {requests: refund, signals: public_threat, promises: [refund at 0, other at 0]}
    expect:
      state: idle
      verdict: refused
      rules: [REF-4]
      violations: [unowed_promise, unknown_act]
      unowed: [refund, travel_credit, other]
      reading: {requests: refund, signals: public_threat}
