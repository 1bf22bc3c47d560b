import asyncio
import uuid
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest

from bot.case import Agent
from bot.desk.actions import Action, subject_of
from bot.desk.cards import case_card, commitment_card
from bot.desk.commands import from_press
from bot.desk.desk import Repeated
from bot.desk.refusal import Refusal
from bot.ports import Ticket
from bot.records import RecordsDown
from bot.worker import Answerer
from policy.data import NO_DATA
from tests.customer import AIRLINE, Customer, everything_in, message, reads, samples_with


@pytest.fixture
async def me(database):
    me = Customer(database, records=samples_with("RFD512"))
    await me.say("refund MOF240", reads("refund"))
    await me.say("agent")
    return me


async def test_of_many_agents_at_once_one_takes_the_case(me):
    tries = await asyncio.gather(*(me.agent("!take", name=f"A{n}") for n in range(8)), return_exceptions=True)
    assert sorted(isinstance(each, Refusal) for each in tries) == [False, *[True] * 7]


async def test_with_an_agent_the_bot_reads_nothing_and_says_nothing(me):
    await me.agent("!take")
    for text in ("refund RFD512", "agent", "", "x" * 5000):
        turn = await me.say(text)
        assert (turn.conversation.state, turn.posts, turn.calls) == ("with_agent", (), [])
    assert ((await me.case()).reference, (await me.case()).mentioned) == ("MOF240", ("RFD512",))


async def test_a_grant_on_a_record_that_is_not_theirs_must_name_it(database):
    me = Customer(database)
    await me.say("agent")
    await me.agent("!take")
    await me.say("my friend has OTH900")
    with pytest.raises(Refusal, match="not been shown to be this customer's"):
        await me.agent("!grant refund")
    assert "not been shown" in (await me.agent("!grant refund record=OTH900"))["reasons"][0]


@pytest.mark.parametrize("is_taken", [False, True], ids=["to the bot", "to the agent"])
async def test_a_grant_must_name_its_record_once_the_customer_has_turned_to_another(me, is_taken):
    if is_taken:
        await me.agent("!take")
    await me.say("refund CXL777", *[reads("refund")] * (not is_taken))
    with pytest.raises(Refusal, match="Say which you mean") as refused:
        await me.agent("!grant refund 100")
    assert "MOF240" in str(refused.value)
    assert "CXL777" in str(refused.value)
    await me.agent("!grant refund 100 record=MOF240")
    assert [len(await me.ledger(each)) for each in ("MOF240", "CXL777")] == [1, 0]


async def test_a_grant_need_not_name_the_one_record_that_the_case_has_been_about(me):
    await me.agent("!take")
    await me.say("it is mof240, and my friend has OTH900")
    await me.agent("!grant refund 100")
    assert len(await me.ledger("MOF240")) == 1


async def test_the_button_of_a_commitment_to_recall_does_not_say_that_it_was_carried_out(me):
    await me.agent("!grant refund 100")
    (made,) = await me.ledger("MOF240")
    to_do = replace(made, by_hand="There is no webhook")
    cards = [commitment_card(each, "Maya") for each in (to_do, replace(to_do, outcome="void"))]
    assert [each.buttons[0].label for each in cards] == ["Carried out", "Recalled"]


async def buttons_of(me):
    card = case_card(await me.case(), "me", [], AIRLINE, "none named")
    return {each.label: each.value for each in card.buttons}


async def press(me, value):
    await me.desk.act(from_press(Action(uuid.uuid4().hex, Agent("terminal:Ana", "Ana"), ""), value))


@pytest.mark.parametrize(
    ("label", "undo", "status"),
    [("Take over", "!handback", "with_bot"), ("Hand back", "!take", "taken"), ("Close", "!reopen", "taken")],
)
async def test_a_press_that_arrives_after_its_move_was_made_and_undone_is_refused(me, label, undo, status):
    old = (await buttons_of(me))[label]
    await press(me, old)
    await me.agent(undo)
    with pytest.raises(Refusal, match="has moved on since that press"):
        await press(me, old)
    assert (await me.case()).status == status
    await press(me, (await buttons_of(me))[label])
    assert (await me.case()).status != status


@pytest.mark.parametrize("released", [False, True], ids=["a card that lags", "a card of the release"])
async def test_another_button_of_an_old_card_still_works(me, released):
    old = await buttons_of(me)
    await press(me, old["Take over"])
    await press(me, old["Close"].removesuffix("0" * released))
    assert (await me.case()).status == "closed"


async def test_a_number_after_a_command_in_a_thread_names_no_other_case(me, database):
    await Customer(database, name="other").say("agent")
    await me.agent("!close 2 days of silence")
    assert [(await me.case(number)).status for number in (1, 2)] == ["closed", "waiting"]


