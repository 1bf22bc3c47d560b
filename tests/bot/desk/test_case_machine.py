from dataclasses import replace
from datetime import timedelta
from typing import get_args

import pytest

from bot.case import MAX_HELD, MAX_REASON, Agent, Case, Held, Status
from bot.desk.events import (
    Assigned,
    BotAnswered,
    Cancel,
    Closed,
    CustomerWrote,
    DraftEdited,
    Event,
    Flag,
    Forgotten,
    Granted,
    HandedBack,
    HandOver,
    HeldDiscarded,
    HeldSent,
    LeftUnfinished,
    LeftWaiting,
    Parked,
    Prioritised,
    ProofChecked,
    Raised,
    RaisedOnCommitment,
    Reopened,
    Replied,
    ReplyHeld,
    Requeued,
    Resumed,
    TakenOver,
    TakenUp,
    Tell,
    TimedOut,
    WordsErased,
)
from bot.desk.machine import TABLE, needs_number, step
from bot.desk.refusal import Refusal
from bot.messages import Post
from tests.customer import NOW

ANA, BEN = Agent("terminal:ana", "Ana"), Agent("terminal:ben", "Ben")
LATER = NOW + timedelta(days=2)
WAIT = timedelta(minutes=30)
DRAFT = Held("d", (Post("d", "terminal:me", {}, "A draft"),))
REPLY = Held("r", (Post("r", "terminal:me", {}, "A promise"),), ANA)
NEW = {"number": 7, "person": "terminal:me"}

WAITING = Case(7, "terminal:me", NOW, "Asked", reference="AAA111", waiting_since=NOW)
TAKEN = replace(WAITING, status="taken", agent=ANA, touched_at=NOW)
WITH_BOT = replace(WAITING, status="with_bot", waiting_since=None)
CLOSED = replace(WITH_BOT, status="closed")

# Each event, with where it leads from no case, waiting, taken and with_bot. A sentence is a refusal.
NO_CASE, NO_AGENT = "There is no open case.", "No agent has case 7."
MOVES = [
    (Raised("Why", "high", False, None, LATER, **NEW), "waiting", "waiting", "taken", "waiting"),
    (RaisedOnCommitment("Why", "high", "BBB222", LATER, **NEW), "waiting", "waiting", "taken", "waiting"),
    (Parked("Why", True, LATER, **NEW), "waiting", "waiting", "taken", "waiting"),
    (BotAnswered(None, DRAFT, LATER, **NEW), "with_bot", "waiting", "taken", "with_bot"),
    (CustomerWrote((), True, LATER), NO_CASE, NO_AGENT, "taken", NO_AGENT),
    (TakenOver(ANA, LATER), NO_CASE, "taken", "You have case 7 already.", "taken"),
    (HandedBack(ANA, LATER), NO_CASE, "with_bot", "with_bot", "The bot has case 7 already."),
    (Requeued(LATER), NO_CASE, NO_AGENT, "waiting", NO_AGENT),
    (Closed(ANA, LATER), NO_CASE, "closed", "closed", "closed"),
    (TimedOut(LATER, WAIT), NO_CASE, "Case 7 is not overdue.", "waiting", "closed"),
    (Granted(ANA, LATER), NO_CASE, "waiting", "taken", "with_bot"),
    (Replied(ANA, LATER), NO_CASE, "waiting", "taken", "with_bot"),
    (ReplyHeld(ANA, LATER, REPLY), NO_CASE, "waiting", "taken", "with_bot"),
    (HeldSent(ANA, LATER, ""), NO_CASE, "waiting", "taken", "with_bot"),
    (HeldDiscarded(ANA, LATER, "r"), NO_CASE, "waiting", "taken", "with_bot"),
    (DraftEdited(ANA, LATER, "r", DRAFT), NO_CASE, "waiting", "taken", "with_bot"),
    (Assigned(ANA, LATER, BEN), NO_CASE, "taken", "taken", "taken"),
    (Reopened(ANA, LATER), NO_CASE, *["Case 7 is open."] * 3),
    (ProofChecked(ANA, LATER, "AAA111", True), NO_CASE, "waiting", "taken", "with_bot"),
    (Prioritised("high"), NO_CASE, "waiting", "taken", "with_bot"),
    (LeftWaiting("t"), NO_CASE, "waiting", "taken", "with_bot"),
    (LeftUnfinished(), NO_CASE, "waiting", "taken", "with_bot"),
    (TakenUp("t"), NO_CASE, "waiting", "taken", "with_bot"),
    (Resumed(LATER), NO_CASE, "with_bot", *["Case 7 is not waiting."] * 2),
    (WordsErased(), NO_CASE, "waiting", "taken", "with_bot"),
    (Forgotten(), NO_CASE, "closed", "closed", "closed"),
]
EVENTS = [event for event, *_ in MOVES]


