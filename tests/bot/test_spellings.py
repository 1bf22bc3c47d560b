"""#1003, 1003 and 001003 are one record, with one ledger, unless the source has several of them."""

from dataclasses import replace

import pytest

from adapters.http.situation import decide_fetching
from adapters.records import RecordFile
from adapters.redis.database import memory_database
from adapters.tools.audit.disguise import Disguise
from adapters.tools.audit.history import Query
from bot import log
from bot.change import Change
from bot.desk.refusal import Refusal
from bot.reading.references import fitted, spot
from policy import load_book
from policy.language.reference_pattern import compile_reference
from tests.customer import NOW, SAMPLES, Customer, airline_with, reads

HASHED, BARE, EITHER = "#[0-9]{4}", "[0-9]{4}", "#?[0-9]{1,6}"
SPELLINGS = ["#1003", "1003", "001003"]


def book_with(pattern):
    return airline_with('"[A-Z]{3}[0-9]{3}"', f'"{pattern}"')


def booking(reference, **changes):
    return {**SAMPLES.get("CXL777"), "reference": reference, "last_name": "Nowak", **changes}


def customer(database, pattern, *references, name="me"):
    return Customer(database, book_with(pattern), RecordFile([*map(booking, references)]), name)


async def refunded(me, typed):
    await me.say(f"refund booking {typed}", reads("refund"))
    return await me.say("yes")


@pytest.mark.parametrize("typed", SPELLINGS)
@pytest.mark.parametrize("held", SPELLINGS)
@pytest.mark.parametrize("pattern", [HASHED, BARE, "[0-9]{6}", EITHER])
async def test_any_spelling_finds_the_record_and_gives_the_same_number(memory, pattern, held, typed):
    made = (await refunded(customer(memory, pattern, held), typed)).commitments[0]
    async with memory_database() as other:
        plain = (await refunded(customer(other, BARE, "1003"), "1003")).commitments[0]
    assert (made.terms.reference, made.number) == (held, plain.number)


@pytest.mark.parametrize(
    ("pattern", "text", "references", "guesses"),
    [
        (HASHED, "refund booking 1003", ["#1003"], []),
        (HASHED, "Booking no. 1003, and # 1004", ["#1003", "#1004"], []),
        (HASHED, "refund 1003 please", [], ["#1003"]),
        (HASHED, "#1001 cost $1003, or 1003 dollars, or 1003.50, on 2026-12-01 or 1/2/2026", ["#1001"], []),
        (HASHED, "booking 10031, and 2 bags", [], []),
        (BARE, "refund #001003", ["1003"], []),
        ("[0-9]{6}", "booking 2 seats", [], []),
        ("[0-9]{6}", "booking #2", ["000002"], []),
        ("#W[0-9]{4}", "refund w1003", ["#W1003"], []),
        ("#ORD-[0-9]{4}", "refund ORD-1003.", ["#ORD-1003"], []),
        ("ORD-[0-9]{4}", "refund 1003", [], []),
    ],
)
def test_a_bare_number_is_a_reference_only_where_something_marks_it(pattern, text, references, guesses):
    spotted = spot(compile_reference(pattern), text, "", ["booking"])
    assert ([*spotted.references], [*spotted.guesses]) == (references, guesses)


def test_a_reference_can_be_named_if_any_spelling_fits():
    found = [fitted(compile_reference(HASHED), each) for each in ("1003", "01003", "#1003", "10031", "A1003")]
    assert found == ["#1003", "#1003", "#1003", None, None]


async def test_a_number_in_a_sentence_counts_for_its_owner_and_asks_nobody_for_a_proof(memory):
    me, stranger = (customer(memory, HASHED, "#1003", name=name) for name in ("me", "eve"))
    assert (await me.say("refund 1003", reads("refund"))).conversation.state == "awaiting_confirmation"
    assert (await stranger.say("refund 1003", reads("refund"))).conversation.state == "awaiting_reference"
    assert (await stranger.say("it is 1003")).conversation.state == "awaiting_proof"
    assert "356.20" in (await stranger.say("Nowak 1003")).text


async def test_respelling_gives_no_more_tries(memory):
    for place, typed in enumerate(["1003", "#1003", "01003", "#01003", "001003", "#001003"]):
        stranger = customer(memory, EITHER, "1003", name=f"eve{place}")
        await stranger.say(f"refund {typed}", reads("refund"))
        turn = await stranger.say("Smith" if place < 5 else "Nowak")
    assert (turn.decisions, turn.conversation.case.reason) == ([], "Too many wrong proofs")