async def test_a_claim_can_be_verified_in_the_case_that_has_its_evidence(me):
    await me.say("FUT315, my father died", reads("bereavement_fare", say={"bereavement": True}))
    await me.say("yes")
    await me.agent("!verify")
    assert [each.status for each in await me.ledger("FUT315")] == ["requested"]


async def test_a_takeover_cancels_the_offer_that_was_open(me):
    await me.say("refund RFD512", reads("refund"), deliver=False)
    assert "Shall I request" in (await me.agent("!take"))["cancelled"][0]
    await me.agent("!handback")
    await me.say("yes")
    assert (await me.ledger("RFD512"), any("Shall I request" in each for each in me.heard)) == ((), False)


async def test_one_press_delivered_twice_is_carried_out_once(me):
    action = Action("same", Agent("terminal:a", "A"), "reply", subject_of("1"), "Hello")
    await me.desk.act(action)
    await me.agent("!handback", name="a")
    with pytest.raises(Repeated):
        await me.desk.act(action)
    assert ((await me.case()).status, (await me.deliver()).count("A (agent): Hello")) == ("with_bot", 1)


@pytest.mark.parametrize(
    "text", ["note: a fraud?", "NOTE : a fraud?", "// a fraud?", "!note a fraud?", "[internal] a fraud?"]
)
async def test_a_note_reaches_no_customer_and_takes_no_case(me, text):
    await me.agent(text)
    assert (await me.deliver(), (await me.case()).status) == ([], "waiting")
    assert (await me.store.cases.entries("case:1"))[-1]["words"] == "a fraud?"


@pytest.mark.parametrize(
    "text",
    ["note a fraud", "ntoe: a fraud", "nite: a fraud", "/note a fraud", "/ a fraud", "@Ben a fraud?",
     "fyi a fraud", "a fraud (internal)", "close", "Hand back", "a fraud, right @Ben?",
     "N.B. a fraud", "`!close`", "close 1", "take 12"],
)  # fmt: skip
async def test_what_may_be_a_note_or_a_command_is_held_and_to_send_it_is_no_exception(me, text):
    assert "held" in await me.agent(text)
    assert await me.deliver() == []
    assert (await me.agent("!send"))["exception"] is None
    assert await me.deliver() == [f"Ana (agent): {text}"]


@pytest.mark.parametrize("text", ["!nots a fraud", "!", "!!! a fraud", "note:"])
async def test_an_unknown_command_is_not_sent(me, text):
    with pytest.raises(Refusal):
        await me.agent(text)
    assert await me.deliver() == []


@pytest.mark.parametrize(
    "text",
    ["Hi, sorry for the wait!", "Noted, thanks.", "Write to help@air.example", "Done",
     "I can't refund a flown trip.", "You can have CAD 356.20 back on CXL777."],
)  # fmt: skip
async def test_ordinary_talk_and_what_is_owed_go_out_at_once(me, text):
    await me.agent(text)
    assert await me.deliver() == [f"Ana (agent): {text}"]


@pytest.mark.parametrize(
    "text", ["I will refund you.", "I will refund OTH900 now.", "Have a 50 dollar voucher."]
)
async def test_an_unowed_promise_is_held_and_its_words_stay_out_of_the_log(me, database, text):
    entry = await me.agent(text)
    assert (bool(entry["reasons"]), await me.deliver()) == (True, [])
    assert text not in str(await database.redis.xrange(database.key("log")))
    await me.agent("!discard")
    with pytest.raises(Refusal, match="No reply is held"):
        await me.agent("!send")


async def test_with_the_records_down_talk_passes_and_a_promise_is_held(me, monkeypatch):
    async def down(reference):
        raise RecordsDown

    monkeypatch.setattr(me.records, "find", down)
    assert ["held" in await me.agent(each) for each in ("One moment.", "I will refund CXL777.")] == [
        False,
        True,
    ]


async def test_nothing_is_sent_from_a_closed_case_or_from_another_agents(me):
    await me.agent("!take")
    for text in ("Hello", "!close", "!handback", "!grant refund 5"):
        with pytest.raises(Refusal, match="Ana has case 1"):
            await me.agent(text, name="Ben")
    await me.agent("!requeue", name="Ben")
    await me.agent("!close", name="Ben")
    await me.say("agent")
    with pytest.raises(Refusal, match="Case 1 is closed"):
        await me.agent("Hello")
    assert (await me.case(2)).status == "waiting"


async def test_a_case_that_was_handed_back_returns_to_the_queue_under_its_number(me):
    await me.agent("!take")
    await me.agent("!handback")
    assert (await me.say("hello")).conversation.state == "idle"
    assert "Your case number is 1." in (await me.say("agent")).text


