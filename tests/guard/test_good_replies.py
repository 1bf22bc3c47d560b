"""The book's own wording reads as an agent writes: the answer first, each thing once, and no more."""

from datetime import timedelta

import pytest

from adapters.records import open_records
from benchmarks.review import BOOKS
from guard import plain_wording
from policy import BookError, decide, load_book, parse_book, read_record
from tests.books import ask, carrier_taking_nothing
from tests.customer import AIRLINE, NOW, SAMPLES, Customer, airline_with, reads

CARRIER, SHOP = load_book("carrier"), load_book("shop")


def wording(book, request, reference, **options):
    record = read_record(book, open_records(book).get(reference) if book.folder else SAMPLES.get(reference))
    return plain_wording(decide(book, request, record, at=NOW, **options))


def text(*arguments, **options):
    return " ".join(wording(*arguments, **options).text.split())


def test_an_act_with_a_verb_is_said_as_one():
    assert "you can return order ORD-1001." in text(SHOP, "return", "ORD-1001")


def test_a_verb_that_leaves_out_the_record_is_followed_by_it():
    book = airline_with("refund: {says: a refund,", "refund: {verb: get your money back, says: a refund,")
    assert text(book, "refund", "CXL777").startswith("You can get your money back (booking CXL777).")


def test_a_verb_may_name_only_the_record_the_item_and_answers():
    with pytest.raises(BookError, match="colour"):
        airline_with("refund: {says: a refund,", 'refund: {verb: "paint it {colour}", says: a refund,')


def test_an_act_does_not_last_until_it_is_done():
    book = parse_book("""
name: gym
version: "1"
timezone: UTC
record: {called: membership, reference: "M[0-9]+"}
facts: {is_over: bool}
events: {cancel: {says: you cancel, sets: {is_over: true}}}
acts: {cancellation: {says: a cancellation, verb: "cancel {record}"}}
requests: {cancel: {act: cancellation}}
rules:
  - {id: ANY, when: not is_over, obliged: cancellation, text: There is no notice period.}
  - {id: OVER, when: is_over, forbidden: cancellation, text: It has ended.}
""")
    decision = decide(book, "cancel", read_record(book, {"reference": "M1", "is_over": False}), at=NOW)
    assert plain_wording(decision).text == "You can cancel membership M1. There is no notice period. (ANY)"


def test_an_act_that_a_rule_grants_by_name_is_not_granted_again():
    assert text(AIRLINE, "refund", "FUT315") == (
        "I am sorry, you cannot have a refund for booking FUT315. Your fare is non-refundable, but you can "
        "have the CAD 289.00 that you paid as a travel credit. (REF-2) "
        "That holds until you fly or you miss your flight."
    )


def test_a_limit_names_its_act_unless_it_follows_the_rule_that_grants_it():
    assert text(AIRLINE, "refund", "FUT315", plan=["fly"]).startswith(
        "I am sorry, you cannot have a refund for booking FUT315. "
        "Until you fly or you miss your flight, you can have a travel credit instead."
    )


async def test_a_condition_is_stated_once_in_an_answer_and_its_offer(database):
    me = Customer(database)
    await me.say("Bereavement fare on RFD512?", reads("bereavement_fare"))
    offer = await me.say("yes")
    assert offer.text.count("a death in your immediate family") == 1
    assert "An agent would first have to confirm" in offer.text


def test_a_refusal_tells_the_way_round_it_only_to_someone_who_asks():
    assert "miss your flight" not in text(AIRLINE, "travel_credit", "RFD512").split(". ")[0]
    assert "REF-5" not in text(AIRLINE, "travel_credit", "RFD512")
    assert "(REF-5)" in text(AIRLINE, "travel_credit", "RFD512", plan=["miss"])


def test_a_refusal_that_holds_whatever_the_answer_gives_the_reason_for_each():
    said = text(CARRIER, "compensation", "ECO2PX")
    assert "If this is about a cancelled flight: " in said
    assert "If this is about a delayed flight: " in said


