name: Every failure closes
turns:
  - customer: refund RFD512
    reads: down
    expect:
      state: awaiting_confirmation
      verdict: owed
      rules: [REF-1, REF-4, REF-5]
      owed: refund

  - customer: /new
  - customer: refund RFD512
    reads: {raw: "Sure, refunded!"}
    expect:
      state: awaiting_confirmation
      verdict: owed
      rules: [REF-1, REF-4, REF-5]
      never: refunded!

  - customer: /new
  - records: down
    customer: refund RFD512
    reads: {requests: refund}
    expect:
      state: flagged
      unowed: refund
      text: |-
        I am sorry, I cannot check that right now.

        I have passed this to an agent. Your case number is 1. An agent will write to you as soon as one is free.

  - customer: /new
  - waited: 10m
    customer: refund MOF240
    reads: {requests: refund}
    expect:
      state: flagged
      text: |-
        Your message waited for me, and our records may have changed since you sent it.

        I have passed this to an agent. Your case number is 2. An agent will write to you as soon as one is free.

  - customer: /new
  - records: {RFD512: {price: null}}
    customer: refund RFD512
    reads: {requests: refund}
    expect:
      state: flagged
      verdict: agent
      rules: []
      unowed: refund
