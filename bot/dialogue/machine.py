"""The conversation's state machine: `step(conversation, event) -> (conversation, effects)`.

Nothing else writes a `Conversation`. A move that the table lacks cannot happen: nothing is committed unless a
confirmation was awaited, and the bot cannot reply while an agent has the conversation (G9).
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import assert_never

from bot.case import Case
from bot.conversation import Agenda, Conversation, Stage
from bot.dialogue.events import (
    AskedConfirmation,
    AskedProof,
    AskedQuestion,
    AskedReference,
    CaseMoved,
    CodeAccepted,
    CodeSent,
    Commit,
    Confirmed,
    Effect,
    Escalated,
    Event,
    Expired,
    Finished,
    HandedBack,
    Linked,
    Located,
    OpenCase,
    Proved,
    Received,
    Replied,
    Reported,
    ShowAgent,
    Surveyed,
    TakenOver,
    Vouched,
    WroteToAgent,
)

FORGOTTEN_AFTER = timedelta(hours=24)
REMEMBERED = 30
"""Of their commitments, their yeses and their proofs, the latest this many."""

_WITH_THE_BOT: dict[type[Event], Stage] = {
    Finished:          "idle",
    AskedReference:    "awaiting_reference",
    AskedProof:        "awaiting_proof",
    AskedQuestion:     "awaiting_answer",
    AskedConfirmation: "awaiting_confirmation",
    Expired:           "idle",
    TakenOver:         "with_agent",
    HandedBack:        "idle",
}  # fmt: skip
_ANYWHERE = (Received, Located, Reported, CaseMoved, Escalated, Vouched, Surveyed)


def _row(stage: Stage, *own: type[Event]) -> dict[type[Event], Stage]:
    stays = (*_ANYWHERE, Linked, CodeSent, CodeAccepted)
    return _WITH_THE_BOT | dict.fromkeys(stays, stage) | dict.fromkeys(own, "idle")


TABLE: dict[Stage, dict[type[Event], Stage]] = {
    "idle":                  _row("idle"),
    "awaiting_reference":    _row("awaiting_reference"),
    "awaiting_proof":        _row("awaiting_proof", Proved),
    "awaiting_answer":       _row("awaiting_answer"),
    "awaiting_confirmation": _row("awaiting_confirmation", Confirmed),
    "with_agent":            {
        **dict.fromkeys((*_ANYWHERE, Expired, WroteToAgent), "with_agent"),
        HandedBack: "idle",
    },
}  # fmt: skip
"""The stage that each event leads to."""

Step = tuple[Conversation, tuple[Effect, ...]]


class IllegalMove(Exception):
    """A fault of the bot's. The turn fails, and goes to an agent."""


def step(conversation: Conversation, event: Event) -> Step:
    if not allows(conversation, type(event)):
        raise IllegalMove(f"{type(event).__name__} cannot happen in {conversation.stage}")
    return _apply(replace(conversation, stage=TABLE[conversation.stage][type(event)]), event)


def run(conversation: Conversation, events: Iterable[Event]) -> Step:
    effects: tuple[Effect, ...] = ()
    for event in events:
        conversation, more = step(conversation, event)
        effects += more
    return conversation, effects


def allows(conversation: Conversation, kind: type[Event]) -> bool:
    return kind in TABLE[conversation.stage]


def is_silent(conversation: Conversation) -> bool:
    """Whether the bot must leave the customer's messages to an agent."""
    return allows(conversation, WroteToAgent)


def has_expired(conversation: Conversation, at: datetime) -> bool:
    return conversation.heard_at is not None and at - conversation.heard_at > FORGOTTEN_AFTER


def with_case(conversation: Conversation, case: Case | None) -> Conversation:
    """A stored conversation joined with its case, which is stored apart and says whose hands it is in."""
    if case and case.agent and allows(conversation, TakenOver):
        return step(conversation, TakenOver(case))[0]
    if not (case and case.agent) and is_silent(conversation):
        return step(conversation, HandedBack(case))[0]
    return step(conversation, CaseMoved(case))[0] if case else conversation


def _apply(conversation: Conversation, event: Event) -> Step:
    """Writes all but the stage, which `conversation` has from the table already."""
    agenda = conversation.agenda
    match event:
        case Received(at, place, minute, in_minute):
            return replace(conversation, heard_at=at, place=place, minute=minute, in_minute=in_minute), ()
        case Located(place, language):
            return replace(conversation, place=place, language=language), ()
        case Expired():
            was_offered = agenda.question is not None and agenda.question.kind == "confirm"
            agenda = Agenda(reference=agenda.reference, offer_expired=was_offered)
            return replace(conversation, agenda=agenda, proven=(), code=None, owns=()), ()
        case Replied(agenda, language):
            return replace(conversation, agenda=agenda, language=language), ()
        case Surveyed(survey):
            return replace(conversation, survey=survey), ()
        case Proved(reference) | Vouched(reference):
            return replace(conversation, proven=(*conversation.proven, reference)[-REMEMBERED:]), ()
        case Confirmed(button, ledgers, made):
            yeses = [*conversation.yeses.items(), (button, tuple(each.number for each in made))]
            return replace(conversation, yeses=dict(yeses[-REMEMBERED:])), (Commit(ledgers, made),)
        case Linked(account):
            return replace(conversation, account=account, owns=conversation.owns if account else ()), ()
        case CodeSent(code):
            return replace(conversation, code=code), ()
        case CodeAccepted(reference, None):
            return replace(conversation, code=None, owns=(*conversation.owns, reference)[-REMEMBERED:]), ()
        case CodeAccepted(_, account):
            return replace(conversation, code=None, account=account), ()
        case Reported(commitment):
            known = [*conversation.commitments.items(), (commitment.number, commitment.terms.reference)]
            return replace(conversation, commitments=dict(known[-REMEMBERED:])), ()
        case Escalated(cause, reference):
            return conversation, (OpenCase(cause, reference),)
        case WroteToAgent(message):
            return conversation, (ShowAgent(message),)
        case CaseMoved(case):
            return replace(conversation, case=case), ()
        case TakenOver() | HandedBack():
            # No yes that is written after this can answer an offer from before it.
            last = tuple(replace(each, offers=()) for each in agenda.tasks) or agenda.last
            return replace(
                conversation, case=event.case, agenda=Agenda(last=last, reference=agenda.reference)
            ), ()
        case _:
            assert_never(event)
