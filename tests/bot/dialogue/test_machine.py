"""`step`, for every stage and every event. What is expected is not taken from the table."""

from dataclasses import replace
from datetime import timedelta
from typing import get_args

import pytest

from bot.case import Agent, Case
from bot.commitments.commitment import Commitment, Offer, Terms
from bot.commitments.ledger import Ledger
from bot.conversation import Agenda, Conversation, Option, Question, SentCode, Stage, Survey, Task
from bot.dialogue import events as e
from bot.dialogue.machine import REMEMBERED, TABLE, IllegalMove, has_expired, run, step, with_case
from bot.reading.commands import Escalate, Relay
from tests.customer import NOW

OFFER = Offer(Terms("AB1", "refund"), NOW, "a refund")
MADE = Commitment("1", OFFER, "terminal:me", {}, "en", NOW, {}, "CAD", 1)
LEDGERS = {"AB1": Ledger("AB1", commitments=(MADE,))}
WAITING = Case(1, "terminal:me", NOW, "asked")
TAKEN = replace(WAITING, status="taken", agent=Agent("terminal:ana", "Ana"))
SENT = SentCode("AB1", "salt", "digest", NOW)
CAUSE = Escalate("asked")

ASKED = Question("confirm", "Shall I?", (Option("Yes", "offer", True, OFFER),))
OPEN = Agenda((Task("refund", "AB1", offers=(OFFER,)),), ASKED, reference="AB1", made=("0",))
NEXT = Agenda(reference="CD2")
CLEARED = Agenda(last=(Task("refund", "AB1"),), reference="AB1")
REPLY = {"agenda": NEXT, "language": "pl"}

STAGES = get_args(Stage)
BOTS = [each for each in STAGES if each != "with_agent"]


def stays(*stages):
    return {each: each for each in stages}


def to(stage):
    return dict.fromkeys(BOTS, stage)


# Each is the event, where it leads from each stage that allows it, what else it writes, and its effects.
MOVES = [
    (e.Received(NOW, {"a": "b"}, NOW, 2), stays(*STAGES),
     {"heard_at": NOW, "place": {"a": "b"}, "minute": NOW, "in_minute": 2}, ()),
    (e.Located({"a": "b"}, "pl"), stays(*STAGES), {"place": {"a": "b"}, "language": "pl"}, ()),
    (e.Reported(MADE), stays(*STAGES), {"commitments": {"1": "AB1"}}, ()),
    (e.CaseMoved(WAITING), stays(*STAGES), {"case": WAITING}, ()),
    (e.Expired(), to("idle") | stays("with_agent"),
     {"agenda": Agenda(reference="AB1", offer_expired=True), "proven": ()}, ()),
    (e.Finished(NEXT, "pl"), to("idle"), REPLY, ()),
    (e.AskedReference(NEXT, "pl"), to("awaiting_reference"), REPLY, ()),
    (e.AskedProof(NEXT, "pl"), to("awaiting_proof"), REPLY, ()),
    (e.AskedQuestion(NEXT, "pl"), to("awaiting_answer"), REPLY, ()),
    (e.AskedConfirmation(NEXT, "pl"), to("awaiting_confirmation"), REPLY, ()),
    (e.Proved("CD2"), {"awaiting_proof": "idle"}, {"proven": ("AB1", "CD2")}, ()),
    (e.Confirmed("q:0", LEDGERS, (MADE,)), {"awaiting_confirmation": "idle"},
     {"yeses": {"q:0": ("1",)}}, (e.Commit(LEDGERS, (MADE,)),)),
    (e.Vouched("CD2"), stays(*STAGES), {"proven": ("AB1", "CD2")}, ()),
    (e.Surveyed(Survey("t", NOW)), stays(*STAGES), {"survey": Survey("t", NOW)}, ()),
    (e.Linked("A-1"), stays(*BOTS), {"account": "A-1"}, ()),
    (e.CodeSent(SENT), stays(*BOTS), {"code": SENT}, ()),
    (e.CodeAccepted("AB1", "A-1"), stays(*BOTS), {"account": "A-1"}, ()),
    (e.CodeAccepted("AB1", None), stays(*BOTS), {"owns": ("AB1",)}, ()),
    (e.Escalated(CAUSE, "AB1"), stays(*STAGES), {}, (e.OpenCase(CAUSE, "AB1"),)),
    (e.WroteToAgent(Relay()), stays("with_agent"), {}, (e.ShowAgent(Relay()),)),
    (e.TakenOver(TAKEN), to("with_agent"), {"case": TAKEN, "agenda": CLEARED}, ()),
    (e.HandedBack(WAITING), dict.fromkeys(STAGES, "idle"), {"case": WAITING, "agenda": CLEARED}, ()),
]  # fmt: skip


