"""The case's state machine: `step(case, event) -> (case, effects)`. Nothing else writes a `Case`."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import assert_never, overload

from bot.case import MAX_HELD, MAX_REASON, MAX_WAITING, PRIORITIES, Case, Held, Status
from bot.desk.events import (
    Assigned,
    BotAnswered,
    ByAgent,
    Cancel,
    Closed,
    CustomerWrote,
    DraftEdited,
    Effect,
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
from bot.desk.refusal import Refusal
from bot.reading.references import MAX_REFERENCES

IDLE_AFTER = timedelta(hours=24)
"""A case in which nothing happens for this long leaves its agent or, if it is the bot's, is closed."""

_CAUSES = (Raised, RaisedOnCommitment, Parked)
_WORK = (
    BotAnswered, Replied, ReplyHeld, HeldSent, HeldDiscarded, DraftEdited, Granted, Prioritised, LeftWaiting,
    TakenUp, LeftUnfinished, ProofChecked, WordsErased,
)  # fmt: skip

TABLE: dict[Status | None, dict[type[Event], Status]] = {
    None: {
        **dict.fromkeys(_CAUSES, "waiting"),
        BotAnswered:   "with_bot",
    },
    "waiting": {
        **dict.fromkeys((*_CAUSES, *_WORK), "waiting"),
        TakenOver:     "taken",
        Assigned:      "taken",
        HandedBack:    "with_bot",
        Resumed:       "with_bot",
        Closed:        "closed",
        Forgotten:     "closed",
    },
    "taken": {
        **dict.fromkeys((*_CAUSES, *_WORK), "taken"),
        CustomerWrote: "taken",
        Assigned:      "taken",
        HandedBack:    "with_bot",
        Requeued:      "waiting",
        TimedOut:      "waiting",
        Closed:        "closed",
        Forgotten:     "closed",
    },
    "with_bot": {
        **dict.fromkeys(_CAUSES, "waiting"),
        **dict.fromkeys(_WORK, "with_bot"),
        TakenOver:     "taken",
        Assigned:      "taken",
        Closed:        "closed",
        TimedOut:      "closed",
        Forgotten:     "closed",
    },
    "closed": {
        Reopened:      "taken",
    },
}  # fmt: skip
"""The status that each event leads to. The row of `None` is for a customer who has no open case."""

BUTTONS: dict[str, type[Event]] = {
    "take": TakenOver,
    "handback": HandedBack,
    "requeue": Requeued,
    "close": Closed,
    "reopen": Reopened,
}
"""The moves that a case's card has buttons for, by their verbs."""

_REFUSALS: dict[type[Event], str] = {
    TakenOver: "You have case {} already.",
    HandedBack: "The bot has case {} already.",
    Requeued: "No agent has case {}.",
    CustomerWrote: "No agent has case {}.",
    TimedOut: "Case {} is not overdue.",
    Resumed: "Case {} is not waiting.",
    Reopened: "Case {} is open.",
}

Step = tuple[Case, tuple[Effect, ...]]


@overload
def step(case: Case, event: Event) -> Step: ...
@overload
def step(case: Case | None, event: Raised | RaisedOnCommitment | Parked) -> Step: ...
@overload
def step(case: Case | None, event: Event) -> tuple[Case | None, tuple[Effect, ...]]: ...
def step(case: Case | None, event: Event) -> tuple[Case | None, tuple[Effect, ...]]:
    """Raises `Refusal`, with a message for the agent, if the move cannot be made."""
    if case is None and _leaves_nothing_for_agents(event):
        return None, ()
    if refusal := _refusal(case, event):
        raise Refusal(refusal)
    before = case.status if case else None
    after = TABLE[before][type(event)]
    moved, effects = _apply(replace(case or _opened(event), status=after), event, before)
    if case and case.reference not in (None, moved.reference):
        moved = replace(moved, earlier=(*dict.fromkeys((case.reference, *case.earlier)),)[:MAX_REFERENCES])
    for verb in (verb for verb, kind in BUTTONS.items() if isinstance(event, kind)):
        moved = replace(moved, moves={**moved.moves, verb: moved.moves.get(verb, 0) + 1})
    return moved, tuple(effects)


def needs_number(case: Case | None, event: Event) -> bool:
    """Whether the event opens a case, and so must be given a `number` and a `person`."""
    return case is None and type(event) in TABLE[None] and not _leaves_nothing_for_agents(event)


def allows(case: Case, kind: type[Event]) -> bool:
    return kind in TABLE[case.status]


