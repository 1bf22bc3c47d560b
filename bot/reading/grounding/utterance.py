"""A message with all that is known of it once it has been read."""

from collections.abc import Collection
from dataclasses import dataclass, field

from bot.conversation import Agenda, Conversation
from bot.reading.commands import SmallTalk
from bot.reading.message import Heard
from bot.reading.shortcuts import FEW_WORDS
from guard.folding import words_of
from policy import Book

NOTED = SmallTalk("noted")


@dataclass(frozen=True, slots=True)
class Utterance:
    book: Book
    conversation: Conversation
    heard: Heard
    text: str = field(repr=False)
    theirs: Collection[str]

    @property
    def agenda(self) -> Agenda:
        return self.conversation.agenda

    @property
    def awaits(self) -> str | None:
        return self.agenda.question.kind if self.agenda.question else None

    @property
    def current(self) -> str | None:
        """The record that is being talked about."""
        return next((each.reference for each in self.agenda.tasks if each.reference), self.agenda.reference)

    @property
    def is_read_by_model(self) -> bool:
        return bool(self.heard.calls) and not self.heard.fallback

    @property
    def is_short(self) -> bool:
        return len(words_of(self.text)) <= FEW_WORDS
