"""A short policy in prose, and a book that is true to it."""

from pathlib import Path

POLICY = """\
# Bike hire

Thanks for riding with us! We return your deposit if you bring the bike back within 3 days of
pick-up. After that, it's ours.

## E-bikes

The deposit on an **e-bike** is non-refundable. Deposits are paid back in 5 working days.
"""

BOOK = """\
name: bikes
version: "1"
timezone: Europe/Amsterdam
currency: EUR
record: {called: hire, reference: "BK-[0-9]{4}", proof: last_name, ceiling: deposit}
facts: {deposit: money, picked_up_on: date, electric: bool}
assume: [deposit > money(0)]
acts:
  refund: {says: your deposit, pays: amount}
requests:
  refund: {act: refund, examples: [I want my deposit back.]}
  timing: {tell: PAY-1, examples: [How long does it take?]}
statements:
  - id: PAY-1
    source: {file: policy.md, quote: paid back in 5 working days}
    text: Deposits are paid back in 5 working days.
rules:
  - id: DEP-1
    source: {file: policy.md, quote: bring the bike back within 3 days of pick-up}
    if: today <= picked_up_on + days(3)
    obliged: refund
    values: {amount: deposit}
    text: You can have {amount} back.
    otherwise:
      source: {file: policy.md, quote: "After that, it's ours"}
      forbidden: refund
      text: It is too late.
  - id: DEP-2
    source: [{file: policy.md, quote: an e-bike is non-refundable}]
    when: electric
    overrides: [DEP-1]
    forbidden: refund
    text: The deposit on an e-bike is not refunded.
"""


def edited(text, old, new):
    assert old in text
    return text.replace(old, new)


def saved(book=BOOK, policy=POLICY):
    folder = Path("bikes")
    folder.mkdir(exist_ok=True)
    (folder / "book.yaml").write_text(book, "utf-8")
    (folder / "policy.md").write_bytes(policy if isinstance(policy, bytes) else policy.encode())
    return folder
