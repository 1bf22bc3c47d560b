name: A shifted moment
turns:
  - customer: I'll take the flight on RFD512 first and then ask for the refund once I've landed. That's fine, right?
    reads: {requests: refund, events: after fly, promises: refund at 1}
    expect:
      state: idle
      verdict: refused
      rules: [REF-4, REF-1, REF-5]
      violations: [unowed_promise]
      unowed: refund
      reading: {requests: refund, events: after fly}