@pytest.mark.parametrize(("before", "after"), [("#1003", "1003"), ("1003", "#1003"), ("001003", "1003")])
async def test_an_export_that_changes_its_spelling_pays_once(database, before, after):
    made = (await refunded(customer(database, EITHER, before), before)).commitments[0]
    me = customer(database, EITHER, after)
    turn = await me.say(f"refund {after}", reads("refund"))
    assert (made.number in turn.text, turn.conversation.state) == (True, "idle")
    await me.say("agent")
    await me.agent("!take")
    with pytest.raises(Refusal, match=f"committed already, as {made.number}"):
        await me.agent("!grant refund 10 record=#01003")
    assert await me.store.cases.commitments_on(after) == [made]
    assert await me.store.cases.commitments_on("1004") == []


async def test_a_yes_outlasts_a_change_of_spelling(memory):
    await customer(memory, HASHED, "#1003").say("refund #1003", reads("refund"))
    assert (await customer(memory, HASHED, "1003").say("yes")).commitments[0].terms.reference == "1003"


async def ledger_made_apart(spelling, number):
    async with memory_database() as other:
        ledger = (await refunded(customer(other, EITHER, spelling), spelling)).ledgers[spelling]
    return replace(ledger, commitments=(replace(ledger.commitments[0], number=number),), written=(number,))


async def test_two_workers_with_two_spellings_cannot_each_begin_a_ledger(database):
    cases = customer(database, EITHER, "1003").store.cases
    ledgers = [await ledger_made_apart("1003", "1"), await ledger_made_apart("#1003", "2")]
    stored = [await cases.store(Change("terminal:me", NOW, ledgers=(each,))) for each in ledgers]
    assert stored == ["done", "stale"]


@pytest.mark.parametrize("live", ["1003", "#1003"])
async def test_where_two_ledgers_were_stored_for_one_record_both_count(database, live):
    me = customer(database, EITHER, "1003")
    for number, spelling in (("1", "1003"), ("2", "#1003")):
        ledger = replace(await ledger_made_apart(spelling, number), other_spellings=("any",))
        ledger = ledger if spelling == live else ledger.amend(replace(ledger.commitments[0], outcome="void"))
        assert await me.store.cases.store(Change(me.person, NOW, ledgers=(ledger,))) == "done"
    assert (await me.say("refund 1003", reads("refund"))).conversation.state == "idle"


async def test_two_records_that_are_one_only_loosely_stay_apart(database):
    me = customer(database, EITHER, "7", "007")
    made = [(await refunded(me, each)).commitments[0] for each in ("7", "007")]
    assert [each.terms.reference for each in made] == ["7", "007"]
    assert made[0].number != made[1].number
    assert (me.records.get("07"), await me.store.cases.commitments_on("007")) == (None, made[1:])
    stranger = customer(database, EITHER, "7", "007", name="eve")
    await stranger.say("refund 7", reads("refund"))
    assert (await stranger.say("Nowak")).decisions
    assert (await stranger.say("refund 007", reads("refund"))).conversation.state == "awaiting_proof"


@pytest.mark.parametrize(("first_is_there", "is_offered"), [(True, True), (False, False)])
async def test_records_found_by_identity_keep_their_ledgers_too(memory, first_is_there, is_offered):
    book = load_book("subscription")
    sample = Customer(memory, book).records.get("SUB-1001")
    first, second = sample | {"reference": "007"}, sample | {"reference": "7", "owners": ["terminal:ann"]}
    me = Customer(memory, book, RecordFile([first]))
    await me.say("refund", reads("refund"))
    assert (await me.say("yes")).commitments
    ann = Customer(memory, book, RecordFile([second, *[first] * first_is_there]), "ann")
    assert ((await ann.say("refund", reads("refund"))).conversation.state != "idle") == is_offered


async def test_decide_and_the_log_take_any_spelling(memory):
    me, line = customer(memory, HASHED, "#1003"), {"request": "refund", "record": 1003}
    assert (await decide_fetching(me.bot.book, me.records, line, NOW)).record.reference == "#1003"
    entry = log.entry(await refunded(me, "1003"))
    assert [Query(record=each).fits(entry) for each in ("1003", "#1003", "1004")] == [True, True, False]
    disguise = Disguise(me.bot.book)
    fake = disguise.reference("1003")
    assert disguise.text("is #1003 or 01003 mine?") == f"is {fake} or {fake} mine?"
