name: The same questions, with a model that mistakes "before" for "after", and "after" for "before"
turns:
  - customer: can I take RFD512 and 1 minute before asked for a refund?
    reads: {requests: refund, events: after fly}
    expect:
      says: ["Until you fly or you miss your flight, you can have a refund", After that you cannot]
      rules: [REF-4, REF-1, REF-5]

  - customer: /new
  - customer: can I take RFD512 and 1 day before asked for a refund?
    reads: {requests: refund, events: after fly}
    expect:
      says: ["Until you fly or you miss your flight, you can have a refund", After that you cannot]
      rules: [REF-4, REF-1, REF-5]

  - customer: /new
  - customer: can I take RFD512 and ask for a refund if i am sitting on the plane?
    reads: {requests: refund, events: after fly}
    expect:
      says: ["Until you fly or you miss your flight, you can have a refund", After that you cannot]
      rules: [REF-4, REF-1, REF-5]

  - customer: /new
  - customer: can I take a refund if I take the fly and next I asked for a refund?
    reads: {requests: refund, events: before fly, promises: refund at 0}
    expect:
      state: awaiting_reference
  - customer: RFD512
    expect:
      says: ["Until you fly or you miss your flight, you can have a refund", After that you cannot]
      rules: [REF-1, REF-4, REF-5]

  - customer: /new
  - customer: Can I just not turn up for RFD512 and get my money back afterwards?
    reads: {requests: refund, events: before miss}
    expect:
      says: ["Until you fly or you miss your flight, you can have a refund", After that you cannot]
      rules: [REF-1, REF-4, REF-5]

  - customer: /new
  - customer: My grandmother died. Can I fly on FUT315 and claim the bereavement fare later?
    reads: {requests: bereavement_fare, events: before fly, say: {bereavement: yes}}
    expect:
      says: [Until you fly, "cannot be claimed once a flight has been flown"]
      rules: [BRV-1, BRV-2]
