"""Where the conversation stands, as a reader is told it: under handles, with no reference and no proof."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from bot.articles import Found, label_of
from bot.conversation import Agenda, Option, Question, Task
from bot.reading.commands import Which
from bot.reading.naming import stem
from bot.records import Fields, meant_by
from guard.folding import words_of
from guard.passage import Passage
from policy import Book, InputError, Record, read_record
from policy.book import ACCOUNT
from policy.book import Question as Choice
from policy.data import Data
from policy.language.types import COMPOUND, KEY, LABEL, Type, Unknown, inner_as_json

MAX_RECORDS = 20
MAX_ROWS = 40
"""Of each list, a model is shown the last this many. Code finds any row by its name."""
MAX_ROWS_IN_ALL = 120
MAX_OPTIONS = 120
MAX_FACT = 200
"""Characters of one fact."""
MAX_PASSAGE = 300
"""Characters of each passage that a model may choose."""
MAX_EARLIER = 3
EARLIER_LENGTH = 500
"""Of each earlier message, so that a few long ones do not fill a model's window."""
HANDLE = re.compile(r" r\d+\b")


@dataclass(frozen=True, slots=True)
class Row:
    list: str
    key: str
    label: str
    more: str = ""
    """Its kind, and its price or its balance, where the book would show the list."""


