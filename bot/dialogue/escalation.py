"""What calls for a person. A signal can flag a conversation, and can never grant anything."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from bot.case import PRIORITIES
from bot.dialogue import questions
from bot.dialogue.scene import Scene
from bot.dialogue.work import Work
from bot.reading.alarms import DISTRESS, GRAVE, LEGAL_THREAT, find_alarm
from bot.reading.commands import Escalate
from bot.reading.reading import WANTS_PERSON
from bot.reading.references import spot
from bot.records import RecordsDown
from policy import Book, InputError, Record
from policy.book import Escalation
from policy.evaluate.evaluator import escalations, present, reads_signal
from policy.language.parser import SELF_HARM

MAX_VIOLATIONS = 3

ASKED_FOR = Escalate("The customer asked for a person")
PAUSED = Escalate("The bot is paused")
FLOODED = Escalate("The customer wrote more than the bot reads", phrase="too_fast")
DISPUTED = Escalate("The customer disputes the record", phrase="only_records")
EVIDENCE = Escalate("The customer sent an attachment", keeps_tasks=True, phrase="only_text")
VIOLATIONS = Escalate("The model's reading broke a rule again and again", "low", keeps_tasks=True)

DEFAULTS = {
    SELF_HARM: Escalate("The customer wrote of self-harm", "urgent", quiet=True, phrase="self_harm"),
    DISTRESS: Escalate("The customer is in distress", "urgent", quiet=True, phrase="distress"),
    LEGAL_THREAT: Escalate(
        "The customer threatens legal action", "urgent", keeps_tasks=True, phrase="legal_threat"
    ),
}
"""What a grave signal leads to, unless a rule of the book's that names it holds."""

_OFFERS_AN_AGENT = frozenset({DISTRESS, "public_threat"})
_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)


def failure(reason: str) -> Escalate:
    """Grants nothing and refuses nothing (G6)."""
    return Escalate(reason, phrase="trouble")


def alarm_in(book: Book, text: str) -> Escalate | None:
    """For a message that no reader sees. A rule that needs a record or the time does not hold for it."""
    if (alarm := find_alarm(text)) is None:
        return None
    rules = escalations(present(book, None, at=_ANY_TIME), [alarm.signal])
    timeless = [each for each in rules if not each.when.expression.reads_clock()]
    return _by_its_rule(alarm.signal, timeless) or DEFAULTS[alarm.signal]


def by_the_book(scene: Scene, record: Record | None, signals: Collection[str]) -> Escalate | None:
    """What the book's `escalate` rules make of a record and some signals."""
    rules = _holding(scene, record, signals)
    is_grave = any(reads_signal(rule, each) for rule in rules for each in GRAVE if each in signals)
    return replace(_citing(rules), quiet=is_grave) if rules else None


def heed_signals(work: Work, *, has_request: bool) -> bool:
    """Returns whether the rest of the message is still to be answered."""
    scene, signals = work.scene, work.signals
    if heed_grave(work, has_request=has_request):
        return False
    record = None if has_request else _record(scene, work.current_reference)
    if cause := by_the_book(scene, record, signals) or (ASKED_FOR if WANTS_PERSON in signals else None):
        work.escalate(cause)
        return has_request and not cause.quiet
    if "disputes_record" in signals and not has_request:
        heed_dispute(work)
        return False
    if _OFFERS_AN_AGENT.intersection(signals):
        offer_agent_first(work)
    return True


def heed_grave(work: Work, *, has_request: bool) -> bool:
    """Returns whether the bot is to say no more."""
    scene, is_quiet = work.scene, False
    grave = [SELF_HARM] if SELF_HARM in work.signals else [each for each in GRAVE if each in work.signals]
    if not grave:
        return False
    named = spot(scene.book.record.reference, scene.text, "").references
    reference = next(iter(named), work.current_reference)
    rules = _holding(scene, _record(scene, reference), work.signals)
    for signal in grave:
        cause = _by_its_rule(signal, rules)
        if cause is None and signal == DISTRESS and has_request:
            # Someone who is upset and asks for a bereavement fare is best helped by the answer.
            work.say("distress")
            continue
        cause = cause or DEFAULTS[signal]
        work.escalate(cause, reference)
        is_quiet |= cause.quiet
    return is_quiet


def _by_its_rule(signal: str, rules: Sequence[Escalation]) -> Escalate | None:
    """Of the rules that hold, one must name the signal. So one on distress cannot lower self-harm."""
    if not any(reads_signal(each, signal) for each in rules):
        return None
    return replace(_citing(rules), quiet=True, phrase=DEFAULTS[signal].phrase)


def _holding(scene: Scene, record: Record | None, signals: Collection[str]) -> tuple[Escalation, ...]:
    book, granted = scene.book, scene.ledger(record).granted()
    return book.escalations and escalations(present(book, record, at=scene.at, granted=granted), signals)


def _citing(rules: Sequence[Escalation]) -> Escalate:
    priority = max((each.priority for each in rules), key=PRIORITIES.index)
    return Escalate(f"Escalation rule {', '.join(each.id for each in rules)}", priority)


def _record(scene: Scene, reference: str | None) -> Record | None:
    with suppress(RecordsDown, InputError):
        return scene.record(reference) if reference else None
    return None


def heed_dispute(work: Work) -> None:
    if work.scene.book.disputes == "open_case":
        work.escalate(DISPUTED)
        return
    work.say("only_records", public=True)
    offer_agent_first(work)


def offer_agent_first(work: Work) -> None:
    """The tasks stay open beneath it."""
    if work.is_flagged:
        work.way_out = "offer_agent"
    else:
        work.ask_first = questions.for_agent(work.scene.voice, "offer_agent", is_public=True)


def aside(cause: Escalate) -> Escalate:
    """One task's trouble leaves the others open."""
    return replace(cause, keeps_tasks=True)
