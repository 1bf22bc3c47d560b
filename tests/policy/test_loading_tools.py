"""A tool is held to the rest of its book, and each mistake has its line."""

import pytest

from policy import BookError, load_book, parse_book

RETAIL, CARRIER = load_book("retail").source, load_book("carrier").source


@pytest.mark.parametrize(
    ("source", "old", "new", "message"),
    [
        (
            RETAIL,
            "reason: text}",
            "reason: text, refund: number}",
            'nothing accounts for the argument "refund"',
        ),
        (
            RETAIL,
            "{pay_with: payment_method_id}",
            "{pay_with: payment_id}",
            'did you mean "payment_method_id"',
        ),
        (RETAIL, "{pay_with: payment_method_id}", "{reason: payment_method_id}", "of the act change_payment"),
        (RETAIL, "request: cancel\n", "request: order_status\n", "unknown request with an act"),
        (RETAIL, "{reads: record, ", "{", 'needs either "reads", or "request"'),
        (RETAIL, "text}, record: order_id}", "text}, unchecked: order_id}", 'lacks "record"'),
        (RETAIL, "{reads: record, ", "{reads: public, ", "is about no record"),
        (RETAIL, "record: order_id}", "record: order_id, optional: order_id}", 'cannot be "optional"'),
        (RETAIL, "record: order_id}", "record: order_id, unchecked: order_id}", 'cannot be "unchecked"'),
        (RETAIL, "{order_id: text}", "{order_id: bool}", "must be text or int"),
        (RETAIL, "{order_id: text}", "{order_id: txt}", 'did you mean "text"'),
        (RETAIL, "by: variant", "by: varient", 'did you mean "variant"'),
        (RETAIL, "needed: unneeded,", "needed: unneded,", 'did you mean "unneeded"'),
        (RETAIL, "otherwise: other}", "by: other}", '"by" does not go with this answer'),
        (RETAIL, "{pay_with: payment_method_id}", "{pay_with: {always: visa}}", "an argument must name"),
        (CARRIER, "total_bags - allowance", "total_bags - alowance", 'did you mean "allowance"'),
        (
            CARRIER,
            'equals: {nonfree_baggages: "max(0, total_bags - allowance)"}',
            "unchecked: nonfree_baggages",
            "could hold an amount",
        ),
        (CARRIER, "of: {segments: flight}", "of: {bags: flight}", "must be a list, or a choice of one row"),
        (CARRIER, "of: {segments: flight}", "of: {segments: price}", "unknown text field"),
        (
            CARRIER,
            "when: round_trip\n        lists",
            "record: cabin\n        lists",
            "cannot stand in this case",
        ),
    ],
    ids=lambda each: each[:30],
)
def test_a_mistake_is_reported_on_its_line(source, old, new, message):
    line = source[: source.index(old, source.index("\ntools:"))].count("\n") + 1
    head, tools = source.split("\ntools:")
    with pytest.raises(BookError) as caught:
        parse_book(f"{head}\ntools:{tools.replace(old, new, 1)}")
    assert [each.line for each in caught.value.mistakes if message in each.message] == [line]


@pytest.mark.parametrize(
    ("source", "old", "new", "lacking"),
    [
        (RETAIL, "answers: {pay_with: payment_method_id}", "unchecked: payment_method_id", "pay_with"),
        (CARRIER, ", pay_for_bags: payment_id}", "}\n    unchecked: payment_id", "pay_for_bags"),
    ],
    ids=["always", "at times"],
)
def test_all_that_the_act_takes_must_be_supplied(source, old, new, lacking):
    with pytest.raises(BookError, match=f'takes "{lacking}", which \\w+ does not give'):
        parse_book(source.replace(old, new))