@dataclass(frozen=True, slots=True)
class KnownRecord:
    """One that the message or the conversation names. Of someone else's, not even its existence is known."""

    reference: str
    is_theirs: bool = False
    label: str = ""
    rows: tuple[Row, ...] = ()
    facts: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Those that the book would show this customer."""


@dataclass(frozen=True, slots=True)
class Context:
    agenda: Agenda = field(default_factory=Agenda)
    records: tuple[KnownRecord, ...] = ()
    """The first is r1. Those that the message names come first, in its order."""
    commitments: tuple[str, ...] = ()
    """The numbers of their latest. The first is c1."""
    earlier: tuple[str, ...] = ()
    """Their last few messages, as a model was given them then."""
    mask: Callable[[str], str] = field(default=str, repr=False, compare=False)
    """Takes proofs and references out of a record's own text."""
    account: KnownRecord = KnownRecord(ACCOUNT)
    found: Found | None = None
    """In the articles, if the book has any."""

    @property
    def topic(self) -> tuple[str, ...]:
        """The requests that are being talked about."""
        tasks = self.agenda.tasks or self.agenda.last
        return tuple(dict.fromkeys(each.request for each in tasks if each.request))

    @property
    def asking(self) -> str | None:
        """The claim or choice that the bot has just asked for."""
        question = self.agenda.question
        return question.about[0] if question and question.kind == "answer" else None

    @property
    def passages(self) -> dict[str, Passage]:
        return self.found.by_handle if self.found else {}

    def record(self, name: str) -> str | None:
        """The reference behind a handle. A transcript may give the reference itself."""
        handles = {f"r{number}": each.reference for number, each in enumerate(self.records, 1)}
        return handles.get(name) or meant_by(name, [*handles.values()])

    def row(self, name: str) -> tuple[str, str] | None:
        """The reference and the key behind a handle, or behind a key that only one row has."""
        rows = [
            (handle, each.reference, row.key) for each in self.records for handle, row in self._rows(each)
        ]
        found = [(reference, key) for handle, reference, key in rows if name in (handle, key)]
        return found[0] if len(found) == 1 else None

    def row_of(self, name: str, list_: str | None) -> tuple[str | None, str] | None:
        """The reference and the key of a row of that list. An account's row has no reference."""
        for record in (*self.records, self.account):
            for handle, row in self._rows(record):
                if handle == name and row.list == list_:
                    return None if record is self.account else record.reference, row.key
        return None

    def option(self, name: str) -> Option | None:
        options = self.agenda.question.options[:MAX_OPTIONS] if self.agenda.question else ()
        return {f"o{number}": each for number, each in enumerate(options, 1)}.get(name)

    def fact(self, name: str) -> str | None:
        """The value behind a handle such as r1.address."""
        owner, _, fact = name.partition(".")
        records = (each for each in (*self.records, self.account) if self._handle_of(each) == owner)
        return next((each.facts.get(fact) for each in records), None)

    def task(self, name: str, book: Book) -> Which | None:
        """A task's handle, a record's, a row's, or a request's name."""
        tasks = {f"t{number}": each for number, each in enumerate(self.agenda.tasks, 1)}
        if task := tasks.get(name):
            return Which(task.request, task.reference, task.item)
        if name in book.requests:
            return Which(name)
        if reference := self.record(name):
            return Which(None, reference)
        return Which(None, *row) if (row := self.row(name)) else None

    def commitment(self, name: str) -> str | None:
        return {f"c{number}": each for number, each in enumerate(self.commitments, 1)}.get(name)

    def shown(self, book: Book) -> dict[str, Any]:
        """All that a model sees of it. What is empty is left out.

        What changes least comes first, where a provider's cache can hold it from one turn to the next.
        """
        agenda = self.agenda
        tasks = [{"id": f"t{number}"} | self._task(book, each) for number, each in enumerate(agenda.tasks, 1)]
        return _filled(
            account=self._described(self.account, self._rows(self.account)),
            own=[self.handle(each.reference) for each in self.records if each.is_theirs],
            records=[each for each in self._records() if len(each) > 1],
            earlier=[each[:EARLIER_LENGTH] for each in self.earlier[-MAX_EARLIER:]],
            tasks=tasks,
            answered=[] if tasks else [self._task(book, each) for each in agenda.last],
            question=agenda.question and self._question(agenda.question, book),
            requested=[f"c{number}" for number, _ in enumerate(self.commitments, 1)],
            articles={
                handle: f"{label_of(each)}\n{each.text}"[:MAX_PASSAGE]
                for handle, each in self.passages.items()
            },
        )

    def row_words(self) -> set[str]:
        """The stems of the words in their rows and in the open question's, which are no names."""
        options = self.agenda.question.options[:MAX_OPTIONS] if self.agenda.question else ()
        labels = [row.label for each in (*self.records, self.account) for _, row in self._rows(each)]
        labels += [each.label for each in options if each.means == "row"]
        return {*map(stem, words_of(" ".join(labels)))}

    def handle(self, reference: str | None) -> str | None:
        references = [each.reference for each in self.records]
        return f"r{references.index(reference) + 1}" if reference in references else None

    def _handle_of(self, record: KnownRecord) -> str | None:
        return ACCOUNT if record is self.account else self.handle(record.reference)

    def _rows(self, record: KnownRecord) -> list[tuple[str, Row]]:
        handle, rows = self._handle_of(record), []
        for name in dict.fromkeys(row.list for row in record.rows):
            own = (row for row in record.rows if row.list == name)
            rows += [
                (f"{handle}.{name.rpartition('.')[2]}.{number}", row) for number, row in enumerate(own, 1)
            ][-MAX_ROWS:]
        return rows

    def _row_handle(self, reference: str | None, key: object) -> str | None:
        rows = (row for each in self.records if each.reference == reference for row in self._rows(each))
        return next((handle for handle, row in rows if row.key == key), None)

    def _records(self) -> Iterator[dict[str, Any]]:
        room = MAX_ROWS_IN_ALL
        for record in self.records:
            rows = self._rows(record)[:room]
            room -= len(rows)
            yield _filled(id=self.handle(record.reference)) | self._described(record, rows)

    def _described(self, record: KnownRecord, rows: list[tuple[str, Row]]) -> dict[str, Any]:
        return _filled(
            name=record.label and self.mask(record.label),
            facts={name: self.mask(each[:MAX_FACT]) for name, each in record.facts.items()},
            rows={handle: self.mask(row.label) + row.more for handle, row in rows},
        )

    def _task(self, book: Book, task: Task) -> dict[str, Any]:
        asked = ((book.questions[name], each) for name, each in task.say.items() if name in book.questions)
        say = {question.name: self._answer(question, task, each) for question, each in asked}
        return _filled(
            request=task.request,
            record=self.handle(task.reference),
            answers=_filled(**say, item=task.item and self._row_handle(task.reference, task.item)),
            offered=[each.terms.act for each in task.offers],
        )

    def _answer(self, question: Choice, task: Task, given: object) -> object:
        """Rows by their handles. Of a text, or a row that has none, only that it is given."""
        if not question.rows:
            return "given" if question.is_text else given
        own = [each for each in (*self.records, self.account) if each.reference in (task.reference, ACCOUNT)]
        keys, list_ = given if isinstance(given, list) else [given], question.rows.list
        rows = (each for record in own for each in self._rows(record))
        return [handle for handle, row in rows if row.list == list_ and row.key in keys] or "given"

    def _question(self, question: Question, book: Book) -> dict[str, Any]:
        """Never its text, which has references and amounts in it."""
        asked = book.questions.get(self.asking or "")
        options: object = [
            each for each in map(self._option, question.options[:MAX_ROWS]) if each is not None
        ]
        if asked and (asked.rows or asked.is_text):
            listed = enumerate(question.options[:MAX_OPTIONS], 1)
            options = {f"o{number}": self.mask(each.label) for number, each in listed}
        return _filled(
            asks=self.asking or question.kind,
            text=asked and asked.ask[book.languages[0]],
            item=question.row and self._row_handle(self.agenda.tasks[0].reference, question.row),
            options=options,
        )

    def _option(self, option: Option) -> object:
        match option.means:
            case "request" | "answer":
                return (
                    {True: "yes", False: "no"}[option.value]
                    if isinstance(option.value, bool)
                    else option.value
                )
            case "record":
                return self.handle(str(option.value))
            case "item" if self.agenda.tasks:
                return self._row_handle(self.agenda.tasks[0].reference, option.value)
        return None


