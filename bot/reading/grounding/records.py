"""Which record each command is about. If the message points elsewhere, it is never the last one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.reading import cues
from bot.reading.commands import Answer, Command, Drop, SmallTalk, Start, Use, Which, Withdraw
from bot.reading.grounding.utterance import Utterance
from bot.reading.naming import named
from bot.reading.pointers import alike, meant_exactly, records_for
from bot.reading.reading import of_kind
from guard.folding import words_of
from policy.load.provisions import OTHER


@dataclass(frozen=True, slots=True)
class Meant:
    references: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    lost: tuple[str, ...] | None = None
    """If it points at one that cannot be made out: those of theirs that it may be."""


def meant_by(said: Utterance, commands: Sequence[Command]) -> Meant:
    meant = _by_reference(said) if said.book.record.reference else _by_label(said)
    if meant.references or meant.lost is not None:
        return meant
    is_new_request = (
        any(each.request not in (None, OTHER) for each in of_kind(Start, commands)) and not said.agenda.tasks
    )
    if said.current and said.heard.pointers.asides and is_new_request:
        # "A refund for flight X" may be about the last record, or about X.
        return replace(meant, lost=(said.current,))
    has_rows = any(each.rows for each in said.heard.context.records)
    if said.current and not has_rows and len(said.theirs) > 1 and cues.describes_one(said.text):
        return replace(meant, lost=tuple(said.theirs))
    # A model that sees their records can tell "the address on my other order" from a change of record.
    is_seen = said.is_read_by_model and bool(said.book.record.summary) and bool(commands)
    is_another = cues.points_at_another(said.book, said.text) and not is_seen
    if not is_another and (said.current not in meant.excluded or said.agenda.tasks[1:]):
        return meant if said.current else replace(meant, references=said.heard.pointers.asides[:1])
    others = tuple(each for each in said.theirs if each not in (said.current, *meant.excluded))
    is_clear = is_another and said.current and len(others) == 1
    return replace(meant, references=others) if is_clear else replace(meant, lost=others)


def _by_reference(said: Utterance) -> Meant:
    pointers = said.heard.pointers
    own = tuple(each for each in pointers.candidates if each in said.theirs)
    is_the_answer = said.awaits == "reference" and len(words_of(said.text)) == 1
    found = pointers.sure or own or pointers.weak[:1] or meant_exactly(pointers.slips, said.theirs)
    found = found or (pointers.guesses if is_the_answer else ())
    lost = alike(pointers.slips, said.theirs) if pointers.slips and not found else None
    return Meant(tuple(found), pointers.excluded, lost)


def _by_label(said: Utterance) -> Meant:
    """Where records are found by identity, and have no reference that a customer would know."""
    book, records = said.book, [each for each in said.heard.context.records if each.is_theirs]
    labels, called = [each.label or each.reference for each in records], book.record.called.values()
    found = named(labels, said.text, verbs=cues.verbs_of(book.requests.values()), nouns=called)
    wanted, excluded, among = (
        tuple(records[each].reference for each in places)
        for places in (found.wanted, found.excluded, found.among or ())
    )
    # "All of them" is about rows, unless it says what a record is called.
    if len(wanted) == len(records) > 1 and not any(cues.has_word(each, said.text) for each in called):
        wanted = ()
    return Meant(wanted, excluded, among if among[1:] and not wanted and said.current not in among else None)


def for_starts(said: Utterance, commands: Sequence[Command], meant: Meant) -> tuple[Command, ...]:
    """A start with no valid record takes the references that code found in the message."""
    asked = [each.request for each in of_kind(Start, commands) if each.request and each.request != OTHER]
    is_the_only_one = len(meant.excluded) == 1 and not meant.references
    if is_the_only_one and of_kind(Drop, commands) and not cues.points_at_another(said.book, said.text):
        # "Don't cancel X. How many bags do I have?" rules out the request, and is still about the record.
        commands = [
            Drop(replace(each.task, reference=meant.excluded[0])) if isinstance(each, Drop) else each
            for each in commands
        ]
        meant = Meant(meant.excluded)
    ruled_out = [each for each in meant.excluded if any(each == task.reference for task in said.agenda.tasks)]
    if said.is_read_by_model:
        # "Do not cancel X" leaves its new address standing, if the model has said which task is meant.
        narrow = {each.task.reference for each in of_kind(Drop, commands) if each.task.request}
        ruled_out = [each for each in ruled_out if each not in narrow]
    placed = (
        replace(each, records=_records_of(each, asked, said, meant))
        if isinstance(each, Start) and each.request != OTHER
        else each
        for each in commands
    )
    return (*(Drop(Which(reference=each)) for each in ruled_out), *placed)


def _records_of(start: Start, asked: list[str], said: Utterance, meant: Meant) -> tuple[str, ...]:
    asides = said.heard.pointers.asides if meant.lost else ()
    allowed = {*said.theirs, *meant.references, *asides, said.current} - {*meant.excluded}
    given = tuple(each for each in start.records if each in allowed)
    points_elsewhere = said.current not in meant.references and (meant.references or meant.lost is not None)
    # A reader may hold on to the last record, or take the nearest for one that was mistyped.
    is_a_guess = (given == (said.current,) and points_elsewhere) or (
        said.heard.pointers.slips and not meant.references
    )
    if given and not is_a_guess:
        return given
    if start.request and len({*asked}) > 1 and meant.references == said.heard.pointers.sure:
        return records_for(start.request, asked, said.heard.pointers, said.book)
    return meant.references


def for_the_task_in_hand(
    said: Utterance, commands: Sequence[Command], meant: Meant, *, is_other: bool
) -> tuple[Command, ...]:
    """For a message that starts nothing, and names a record or rules one out. Otherwise empty."""
    rest = [each for each in commands if not isinstance(each, SmallTalk | Drop)]
    drops, which = of_kind(Drop, commands), Which(reference=next(iter(meant.excluded), None))
    asked = (said.book.questions.get(each.name) for each in of_kind(Answer, commands))
    if of_kind(Use | Withdraw, commands) or any(each and (each.rows or each.is_text) for each in asked):
        return ()
    if drops and not (meant.references and meant.excluded):
        # "Do not cancel X" is about X alone.
        about = meant.excluded or meant.references
        narrowed = (
            Drop(replace(each.task, reference=each.task.reference or one)) for each in drops for one in about
        )
        return (*narrowed, *rest) if about else ()
    is_asked = said.awaits in ("reference", "record")
    is_by_label = said.is_short and not said.book.record.reference
    is_pointed_at = meant.excluded or cues.corrects(said.text) or cues.points_at_another(said.book, said.text)
    if is_other and not (is_asked or is_by_label or is_pointed_at):
        return ()
    if meant.references:
        is_incidental = meant.references == (said.current,) and bool(commands) and not is_asked
        return () if is_incidental else (Use(meant.references, which), *rest)
    if meant.lost is not None and said.current and not of_kind(Answer, commands):
        return (Use((), which), *rest)
    return (Drop(which), *rest) if which else ()