def is_outdated(case: Case, verb: str, moves: int) -> bool:
    """Whether a press would make again a move that was made, and undone, after its button was drawn."""
    return allows(case, BUTTONS[verb]) and case.moves.get(verb, 0) > moves


def is_overdue(case: Case, event: TimedOut) -> bool:
    touched = case.touched_at or case.opened_at
    if case.status == "taken" and case.waiting_since:
        return event.at - max(touched, case.waiting_since) >= event.abandoned_after
    return not case.is_queued and event.at - touched >= IDLE_AFTER


def held_reply(case: Case, wanted: str) -> Held:
    """The one with that id, or the only one."""
    found = [held for held in case.held if wanted in ("", held.id)]
    if len(found) > 1:
        raise Refusal(f"Several replies are held. Name one: {', '.join(held.id for held in found)}.")
    if not found:
        raise Refusal("That reply is no longer held." if wanted else "No reply is held.")
    return found[0]


def _leaves_nothing_for_agents(event: Event) -> bool:
    return isinstance(event, BotAnswered) and event.draft is None


def _refusal(case: Case | None, event: Event) -> str:
    if case is None:
        return "" if type(event) in TABLE[None] else "There is no open case."
    if case.status == "closed":
        return "" if allows(case, type(event)) else f"Case {case.number} is closed."
    if isinstance(event, Assigned) and case.agent and case.agent.id == event.to.id:
        return f"{case.agent.name} has case {case.number} already."
    if (
        isinstance(event, ByAgent)
        and case.agent
        and case.agent.id != event.agent.id
        and not _by_a_lead(event)
    ):
        return f"{case.agent.name} has case {case.number}. To take it, return it to the queue first."
    is_early = isinstance(event, TimedOut) and not is_overdue(case, event)
    return _REFUSALS[type(event)].format(case.number) if is_early or not allows(case, type(event)) else ""


def _by_a_lead(event: ByAgent) -> bool:
    return event.agent.is_lead and isinstance(event, Assigned | Closed)


def _opened(event: Event) -> Case:
    """A cause replaces its reason and priority, so these stay only on one that a draft opens."""
    assert isinstance(event, Raised | RaisedOnCommitment | Parked | BotAnswered)
    if event.number is None or not event.person:
        raise ValueError(f"{type(event).__name__} opens a case, so it needs a number and a person")
    return Case(event.number, event.person, event.sent_at or event.at, "Shadow mode", "low")


def _apply(case: Case, event: Event, before: Status | None) -> tuple[Case, list[Effect]]:
    """Writes all but the status, which `case` has from the table already."""
    match event:
        case Raised() | RaisedOnCommitment() | Parked():
            return _add_cause(case, event) if before == case.status else _enqueue(case, event)
        case BotAnswered(reference, draft, at):
            touched = at if case.status == "with_bot" else case.touched_at
            case = replace(case, reference=reference or case.reference, touched_at=touched)
            return replace(
                _with_held(case, draft), waiting_since=case.waiting_since or at
            ) if draft else case, []
        case CustomerWrote(references, awaits_reply, at):
            return replace(
                case,
                waiting_since=case.waiting_since or (at if awaits_reply else None),
                reference=case.reference or next(iter(references), None),
                mentioned=tuple(dict.fromkeys((*references, *case.mentioned)))[:MAX_REFERENCES],
            ), []
        case LeftWaiting(turn):
            return replace(case, unanswered=(*case.unanswered, turn)[-MAX_WAITING:]), []
        case TakenUp(turn):
            return _taken_up(case, turn), []
        case LeftUnfinished():
            return replace(case, is_unfinished=True), []
        case Resumed(at):
            return replace(case, waiting_since=None, touched_at=at), [Tell("resumed")]
        case ProofChecked(_, at, reference, is_right):
            wrong = case.wrong_proofs + (not is_right)
            return replace(
                case,
                reference=reference if is_right else case.reference,
                wrong_proofs=wrong,
                is_unfinished=case.is_unfinished or is_right,
                touched_at=at,
            ), []
        case Prioritised(priority):
            return replace(case, priority=priority), []
        case Reopened(agent, at):
            return replace(case, agent=agent, touched_at=at), [HandOver("agent"), Tell("case_reopened")]
        case Assigned(_, at, agent) if before == "taken":
            return replace(case, agent=agent, touched_at=at), []
        case TakenOver(agent, at) | Assigned(_, at, agent):
            drafts = tuple(post for held in _drafts(case) for post in held.posts)
            kept = tuple(held for held in case.held if held.author)
            return replace(case, agent=agent, touched_at=at, held=kept), [HandOver("agent"), Cancel(drafts)]
        case HandedBack() | Requeued() | Closed() | TimedOut():
            return _release(case, event.at, before)
        case Granted(_, at):
            return replace(case, touched_at=at, is_unfinished=False), []
        case Replied(_, at):
            return _answered(case, at), []
        case ReplyHeld(_, at, held):
            return replace(_with_held(case, held), touched_at=at), []
        case HeldSent(_, at, wanted):
            held = held_reply(case, wanted)
            # A draft does not end the wait for a person that it may announce.
            still_waits = held.author is None and case.status == "waiting"
            return _without(case if still_waits else _answered(case, at, by_draft=not held.author), held), []
        case DraftEdited(_, at, wanted, edited):
            draft = held_reply(case, wanted)
            return replace(
                case, held=tuple(edited if each == draft else each for each in case.held), touched_at=at
            ), []
        case HeldDiscarded(id=wanted):
            return _without(case, held_reply(case, wanted)), []
        case WordsErased(drafts_too):
            kept = tuple(held for held in case.held if not (held.has_agents_words or drafts_too))
            return replace(case, held=kept), []
        case Forgotten():
            return replace(case, agent=None, held=()), []
        case _:
            assert_never(event)


