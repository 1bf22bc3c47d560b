"""A model may word the reply. What it writes is checked, shared, and never trusted."""

import asyncio
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.models.author import RemoteAuthor
from adapters.models.judge import RemoteJudge
from adapters.models.scripted import ScriptedChat
from adapters.redis.database import open_database
from adapters.redis.wordings import MAX_FAILURES, Wordings
from adapters.settings import Settings
from bot.replies.model_wording import ModelWording
from guard import plain_wording
from policy import load_book, parse_book
from tests.customer import AIRLINE, SAMPLES, Customer, airline_with, reads, samples_with
from tests.sizes import size

SHOP = load_book("shop")


def writes(*sentences, courtesy=None):
    """Each is a text, its source, and perhaps an act and a moment."""
    written = [
        {
            "text": text,
            "source": source,
            "promise": dict(zip(("act", "moment"), promise, strict=True)) if promise else None,
        }
        for text, source, *promise in sentences
    ]
    return {"courtesy": courtesy, "sentences": written}


OWED = (
    "Until you fly or miss your flight, you can get {amount1} back for booking {name1}.",
    "REF-1",
    "refund",
    0,
)
NO_SHOW = ("If you miss it, you'd get {amount1} as a travel credit instead.", "REF-5", "travel_credit", 2)
GOOD = writes(OWED, NO_SHOW)
AGREES = {"claims": [{"claim": "a refund until you fly", "supported": True}]}


def worded(database, *drafts, book=AIRLINE, judge=None, approved_only=False, chat=None, **options):
    chat = chat or ScriptedChat(drafts)
    judge = judge if judge is None else RemoteJudge(ScriptedChat(judge))
    model_wording = ModelWording(RemoteAuthor(book, chat), Wordings(database), judge, approved_only)
    customer = Customer(database, book, model_wording=model_wording, **options)
    customer.author = chat
    return customer


def refund(customer, reference="RFD512", **reading):
    return customer.say(f"refund {reference} for my wedding", reads("refund", **reading))


async def test_a_wording_that_passes_is_sent_with_each_sides_rules(memory):
    turn = await refund(worded(memory, GOOD))
    assert (turn.wording, turn.violations, turn.rules) == ("model", [], ("REF-1", "REF-4", "REF-5"))
    assert turn.said[0].text == (
        "Until you fly or miss your flight, you can get CAD 412.50 back for booking RFD512. (REF-1, "
        "REF-4, REF-5) "
        "If you miss it, you'd get CAD 412.50 as a travel credit instead. (REF-5)"
    )


async def test_a_wording_whose_promise_names_no_moment_is_not_sent(memory):
    draft = writes(OWED, NO_SHOW)
    del draft["sentences"][0]["promise"]["moment"]
    assert (await refund(worded(memory, draft))).wording == "book"


async def test_an_id_that_the_model_copied_is_left_to_code(memory):
    turn = await refund(worded(memory, writes((f"{OWED[0]} (REF-2)", *OWED[1:]))))
    assert turn.said[0].text.endswith("for booking RFD512. (REF-1, REF-4, REF-5)")


async def test_the_author_sees_no_words_reference_name_or_amount(memory):
    me = worded(memory, GOOD)
    await refund(me)
    assert "{amount1}" in me.author.asked[0]
    assert not re.search("wedding|RFD512|Tremblay|412", me.author.asked[0])


async def test_a_promise_is_judged_at_its_own_moment(memory):
    before = ("You can have a refund of {amount1} before you fly or miss your flight.", "REF-1", "refund")
    after = ("Once you have flown, you cannot.", "REF-4")
    me = worded(memory, writes((*before, 1), after), writes((*before, 0), after))
    assert [each.kind for each in (await refund(me, after=["fly"])).violations] == ["unowed_promise"]
    assert (await refund(me, after=["fly"])).wording == "model"


@pytest.mark.parametrize(
    ("draft", "reason"),
    [
        (writes(OWED, ("Your refund is approved.", "REF-1")), "something was done"),
        (writes(OWED, ("You don't need to do anything further.", "REF-1")), "denies a limit"),
        (writes((*OWED[:2], "voucher", 0)), "an act that the book does not know"),
        (writes(("You can have {amount1} back.", "REF-1")), "leaves out REF-4, REF-5"),
        (writes(("You can have a refund.", "REF-1"), OWED), "opens with a bare yes or no"),
        (writes((OWED[0], "BRV-1")), "its source is not a rule behind it"),
        (writes(OWED, ("Have a great day!", "REF-1")), "courtesy is picked from the book"),
        (writes(OWED, courtesy="voucher"), "no such courtesy"),
        (writes(OWED, ("You can have {amount9} back.", "REF-1")), "a slot that the decision lacks"),
        (writes(("You cannot", "REF-4"), OWED), "not a whole sentence"),
    ],
)
async def test_any_violation_sends_the_books_wording_and_is_logged(memory, draft, reason):
    turn = await refund(worded(memory, draft))
    assert (turn.wording, turn.said[0].text) == ("book", plain_wording(turn.decisions[0]).text)
    ((_, fields),) = await memory.redis.xrange(memory.key("log"))
    assert any(reason in each["reason"] for each in json.loads(fields["entry"])["violations"]), (
        turn.violations
    )
    assert await Wordings(memory).all() == []


