"""Reads a transcript, and holds its names to its book, so that no slip makes a check that cannot fail."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import get_args

from adapters.records import RecordFile, open_records
from adapters.records.files.folder import file_in, lacks
from adapters.records.row_index import RowIndex
from adapters.records.tables import file_stem, tables_of
from adapters.tools.replay.finding import homes_of
from adapters.tools.replay.layout import IN_A_TRANSCRIPT, KEYS, open_export, open_rows
from adapters.tools.replay.sources import DOWN, GONE, tables_in
from bot.hours import read_hours
from bot.oversight import Oversight, Risk
from bot.records import Fields
from policy import Book, InputError, load_book, read_record
from policy.book import ACCOUNT
from policy.data import Data
from policy.language.types import Kind, Type, read_time, read_value
from policy.load.book_file import book_file
from policy.load.document import Node, read_text
from policy.load.provisions import OTHER
from policy.load.shape import read_document
from policy.mistakes import Mistake, Report, quoted, unknown

NEW = "/new"
DEEDS = ("customer", "press", "agent", "fulfilment")
MAX_TURNS = 1000
TIMELESS = datetime(2000, 1, 3, 12, tzinfo=UTC)
"""The time of a transcript that gives none, which only a book with no clock allows."""

EVENT = re.compile(r"(before|after) +(\S+)", re.IGNORECASE)
PROMISE = re.compile(r"(\S+)(?: +at +(\d{1,3}))?", re.IGNORECASE)

Books = Callable[[Path], Book]


@dataclass(frozen=True, slots=True)
class Cue:
    """One turn of a transcript."""

    node: Node
    deed: str
    text: str
    name: str
    at: datetime
    waited: timedelta

    @property
    def expect(self) -> Node:
        return self.node["expect"]

    @property
    def is_new(self) -> bool:
        return self.deed == "customer" and self.text.lower() == NEW


@dataclass(frozen=True, slots=True)
class Transcript:
    path: Path
    name: str
    book: Book
    records: RecordFile
    oversight: Oversight
    commitments: tuple[Node, ...]
    cues: tuple[Cue, ...]
    warnings: tuple[Mistake, ...] = field(repr=False)
    customer: str = "me"
    account: str = ""
    """The one to which that customer is linked."""


def names(node: Node) -> list[str]:
    """A list, or one value with commas in it."""
    return [name.strip() for each in node for name in each.text.split(",") if name.strip()]


def load_transcript(path: Path, book: Book | None = None, books: Books = load_book) -> Transcript:
    return parse_transcript(read_text(path), path, book, books)


def parse_transcript(
    source: str, path: Path, book: Book | None = None, books: Books = load_book
) -> Transcript:
    """`book` is tried in place of its own. Raises `BookError` with every mistake and its line."""
    report = Report(str(path))
    document = read_document(source, "transcript", report)
    report.check()
    reader = _Reader(report, path, document, book, books)
    transcript = reader.transcript()
    report.check()
    return transcript


class _Reader:
    def __init__(self, report: Report, path: Path, document: Node, other: Book | None, books: Books) -> None:
        self._report, self._path, self._document = report, path, document
        self._own: Book | None = None
        with self._at(document["book"]):
            if document["book"] or (other is None) or self._home():
                self._own = books(self._book_file())
        report.check()
        book = other or self._own
        assert book
        self._book = book
        self._start = self._time(document["at"], TIMELESS)

    @contextmanager
    def _at(self, node: Node) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._report.add(node.line, str(error))

    def _home(self) -> Path | None:
        return next((each for each in homes_of(self._path) if (each / "book.yaml").exists()), None)

    def _book_file(self) -> Path:
        if name := self._document["book"].text:
            beside = self._path.parent / name
            is_book = beside.is_file() or (beside / "book.yaml").exists()
            return book_file(beside if is_book or "/" in name else name)
        if home := self._home():
            return home / "book.yaml"
        raise InputError('the file lacks "book", and is not in a book\'s transcripts folder')

    def transcript(self) -> Transcript:
        document, turns = self._document, list(self._document["turns"])
        if not 0 < len(turns) <= MAX_TURNS:
            self._report.add(document["turns"].line, f'"turns" must have from 1 to {MAX_TURNS:,} entries')
        if not document["at"] and self._book.reads_clock:
            self._report.add(1, 'this book reads the clock, so give "at"')
        for each in document["commitments"]:
            self._known([each["act"]], "act", self._names_of(lambda book: book.acts))
            self._value(each["amount"], "money")
        records, account = self._sources(), document["account"]
        if account and self._book.account and not records.held(ACCOUNT, account.text):
            self._report.add(account.line, f"there is no account {quoted(account.text)}")
        return Transcript(
            self._path,
            document["name"].text or self._path.stem,
            self._book,
            records,
            self._oversight(),
            tuple(document["commitments"]),
            tuple(self._cues(turns)),
            tuple(self._report.warnings),
            document["as"].text or "me",
            account.text,
        )

    def _sources(self) -> RecordFile:
        """With another book, still the same ones."""
        document, settings = self._document, self._document["settings"]
        keys = {key: settings[key].text for key in KEYS if settings[key]}
        for key in () if document["records"].text or document["data"] else keys:
            self._report.add(settings[key].line, f'"{key}" is for a file, and "records" names none')
        if document["lookups"] and not document["lookups"].entries:
            self._report.add(document["lookups"].line, '"lookups" takes {LOOKUP: its rows, or a file}')
        records, given = self._records(keys), self._tables(document)
        for table in tables_of(self._book):
            with self._at(given.get(table, document["data"])):
                if table in given and not given[table].text:
                    records.tables[table] = self._inline(table, given[table])
                elif path := self._file(file_stem(table), given.get(table)):
                    records.tables[table] = open_rows(self._book, path, table, keys, self._start)
        return records

    def _file(self, stem: str, named: Node | None) -> Path | None:
        """The one that is named, or else the one in the folder of data."""
        if named:
            return self._path.parent / named.text
        if not self._document["data"]:
            return None
        folder = self._path.parent / self._document["data"].text
        if path := file_in(folder, stem):
            return path
        raise InputError(lacks(folder, stem))

    def _records(self, keys: dict[str, str]) -> RecordFile:
        node, data = self._document["records"], self._document["data"]
        with self._at(node or data):
            if (node.text or not node) and (path := self._file("records", node)):
                records = open_export(self._book, path, keys, self._start)
                for warning in records.warnings[:1]:
                    self._report.warn((node or data).line, f"{warning}. {IN_A_TRANSCRIPT}")
                return records
            if not node:
                return open_records(self._own or self._book, now=self._start)
            for each in node:
                with self._at(each):
                    read_record(self._book, each.plain() if each.entries else {})
            records = RecordFile([each.plain() for each in node], '"records"')
            if tables_of(self._book):
                records.tables = open_records(self._own or self._book, now=self._start).tables
            return records
        return RecordFile([])

    def _inline(self, table: str, node: Node) -> RowIndex:
        book = self._book
        rows: list[Fields] = [each.plain() if each.entries else {} for each in node]
        for row in rows:
            if table != ACCOUNT:
                read_value(book.lookups[table].type, [row], table, book.conventions)
            else:
                Data(row).account_facts(book)
        index = RowIndex.of(book, table, rows)
        if index.warnings:
            raise InputError(index.warnings[0])
        return index

    def _value(self, node: Node, kind: Kind) -> object:
        with self._at(node):
            if node:
                return read_value(Type(kind), node.text, "this", self._book.conventions)
        return None

    def _oversight(self) -> Oversight:
        settings, hours = self._document["settings"], read_hours("")
        with self._at(settings["desk_hours"]):
            hours = read_hours(settings["desk_hours"].text)
        limit = self._value(settings["approve_above"], "decimal")
        shadow = self._value(settings["shadow"], "bool") is True
        accepted = frozenset(
            each for each in get_args(Risk) if each in map(str.lower, names(settings["accept"]))
        )
        return Oversight(hours, shadow, limit if isinstance(limit, Decimal) else None, accepted=accepted)

    def _length(self, node: Node) -> timedelta:
        seconds = self._value(node, "duration")
        return timedelta(seconds=seconds if isinstance(seconds, int) else 0)

    def _time(self, node: Node, otherwise: datetime) -> datetime:
        with self._at(node):
            if node:
                return read_time(node.text, self._book.conventions).astimezone(UTC)
        return otherwise

    def _cues(self, turns: list[Node]) -> Iterator[Cue]:
        at, customer = self._start, self._document["as"].text or "me"
        for turn in turns:
            deeds = [each for each in DEEDS if turn[each]] or ["customer"] * bool(turn["attachment"])
            if len(deeds) != 1:
                self._report.add(turn.line, f"a turn needs exactly one of {', '.join(DEEDS)}")
                continue
            (deed,) = deeds
            at = self._time(turn["at"], at) + min(self._length(turn["after"]), timedelta(days=36500))
            self._check(turn, deed)
            name = turn["as"].text or ("Agent" if deed == "agent" else customer)
            yield Cue(turn, deed, turn[deed].text, name, at, self._length(turn["waited"]))

    def _check(self, turn: Node, deed: str) -> None:
        expect = turn["expect"]
        for node in (turn[deed], *expect["says"], *expect["never"]):
            if node.commented:
                self._report.warn(
                    node.line, 'what follows " #" is a comment; if it is text, put it all in quotes'
                )
        for node in (*expect["says"], *expect["never"]):
            if not node.text:
                self._report.add(node.line, "empty words are in every reply; write some, or use text")
        for key in ("owed", "unowed"):
            self._known(expect[key], "act", [*self._names_of(lambda book: book.acts), OTHER])
        for reading in (
            *turn["reads"],
            *(one for each in turn["reads"] for one in each["commands"]),
            expect["reading"],
        ):
            self._formed(reading["events"], EVENT, '"after fly" or "before fly"')
        promises = [sentence["promise"] for each in turn["words"] for sentence in each["sentences"]]
        self._formed(
            [*(one for each in turn["reads"] for one in each["promises"]), *filter(None, promises)],
            PROMISE,
            '"refund" or "refund at 1"',
        )
        changes = turn["records"]
        if changes and changes.text.lower() != "down":
            if not changes.entries or not all(each.entries for each in changes.entries.values()):
                self._report.add(
                    changes.line, 'a turn\'s "records" takes down, or {REFERENCE: {fact: value}}'
                )
            known = [*self._names_of(lambda book: book.facts), "owners"]
            for facts in changes.entries.values():
                self._known([Node(each.line, name) for name, each in facts.entries.items()], "fact", known)
        self._check_tables(turn)

    def _check_tables(self, turn: Node) -> None:
        book, lookups = self._book, turn["lookups"]
        if lookups and not lookups.entries and lookups.text.lower() != DOWN:
            self._report.add(
                lookups.line, 'a turn\'s "lookups" takes down, or {LOOKUP: {KEY: {field: value}}}'
            )
        for table, node in self._tables(turn).items():
            rows = node.entries.values()
            is_changed = rows and all(each.entries or each.text.lower() == GONE for each in rows)
            if not is_changed and node.text.lower() != DOWN:
                self._report.add(node.line, "this takes down, {KEY: gone} or {KEY: {field: value}}")
            known = [*(book.account if table == ACCOUNT else book.lookups[table].type.fields)]
            for row in rows:
                self._known([Node(each.line, name) for name, each in row.entries.items()], "field", known)

    def _tables(self, node: Node) -> dict[str, Node]:
        """Those that the book has."""
        given, known = tables_in(node), tables_of(self._book)
        for table in given.keys() - known:
            mistake = (
                'this book has no "account"'
                if table == ACCOUNT
                else unknown("lookup", table, self._book.lookups)
            )
            self._report.add(given[table].line, mistake)
        return {table: each for table, each in given.items() if table in known}

    def _names_of(self, part: Callable[[Book], Iterable[str]]) -> list[str]:
        return [name for book in (self._book, self._own) if book for name in part(book)]

    def _known(self, nodes: Iterable[Node], what: str, known: list[str]) -> None:
        for node in nodes:
            for name in names(node):
                if name not in known:
                    self._report.add(node.line, unknown(what, name, dict.fromkeys(known)))

    def _formed(self, nodes: Iterable[Node], form: re.Pattern[str], example: str) -> None:
        for node in nodes:
            for text in names(node):
                if not form.fullmatch(text):
                    self._report.add(node.line, f"{quoted(text)} is not like {example}")