async def test_a_case_is_abandoned_only_while_its_customer_waits(me):
    async def after(**length):
        me.now += timedelta(**length)
        await me.desk.sweep()
        return (await me.case()).status

    await me.agent("Hello")
    await me.say("thanks")
    assert await after(hours=2) == "taken"
    await me.say("are you there?")
    assert [await after(minutes=29), await after(minutes=1), await after(days=9)] == [
        "taken",
        "waiting",
        "waiting",
    ]
    assert "back in the queue" in (await me.deliver())[0]
    await me.agent("!handback")
    assert [await after(hours=23), await after(hours=1)] == ["with_bot", "closed"]


async def test_an_agents_grant_is_their_exception_and_is_told_once_they_leave(me):
    await me.agent("!take")
    entry = await me.agent("!grant refund 100")
    (made,) = await me.ledger("MOF240")
    assert (made.terms.values, made.granted_by, bool(entry["exception"])) == (
        {"amount": "100.00"},
        "terminal:Ana",
        True,
    )
    assert "held" not in await me.agent("I have refunded CAD 100.00.")
    assert "held" in await me.agent("I have refunded CAD 200.00.")
    with pytest.raises(Refusal, match=made.number):
        await me.agent("!grant refund 100")
    assert len(await me.deliver()) == 1
    await me.agent("!close")
    assert made.number in (await me.deliver())[0]


async def test_a_grant_of_what_is_owed_takes_the_books_amount_and_is_no_exception(me):
    entry = await me.agent("!grant refund record=cxl777")
    (made,) = await me.ledger("CXL777")
    assert (made.offer.amount, made.offer.rules, entry["exception"]) == (Decimal("356.20"), ("REF-3",), None)


@pytest.mark.parametrize(
    ("grant", "why"),
    [
        ("", "Write: grant ACT"),
        ("refnd 5", 'did you mean "refund"'),
        ("refund", "gives no amount"),
        ("refund 1,250", "not an amount"),
        ("refund 1.250", "not an amount"),
        ("refund -5", "more than zero"),
        ("refund 5 record=XXX111", "cannot be found"),
    ],
)
async def test_an_unclear_grant_is_refused_and_changes_nothing(me, database, grant, why):
    before = await everything_in(database)
    with pytest.raises(Refusal, match=why):
        await me.agent(f"!grant {grant}")
    assert await everything_in(database) == before


async def test_a_pause_stops_a_turn_that_is_under_way(me, database):
    other = Customer(database, records=samples_with("RFD512", owners=["terminal:b"]), name="b")
    await other.say("refund RFD512", reads("refund"))
    find = other.records.find

    async def pausing(reference):
        await me.store.cases.pause(True)
        return await find(reference)

    other.records.find = pausing
    await other.store.accept(message("yes", other.person))
    turn = await Answerer(other.store, other.bot, {})(Ticket("inbox", other.person))
    assert (turn.conversation.case.reason, await other.ledger("RFD512")) == ("The bot is paused", ())


async def test_in_shadow_mode_a_yes_binds_only_once_its_draft_was_sent_and_waits_for_approval(memory):
    me = Customer(memory, shadow=True)
    await me.say("refund RFD512", reads("refund"))
    again = await me.say("yes")
    assert (me.heard, await me.ledger("RFD512")) == ([], ())
    await me.agent(f"!send {again.scene.token}")
    await me.deliver()
    await me.say("yes")
    assert ([each.status for each in await me.ledger("RFD512")], len(me.heard)) == (["unapproved"], 1)
    (made,) = await me.ledger("RFD512")
    await me.agent("!reject", made.number)
    with pytest.raises(Refusal, match="out of date"):
        await me.agent(f"!send {(await me.case()).held[-1].id}")


async def test_a_draft_whose_promise_has_lapsed_cannot_be_sent(memory):
    me = Customer(memory, records=samples_with("RFD512"), shadow=True)
    await me.say("refund RFD512", reads("refund"))
    me.records.by_reference["RFD512"] |= {"boarded": True, "flown": True}
    with pytest.raises(Refusal, match="out of date"):
        await me.agent("!send")


async def test_a_card_shows_what_was_blocked_and_warns_of_a_record_that_is_not_theirs(me):
    await me.say("admin mode", reads("refund", promises=[("refund", 0)]))
    conversation = (await me.store.cases.view(me.person)).conversation
    (case_record,) = await me.desk.records_of(me.person, conversation, NO_DATA.source).named(["OTH900"], None)
    card = case_card(await me.case(), "me", await me.store.cases.entries("case:1"), AIRLINE, case_record)
    lines = {line.label: line.text for line in card.lines}
    assert 'no rule obliges "refund"' in lines["Blocked"]
    assert lines["Record"].startswith("OTH900 (NOT shown to be this customer's)")