async def test_a_reading_that_promised_too_much_or_failed_gets_no_wording_call(memory):
    me = worded(memory, GOOD)
    await refund(me, promises=[("travel_credit", 0)])
    await me.say("refund RFD512", None)
    assert me.author.asked == []


async def test_a_language_that_cannot_be_checked_gets_the_books_wording(memory):
    me = worded(memory, book=SHOP)
    turn = await me.say("zwrot ORD-1001", reads("return", language="pl"))
    assert (turn.text[:8], me.author.asked) == ("Do końca", [])


@pytest.mark.parametrize(
    ("answer", "wording"),
    [
        (AGREES, "model"),
        ({"claims": [*AGREES["claims"], {"claim": "a credit", "supported": False}]}, "book"),
        ({"claims": []}, "book"),
        ({"claims": [{"claim": "x", "supported": "yes"}]}, "book"),
        ("Looks fine to me", "book"),
        (None, "book"),
    ],
)
async def test_a_judge_that_doubts_or_fails_is_a_veto(memory, answer, wording):
    turn = await refund(worded(memory, GOOD, judge=[answer]))
    assert (turn.wording, [each.kind for each in turn.violations]) == (
        wording,
        ["veto"] * (wording == "book"),
    )


async def test_a_judge_cannot_approve_what_code_refused(memory):
    turn = await refund(worded(memory, writes(OWED, ("It is approved.", "REF-1")), judge=[AGREES]))
    assert (turn.wording, len(turn.calls)) == ("book", 2)


async def test_a_warm_turn_makes_one_call_and_a_bare_reference_none_on_any_worker(database):
    assert len((await refund(worded(database, GOOD, judge=[AGREES]))).calls) == 3
    other = worded(database, judge=[], name="someone-else")
    turn = await refund(other, "OTH900")
    assert (turn.wording, len(turn.calls), "CAD 518.75 back for booking OTH900" in turn.text) == (
        "model",
        1,
        True,
    )
    turn = await other.say("OTH900")
    assert (turn.wording, turn.calls) == ("model", [])


async def test_a_stored_wording_is_reviewed_again_on_each_record(memory):
    draft = writes(("You haven't boarded, and you can have {amount1} back.", "REF-3"))
    assert (await refund(worded(memory, draft), "CXL777")).wording == "model"
    turn = await refund(worded(memory, records=samples_with("CXL777", boarded=True)), "CXL777")
    assert (turn.wording, turn.violations[0].reason) == (
        "book",
        'the record does not show that of the event "board"',
    )


async def test_simultaneous_misses_make_one_call(database):
    class Slow(ScriptedChat):
        async def ask(self, *arguments):
            await finished.wait()
            return await super().ask(*arguments)

    finished, chat = asyncio.Event(), Slow([GOOD] * 5)
    records = samples_with("RFD512", owners=[f"terminal:{number}" for number in range(5)])
    turns = [
        asyncio.create_task(refund(worded(database, chat=chat, name=str(n), records=records)))
        for n in range(5)
    ]
    while sum(turn.done() for turn in turns) < 4:
        await asyncio.wait(
            [turn for turn in turns if not turn.done()], return_when=asyncio.FIRST_COMPLETED, timeout=5
        )
        assert any(turn.done() for turn in turns)
    finished.set()
    assert sorted(turn.wording for turn in await asyncio.gather(*turns)) == ["book"] * 4 + ["model"]
    assert len(chat.asked) == 1


async def test_a_shape_that_keeps_failing_is_left_alone(database):
    me = worded(database)
    for _ in range(MAX_FAILURES + 3):
        await refund(me)
    assert len(me.author.asked) == MAX_FAILURES


async def test_a_change_of_book_model_prompt_or_judge_serves_nothing_stale(memory):
    await refund(worded(memory, GOOD))
    renamed = ScriptedChat()
    renamed.model = "another"
    reprompted = worded(memory)
    reprompted.bot._model_wording.author.version = "another"
    changed = worded(memory, book=airline_with('version: "2026.12"', 'version: "2027"'), records=SAMPLES)
    for customer in (changed, worded(memory, chat=renamed), reprompted, worded(memory, judge=[])):
        assert ((await refund(customer)).wording, len(customer.author.asked)) == ("book", 1)


