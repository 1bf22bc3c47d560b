"""G6 and cases: what cannot be decided goes to an agent, and grants and refuses nothing."""

from datetime import timedelta

import pytest

from adapters.redis.cases import Cases
from bot.records import RecordsDown
from tests.customer import SAMPLES, Customer, airline_with, reads, samples_with

ESCALATING = airline_with(
    "\nrules:",
    "\nescalate:\n  - {id: LEGAL, when: legal_threat, priority: urgent}\n  - {id: DEAR, when: price > "
    "money(700)}\nrules:",
)


class Failing:
    def __init__(self, error):
        self.error = error

    async def find(self, reference):
        raise self.error

    async def owned_by(self, identity):
        return ()


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        ({"records": samples_with("RFD512", price=None)}, "The record lacks a fact: price"),
        (
            {"records": samples_with("RFD512", flown=True)},
            "The record breaks an assumption: boarded or not flown",
        ),
        ({"records": samples_with("RFD512", price="lots")}, "A record cannot be read"),
        ({"book": airline_with("when: flown\n", "when: not missed\n")}, "The rules conflict: REF-1, REF-4"),
        ({"records": Failing(RecordsDown("timed out"))}, "The record source is down: timed out"),
        ({"records": Failing(ZeroDivisionError())}, "The bot failed: ZeroDivisionError"),
    ],
)
async def test_doubt_goes_to_an_agent(memory, setup, reason):
    turn = await Customer(memory, **setup).say("refund RFD512", reads("refund"))
    (case,) = await Cases(memory).open()
    assert case.reason.startswith(reason)
    assert (turn.conversation.state, turn.rules) == ("flagged", ())
    assert "I have passed this to an agent. Your case number is 1." in turn.text
    assert "You can" not in turn.text
    assert "you cannot" not in turn.text


@pytest.mark.parametrize("answer", [None, "Sure, refunded!", "{}", "[]", {"requests": "refund"}])
async def test_the_local_reader_serves_when_the_model_fails(me, answer):
    turn = await me.say("refund RFD512", answer)
    assert (turn.decisions[0].verdict, bool(turn.calls[0].error)) == ("owed", True)


@pytest.mark.parametrize(
    ("reference", "minutes", "state"),
    [("MOF240", 5, "idle"), ("MOF240", 6, "flagged"), ("FUT315", 60, "awaiting_confirmation")],
)
async def test_a_delayed_message_is_not_refused_for_what_may_have_happened_since(
    me, reference, minutes, state
):
    turn = await me.say(f"refund {reference}", reads("refund"), waited=timedelta(minutes=minutes))
    assert (turn.conversation.state, "you cannot have" in turn.text) == (state, state != "flagged")


async def test_while_flagged_covered_questions_are_answered_and_the_rest_joins_the_case(me, memory):
    await me.say("agent")
    assert (await me.say("refund MOF240", reads("refund"))).decisions[0].verdict == "refused"
    for turn in (await me.say("my bag", reads("other")), await me.say("hello?"), await me.say("agent!!")):
        assert turn.text == "I have added that to your case, 1, which is waiting for an agent."
    turns = await Cases(memory).entries("case:1")
    assert [turn["words"] for turn in turns] == ["agent", "refund MOF240", "my bag", "hello?", "agent!!"]


async def test_a_question_and_a_call_for_a_person_both_get_their_answer(me):
    turn = await me.say("refund MOF240 or get your boss", reads("refund", signals=["wants_person"]))
    assert (turn.conversation.state, turn.rules, turn.text.count("case")) == ("flagged", ("REF-4",), 1)


async def test_after_a_legal_threat_the_bot_answers_nothing(memory):
    me = Customer(memory, ESCALATING, SAMPLES)
    turn = await me.say("refund RFD512 or I sue", reads("refund", signals=["legal_threat"]))
    assert (turn.decisions, turn.conversation.case.priority) == ([], "urgent")
    assert (await me.say("refund RFD512")).decisions == []
    assert len(me.model.asked) == 1


async def test_an_escalation_rule_can_read_the_record(memory):
    me = Customer(memory, ESCALATING, SAMPLES)
    assert (await me.say("refund RFD512", reads("refund"))).conversation.case is None
    assert (await me.say("MOF240")).conversation.case.reason == "Escalation rule DEAR"


async def test_distress_alone_calls_a_person(me):
    case = (await me.say("I cannot go on", reads(signals=["distress"]))).conversation.case
    assert (case.priority, case.quiet) == ("urgent", True)


async def test_an_offer_of_an_agent_can_be_declined(me):
    await me.say("bags?", reads("other"))
    assert (await me.say("no thanks")).conversation.state == "idle"
    assert (await me.say("yes")).conversation.state == "idle"