def test_a_refusal_of_every_item_gives_the_reason_for_each():
    book = load_book("subscription")
    record = read_record(book, open_records(book).get("SUB-1001"))
    said = plain_wording(decide(book, "service_credit", record, at=NOW + timedelta(days=30))).text
    assert "For September 2026 and November 2026: A service credit must be claimed within" in said
    assert "For October 2026: Uptime that month was 99.95%" in said


def test_the_rules_of_a_side_that_is_not_quoted_are_still_listed():
    said = wording(AIRLINE, "refund", "RFD512")
    assert "REF-4" in said.rules
    assert "REF-4" not in said.text


@pytest.mark.parametrize(
    ("cabin", "answer", "offer"),
    [
        ("Basic economy", "USD 350.00, goes back to you", "(USD 350.00 back to you)"),
        ("Business", "You pay the difference in fare, which is USD 920.00", "(USD 920.00 to pay)"),
    ],
)
async def test_money_has_its_direction_in_words_and_no_sign(database, cabin, answer, offer):
    me = Customer(database, carrier_taking_nothing())
    turn = await me.say("Another cabin on ECO2PX?", reads("change_cabin"))
    turn = await me.press(await me.press(turn, cabin), "The whole reservation")
    said = " ".join(turn.text.split())
    assert answer in said
    assert offer in said
    assert "-USD" not in said


async def test_a_receipt_says_what_happens_next(database):
    me = Customer(database)
    await me.say("Refund CXL777", reads("refund"))
    following = "The money goes back to the card or account that you paid with."
    assert following in (await me.say("yes")).text
    assert following in (await me.say("what happens now?")).text


async def test_what_happens_next_waits_for_an_agent_who_must_confirm(database):
    me = Customer(database)
    await me.say("Bereavement fare on RFD512?", reads("bereavement_fare"))
    await me.say("yes")
    assert "e-mail you the new fare" not in (await me.say("yes")).text


async def test_a_side_that_was_spoken_of_is_given_whether_it_was_read_as_before_or_after(database):
    me = Customer(database)
    for reading in (reads("travel_credit", before=["miss"]), reads("travel_credit", after=["miss"])):
        turn = await me.say("A credit on RFD512, and what if I miss the flight?", reading)
        assert "• If you miss your flight: A missed flight is not refunded, but" in turn.text


def test_a_no_is_read_back_in_the_books_words():
    assert text(AIRLINE, "bereavement_fare", "RFD512", say={"bereavement": False}).endswith(
        "I understood that this trip is for another reason."
    )


@pytest.mark.parametrize("plan", [[], ["fly"], ["miss"], ["board"]])
@pytest.mark.parametrize("reference", ["RFD512", "FUT315"])
def test_a_book_can_hide_its_rule_ids_from_customers_alone(reference, plan):
    hidden = airline_with("\nrules:", "\nshow_rule_ids: false\nrules:")
    shown, said = (wording(each, "refund", reference, plan=plan) for each in (AIRLINE, hidden))
    assert said.rules == shown.rules != ()
    assert any(rule.id in shown.text for rule in AIRLINE.rules)
    assert not any(rule.id in said.text for rule in AIRLINE.rules)


def other_book(name, reference, request, **options):
    book = load_book(BOOKS / name)
    decision = ask(book, open_records(book).by_reference[reference], "2027-03-10", request, **options)
    return plain_wording(decision).text


def test_of_an_event_and_a_deadline_the_first_ends_a_grant():
    assert other_book("courses", "EN1001", "refund").startswith(
        "Until you attend the first class or until the end of March 29, 2027, whichever comes first, you can"
    )


def test_a_refusal_cites_an_event_only_if_that_is_why():
    assert "Our records show" in text(AIRLINE, "refund", "MOF240")
    assert "Our records show" not in other_book("courses", "EN1007", "refund")
    assert "Our records show" not in other_book("courses", "EN1007", "credit", say={"medical": False})