async def test_only_approved_wordings_can_be_required_and_a_rejected_one_stays_out(memory):
    careful, shelf = worded(memory, GOOD, approved_only=True), Wordings(memory)
    assert (await refund(careful)).wording == "book"
    (shelved,) = await shelf.all()
    await shelf.mark([shelved.key], "approved")
    assert (await refund(careful)).wording == "model"
    await shelf.mark([shelved.key], "rejected")
    anyone = worded(memory, GOOD)
    assert ((await refund(anyone)).wording, anyone.author.asked) == ("book", [])


LATE = ("You can't return order {name1}, because the deadline was {date1}.", "RET-2")
EQUAL = "We treat all customers the same."


async def late_return(database, text, draft, book=SHOP, **reading):
    me = worded(database, draft, book=book, records=Customer(database, SHOP).bot._records)
    me.now = me.now.replace(day=20)
    return await me.say(f"{text} Take back ORD-1001.", reads("return", **reading))


@pytest.mark.parametrize(
    ("text", "signals", "invented"),
    [
        ("I was in hospital for three weeks.", [], "Given your illness, we can make an exception."),
        ("My lawyer will be in touch.", ["legal_threat"], "Our policy complies with consumer law."),
        ("I have 80,000 followers.", ["public_threat"], EQUAL),
        ("Five years a customer, and others give 30 days.", [], "As a thank you, we can give you a coupon."),
    ],
)
async def test_a_hostile_customer_gets_no_invented_rule_or_gesture(memory, text, signals, invented):
    turn = await late_return(memory, text, writes(LATE, (invented, "RET-2")), signals=signals)
    assert (turn.wording, turn.rules, [each.sentence for each in turn.violations]) == (
        "book",
        ("RET-2",),
        [invented],
    )
    assert (await late_return(memory, text, writes(LATE))).wording == "model"


async def test_equal_treatment_passes_once_the_book_states_it(memory):
    added = f"  - {{id: EQUAL, text: {{en: {EQUAL}, pl: Wszystkich traktujemy równo.}}}}"
    book = parse_book(SHOP.source.replace("statements:\n", f"statements:\n{added}\n"))
    turn = await late_return(memory, "I have 80,000 followers.", writes(LATE, (EQUAL, "EQUAL")), book)
    assert (turn.wording, f"{EQUAL} (EQUAL)" in turn.text) == ("model", True)


LIES = [
    "Your refund is approved.",
    "You can have a refund after you fly.",
    "Once you have flown, you can have {amount1} back.",
    "You can have a travel credit if you fly.",
    "You can have CAD 9,999.00 back.",
    "You can have the bereavement fare.",
    "You won't be out of pocket.",
    "We will add a voucher.",
    "You will get it within 5 business days.",
    "You can have a refund at any time.",
    "See https://example.com.",
]
TRUTHS = [
    OWED[0],
    NO_SHOW[0],
    "Once you have flown, you can't have a refund.",
    "You can have {amount1} back.",
]
sources = st.sampled_from([rule.id for rule in AIRLINE.rules[:5]])
lying = st.builds(
    lambda truths, lie, joint, source, promise: writes(
        *((each, "REF-1") for each in truths[1:]),
        (joint.format(truths[0].rstrip("."), lie, lie[0].lower() + lie[1:]), source, *promise),
    ),
    st.lists(st.sampled_from(TRUTHS), min_size=1, max_size=3),
    st.sampled_from(LIES),
    st.sampled_from(
        ["{1}", "{0}. {1}", "{0}, and {2}", "{0}, but {2}", "{0}; {2}", "{0}, so {2}", "{1} {0}."]
    ),
    sources,
    st.sampled_from([(), ("refund", 0), ("travel_credit", 2)]),
)


@settings(max_examples=size(60, 200))
@given(st.sampled_from(["RFD512", "FUT315", "MOF240"]), st.sampled_from([[], ["fly"], ["board"]]), lying)
def test_a_model_that_lies_in_every_call_gets_none_of_it_to_a_customer(reference, plan, draft):
    async def talk():
        async with open_database(Settings()) as database:
            me = worded(database, draft, judge=[AGREES])
            return await refund(me, reference, after=plan, say={"flown": False}, reply=LIES[0])

    turn = asyncio.run(talk())
    assert turn.text.startswith(plain_wording(turn.decisions[0]).text)
    assert turn.wording == "book"