def rows(*, allowed):
    for event, leads, written, effects in MOVES:
        for stage in (each for each in STAGES if (each in leads) == allowed):
            outcome = [written | {"stage": leads[stage]}, effects] if allowed else []
            yield pytest.param(stage, event, *outcome, id=f"{stage} {type(event).__name__}")


@pytest.mark.parametrize(("stage", "event", "written", "effects"), [*rows(allowed=True)])
def test_a_move_leads_to_its_stage_and_writes_nothing_but_its_own(stage, event, written, effects):
    before = Conversation(stage, OPEN, proven=("AB1",))
    assert step(before, event) == (replace(before, **written), effects)


@pytest.mark.parametrize(("stage", "event"), [*rows(allowed=False)])
def test_a_move_that_the_table_lacks_raises(stage, event):
    with pytest.raises(IllegalMove, match=f"{type(event).__name__} cannot happen in {stage}"):
        step(Conversation(stage, OPEN), event)


def test_every_event_and_every_row_is_among_those_tried():
    assert {type(event) for event, *_ in MOVES} == {*get_args(e.Event)}
    tried = {(stage, type(event)) for event, leads, *_ in MOVES for stage in leads}
    assert tried == {(stage, kind) for stage, row in TABLE.items() for kind in row}


def test_one_read_back_takes_one_yes():
    yes = e.Confirmed("q:0", LEDGERS, (MADE,))
    with pytest.raises(IllegalMove):
        run(Conversation("awaiting_confirmation"), [yes, yes])
    assert (
        len(run(Conversation("awaiting_confirmation"), [yes, e.AskedConfirmation(OPEN, "en"), yes])[1]) == 2
    )


def test_only_the_latest_proofs_yeses_and_commitments_are_remembered():
    conversation, names = Conversation(), [*map(str, range(REMEMBERED + 2))]
    for name in names:
        proof = [e.AskedProof(NEXT, "en"), e.Proved(name)]
        yes = [e.AskedConfirmation(NEXT, "en"), e.Confirmed(name, {}), e.Reported(replace(MADE, number=name))]
        conversation, _ = run(conversation, [*proof, *yes])
    assert [*conversation.proven] == [*conversation.yeses] == [*conversation.commitments] == names[2:]


@pytest.mark.parametrize(
    ("stage", "case", "after", "agenda"),
    [
        ("awaiting_confirmation", None, "awaiting_confirmation", OPEN),
        ("awaiting_confirmation", WAITING, "awaiting_confirmation", OPEN),
        ("awaiting_confirmation", TAKEN, "with_agent", CLEARED),
        ("with_agent", TAKEN, "with_agent", OPEN),
        ("with_agent", WAITING, "idle", CLEARED),
        ("with_agent", None, "idle", CLEARED),
    ],
)
def test_the_stored_case_says_whose_hands_it_is_in(stage, case, after, agenda):
    assert with_case(Conversation(stage, OPEN), case) == Conversation(after, agenda, case=case)


def test_it_expires_after_a_day_of_silence_and_not_before():
    day = NOW + timedelta(hours=24)
    assert [has_expired(Conversation(heard_at=NOW), each) for each in (day, day + timedelta(seconds=1))] == [
        False,
        True,
    ]
