"""Logged entries and their books, from Redis or from an archive."""

import json
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from adapters.redis.books import Books
from adapters.redis.codec import FORMAT
from adapters.redis.database import Database
from adapters.redis.log import Entry, Log
from bot.desk.entries import commitments_in
from bot.records import loosely
from policy import Book, InputError, parse_book
from policy.mistakes import quoted


@dataclass(frozen=True, slots=True)
class Query:
    conversation: str | None = None
    record: str | None = None
    rule: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    """The first instant that is left out."""

    def fits(self, entry: Entry) -> bool:
        if self.conversation and entry["conversation"] != self.conversation:
            return False
        if self.since or self.until:
            at = datetime.fromisoformat(entry["at"])
            if (self.since and at < self.since) or (self.until and at >= self.until):
                return False
        if self.record and loosely(self.record) not in map(loosely, references_in(entry)):
            return False
        return not self.rule or self.rule.upper() in map(str.upper, rules_in(entry))


def references_in(entry: Entry) -> list[str]:
    decided = (each["record"]["reference"] for each in entry.get("inputs", ()) if each["record"])
    committed = (each["record"] for each in commitments_in(entry))
    return [each.upper() for each in (*decided, *committed, entry.get("call", {}).get("record")) if each]


def rules_in(entry: Entry) -> list[str]:
    holders = (entry, entry.get("call", {}), *entry.get("decisions", ()), *commitments_in(entry))
    return [rule for each in holders for rule in each.get("rules", ())]


class History(Protocol):
    def entries(self, query: Query) -> AsyncIterator[Entry]:
        """The oldest first, a few at a time."""

    async def get(self, entry_id: str) -> Entry | None: ...

    async def with_words(self, entries: list[Entry]) -> list[Entry]: ...

    async def book(self, digest: str) -> Book: ...


class Stored:
    def __init__(self, database: Database) -> None:
        self.log = Log(database)
        self._stored = Books(database)
        self._books: dict[str, Book] = {}

    async def entries(self, query: Query) -> AsyncIterator[Entry]:
        async for page in self.log.pages():
            for entry in filter(query.fits, page):
                yield entry

    async def get(self, entry_id: str) -> Entry | None:
        if not re.fullmatch(r"[0-9]{1,15}-[0-9]{1,15}", entry_id):
            raise InputError(f"{quoted(entry_id)} is not an id such as 1765378800000-0")
        return next(iter([page[0] async for page in self.log.pages(entry_id, entry_id)]), None)

    async def with_words(self, entries: list[Entry]) -> list[Entry]:
        return await self.log.with_words(entries)

    async def book(self, digest: str) -> Book:
        if digest not in self._books:
            self._books[digest] = await self._stored.get(digest)
        return self._books[digest]


class Archive:
    """JSON Lines. A book stands before the first entry that needs it. It holds nobody's words."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._sources: dict[str, tuple[str, str]] = {}
        """By digest: a book's text, and the file and line where it stands."""
        self._books: dict[str, Book] = {}

    async def entries(self, query: Query) -> AsyncIterator[Entry]:
        try:
            with self._path.open(encoding="utf-8-sig", errors="replace") as lines:
                for number, line in enumerate(lines, 1):
                    if line.strip() and (entry := self._read(line, number)) and query.fits(entry):
                        yield entry
        except OSError as error:
            raise InputError(f"{self._path}: {error.strerror}") from None

    def _read(self, line: str, number: int) -> Entry | None:
        """None for a book."""
        where = f"{self._path}:{number}"
        try:
            entry: Entry = json.loads(line)
            version = entry.pop("v")
            if version == FORMAT and "source" in entry:
                self._sources[entry["digest"]] = str(entry["source"]), where
                return None
            if version == FORMAT and _is_whole(entry):
                return entry
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            version = None
        if isinstance(version, int) and version > FORMAT:
            raise InputError(
                f"{where}: it has format {version}, and this release reads {FORMAT}; upgrade Owed"
            )
        raise InputError(f"{where}: this is not a line of an archive")

    async def get(self, entry_id: str) -> Entry | None:
        return next(iter([each async for each in self.entries(Query()) if each["id"] == entry_id]), None)

    async def with_words(self, entries: list[Entry]) -> list[Entry]:
        return [each | {"words": None, "files": ()} for each in entries]

    async def book(self, digest: str) -> Book:
        if digest not in self._sources:
            raise InputError(f"{self._path}: book {digest} is not in it")
        if digest not in self._books:
            source, where = self._sources[digest]
            book = parse_book(source, f"{where}: its book")
            if book.digest != digest:
                raise InputError(f"{where}: this book has been altered, since it no longer has its digest")
            self._books[digest] = book
        return self._books[digest]


def _is_whole(entry: Entry) -> bool:
    """Whether it has what every question to the log relies on."""
    is_named = all(isinstance(entry[key], str) and entry[key] for key in ("id", "conversation"))
    holder = entry.get("call", entry)
    is_paired = len(holder.get("decisions", ())) == len(holder.get("inputs", ()))
    return is_named and is_paired and datetime.fromisoformat(entry["at"]).tzinfo is not None
