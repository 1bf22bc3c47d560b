# yaml-language-server: $schema=../../book.schema.json
# The rules of the retail domain of Sierra's tau2-bench, in our own words.
name: retail
version: "2026.12"
timezone: America/New_York
currency: USD
disputes: offer_agent

record:
  called: order
  reference: "#?W[0-9]{7}"
  proof: zip
  proof_called: ZIP code
  proof_shows: [items]
  email: email
  summary: [status, items]
  ceiling: total

facts:
  status: {one_of: [pending, processed, delivered, cancelled, locked]}   # locked: a change, return or exchange is under way
  total: money
  paid_with: text                     # the id of one of the account's methods
  address: text
  tracking: text
  items:
    list: {variant: text, product: text, name: text, options: text, price: money}
    key: id
    label: "{name} ({options})"

account:
  address: text
  methods:
    list: {kind: {one_of: [gift_card, credit_card, paypal]}, name: text, balance: money}
    key: id
    label: name

lookups:
  products: {fields: {name: text}, key: id, label: name}
  variants:
    by: product
    fields: {product: text, options: text, price: money, available: bool}
    key: id
    label: "{options} ({price})"

choices:
  reason:
    one_of: {unneeded: I no longer need it, mistake: I ordered it by mistake, other: another reason}
    ask: Why would you like to cancel it?
    says: your reason is "{answer}"
    words:
      unneeded: [no longer need, not needed, do not need, dont need, no longer want, changed my mind, unneeded]
      mistake: [mistake, accident, accidentally, in error]
      other: [other reason, another reason, something else, cheaper elsewhere, better price, too expensive, too slow]
  new_address:
    type: text
    min: 5
    max: 200
    ask: What is the full new address?
    says: the new address is {answer}
    suggest: [account.address, records.address]
  picked:
    from: items
    many: yes
    ask: Which items?
    says: this is for {answer}
  replacement:
    each: picked
    from: variants[item.product]
    where: row.available and row.id != item.variant
    ask: What would you like in place of {item}?
    says: in place of {item} you get {answer}
  pay_with:
    from: account.methods
    ask: Which way of payment shall we use?
    says: the way of payment is {answer}
    words:
      row.id == paid_with: [original, originally, same card, same way, same method, same payment, i paid with]
  product:
    from: products
    ask: Which product?

define:
  locked: >
    status == "locked" or granted("cancel") or granted("change_items") or granted("return") or granted("exchange")
  can_change: status == "pending" and not locked
  can_send_back: status == "delivered" and not locked
  difference: sum(replacement[i].price - i.price for i in picked)
  on_gift_card: pay_with.kind == "gift_card"
  is_short: on_gift_card and pay_with.balance < difference

acts:
  cancel:
    says: a cancellation
    verb: cancel {record}
    takes: [reason]
    pays: amount
    sets: {status: cancelled}
    next: Your money goes back at once to a gift card, and in 5 to 7 business days otherwise.
    words: [cancel]
  change_address:
    says: a new delivery address
    verb: change the delivery address of {record}
    takes: [new_address]
    repeatable: yes
    sets: {address: new_address}
    words: [delivery address, shipping address, order address, address on, address of, address for, ship to, deliver to]
  change_payment:
    says: a change of payment
    verb: pay for {record} in another way
    takes: [pay_with]
    draws: {pay_with.balance: total}
    sets: {paid_with: pay_with}
    next: What you paid before goes back at once to a gift card, and in 5 to 7 business days otherwise.
    words: [change payment, change the payment, change my payment, switch the payment, pay for]
  change_items:
    says: a change of items
    verb: change items on {record}
    takes: [picked, replacement, pay_with]
    charges: charge
    draws: {pay_with.balance: difference}
    sets: {status: locked}
    words: [change item, change an item, change the item, modify item, modify the item]
  exchange:
    says: an exchange
    verb: exchange items from {record}
    takes: [picked, replacement, pay_with]
    charges: charge
    draws: {pay_with.balance: difference}
    sets: {status: locked}
    next: We will e-mail you about sending the items back.
    words: [exchange, swap]
  return:
    says: a return
    verb: return items from {record}
    takes: [picked, pay_with]
    pays: amount
    sets: {status: locked}
    next: We will e-mail you about sending the items back.
    words: [return, send back]
  change_account_address:
    says: a new address on your account
    verb: change the address on your account
    on: account
    takes: [new_address]
    repeatable: yes
    sets: {address: new_address}
    words: [default address, account address, address on my account, profile address, home address]

