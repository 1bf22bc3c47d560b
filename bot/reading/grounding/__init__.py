"""Holds a reader's commands against what code finds in the message: its references, refusals and rows."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from bot.conversation import Conversation
from bot.reading import cues
from bot.reading.commands import Answer, Article, Command, Drop, Person, Prove, SmallTalk, Start, Use
from bot.reading.grounding import choices, follow_ups, records
from bot.reading.grounding.articles import with_articles
from bot.reading.grounding.refusals import without_refused
from bot.reading.grounding.signals import with_grave_signals
from bot.reading.grounding.utterance import NOTED, Utterance
from bot.reading.message import Heard
from bot.reading.reading import of_kind
from policy import Book
from policy.load.provisions import OTHER


@dataclass(frozen=True, slots=True)
class Grounded:
    commands: tuple[Command, ...]
    lost: tuple[str, ...] | None = None
    """If the message points at a record that cannot be made out: those of theirs that it may be."""


def ground(
    book: Book, conversation: Conversation, heard: Heard, text: str, theirs: Collection[str]
) -> Grounded:
    """`theirs` are the references that they may hear of, among their own and those in the message."""
    is_settled = heard.commands and heard.reading is None
    said = Utterance(book, conversation, heard, text, theirs)
    grounded = Grounded(heard.commands) if is_settled else _in_context(said)
    commands = with_grave_signals(grounded.commands, heard, text)
    return replace(grounded, commands=with_articles(said, commands))


def _in_context(said: Utterance) -> Grounded:
    grounded = _grounded(said)
    for proof in of_kind(Prove, said.heard.commands):
        meant = grounded.commands if _changes_the_subject(said, grounded.commands) else ()
        return replace(grounded, commands=(replace(proof, otherwise=meant),))
    is_changed = of_kind(Start | Use | Answer, grounded.commands) and not of_kind(Drop, grounded.commands)
    if said.agenda.is_fresh and is_changed and cues.meant_otherwise(said.text):
        # "Sorry, I meant the other", just after a yes: what they did not mean has been requested.
        return replace(grounded, commands=(Drop(), *grounded.commands))
    return grounded


def _grounded(said: Utterance) -> Grounded:
    read = said.heard.reading.commands if said.heard.reading else ()
    # To the book, a question for an article is one more that it lacks.
    commands = without_refused(
        said, tuple(Start(OTHER) if isinstance(each, Article) else each for each in read)
    )
    meant = records.meant_by(said, commands)
    if settled := (
        choices.typing_text(said, commands)
        or follow_ups.taking_back_a_no(said)
        or follow_ups.regretting(said, commands, meant)
        or follow_ups.choosing_an_offer(said, commands)
        or follow_ups.changing_a_choice(said)
        or choices.describing_rows(said, commands)
        or follow_ups.changing_a_number(said, commands)
        or follow_ups.asking_how_long(said, commands, meant)
    ):
        return Grounded(settled)
    if any(each.request != OTHER for each in of_kind(Start, commands)):
        commands = [each for each in commands if not isinstance(each, SmallTalk)]
        commands = choices.with_text_in_request(said, commands)
        return Grounded(records.for_starts(said, commands, meant), meant.lost)
    is_other = bool(of_kind(Start, commands))
    commands = [each for each in commands if not isinstance(each, Start)]
    if moved := records.for_the_task_in_hand(said, commands, meant, is_other=is_other):
        return Grounded(moved, meant.lost)
    rest = follow_ups.naming_rows(said, commands) or follow_ups.otherwise(
        said, commands, meant, is_other=is_other
    )
    return Grounded(rest)


def _changes_the_subject(said: Utterance, commands: tuple[Command, ...]) -> bool:
    """A name can look like anything to a reader, so where a proof is awaited only a clear change counts."""
    names = (each.split()[-1] for each in said.book.record.proof_called.values())
    if commands == (NOTED,) and any(cues.has_word(each, said.text) for each in names):
        return False
    return (
        Person() in commands or bool(of_kind(Start | Drop, commands)) or "?" in said.text or not said.is_short
    )
