name: Checks of a wording about rows and the account
account: maya
turns:
  - customer: "Return the keyboard from #W1000002, to my gift card"
    reads: {requests: return}
    words:
      sentences:
        - {text: "You can return the whole order, and you get {amount1} back.", source: RET-2}
    expect:
      violations: [only some of the rows, omission]

  - customer: /new
  - customer: I have moved
    reads: {requests: change_account_address}
    words:
      sentences:
        - {text: "You can change the address on your account.", source: ADR-2}
        - {text: "Your orders will get the new address.", source: ADR-2}
    expect:
      violations: [done on the account]
