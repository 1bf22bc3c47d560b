"""Replaces what is personal in a conversation, the same way wherever it stands."""

import re
from collections.abc import Mapping
from typing import Any

from adapters.records.inventing import references_for
from bot.reading.references import spot, written
from bot.records import loosely
from guard.folding import words_of
from policy import Book
from policy.book import Question
from policy.language.types import TEXT, Type

_DETAILS = (
    (re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(\.[\w-]+)+"), "someone@example.com"),
    (re.compile(r"(https?://|www\.)\S+"), "https://example.com"),
    (re.compile(r"(?<![\w.])@[\w.]+"), "@someone"),
    (re.compile(r"(?<![\w-])(?!\d{4}-\d\d-\d\d\b)\+?\(?\d(?:[ ().-]{0,2}\d){6,}"), "[number]"),
    (re.compile(r"\b(?=\w*\d)(?=\w*[^\W\d])\w{6,}|\b[A-Za-z]\d[A-Za-z] ?\d[A-Za-z]\d\b"), "[code]"),
    (
        re.compile(r"\b\d{1,5}[a-z]?,? (\w+ ){1,3}(street|st|road|rd|avenue|ave|lane|drive)\b", re.I),
        "[address]",
    ),
    (
        re.compile(r"\b(name is|name's|nazywam się|nazwisko)( (?!and\b|i\b)[^\W\d][\w'’-]*){1,2}", re.I),
        r"\1 Example",
    ),
)
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_HELD = re.compile("\0(\\d+)\0")
_EVERYDAY = frozenset(
    words_of(
        """i im ive id ill hi hello hey thanks thank please yes no ok okay can could will would
        what when where why how is are do does did it my we you your the this that a an
        and but if so sorry just also not
        january february march april may june july august september october november december
        monday tuesday wednesday thursday friday saturday sunday"""
    )
)


class Disguise:
    """It goes by patterns and capitals, so a name in lower case can get through."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._fresh = references_for(book)
        self._known = _EVERYDAY | set(words_of(book.source))
        texts = (part for rule in book.rules for part in rule.when.expression.walk() if part.type == TEXT)
        self._compared = {each.value for each in texts if not each.args and each.op != "name"}
        self._references: dict[str, str] = {}
        self._agents: dict[str, str] = {}
        self._items: dict[str, str] = {}
        self._kept_labels: set[str] = set()
        """The words of those that the rules read."""

    def reference(self, real: str) -> str:
        if real.upper() not in self._references:
            alike = (fake for each, fake in self._references.items() if loosely(each) == loosely(real))
            fresh = (each for each in self._fresh if loosely(each) != loosely(real))
            self._references[real.upper()] = next(alike, None) or next(fresh)
        return self._references[real.upper()]

    def references_in(self, text: str) -> tuple[str, ...]:
        return spot(self._book.record.reference, text, "", self._book.record.called.values()).references

    def agent(self, real: str) -> str:
        return self._agents.setdefault(real, f"Agent{len(self._agents) + 1}")

    def item(self, real: str) -> str:
        return self._items.setdefault(real, f"Item{len(self._items) + 1}")

    def facts(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return self.fields(
            self._book.facts, {name: each for name, each in given.items() if name != "reference"}
        )

    def fields(self, types: Mapping[str, Type], given: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: self.value(types[name], each) if name in types else each for name, each in given.items()
        }

    def value(self, type_: Type, given: Any) -> Any:
        """Text is replaced, and so are a row's key and label, unless they are of another type."""
        if not given:
            return given
        if type_.kind == "list":
            if (label := type_.label or type_.key or "") in type_.fields and type_.fields[label] != TEXT:
                self._kept_labels.update(words_of(" ".join(str(row.get(label, "")) for row in given)))
            types = dict.fromkeys(filter(None, (type_.key, *type_.label_fields)), TEXT) | dict(type_.fields)
            return [self.fields(types, row) for row in given]
        if type_.kind == "map" and type_.of:
            return {key: self.value(type_.of, each) for key, each in given.items()}
        if type_ != TEXT:
            return given
        # Rules compare text with text, with keys, and with the book's own.
        real = given["digest"] if isinstance(given, Mapping) else str(given).strip()
        return real if real in self._compared else self.item(real)

    def answers(self, say: Mapping[str, Any]) -> dict[str, Any]:
        """Rows go by their keys."""
        questions, hidden = self._book.questions, dict(say)
        for name, given in say.items():
            question = questions.get(name.partition(".")[0])
            if question and question.is_text:
                hidden[name] = self.value(TEXT, given)
            elif question and (rows := question.rows):
                if isinstance(given, dict):
                    of_rows = questions[rows.each] if rows.each else question
                    hidden[name] = {
                        self._key(of_rows, row): self._key(question, each) if rows.each else each
                        for row, each in given.items()
                    }
                else:
                    keys = [self._key(question, each) for each in (given if rows.many else [given])]
                    hidden[name] = keys if rows.many else keys[0]
        return hidden

    def _key(self, question: Question, real: str) -> str:
        assert question.rows
        rows = question.rows.source.expression.type
        return str(self.value(rows.fields.get(rows.key, TEXT), real)) if rows.key else real

    def text(self, text: str) -> str:
        held: list[str] = []

        def hold(replacement: str) -> str:
            held.append(replacement)
            return f"\0{len(held) - 1}\0"

        text = text.replace("\0", "")
        for real in self.references_in(text):
            self.reference(real)
        for real, fake in sorted((self._references | self._labels()).items(), key=lambda each: -len(each[0])):
            spaced = r"[\s-]?".join(map(re.escape, re.findall(r"[^\W\d_]+|\d+|[^\s-]", real)))
            spaced += f"|{written(real)}" if real in self._references else ""
            text = re.sub(rf"(?<![\w\0])(?:{spaced})(?![\w\0])", hold(fake), text, flags=re.IGNORECASE)
        for pattern, replacement in _DETAILS:
            text = pattern.sub(lambda found: hold(found.expand(replacement)), text)  # noqa: B023
        return _HELD.sub(lambda found: held[int(found[1])], _WORD.sub(self._word, text))

    def named_in(self, text: str) -> list[str]:
        """The references and items that a message names, as they are disguised, and no other word of it."""
        disguised = self.text(text)
        fakes = "|".join(map(re.escape, (*self._references.values(), *self._items.values())))
        named = re.findall(rf"(?<!\w)(?:{fakes})(?!\w)", disguised) if fakes else []
        labels = [word for word in words_of(text) if len(word) > 3 and word in self._kept_labels]
        return list(dict.fromkeys([*named, *labels]))

    def _labels(self) -> dict[str, str]:
        """Each, and each word by which a customer can pick it."""
        words = {real: [word for word in _WORD.findall(real) if len(word) > 3] for real in self._items}
        everyone = [word for each in words.values() for word in each]
        own = {
            word: self._items[real]
            for real, each in words.items()
            for word in each
            if everyone.count(word) == 1
        }
        return own | {real: fake for real, fake in self._items.items() if not real.isdigit()}

    def _word(self, found: re.Match[str]) -> str:
        word = found[0]
        return "Example" if word[0].isupper() and not self._known.issuperset(words_of(word)) else word