def _enqueue(case: Case, cause: Raised | RaisedOnCommitment | Parked) -> tuple[Case, list[Effect]]:
    """It enters the queue for this cause alone, whatever it was about before."""
    case = replace(case, reason=cause.reason, priority=cause.priority, waiting_since=cause.at)
    if isinstance(cause, Parked):
        return replace(case, undelivered=cause.reason) if cause.is_post else case, [Flag()]
    quiet = isinstance(cause, Raised) and cause.quiet
    return replace(case, quiet=quiet, reference=cause.reference), [Flag(), Tell("handover")]


def _add_cause(case: Case, cause: Raised | RaisedOnCommitment | Parked) -> tuple[Case, list[Effect]]:
    reason = case.reason if cause.reason in case.reason else f"{case.reason}. {cause.reason}"[-MAX_REASON:]
    case = replace(case, reason=reason, priority=max(case.priority, cause.priority, key=PRIORITIES.index))
    match cause:
        case Raised(quiet=quiet, reference=reference):
            case = replace(case, quiet=case.quiet or quiet, reference=case.reference or reference)
            return case, [] if case.agent else [Tell("added_to_case")]
        case RaisedOnCommitment(reference=reference):
            return replace(case, reference=reference), []
        case Parked(is_post=True):
            return replace(case, undelivered=cause.reason, waiting_since=case.waiting_since or cause.at), []
    return case, []


def _release(case: Case, at: datetime, before: Status | None) -> tuple[Case, list[Effect]]:
    released = replace(case, agent=None, waiting_since=None, touched_at=at, held=())
    released = replace(released, is_unfinished=case.is_unfinished and case.awaits_agent)
    if case.status == "waiting":
        return replace(released, waiting_since=case.waiting_since or at), [
            HandOver("queue"),
            Tell("requeued"),
        ]
    if case.status == "with_bot":
        told = Tell("handed_back" if before == "taken" else "no_agent")
        if before == "waiting" and (case.unanswered or _drafts(case)):
            # The bot has had the conversation all along, so its drafts stand, and a yes still has its offer.
            waits = case.waiting_since if _drafts(case) else None
            return replace(released, quiet=False, held=_drafts(case), waiting_since=waits), [told]
        return replace(released, quiet=False), [HandOver("bot"), told]
    # The customer was with the bot already, so they hear nothing and their pending question stands.
    return replace(released, unanswered=()), [] if before == "with_bot" else [
        HandOver("bot"),
        Tell("case_closed"),
    ]


def _with_held(case: Case, held: Held) -> Case:
    return replace(case, held=(*case.held, held)[-MAX_HELD:])


def _without(case: Case, held: Held) -> Case:
    return replace(_taken_up(case, held.turn), held=tuple(each for each in case.held if each != held))


def _taken_up(case: Case, turn: str) -> Case:
    return replace(case, unanswered=tuple(each for each in case.unanswered if each != turn))


def _drafts(case: Case) -> tuple[Held, ...]:
    return tuple(each for each in case.held if each.author is None)


def _answered(case: Case, at: datetime, *, by_draft: bool = False) -> Case:
    """An agent's words are taken to answer all that came before them, and a draft only its own message."""
    unanswered = case.unanswered if by_draft else ()
    return replace(case, waiting_since=None, touched_at=at, undelivered="", unanswered=unanswered)
