# yaml-language-server: $schema=book.schema.json
# A policy that the bot can promise from. Change it, then run `owed check` on this folder.
format: 1
name: $name
version: "1"
timezone: UTC                         # dates are whole days here, such as Europe/Paris
currency: USD

# What a customer asks about, how its reference looks, and what a stranger must know of it.
# A payout that would take one order past its ceiling waits for an agent.
record: {called: order, reference: "ORD-[0-9]{4}", proof: last_name, ceiling: price}

# What your system of record knows. records.json has samples. A customer's word never changes these.
facts:
  price: money
  delivered_on: date

# True of every record. One that breaks it goes to an agent.
assume:
  - price >= money(0)

# What only the customer can say. Whatever rests on one is promised as a condition.
claims:
  unused:
    type: bool
    ask: Is the item still unused?
    says: the item is unused
    says_no: the item has been used
    words: {yes: [unused, unopened], no: [used it, worn]}

# All that can be promised. The bot promises nothing else.
acts:
  refund:
    says: a refund
    pays: amount
    # The receipt says what happens next.
    next: The money goes back the way that you paid.
    words: [refund, money back, return]

# What customers ask for, with a few ways of asking.
requests:
  refund:
    act: refund
    examples: [Can I have my money back?, I want to send this back., I changed my mind about my order.]

# What your agents often write. In a case's thread, `!saved photo` sends that one.
replies:
  looking: I am looking into {record} now, and will write again shortly.
  photo: Could you send a photo of the item, so that I can see its condition?
  goodbye: Thank you for writing. If you need us again, please mention case {case}.

# Each rule says when it holds, what it obliges or forbids, and what the customer is told.
# Between them they must answer every request, and never disagree: `owed check` proves both.
rules:
  - id: REF-1
    title: Within 30 days
    when: today <= delivered_on + days(30)
    if: unused
    obliged: refund
    values: {amount: price}
    text: Within 30 days of delivery you can have {amount} back.
    otherwise:
      forbidden: refund
      text: An item that has been used is not refunded.

  - id: REF-2
    title: After 30 days
    when: today > delivered_on + days(30)
    forbidden: refund
    text: An order is not refunded later than 30 days after delivery.