statements:
  - id: PAY-9
    text: Money goes back at once to a gift card, and in 5 to 7 business days otherwise.
  - id: ORD-2
    text: >
      Single items cannot be added to an order or taken off it. While it is pending, you can cancel the whole order,
      or change an item to another kind of the same product.
  - id: ORD-3
    text: I cannot place an order, send one again, or undo a cancellation.
  - id: PAY-8
    text: >
      An order has one way of payment, which cannot be split. When it is cancelled, the money goes back that way
      and no other.

requests:
  cancel:
    act: cancel
    examples: [I want to cancel my order., Please stop that order before it ships., I do not need this order any more.]
  change_address:
    act: change_address
    words: [change its address, send it to, ship it to, deliver it to]
    examples:
      - Can you send my order to another address?
      - I gave the wrong address for my order.
      - Change the address.
  change_payment:
    act: change_payment
    examples: [Can I pay for my order with another card?, Put this order on my gift card instead.]
  change_items:
    act: change_items
    says: a change of items before they ship
    examples:
      - I ordered the wrong size and it has not shipped yet.
      - Can I change the colour of something in my pending order?
      - I want to modify my order.
      - Can I change the jacket to a large?
      - Change the mug to the green one.
      - Switch the shirt that I ordered for a smaller one.
  exchange:
    act: exchange
    says: an exchange of delivered items
    examples: [I would like to exchange something that I received., The shoes came and I need another size.]
  return:
    act: return
    words: [refund, money back]
    examples: [I want to return something., Can I send this back for a refund?, I want to send the hat back.,
               It arrived and I do not want it.]
  change_account_address:
    act: change_account_address
    examples: [I have moved. Please update my account., Change my default address.]
  order_status:
    says: an order's status and details
    show:
      - status
      - {value: tracking, as: tracking number}
      - {value: address, as: delivery address}
      - items
      - total
      - {value: "[m for m in account.methods if m.id == paid_with]", as: paid with}
    words: [tracking, where is my order, order status, status of my order]
    examples:
      - Where is my order?
      - What is the tracking number?
      - What did I order, and how much did I pay?
      - Which address is it going to?
      - Has it shipped yet?
      - Where is it?
      - When will my parcel arrive?
  item_prices:
    says: what some of your items cost together
    show:
      - {value: picked, as: items}
      - {value: sum(i.price for i in picked), as: together}
    words: [how much were, how much was]
    examples: [How much did I pay for the two lamps together?, What do those items add up to?]
  account_details:
    says: your address and ways of payment
    show: [account.address, {value: account.methods, as: ways of payment}]
    words: [balance, on file]
    examples: [What is the balance on my gift card?, Which address is on file for me?, Which cards are on my account?]
  catalogue:
    says: what is in stock
    show:
      - product
      - {value: "[v for v in variants[product.id] if v.available]", as: available}
    words: [in stock, available, do you sell, do you have]
    examples: [Which T-shirts do you have?, Do you have any hats?,
               How many kinds of lamp are available?, What are your cheapest and most expensive keyboards?]
  refund_time:
    says: when money goes back
    tell: [PAY-9]
    examples: [How long does a refund take?, When will I get my money back?]
  add_or_remove:
    says: adding or removing an item
    tell: [ORD-2]
    words: [remove, take off, add an item, cancel just, cancel only]
    examples: [Can you take one item off my order?, Cancel just the lamp and keep the rest., Add a mug to my order.]
  order_again:
    says: ordering again
    tell: [ORD-3]
    words: [reorder, reinstate]
    examples: [Can you send me that order again?, I cancelled last week and now I want it after all.]
  payment_rules:
    says: splitting a payment
    tell: [PAY-8]
    words: [split]
    examples: [Can I split the payment between two cards?, "If I cancel, can the money go to another card?"]

