"""What calls for a person. A signal can flag a conversation, and can never grant anything."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from bot.case import PRIORITIES
from bot.dialogue import questions
from bot.dialogue.scene import Scene
from bot.dialogue.work import Work
from bot.reading.alarms import DISTRESS, LEGAL_THREAT, find_alarm
from bot.reading.commands import Escalate
from bot.reading.reading import WANTS_PERSON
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

THREATS = frozenset({"distress", "legal_threat", "public_threat"})
_GRAVE = frozenset({"distress", "legal_threat"})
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
    book, granted = scene.book, scene.ledger(record).granted()
    rules = book.escalations and escalations(present(book, record, at=scene.at, granted=granted), signals)
    if not rules:
        return None
    grave = _GRAVE.intersection(signals, (name for rule in rules for name in rule.when.expression.names()))
    urgent = max(rules, key=lambda rule: PRIORITIES.index(rule.priority))
    return Escalate(f"Escalation rule {', '.join(rule.id for rule in rules)}", urgent.priority, bool(grave))


def heed_signals(work: Work, *, has_request: bool) -> bool:
    """Returns whether the rest of the message is still to be answered."""
    scene, signals, record = work.scene, work.signals, None
    with suppress(RecordsDown, InputError):
        record = None if has_request or not work.current_reference else scene.record(work.current_reference)
    cause = by_the_book(scene, record, signals)
    if cause is None and "distress" in signals and not has_request:
        cause = Escalate("The customer is in distress", "high", quiet=True)
    if cause := cause or (ASKED_FOR if WANTS_PERSON in signals else None):
        work.escalate(cause)
        return has_request and not cause.quiet
    if "disputes_record" in signals and not has_request:
        heed_dispute(work)
        return False
    if THREATS.intersection(signals):
        offer_agent_first(work)
    return True


def _by_its_rule(signal: str, rules: Sequence[Escalation]) -> Escalate | None:
    """Of the rules that hold, one must name the signal. So one on distress cannot lower self-harm."""
    if not any(reads_signal(each, signal) for each in rules):
        return None
    return replace(_citing(rules), quiet=True, phrase=DEFAULTS[signal].phrase)


def _citing(rules: Sequence[Escalation]) -> Escalate:
    priority = max((each.priority for each in rules), key=PRIORITIES.index)
    return Escalate(f"Escalation rule {', '.join(each.id for each in rules)}", priority)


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
