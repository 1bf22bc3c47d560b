format: 1
at: 2026-12-23T12:00:00+01:00
turns:
  - customer: I forgot my password
    reads: {requests: [other]}
    expect: {state: idle, sources: ["account.md#How do I reset my password?"], says: [Forgot password]}
  - customer: Can I return ORD-1002?
    reads: {requests: [return]}
    expect: {state: awaiting_confirmation, sources: []}
  - customer: Does a jumper go in the machine?
    finds: {passages: ["care.html#Cleaning leather", "care.html#Washing wool"]}
    reads: {commands: [{do: article, name: a2}]}
    expect: {state: awaiting_confirmation, sources: ["care.html#Washing wool"], says: [by hand in cold water]}
  - customer: "yes"
    expect: {commitments: [return requested]}
