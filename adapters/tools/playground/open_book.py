"""The book that the author is editing: the last version that loaded, and what is wrong with its files."""

import asyncio
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from adapters.app.assembly import local_reader
from adapters.articles.opening import open_articles, passages_beside
from adapters.book_reloader import BookReloader, check_report
from adapters.models.local import LocalReader
from adapters.reasons import reason_of
from adapters.records import RecordFile, open_records
from adapters.records.source import Source
from adapters.settings import Settings
from bot.ports import Articles, Records
from guard.passage import Passage
from policy import Book, BookError, InputError
from policy.load.document import read_text

INTERVAL = 0.25
MAX_LISTED_BYTES = 2**21
"""Of a larger file of records, only the customer's own are listed."""


@dataclass(frozen=True, slots=True)
class Version:
    book: Book
    records: Records
    listed: RecordFile
    """The records that the author can choose among."""
    reader: LocalReader
    passages: tuple[Passage, ...]


@dataclass(frozen=True, slots=True)
class Problem:
    level: Literal["mistake", "finding", "warning"]
    message: str
    line: int | None = None
    """In the book's own file."""
    example: dict[str, Any] | None = None


class OpenBook:
    """Unlike `owed serve`, it takes up a book that fails `owed check`, so that a finding can be tried out."""

    def __init__(self, name: str, source: Source, settings: Settings) -> None:
        self.source, self._settings = source, settings
        self._reloader = BookReloader(name, source)
        self.current = self._load()
        self.text = self.current.book.source
        """As it was last saved, even if that does not load."""
        self.status: Literal["checking", "checked", "broken"] = "checking"
        self.problems: list[Problem] = []
        self.proved: list[str] = []
        self._indexed: tuple[Version, Articles | None] | None = None
        self._indexing = asyncio.Lock()

    async def articles(self) -> Articles | None:
        """Those of the version that is current when this returns."""
        async with self._indexing:
            while not (self._indexed and self._indexed[0] is self.current):
                version = self.current
                self._indexed = version, await open_articles(version.book, version.passages, version.reader)
            return self._indexed[1]

    async def watch(self, changed: Callable[[], None]) -> None:
        """Until cancelled."""
        async with asyncio.TaskGroup() as group:
            group.create_task(self.current.reader.warm())
            group.create_task(self.articles())
            checking = group.create_task(self._check(changed))
            while True:
                await self._saved()
                checking.cancel()
                if await self._reload():
                    checking = group.create_task(self._check(changed))
                changed()

    async def _saved(self) -> None:
        """An editor may empty the file, or move it away, before it writes the new one."""
        while not self._reloader.has_changed():  # noqa: ASYNC110
            await asyncio.sleep(INTERVAL)
        await asyncio.sleep(INTERVAL)
        while self._reloader.has_changed():  # noqa: ASYNC110
            await asyncio.sleep(INTERVAL)

    def _load(self) -> Version:
        loaded, source = self._reloader.load(), self.source
        book, path = loaded.book, source.path
        if source.is_remote or (path and path.stat().st_size > MAX_LISTED_BYTES):
            listed = RecordFile([])
        else:
            layout = source.layout_for(book)
            listed = open_records(book, path, layout, now=layout.now)
        return Version(
            book, loaded.records, listed, local_reader(self._settings, book), passages_beside(book)
        )

    async def _reload(self) -> bool:
        try:
            self.current = await asyncio.to_thread(self._load)
        except (InputError, OSError) as error:
            self._reloader.rejected = reason_of(error)
            mistakes = map(str, error.mistakes) if isinstance(error, BookError) else [str(error)]
            self.status, self.problems, self.proved = "broken", self._located("mistake", mistakes), []
            with suppress(InputError):
                self.text = read_text(Path(self.current.book.file))
            return False
        self._reloader.rejected = None
        self.text, self.status, self.problems, self.proved = self.current.book.source, "checking", [], []
        return True

    async def _check(self, changed: Callable[[], None]) -> None:
        try:
            report = await check_report(self.current.book)
        except InputError as error:
            self.problems = self._located("finding", str(error).splitlines())
        else:
            self.problems = [
                *map(_finding, report["findings"]),
                *self._located("warning", report["warnings"]),
            ]
            self.proved = report["proved"]
        self.status = "checked"
        changed()

    def _located(
        self, level: Literal["mistake", "finding", "warning"], lines: Iterable[str]
    ) -> list[Problem]:
        place = re.compile(rf"{re.escape(self.current.book.file)}:(\d+): (.*)", re.DOTALL)
        return [
            Problem(level, found[2], int(found[1])) if (found := place.match(each)) else Problem(level, each)
            for each in lines
        ]


def _finding(found: dict[str, Any]) -> Problem:
    kind = found["kind"].replace("_", " ").capitalize()
    return Problem("finding", f"{kind}: {found['message']}", found["line"], found["example"] or None)
