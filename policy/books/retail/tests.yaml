# yaml-language-server: $schema=../../tests.schema.json
# In pairs: the case that is refused, and the nearest case that is granted. Maya's gift card holds 40.00.
tests:
  - {name: Cancelling for another reason, request: cancel, record: W1000001, say: {reason: other}, expect: refused, rules: CAN-1}
  - name: Cancelling a mistake
    request: cancel
    record: W1000001
    say: {reason: mistake}
    expect: owed
    values: {amount: 52.00}

  - {name: Cancelling what has shipped, request: cancel, record: W1000003, expect: refused, rules: ORD-1}
  - {name: Cancelling a pending order, request: cancel, record: W1000001, expect: ask}

  - name: A new address after the items were changed
    request: change_address
    record: W1000001
    granted: change_items
    expect: refused
    rules: LCK-1
  - name: A new address after the payment was changed
    request: change_address
    record: W1000001
    granted: change_payment
    expect: owed
    rules: ADR-1

  - name: Paying in the same way
    request: change_payment
    record: W1000001
    account: maya
    say: {pay_with: maya-visa}
    expect: refused
    rules: PAY-1
  - name: Paying in another way
    request: change_payment
    record: W1000001
    account: maya
    say: {pay_with: maya-paypal}
    expect: owed
    rules: PAY-2

  - name: A gift card that is a cent short of the total
    request: change_payment
    record: W1000006
    facts: {total: 40.01}
    account: maya
    say: {pay_with: maya-gift}
    expect: refused
    rules: PAY-2
  - name: A gift card that just covers the total
    request: change_payment
    record: W1000006
    facts: {total: 40.00}
    account: maya
    say: {pay_with: maya-gift}
    expect: owed

  - name: A dearer item than the gift card covers
    request: change_items
    record: W1000001
    account: maya
    say: {picked: [1], replacement: {1: lamp-brass-mains}, pay_with: maya-gift}
    expect: refused
    rules: ITM-1
  - name: The same item, paid by card
    request: change_items
    record: W1000001
    account: maya
    say: {picked: [1], replacement: {1: lamp-brass-mains}, pay_with: maya-visa}
    expect: owed
    values: {charge: 55.00}

  - name: A variant that is out of stock is no answer
    request: change_items
    record: W1000001
    account: maya
    say: {picked: [2], replacement: {2: tshirt-red-l}, pay_with: maya-visa}
    expect: ask
  - name: A cheaper variant that is in stock
    request: change_items
    record: W1000001
    account: maya
    say: {picked: [2], replacement: {2: tshirt-red-m}, pay_with: maya-visa}
    expect: owed
    values: {charge: -1.50}

  - name: An exchange for a cent more than the gift card holds
    request: exchange
    record: W1000002
    account: {methods: [{id: gift, kind: gift_card, name: Gift card, balance: 20.99}]}
    say: {picked: [1, 2], replacement: {1: shoes-green-9, 2: bottle-steel-1000}, pay_with: gift}
    expect: refused
    rules: EXC-1
  - name: An exchange that the gift card just covers
    request: exchange
    record: W1000002
    account: {methods: [{id: gift, kind: gift_card, name: Gift card, balance: 21.00}]}
    say: {picked: [1, 2], replacement: {1: shoes-green-9, 2: bottle-steel-1000}, pay_with: gift}
    expect: owed
    values: {charge: 21.00}

  - name: A refund to another way of payment
    request: return
    record: W1000002
    account: maya
    say: {picked: [1, 3], pay_with: maya-paypal}
    expect: refused
    rules: RET-2
  - name: A refund to a gift card
    request: return
    record: W1000002
    account: maya
    say: {picked: [1, 3], pay_with: maya-gift}
    expect: owed
    values: {amount: 199.90}

  - {name: A return after an exchange, request: return, record: W1000002, granted: exchange, expect: refused, rules: LCK-1}
  - {name: A return before delivery, request: return, record: W1000003, expect: refused, rules: RET-1}
  - name: A first return of a delivered order
    request: return
    record: W1000002
    account: maya
    say: {picked: [2], pay_with: maya-visa}
    expect: owed
    values: {amount: 22.00}

  - {name: A new address on the account, request: change_account_address, account: maya, expect: owed, rules: ADR-2}
  - {name: An order's details, request: order_status, record: W1000003, account: maya, expect: told}
  - {name: What is in stock, request: catalogue, say: {product: lamp}, expect: told}
  - {name: When money goes back, request: refund_time, expect: told, rules: PAY-9}
  - {name: What two items cost, request: item_prices, record: W1000002, say: {picked: [1, 2]}, expect: told}
  - {name: Taking an item off, request: add_or_remove, expect: told, rules: ORD-2}
  - {name: Undoing a cancellation, request: order_again, expect: told, rules: ORD-3}
  - {name: Splitting a payment, request: payment_rules, expect: told, rules: PAY-8}
  - {name: Cancelling what has come, request: cancel, record: W1000002, expect: refused, rules: [ORD-1, ORD-4]}
  - {name: Returning what has not shipped, request: return, record: W1000001, expect: refused, rules: [RET-1, RET-3]}
