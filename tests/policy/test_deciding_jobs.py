"""Decisions that rest on text, the account, lookups and choices over rows."""

import json
from decimal import Decimal

import pytest

from policy import InputError, decide, read_record
from policy.data import DATA, Data, row_source
from policy.evaluate.asking import lacking, open_count, open_question, worth_offering
from policy.language.text import Erased, Withheld, digest_of, erased
from policy.language.types import KEY
from tests.books import ask, bars, owes, small
from tests.customer import NOW
from tests.policy.retail import ACCOUNT, LOOKUPS, ORDER, RETAIL, asked, retail_with

PENDING = {"status": "pending"}
SWAP = {"picked": ["1"], "replacement": {"1": "lamp-blue"}, "pay_with": "gift"}


def outcome(decision):
    return decision.verdict, decision.question


def test_a_gift_card_must_cover_the_difference_to_the_cent():
    assert asked("exchange", **SWAP).values["charge"].amount == 5
    assert asked("exchange", **SWAP | {"replacement": {"1": "lamp-gold"}}).verdict == "refused"


def test_each_picked_row_has_a_replacement_of_its_own():
    both = SWAP | {"picked": ["1", "2"]}
    assert outcome(asked("exchange", **both)) == ("ask", "replacement")
    assert open_question(asked("exchange", **both).moments[0], "replacement").item[KEY] == "2"
    whole = asked("exchange", **both | {"replacement": "1:lamp-blue,2:mug-green"})
    assert whole.values["charge"].amount == 3


@pytest.mark.parametrize(
    "answer",
    [
        {"picked": ["3"]},
        {"picked": ["1", "3"]},
        {"pay_with": "someone-elses"},
        {"replacement": {"1": "lamp-black"}},
        {"replacement": {"1": "lamp-white"}},
        {"replacement": {"1": "mug-green"}},
    ],
)
def test_an_answer_outside_from_and_where_is_asked_for_again(answer):
    decision = asked("exchange", **SWAP | answer)
    assert (*outcome(decision), decision.owed) == ("ask", next(iter(answer)), ())


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"picked": ["1", "1"]}, "named twice"),
        ({"picked": [True]}, "expected a row's key"),
        ({"pay_with": ["visa", "gift"]}, "expected one row's key"),
        ({"replacement": "lamp-blue"}, "an answer for each row"),
        ({"account.address": "Here"}, "is a fact"),
    ],
)
def test_an_answer_of_the_wrong_shape_is_an_error(answer, message):
    with pytest.raises(InputError, match=message):
        asked("exchange", **SWAP | answer)


@pytest.mark.parametrize("say", [{}, {"picked": ["9"]}, SWAP])
def test_a_refusal_that_holds_whatever_the_answers_comes_before_any_question(say):
    assert asked("exchange", PENDING, account=None, lookups=None, **say).rules[0] == "RET-1"


def test_it_is_refused_at_once_if_every_row_would_be():
    visa, _, paypal = ACCOUNT["methods"]
    assert asked("return", account={"methods": [paypal]}).verdict == "refused"
    assert asked("return", account={"methods": [paypal, visa]}).verdict == "ask"


def test_an_option_that_could_only_be_refused_is_not_offered():
    now = asked("return", picked=["1"]).moments[0]
    assert [each[KEY] for each in worth_offering(now, "return", open_question(now, "pay_with"))] == [
        "visa",
        "gift",
    ]


@pytest.mark.parametrize("status", ["pending", "delivered"])
def test_takes_changes_no_verdict(status):
    more = retail_with("takes: [reason]", "takes: [reason, picked, pay_with, new_address]")
    one, other = (asked("cancel", {"status": status}, book, reason="mistake") for book in (RETAIL, more))
    assert (one.verdict, one.values) == (other.verdict, other.values)
    assert [lacking(each.moments[0], "cancel") for each in (one, other)] == [None, "picked"]


@pytest.mark.parametrize(("total", "lacks"), [("100.00", None), ("100.01", "pay_with"), (None, "pay_with")])
def test_a_conditional_answer_is_taken_unless_its_condition_is_false(total, lacks):
    book = retail_with("takes: [reason]", "takes: [reason, {pay_with: total > money(100)}]")
    now = asked("cancel", PENDING | {"total": total}, book, reason="mistake").moments[0]
    assert lacking(now, "cancel") == lacks


@pytest.mark.parametrize("lost", ["account", "lookups"])
def test_a_source_that_is_missing_goes_to_an_agent_and_is_not_asked_of_the_customer(lost):
    assert asked("exchange", **SWAP, **{lost: None}).standing.doubt == "missing"


