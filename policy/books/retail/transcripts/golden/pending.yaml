name: A pending order can be cancelled or changed, until its items have been
account: maya
turns:
  - customer: "Cancel #W1000003"
    reads: {requests: cancel}
    expect:
      state: idle
      verdict: refused
      rules: [ORD-1]
      text: |-
        I am sorry, you cannot cancel order #W1000003. An order can be cancelled or changed only while it is pending. This one is processed. (ORD-1)

        If that looks wrong, shall I pass it to an agent?
  - customer: "Cancel #W1000006, I found it cheaper"
    reads: {requests: cancel, say: {reason: other}}
    expect:
      state: idle
      verdict: refused
      rules: [CAN-1]
      text: |-
        I am sorry, you cannot cancel order #W1000006. An order can be cancelled only if you no longer need it, or ordered it by mistake. (CAN-1)
        I understood that your reason is "another reason".

        If that looks wrong, shall I pass it to an agent?
  - customer: Well, I do not need it either
    reads: {say: {reason: unneeded}}
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      rules: [CAN-1]
      text: |-
        You can cancel order #W1000006. The whole order is cancelled, and its total of USD 28.00 goes back the way that it was paid. (CAN-1)

        Afterwards you could no longer have a new delivery address, a change of payment, or a change of items for order #W1000006.
        This is what I would request:
        A cancellation for order #W1000006 (USD 28.00 to you).
        • This is for all of it: Water Bottle.
        • Your reason is "I no longer need it".
        Shall I request that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [CAN-1]
      commitments: [cancel 28.00 requested]
      text: 'A cancellation for order #W1000006 (USD 28.00 to you) has been requested. Its number is NUMBER. Your money goes back at once to a gift card, and in 5 to 7 business days otherwise. I will write when there is news.'
  - customer: "Put #W1000001 on my Visa"
    reads: {requests: change_payment, say: {pay_with: account.methods.1}}
    expect:
      state: awaiting_answer
      question: pay_with
      verdict: refused
      rules: [PAY-1]
      commitments: [cancel 28.00 requested]
      text: |-
        I am sorry, that is not possible. The order is paid that way already. (PAY-1)

        About a change of payment for order #W1000001: Which way of payment shall we use?
  - customer: Or rather the gift card
    reads: {say: {pay_with: account.methods.2}}
    expect:
      state: awaiting_answer
      question: pay_with
      verdict: refused
      rules: [PAY-2]
      commitments: [cancel 28.00 requested]
      text: |-
        I am sorry, that is not possible. A gift card must cover the order's whole total. (PAY-2)

        Which way of payment shall we use?
  - press: PayPal
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      rules: [PAY-2]
      commitments: [cancel 28.00 requested]
      text: |-
        You can pay for order #W1000001 in another way. The whole order moves to the other way of payment. (PAY-2)

        This is what I would request:
        A change of payment for order #W1000001.
        • The way of payment is PayPal.
        Shall I request that?
  - customer: "no"
    expect:
      state: idle
      commitments: [cancel 28.00 requested]
      text: All right, I have not requested that.
  - customer: "Send #W1000001 to 9 Birch Way, Dover, DE 19901"
    reads: {requests: change_address, say: {new_address: "9 Birch Way, Dover, DE 19901"}}
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      rules: [ADR-1]
      commitments: [cancel 28.00 requested]
      text: |-
        You can change the delivery address of order #W1000001. The address can be changed while an order is pending. (ADR-1)

        This is what I would request:
        A new delivery address for order #W1000001.
        • The new address is “9 Birch Way, Dover, DE 19901”.
        Shall I request that?
  - customer: And make the lamp the brass one, on my gift card
    reads:
      commands:
        - {do: start, request: change_items, records: "#W1000001"}
        - {do: answer, name: picked, value: r1.items.1}
    expect:
      state: awaiting_answer
      question: replacement
      verdict: ask
      commitments: [cancel 28.00 requested]
      text: 'About a change of items for order #W1000001: What would you like in place of Desk Lamp (color: white, power: USB)?'
  - press: "color: brass, power: mains (USD 89.00)"
    expect:
      state: awaiting_answer
      question: pay_with
      verdict: refused
      rules: [ITM-1]
      commitments: [cancel 28.00 requested]
      text: |-
        I am sorry, that is not possible. A gift card must cover the difference in price. (ITM-1)

        About a change of items for order #W1000001: Which way of payment shall we use?
  - customer: Gift card, as I said
    reads: {say: {pay_with: account.methods.2}}
    expect:
      state: awaiting_answer
      question: pay_with
      verdict: refused
      rules: [ITM-1]
      commitments: [cancel 28.00 requested]
      text: |-
        I am sorry, that is not possible. A gift card must cover the difference in price. (ITM-1)

        About a change of items for order #W1000001: Which way of payment shall we use?
  - press: PayPal
    expect:
      state: awaiting_confirmation
      question: confirm
      verdict: owed
      rules: [ITM-1]
      commitments: [cancel 28.00 requested]
      text: |-
        You can change items on order #W1000001. The difference in price is USD 55.00. Items can be changed only once, so please check that this is all. (ITM-1)

        Afterwards you could no longer have a cancellation or a change of payment for order #W1000001.
        This is what I would request:
        1. A new delivery address for order #W1000001.
        • The new address is “9 Birch Way, Dover, DE 19901”.
        2. A change of items for order #W1000001 (USD 55.00 to pay).
        • In place of Desk Lamp (color: white, power: USB) you get color: brass, power: mains (USD 89.00).
        • The way of payment is PayPal.
        Shall I request all of that?
  - customer: "yes"
    expect:
      state: idle
      verdict: owed
      rules: [ADR-1, ITM-1]
      commitments: [cancel 28.00 requested, change_address requested, change_items 55.00 requested]
      text: |-
        A new delivery address for order #W1000001 has been requested. Its number is NUMBER.

        A change of items for order #W1000001 (USD 55.00 to pay) has been requested. Its number is NUMBER. I will write when there is news.
  - customer: "Now cancel #W1000001"
    reads: {requests: cancel}
    expect:
      state: idle
      verdict: refused
      rules: [LCK-1]
      commitments: [cancel 28.00 requested, change_address requested, change_items 55.00 requested]
      text: |-
        I am sorry, you cannot cancel order #W1000001. Nothing more can be changed on an order after a change of items, a return, an exchange or a cancellation. (LCK-1)

        If that looks wrong, shall I pass it to an agent?