def outcome(case, event):
    try:
        return step(case, event)[0].status
    except Refusal as refusal:
        return str(refusal)


def test_every_status_has_a_row_and_every_event_is_tried_here():
    assert set(TABLE) == {None, *get_args(Status)}
    assert {*map(type, EVENTS)} == set(get_args(Event))


@pytest.mark.parametrize("move", MOVES, ids=lambda move: type(move[0]).__name__)
def test_each_event_leads_where_it_should_from_each_status(move):
    event, *expected = move
    held = (REPLY,) if isinstance(event, HeldSent | HeldDiscarded | DraftEdited) else ()
    cases = [None, *(replace(each, held=held) for each in (WAITING, TAKEN, WITH_BOT, CLOSED))]
    if_closed = "taken" if isinstance(event, Reopened) else "Case 7 is closed."
    assert [outcome(case, event) for case in cases] == [*expected, if_closed]


def test_the_table_decides_the_next_status(monkeypatch):
    monkeypatch.setitem(TABLE["waiting"], Granted, "closed")
    monkeypatch.setitem(
        TABLE, "taken", {kind: to for kind, to in TABLE["taken"].items() if kind is not Requeued}
    )
    assert (outcome(WAITING, Granted(ANA, NOW)), outcome(TAKEN, Requeued(NOW))) == ("closed", NO_AGENT)


@pytest.mark.parametrize("event", [each for each in EVENTS if hasattr(each, "agent")])
def test_no_agent_acts_on_anothers_case(event):
    assert outcome(TAKEN, replace(event, agent=Agent("terminal:cy", "Cy"))).startswith("Ana has case 7.")


def test_only_what_opens_a_case_needs_a_number():
    assert [type(each) for each in EVENTS if needs_number(None, each)] == list(TABLE[None])
    assert not any(needs_number(WITH_BOT, each) for each in EVENTS)
    with pytest.raises(ValueError, match="needs a number"):
        step(None, Raised("Why", "high", False, None, NOW))


def test_an_answer_that_was_sent_opens_no_case_and_a_draft_does():
    sent = BotAnswered("AAA111", None, NOW)
    assert (needs_number(None, sent), step(None, sent)) == (False, (None, ()))
    case, effects = step(None, replace(sent, draft=DRAFT, **NEW))
    assert (case.reason, case.reference, case.held, case.is_queued, effects) == (
        "Shadow mode", "AAA111", (DRAFT,), True, ()
    )  # fmt: skip


def test_a_case_takes_its_place_in_the_queue_from_when_the_customer_wrote():
    case, effects = step(None, Raised("Why", "high", True, "AAA111", LATER, sent_at=NOW, **NEW))
    assert case == Case(7, "terminal:me", NOW, "Why", "high", True, "AAA111", waiting_since=LATER)
    assert effects == (Flag(), Tell("handover"))


def test_a_second_cause_adds_its_reason_once_and_never_lowers_the_priority():
    case, effects = step(WAITING, Raised("Distress", "urgent", True, "BBB222", LATER))
    case, _ = step(case, Raised("Distress", "low", False, None, LATER))
    assert case == replace(WAITING, reason="Asked. Distress", priority="urgent", quiet=True)
    assert effects == (Tell("added_to_case"),)
    assert len(step(case, Raised("x" * 900, "low", False, None, LATER))[0].reason) == MAX_REASON