def test_a_where_that_reads_a_missing_lookup_does_not_take_every_row_for_ruled_out():
    book = retail_with("from: items\n", "from: items\n    where: len(variants[row.product]) > 0\n")
    say = {"picked": ["1"], "pay_with": "visa"}
    assert asked("return", book=book, **say).verdict == "owed"
    assert asked("return", book=book, lookups=None, **say).standing.about == ("variants",)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [("1" * 4, "ask"), ("1" * 5, "owed"), ("1" * 8, "owed"), ("1" * 9, "ask"), ("x" * 5, "ask")],
)
def test_a_text_must_fit_its_length_and_its_pattern(text, verdict):
    book = retail_with("max: 200", "max: 8\n    pattern: '[0-9]+'")
    assert asked("change_account_address", book=book, new_address=text).verdict == verdict


def mugs(*rules, many=True):
    return small(
        *rules,
        facts={"items": {"list": {"price": "money", "pieces": "int"}, "key": "id", "quantity": "pieces"}},
        choices={"picked": {"from": "items", "many": many, "ask": "Which?"}},
    )


MUGS = {"items": [{"id": "mug", "price": "2.50", "pieces": 4}]}


@pytest.mark.parametrize(
    ("count", "amount"),
    [
        (None, 10),
        ("1", Decimal("2.5")),
        ("4", 10),
        *((each, None) for each in ("5", "0", "-1", "1.5", "²", "two")),
    ],
)
def test_a_part_of_a_row_is_from_one_piece_to_all(count, amount):
    book = mugs(owes(values={"amount": "sum(i.price * i.pieces for i in picked)"}))
    decision = ask(book, MUGS, say={"picked": ["mug"], "picked.quantity": count and {"mug": count}})
    assert (decision.values["amount"].amount if decision.verdict == "owed" else None) == amount
    assert bool(open_count(decision.moments[0], ["picked"])) == (count is None)


def test_a_row_that_is_refused_whole_is_still_asked_for_since_a_part_may_be_owed():
    book = mugs(owes("picked.pieces <= 2"), bars("picked.pieces > 2"), many=False)
    assert outcome(ask(book, MUGS)) == ("ask", "picked")
    assert ask(book, MUGS, say={"picked": "mug", "picked.quantity": "mug:2"}).verdict == "owed"


def by_proof(book):
    return read_record(book, ORDER | PENDING | {DATA: Data(None, row_source(book, LOOKUPS), by_proof=True)})


def test_someone_who_gave_only_the_proof_is_shown_no_text_but_what_the_book_lists():
    shown = decide(RETAIL, "order_status", by_proof(RETAIL), at=NOW).as_json()["shown"]
    assert (shown["address"], shown["status"], shown["items"][0]["name"]) == (None, "pending", "Lamp")
    closed = retail_with("  proof_shows: [items]\n", "")
    assert "Lamp" not in json.dumps(decide(closed, "order_status", by_proof(closed), at=NOW).as_json())
    assert asked("order_status").as_json()["shown"]["address"] == ORDER["address"]


def test_two_things_of_one_name_are_both_shown():
    book = retail_with("      - total\n", "      - {value: account.address, as: home}\n")
    shown = asked("order_status", book=book).as_json()["shown"]
    assert (shown["address"], shown["home"]) == (ORDER["address"], ACCOUNT["address"])


@pytest.mark.parametrize("same", ["new_address == address", "address == new_address"])
@pytest.mark.parametrize(("text", "verdict"), [(" 1 Elm Street ", "refused"), ("1 Elm St", "owed")])
def test_a_text_that_is_withheld_or_erased_is_compared_as_before(same, text, verdict):
    bar = f"  - {{id: X-1, when: {same}, overrides: ADR-1, forbidden: change_address, text: No.}}\n"
    book = retail_with("\nrules:\n", f"\nrules:\n{bar}")
    for record in (by_proof(book), read_record(book, ORDER | PENDING)):
        for answer in (text, erased(text)):
            assert (
                decide(book, "change_address", record, at=NOW, say={"new_address": answer}).verdict == verdict
            )


def test_an_erased_text_still_finds_its_rows():
    book = small(
        owes("len(depots[town]) > 0"),
        lookups={"depots": {"by": "town", "fields": {"town": "text"}, "key": "id"}},
        choices={"town": {"type": "text", "ask": "Where?"}},
    )
    logged = ask(book, {}, say={"town": "Ely"}, lookups={"depots": [{"id": 1, "town": "Ely"}]}).inputs()
    assert ask(book, {}, say={"town": erased("Ely")}, lookups=logged["lookups"]).verdict == "owed"


def test_typing_a_digest_does_not_stand_for_its_text():
    assert Erased(digest_of("Ely")) == Withheld("Ely")
    assert Erased(digest_of("Ely")) != digest_of("Ely")


def test_a_decisions_inputs_derive_it_again_and_hold_only_the_rows_that_it_read():
    decision = asked("exchange", **SWAP)
    line = json.loads(json.dumps(decision.inputs()))
    assert (list(line["lookups"]["variants"]), list(line["account"])) == (["lamp"], ["methods"])
    again = asked("exchange", line["record"], account=line["account"], lookups=line["lookups"], **line["say"])
    assert again.as_json() == decision.as_json()
