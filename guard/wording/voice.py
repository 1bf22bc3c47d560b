"""A book's words in one language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from guard.wording.formats import filled, listed, show
from policy.book import Book, Question, Text
from policy.language.types import Value
from policy.record import Record


@dataclass(frozen=True, slots=True)
class Voice:
    book: Book
    language: str

    def __call__(self, phrase: str, /, **slots: str) -> str:
        return filled(self.book.phrases[phrase][self.language], slots)

    def text(self, text: Text, /, **slots: str) -> str:
        return filled(text[self.language], slots)

    def show(self, value: Value) -> str:
        return show(value, self.book, self.language)

    def list(self, parts: Iterable[str], style: Literal["standard", "or"] = "standard") -> str:
        return listed([*dict.fromkeys(parts)], self.language, style)

    def every(self, parts: Iterable[str]) -> str:
        """A list that keeps those which read alike."""
        return listed([*parts], self.language)

    def asked(self, question: Question, item: str = "") -> str:
        return self.text(question.ask, item=item or self("that_item"))

    def record(self, record: Record) -> str:
        if record.is_account:
            return self("your_account")
        return f"{self.text(self.book.record.called)} {self.name(record.label)}"

    def name(self, label: str) -> str:
        """A record's or an item's."""
        return label

    def label(self, name: str, value: Value) -> str:
        """An answer to that claim or choice."""
        label = self.book.questions[name].labels.get(value) if isinstance(value, str) else None
        return self.text(label) if label else self.show(value)

    def cited(self, text: str, rules: Sequence[str]) -> str:
        return f"{text} ({', '.join(rules)})" if rules and self.book.shows_rule_ids else text

    def answers(self, names: Sequence[str], values: Sequence[Value]) -> str:
        """What the customer said, as a clause that can follow "provided that"."""
        asked = (self.book.questions[name] for name in names)
        return self.list(self.clause(each, value) for each, value in zip(asked, values, strict=True))

    def clause(self, question: Question, value: Value, item: str = "") -> str:
        answer, says = self.label(question.name, value), question.says[self.language]
        if value is False and question.says_no:
            return self.text(question.says_no)
        # With no slot, `says` can stand only for a yes.
        if "{answer}" in says or (says and value is True):
            return filled(says, {"answer": answer, "item": item})
        return self("answer_is", question=self.asked(question, item), answer=answer)


def voice_for(book: Book, *wanted: str | None) -> Voice:
    """In the first of these languages that the book has, or else in its own first."""
    return Voice(book, next((each for each in wanted if each and each in book.languages), book.languages[0]))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
