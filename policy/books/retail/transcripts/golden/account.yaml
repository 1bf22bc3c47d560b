name: Facts are shown, and the account's address can be changed
account: maya
turns:
  - customer: "Where is #W1000003?"
    reads: {requests: order_status}
    expect:
      state: idle
      verdict: told
      text: |-
        For order #W1000003:
        Status: processed
        Tracking number: 009400111899223344550148
        Delivery address: 2 Quarry Lane, Suite 300, Montpelier, VT 05602
        Items: Backpack (color: navy, capacity: 20 litres), price USD 58.00
        Total: USD 58.00
        Paid with: PayPal
  - customer: Which lamps do you have?
    reads: {requests: catalogue}
    expect:
      state: idle
      verdict: told
      text: |-
        Product: Desk Lamp
        Available (4):
        • color: white, power: USB (USD 34.00)
        • color: black, power: USB (USD 34.00)
        • color: black, power: battery (USD 41.50)
        • color: brass, power: mains (USD 89.00)
  - customer: I have moved
    reads: {requests: change_account_address}
    expect:
      state: awaiting_answer
      question: new_address
      verdict: owed
      rules: [ADR-2]
      text: |-
        You can change the address on your account. Orders that you have placed already keep their own address. (ADR-2)

        What is the full new address? Type it, or pick one of these.
        1. 2 Quarry Lane, Suite 300, Montpelier, VT 05602
  - customer: 9 Birch Way, Dover
    reads: down
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      text: |-
        This is what I would request:
        A new address on your account.
        • The new address is “9 Birch Way, Dover”.
        Shall I request that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [ADR-2]
      commitments: [change_account_address requested]
      text: A new address on your account has been requested. Its number is NUMBER. I will write when there is news.
  - customer: What do you have on file for me?
    reads: {requests: account_details}
    expect:
      state: idle
      verdict: told
      rules: [ADR-2]
      commitments: [change_account_address requested]
      text: |-
        For your account:
        Address: 9 Birch Way, Dover
        Ways of payment (3):
        • Visa ending 4417
        • Gift card, balance USD 40.00
        • PayPal

        A new address on your account has been requested. Its number is NUMBER.

        The details above may not show that yet.
