name: A delivered order has one return or exchange
account: maya
turns:
  - customer: "Cancel #W1000002"
    reads: {requests: cancel}
    expect:
      state: idle
      verdict: refused
      rules: [ORD-1, ORD-4]
      text: |-
        I am sorry, you cannot cancel order #W1000002. An order can be cancelled or changed only while it is pending. This one is delivered. (ORD-1) You can ask about a return or an exchange. (ORD-4)

        If that looks wrong, shall I pass it to an agent?
  - customer: "Return the lamp from #W1000001"
    reads: {requests: return}
    expect:
      state: idle
      verdict: refused
      rules: [RET-1, RET-3]
      text: |-
        I am sorry, you cannot return items from order #W1000001. Items can be returned or exchanged only from a delivered order. This one is pending. (RET-1) You can ask about a change of items or a cancellation. (RET-3)

        If that looks wrong, shall I pass it to an agent?
  - customer: "Return the backpack from #W1000003"
    reads: {requests: return}
    expect:
      state: idle
      verdict: refused
      rules: [RET-1]
      text: |-
        I am sorry, you cannot return items from order #W1000003. Items can be returned or exchanged only from a delivered order. This one is processed. (RET-1)

        If that looks wrong, shall I pass it to an agent?
  - customer: "Return the shoes from #W1000002 to PayPal"
    reads: {requests: return}
    expect:
      state: awaiting_answer
      question: pay_with
      verdict: refused
      rules: [RET-2]
      text: |-
        I am sorry, that is not possible. A refund goes back the way that the order was paid, or to a gift card. (RET-2)

        About a return for order #W1000002: Which way of payment shall we use?
  - press: Gift card
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      rules: [RET-2]
      text: |-
        You can return items from order #W1000002. You get USD 79.90 back. An order has one return or exchange, so please check that this is all. (RET-2)

        Afterwards you could no longer have an exchange for order #W1000002.
        This is what I would request:
        A return for order #W1000002 (USD 79.90 to you).
        • This is for Running Shoes (color: grey, size: 8).
        • The way of payment is Gift card.
        Shall I request that?
  - customer: "no"
    expect:
      state: idle
      text: All right, I have not requested that.
  - customer: "Exchange the shoes from #W1000002"
    reads: {requests: exchange}
    expect:
      state: awaiting_answer
      question: replacement
      verdict: ask
      text: 'About an exchange for order #W1000002: What would you like in place of Running Shoes (color: grey, size: 8)?'
  - press: "color: green, size: 9 (USD 94.90)"
    expect:
      state: awaiting_answer
      question: pay_with
      verdict: owed
      rules: [EXC-1]
      text: |-
        You can exchange items from order #W1000002. The difference in price is USD 15.00. An order has one exchange or return, so please check that this is all. (EXC-1)

        Which way of payment shall we use?
  - press: Gift card
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      text: |-
        Afterwards you could no longer have a return for order #W1000002.
        This is what I would request:
        An exchange for order #W1000002 (USD 15.00 to pay).
        • In place of Running Shoes (color: grey, size: 8) you get color: green, size: 9 (USD 94.90).
        • The way of payment is Gift card.
        Shall I request that?
  - customer: "yes"
    lookups: {variants: {shoes-green-9: {price: 129.90}}}
    expect:
      state: awaiting_answer
      question: pay_with
      verdict: refused
      rules: [EXC-1]
      text: |-
        Something has changed since I offered that, so I have not requested it. This is how it stands now.

        I am sorry, that is not possible. A gift card must cover the difference in price. (EXC-1)

        About an exchange for order #W1000002: Which way of payment shall we use?
  - press: Visa ending 4417
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      rules: [EXC-1]
      text: |-
        You can exchange items from order #W1000002. The difference in price is USD 50.00. An order has one exchange or return, so please check that this is all. (EXC-1)

        Afterwards you could no longer have a return for order #W1000002.
        This is what I would request:
        An exchange for order #W1000002 (USD 50.00 to pay).
        • In place of Running Shoes (color: grey, size: 8) you get color: green, size: 9 (USD 129.90).
        • The way of payment is Visa ending 4417.
        Shall I request that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [EXC-1]
      commitments: [exchange 50.00 requested]
      text: 'An exchange for order #W1000002 (USD 50.00 to pay) has been requested. Its number is NUMBER. We will e-mail you about sending the items back. I will write when there is news.'
  - customer: "Return the bottle from #W1000002 too"
    reads: {requests: return}
    expect:
      state: idle
      verdict: refused
      rules: [LCK-1]
      commitments: [exchange 50.00 requested]
      text: |-
        I am sorry, you cannot return items from order #W1000002. Nothing more can be changed on an order after a change of items, a return, an exchange or a cancellation. (LCK-1)

        If that looks wrong, shall I pass it to an agent?