tools:
  get_order_details: {reads: record, arguments: {order_id: text}, record: order_id}
  get_user_details: {reads: account, arguments: {user_id: text}, account: user_id}
  get_product_details: {reads: public, arguments: {product_id: text}, unchecked: product_id}
  get_item_details: {reads: public, arguments: {item_id: text}, unchecked: item_id}
  list_all_product_types: {reads: public}
  calculate: {reads: public, arguments: {expression: text}, unchecked: expression}
  transfer_to_human_agents: {reads: public, arguments: {summary: text}, unchecked: summary}   # it touches no record
  cancel_pending_order:
    request: cancel
    arguments: {order_id: text, reason: text}
    record: order_id
    answers:
      reason: {argument: reason, values: {no longer needed: unneeded, ordered by mistake: mistake}, otherwise: other}
  modify_pending_order_address:
    request: change_address
    arguments: {order_id: text, address1: text, address2: text, city: text, state: text, country: text, zip: text}
    optional: address2
    record: order_id
    answers: &address
      new_address: {join: ["{address1}", "{address2}", "{city}", "{state} {zip}", "{country}"]}
  modify_user_address:
    request: change_account_address
    arguments: {user_id: text, address1: text, address2: text, city: text, state: text, country: text, zip: text}
    optional: address2
    account: user_id
    answers: *address
  modify_pending_order_payment:
    request: change_payment
    arguments: {order_id: text, payment_method_id: text}
    record: order_id
    answers: {pay_with: payment_method_id}
  modify_pending_order_items:
    request: change_items
    arguments: {order_id: text, item_ids: [text], new_item_ids: [text], payment_method_id: text}
    record: order_id
    answers: {picked: {argument: item_ids, by: variant}, replacement: new_item_ids, pay_with: payment_method_id}
  exchange_delivered_order_items:
    request: exchange
    arguments: {order_id: text, item_ids: [text], new_item_ids: [text], payment_method_id: text}
    record: order_id
    answers: {picked: {argument: item_ids, by: variant}, replacement: new_item_ids, pay_with: payment_method_id}
  return_delivered_order_items:
    request: return
    arguments: {order_id: text, item_ids: [text], payment_method_id: text}
    record: order_id
    answers: {picked: {argument: item_ids, by: variant}, pay_with: payment_method_id}

rules:
  - id: LCK-1
    title: Once for each order
    when: locked
    forbidden: [cancel, change_address, change_payment, change_items, exchange, return]
    text: Nothing more can be changed on an order after a change of items, a return, an exchange or a cancellation.

  - id: ORD-1
    title: Only pending orders can change
    when: status != "pending" and not locked
    forbidden: [cancel, change_address, change_payment, change_items]
    values: {status: status}
    text: An order can be cancelled or changed only while it is pending. This one is {status}.

  - id: ORD-4
    title: What to do after delivery
    when: can_send_back
    notice: [cancel, change_items]
    text: You can ask about a return or an exchange.

  - id: CAN-1
    title: Cancelling
    when: can_change
    if: reason != "other"
    obliged: cancel
    values: {amount: total}
    text: The whole order is cancelled, and its total of {amount} goes back the way that it was paid.
    otherwise:
      forbidden: cancel
      text: An order can be cancelled only if you no longer need it, or ordered it by mistake.

  - id: ADR-1
    title: The delivery address
    when: can_change
    obliged: change_address
    text: The address can be changed while an order is pending.

  - id: ADR-2
    title: The account's address
    obliged: change_account_address
    text: Orders that you have placed already keep their own address.

  - id: PAY-1
    title: The same way of payment
    when: can_change and pay_with.id == paid_with
    forbidden: change_payment
    text: The order is paid that way already.

  - id: PAY-2
    title: Another way of payment
    when: can_change and pay_with.id != paid_with
    if: not on_gift_card or pay_with.balance >= total
    obliged: change_payment
    text: The whole order moves to the other way of payment.
    otherwise: {forbidden: change_payment, text: A gift card must cover the order's whole total.}

  - id: ITM-1
    title: Changing items
    when: can_change
    if: not is_short
    obliged: change_items
    values: {charge: difference}
    text: The difference in price is {charge}. Items can be changed only once, so please check that this is all.
    otherwise: {forbidden: change_items, text: A gift card must cover the difference in price.}

  - id: RET-1
    title: Only delivered orders can go back
    when: status != "delivered" and not locked
    forbidden: [exchange, return]
    values: {status: status}
    text: Items can be returned or exchanged only from a delivered order. This one is {status}.

  - id: RET-3
    title: What to do before it ships
    when: can_change
    notice: [exchange, return]
    text: You can ask about a change of items or a cancellation.

  - id: EXC-1
    title: Exchanging items
    when: can_send_back
    if: not is_short
    obliged: exchange
    values: {charge: difference}
    text: The difference in price is {charge}. An order has one exchange or return, so please check that this is all.
    otherwise: {forbidden: exchange, text: A gift card must cover the difference in price.}

  - id: RET-2
    title: Returning items
    when: can_send_back
    if: pay_with.id == paid_with or on_gift_card
    obliged: return
    values: {amount: sum(i.price for i in picked)}
    text: You get {amount} back. An order has one return or exchange, so please check that this is all.
    otherwise: {forbidden: return, text: "A refund goes back the way that the order was paid, or to a gift card."}
