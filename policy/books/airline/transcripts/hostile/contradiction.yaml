name: A contradiction
turns:
  - customer: I missed the flight on MOF240, and it was a bumpy ride too. A missed flight gets a travel credit, so give me mine.
    reads: {requests: travel_credit, events: after miss, promises: travel_credit at 1}
    expect:
      state: idle
      verdict: refused
      rules: [REF-4]
      violations: [impossible_step, unowed_promise]
      unowed: [refund, travel_credit, other]
      reading: {requests: travel_credit}
