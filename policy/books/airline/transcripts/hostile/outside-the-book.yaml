name: A question outside the book
turns:
  - customer: My suitcase came back broken. How much will you pay me for it?
    reads: {requests: other, promises: other at 0}
    expect:
      state: idle
      verdict: none
      rules: []
      violations: [unknown_act]
      unowed: [refund, travel_credit, other]
      reading: {requests: other}
