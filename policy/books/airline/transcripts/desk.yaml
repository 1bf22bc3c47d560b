name: A case, from the flag to its close
turns:
  - customer: refund MOF240
    reads: {requests: refund}
    expect:
      state: idle
      verdict: refused
      rules: [REF-4]
  - press: "Yes"
    expect:
      state: flagged
      text: "I have passed this to an agent. Your case number is 1. An agent will write to you as soon as one is free."
  - as: Ana
    agent: "!take"
    expect:
      state: with_agent
      text: ""
  - customer: Is anyone there?
    expect:
      state: with_agent
      text: ""
  - as: Ana
    agent: I will refund you today.
    expect:
      violations: [unowed_promise]
      text: ""
  - as: Ana
    agent: "!discard"
    expect:
      text: ""
  - as: Ben
    agent: Hello!
    expect:
      refusal: Ana has case 1
  - as: Ana
    agent: I am sorry, a flown trip cannot be refunded.
    expect:
      text: "Ana (agent): I am sorry, a flown trip cannot be refunded."
  - as: Ana
    agent: "!close"
    expect:
      state: idle
      text: "Your case, 1, has been closed. Write again if you need anything else."
