"""Records share a shape, and a wording of it passes only for those of which it is true."""

import json

import pytest

from adapters.records import open_records
from guard.model_wording.draft import Draft, Sentence, finish
from guard.model_wording.shape import shape_of
from guard.wording.formats import filled
from guard.wording.plain import answer_in
from guard.wording.voice import Voice
from policy import load_book, read_record
from policy.evaluate.samples import sample_decisions
from policy.load.book_file import shipped_books
from tests.books import ask, owes, small
from tests.customer import AIRLINE, NOW, SAMPLES

MONEY = {"price": "money", "fee": "money"}
PAYS = {"values": {"amount": "price"}, "text": "You can have {amount} back."}


def passes(text, decision):
    return finish(Draft((Sentence(text, "R1"),)), shape_of(decision, "en"), "en")[0] is not None


def order(book, **facts):
    return ask(book, {"reference": "O1", "price": "50", "fee": "5"} | facts)


def test_records_that_differ_in_name_amount_and_time_of_day_share_a_shape():
    record = SAMPLES.get("RFD512")
    mine, other, boarded = (
        shape_of(each, "en").text
        for each in (
            ask(AIRLINE, record),
            ask(AIRLINE, record | {"reference": "ABC123", "price": "9"}, "2026-12-10T18:00"),
            ask(AIRLINE, record | {"boarded": True}),
        )
    )
    assert mine == other != boarded


@pytest.mark.parametrize(
    ("later", "parts"),
    [("fee", {}), ("money(50)", {}), ("fee * 1", {}), ("fee", {"sets": {"opened": True, "fee": 50}})],
)
def test_amounts_that_happen_to_be_equal_make_no_change(later, parts):
    book = small(
        owes("not opened", **PAYS),
        owes("opened", values={"amount": later}, text=PAYS["text"]),
        facts=MONEY | {"opened": "bool"},
        events={"open": {"says": "you open it", "possible": "not opened", "sets": {"opened": True}} | parts},
    )
    for price, changes in [("60", True), ("50", False), ("70", True)]:
        shape = shape_of(order(book, opened=False, price=price, fee="5" if parts else "50"), "en")
        assert ("if you open it" in shape.text) == changes


@pytest.mark.parametrize(
    ("text", "lucky"),
    [
        ("You can have a refund of {amount1}. The price is EUR 50.", {}),
        ("You can have a refund of {amount1}. The deposit is {amount1}.", {"deposit": "50"}),
    ],
)
def test_what_is_true_of_one_record_by_chance_does_not_pass_for_the_next(text, lucky):
    book = small(owes(**PAYS), facts=MONEY | {"deposit": "money"})
    other = order(book, price="60", deposit="5")
    assert passes(text, order(book, **{"deposit": "5"} | lucky))
    assert not passes(text, other)
    assert passes(text.partition(" The")[0], other)


@pytest.mark.parametrize("name", shipped_books())
def test_a_shape_filled_in_is_the_books_wording_of_that_very_record(name):
    book = load_book(name)
    records = [read_record(book, each) for each in open_records(book, now=NOW).by_reference.values()]
    shapes = [shape for each in sample_decisions(book, records, NOW) if (shape := shape_of(each, "en"))]
    assert shapes
    for shape in shapes:
        own = answer_in(shape.decision, Voice(book, "en")).text
        assert filled(json.loads(shape.text)["policy_answer"], shape.slots) == own
