"""The book that is in force in a running service, and its replacement when its files change."""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import structlog

from adapters.articles.approvals import FILE as APPROVALS
from adapters.articles.folder import FOLDER, article_files
from adapters.reasons import reason_of
from adapters.records.files.opening import stamp
from adapters.records.source import Source
from bot.ports import Records
from policy import Book, InputError, load_book
from policy.load.book_file import book_file

INTERVAL = 1.0
# Without -P, a bot.py or a policy.py in the working folder would be run in place of Owed's.
OWED = (sys.executable, "-P", "-m", "adapters.cli")

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class LoadedBook:
    book: Book
    records: Records


class NoBook(Exception):
    """The service started on a book that does not pass `owed check`."""


class BookReloader:
    def __init__(self, name: str, source: Source) -> None:
        self._file = book_file(name)
        self._source = source
        self._quoted: set[Path] = set()
        self._seen, self._samples_seen = self._stamps(), self._sample_stamps()
        self.current: LoadedBook | None = None
        self.rejected: str | None = None
        """Why the files as they stand are not in force."""

    def in_force(self) -> tuple[Book, Records]:
        if self.current is None:
            raise NoBook("no book is in force")
        return self.current.book, self.current.records

    def load(self) -> LoadedBook:
        book = load_book(self._file)
        rules = (*book.rules, *book.statements.values())
        self._quoted = {self._file.parent / each.file for rule in rules for each in rule.sources}
        self._source.require_tables(book)
        return LoadedBook(book, self._source.for_book(book))

    async def watch(self, adopt: Callable[[LoadedBook], Awaitable[None]], interval: float = INTERVAL) -> None:
        """Until cancelled. `adopt` prepares for a book, before that comes into force."""
        while True:
            await asyncio.sleep(interval)
            # A help centre may have thousands of files.
            if not await asyncio.to_thread(self.has_changed):
                continue
            try:
                loaded = await asyncio.to_thread(self.load)
                await check_book(loaded.book)
                await adopt(loaded)
            except InputError as error:
                self.reject(str(error))
            except Exception as error:
                # Not the book's fault, so it is tried again.
                self._seen = {}
                self.reject(f"it could not be put in force: {reason_of(error)}")
            else:
                self.current, self.rejected = loaded, None
                log.info("book.loaded", **loaded.book.identity)

    def has_changed(self) -> bool:
        """Since this was last asked."""
        stamps, samples = self._stamps(), self._sample_stamps()
        # Sample accounts and lookups reload by themselves, but a book's tests may have failed on them.
        if stamps == self._seen and not (self.rejected and samples != self._samples_seen):
            return False
        self._seen, self._samples_seen = stamps, samples
        return True

    def reject(self, reason: str) -> None:
        self.rejected = reason
        log.error("book.rejected", reason=reason, in_force=self.current and self.current.book.identity)

    def _stamps(self) -> dict[Path, tuple[int, int, int] | None]:
        beside = map(self._file.with_name, ("tests.yaml", "records.json", APPROVALS))
        articles = article_files(self._file.with_name(FOLDER))
        return {path: stamp(path) for path in (self._file, *beside, *articles)}

    def _sample_stamps(self) -> set[tuple[int, int, int] | None]:
        return {stamp(path) for path in (*self._file.parent.glob("*.json"), *self._quoted)}


async def check_book(book: Book) -> None:
    """Raises unless it passes `owed check`, and is no draft."""
    if book.is_draft:
        raise InputError(f'{book.file} is a draft; remove "draft: yes" once a person has reviewed it')
    report = await check_report(book)
    if report["findings"]:
        raise InputError("\n".join(f"{each['kind']}: {each['message']}" for each in report["findings"]))
    if report["book"]["digest"] != book.digest:
        raise InputError("the book changed again while it was being checked")


async def check_report(book: Book) -> dict[str, Any]:
    """That of `owed check --json`, which runs apart so that a hard proof holds up no customer."""
    command = [*OWED, "check", "--json", "--", book.file]
    process = await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE
    )
    try:
        out, errors = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if not out:
        raise InputError(errors.decode(errors="replace").strip() or "owed check gave no answer")
    return dict(json.loads(out))