def _filled(**parts: object) -> dict[str, Any]:
    return {name: each for name, each in parts.items() if each or each is False}


def known_records(
    book: Book, references: Sequence[str], theirs: Mapping[str, Fields], identities: Collection[str]
) -> tuple[KnownRecord, ...]:
    has_more = book.record.label or book.row_lists or book.record.summary
    known = []
    for reference in references[:MAX_RECORDS]:
        found = KnownRecord(reference, reference in theirs)
        with suppress(InputError):
            if found.is_theirs and has_more:
                record = read_record(book, theirs[reference])
                by_proof = record.owners.isdisjoint(identities)
                hidden = (name for name, each in book.facts.items() if by_proof and each.kind == "text")
                withheld = {*hidden} - {*book.record.proof_shows}
                facts = {name: each for name, each in record.facts.items() if name not in withheld}
                label = record.label if record.label != record.reference else ""
                found = KnownRecord(reference, True, label, *_seen(book, facts, book.row_lists))
        known.append(found)
    return tuple(known)


def known_account(book: Book, account: Fields | None) -> KnownRecord:
    lists = [each.rows.list or "" for each in book.questions.values() if each.rows]
    with suppress(InputError):
        if account:
            facts = Data(account).account_facts(book)
            return KnownRecord(ACCOUNT, True, "", *_seen(book, facts, lists))
    return KnownRecord(ACCOUNT)


def _seen(
    book: Book, facts: Mapping[str, Any], lists: Sequence[str]
) -> tuple[tuple[Row, ...], dict[str, str]]:
    """The rows that a customer picks from, and the facts that the book shows."""
    formulas = [each.formula for request in book.requests.values() for each in request.shows]
    formulas += [each for question in book.questions.values() for each in question.suggest]
    shown = {
        *book.record.summary,
        *(each.expression.value for each in formulas if each.expression.op == "name"),
    }
    rows, plain = list[Row](), {}
    for name, value in facts.items():
        if isinstance(value, Unknown) or (type_ := book.fact_type(name)) is None:
            continue
        if name in lists:
            rows += [Row(name, row[KEY], row[LABEL], _more(type_, row) * (name in shown)) for row in value]
        elif name in shown and type_.kind not in COMPOUND:
            plain[name.rpartition(".")[2]] = str(inner_as_json(type_, value, book.conventions))
    return tuple(rows), plain


def _more(type_: Type, row: Mapping[str, Any]) -> str:
    names = (name for name, each in type_.fields.items() if each.kind in ("money", "one_of"))
    known = (name for name in names if name not in type_.label_fields and not isinstance(row[name], Unknown))
    return "".join(f", {name} {row[name]}" for name in known)


def rows_of(record: Record | None, name: str | None) -> list[Row]:
    items = record.facts[name] if record and name else ()
    return [] if isinstance(items, Unknown) else [Row(name or "", each[KEY], each[LABEL]) for each in items]