def test_a_case_that_was_the_bots_returns_for_the_new_cause_alone():
    case, effects = step(replace(WITH_BOT, priority="urgent"), Raised("Why", "low", False, None, LATER))
    assert (case.reason, case.priority, case.waiting_since, Flag() in effects) == ("Why", "low", LATER, True)


@pytest.mark.parametrize("event", EVENTS[:5])
def test_a_customer_who_is_with_an_agent_is_told_nothing(event):
    assert step(TAKEN, event)[1] == ()


def test_a_commitments_record_becomes_the_cases():
    assert step(TAKEN, RaisedOnCommitment("Why", "high", "BBB222", LATER))[0].reference == "BBB222"


@pytest.mark.parametrize("case", [WITH_BOT, replace(TAKEN, waiting_since=None)])
def test_a_post_that_did_not_arrive_is_shown_until_the_next_reply(case):
    case, _ = step(case, Parked("Blocked", True, LATER))
    assert (case.undelivered, case.waiting_since, case.priority) == ("Blocked", LATER, "high")
    case, _ = step(case, Replied(ANA, LATER))
    assert (case.undelivered, case.waiting_since) == ("", None)


def test_a_thank_you_starts_no_wait_and_references_are_noted():
    answered = replace(TAKEN, waiting_since=None)
    case, _ = step(answered, CustomerWrote(("BBB222",), False, LATER))
    assert case == replace(answered, mentioned=("BBB222",))
    assert step(case, CustomerWrote((), True, LATER))[0].waiting_since == LATER


def test_a_takeover_cancels_the_bots_drafts_and_keeps_agents_replies():
    case, effects = step(replace(WAITING, held=(DRAFT, REPLY)), TakenOver(ANA, LATER))
    assert (case.agent, case.held, effects) == (ANA, (REPLY,), (HandOver("agent"), Cancel(DRAFT.posts)))


@pytest.mark.parametrize(
    ("case", "event", "effects"),
    [
        (TAKEN, HandedBack(ANA, LATER), (HandOver("bot"), Tell("handed_back"))),
        (WAITING, HandedBack(ANA, LATER), (HandOver("bot"), Tell("no_agent"))),
        (TAKEN, Requeued(LATER), (HandOver("queue"), Tell("requeued"))),
        (TAKEN, TimedOut(LATER, WAIT), (HandOver("queue"), Tell("requeued"))),
        (TAKEN, Closed(ANA, LATER), (HandOver("bot"), Tell("case_closed"))),
        (WITH_BOT, Closed(ANA, LATER), ()),
    ],
)
def test_whoever_leaves_a_case_leaves_nothing_held_and_the_customer_is_told(case, event, effects):
    after, asked = step(replace(case, held=(REPLY,)), event)
    assert (after.agent, after.held, asked) == (None, (), effects)


def test_an_agent_keeps_a_case_until_its_customer_has_waited_too_long():
    due = NOW + WAIT
    assert outcome(TAKEN, TimedOut(due - timedelta(seconds=1), WAIT)) == "Case 7 is not overdue."
    assert outcome(TAKEN, TimedOut(due, WAIT)) == "waiting"
    assert outcome(replace(WITH_BOT, held=(DRAFT,)), TimedOut(LATER, WAIT)) == "Case 7 is not overdue."


def test_an_agents_reply_ends_the_wait_for_a_person_and_a_draft_does_not():
    case = replace(WAITING, held=(DRAFT, REPLY))
    assert [step(case, HeldSent(ANA, LATER, each))[0].waiting_since for each in "dr"] == [NOW, None]
    assert outcome(case, HeldSent(ANA, LATER, "")) == "Several replies are held. Name one: d, r."
    assert step(case, WordsErased())[0].held == (DRAFT,)


def test_only_the_latest_replies_stay_held():
    case = TAKEN
    for number in range(MAX_HELD + 1):
        case, _ = step(case, ReplyHeld(ANA, LATER, replace(REPLY, id=str(number))))
    assert outcome(case, HeldSent(ANA, LATER, "0")) == "That reply is no longer held."
    assert len(step(case, HeldDiscarded(ANA, LATER, "1"))[0].held) == MAX_HELD - 1
