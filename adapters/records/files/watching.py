"""A file of records, accounts or rows that may change while the bot runs."""

import asyncio
import threading
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from adapters.records.files.cut_short import has_line_items
from adapters.records.files.formats import unpacked_size
from adapters.records.files.opening import open_records, open_table, stamp
from adapters.records.files.packed import PackedRecords, PackedRows, ReaderFailed, last_of, read_apart
from adapters.records.index import RecordFile
from adapters.records.layout import Layout
from adapters.records.row_index import RowIndex
from bot.records import STALE, Fields, RecordsDown, key_of
from policy import Book, InputError

MAX_AGE = timedelta(days=1)
SMALL = 128 * 1024
"""A file of up to this many bytes is read in a moment, so the next message waits for it."""
SMALL_QUIET, LARGE_QUIET = 0.05, 1.0
"""For how many seconds a file must have been left alone, to count as written."""
POLL = 1.0
RETRY = 10.0

REPLACED = "The records file had just changed, and was still being read. Check the record as it is now"
SHORTENED = "The records file ends in this record, which has lost lines. Check that the file is not cut short"

Stamp = tuple[int, int, int] | None
Index = TypeVar("Index", bound=RecordFile | PackedRecords | RowIndex | PackedRows)


def staleness(path: Path, table: str = "") -> str:
    """Why the file is too old to pay on, if it is."""
    return _staleness(stamp(path), _called(path, table))


def _called(path: Path, table: str) -> str:
    return f"file {path.name}" if table else "records file"


def _staleness(stamped: Stamp, called: str) -> str:
    written = stamped and datetime.fromtimestamp(stamped[1] / 1e9, UTC)
    if written and datetime.now(UTC) - written > MAX_AGE:
        return f"The {called} was last written on {written:%Y-%m-%d at %H:%M} UTC, over a day ago"
    return ""


class _Version(NamedTuple, Generic[Index]):
    stamp: Stamp
    records: Index | str
    """Or why there are none."""
    shortened: Fields | None = None
    """Its last record as that was before, if it had more lines then."""


class _Watched(ABC, Generic[Index]):
    """Read again when it has changed. While it is broken it is down, since old facts could pay wrongly.

    While a large one is read, the old records answer questions, marked so that nothing is paid on them.
    Threads do the reading, since callers come from more than one event loop.
    """

    def __init__(
        self,
        book: Book,
        path: Path,
        layout: Layout,
        warn: Callable[[Sequence[str]], None],
        *,
        marks_stale: bool = False,
    ) -> None:
        self._book, self._path, self._layout = book, path, layout
        self._warn, self._marks_stale = warn, marks_stale
        self._called = _called(path, layout.table)
        self._lock = threading.Lock()
        self._reloading: Future[None] | None = None
        self._is_brief = self._is_polled = False
        seen, records = stamp(path), self._read(is_small=unpacked_size(path) <= SMALL)
        self._version = self._sound = _Version[Index](seen, records)
        self.first_survey = records.survey
        warn(records.warnings)
        self._poll_if_large()

    async def _current(self) -> tuple[_Version[Index], Index]:
        # A reload that was under way may have begun before the latest change.
        for _ in range(2):
            if not (reloading := self._notice()) or not self._is_brief:
                break
            await asyncio.wrap_future(reloading)
        version = self._version
        if isinstance(version.records, str):
            raise RecordsDown(version.records)
        return version, version.records

    def _doubt(self, version: _Version[Index]) -> str:
        """Why nothing should be paid on it, if anything."""
        if stamp(self._path) != version.stamp and self._notice():
            return REPLACED.replace("records file", self._called)
        return _staleness(version.stamp, self._called) if self._marks_stale else ""

    def _notice(self) -> Future[None] | None:
        """The reload that is under way, which is started if need be. None if the file has not changed."""
        with self._lock:
            if (seen := stamp(self._path)) == self._version.stamp:
                return None
            if self._reloading is None or self._reloading.done():
                # A large file that is written in place starts out small.
                is_rewritten = self._is_large and _is_same_file(seen, self._version.stamp)
                self._is_brief = not is_rewritten and unpacked_size(self._path) <= SMALL
                self._reloading = Future()
                # So that a turn which is cancelled does not cancel it for the others.
                self._reloading.set_running_or_notify_cancel()
                threading.Thread(target=self._run, args=(seen, self._reloading), daemon=True).start()
            return self._reloading

    def _run(self, seen: Stamp, done: Future[None]) -> None:
        try:
            self._reload(seen)
        except Exception as error:
            self._adopt(_Version(seen, f"{self._path}: it could not be read ({type(error).__name__})"))
        finally:
            done.set_result(None)

    def _reload(self, seen: Stamp) -> None:
        quiet = SMALL_QUIET if self._is_brief else LARGE_QUIET
        age = time.time() - seen[1] / 1e9 if seen else 0
        time.sleep(min(quiet, max(0, quiet - age)))
        if self._is_half_written(seen) or (self._is_brief and unpacked_size(self._path) > SMALL):
            return
        try:
            records = self._read(is_small=self._is_brief)
        except ReaderFailed as error:
            # Under the old stamp, so that it is tried again.
            self._adopt(_Version(self._version.stamp, str(error)))
            time.sleep(RETRY)
        except InputError as error:
            if stamp(self._path) == seen:
                self._adopt(_Version(seen, str(error)))
        else:
            if not self._is_half_written(seen):
                self._adopt(_Version(seen, records, self._shortened(records)))

    @abstractmethod
    def _read(self, *, is_small: bool) -> Index: ...

    @property
    def _is_large(self) -> bool:
        return isinstance(self._version.records, PackedRecords | PackedRows)

    def _is_half_written(self, seen: Stamp) -> bool:
        """One that is only ever added to would never be read, if each that grows were waited for."""
        latest, before = stamp(self._path), self._sound.stamp
        is_growing = latest != seen and _is_same_file(latest, seen)
        return bool(is_growing and seen and before and seen[2] < before[2])

    def _shortened(self, records: Index) -> Fields | None:
        return None

    def _adopt(self, version: _Version[Index]) -> None:
        self._version = version
        if isinstance(version.records, str):
            self._warn([version.records])
            return
        self._sound = version
        shortened = [f"{self._path}: {key_of(version.shortened)}: {SHORTENED}"] if version.shortened else []
        self._warn([*shortened, *version.records.warnings])
        self._poll_if_large()

    def _poll_if_large(self) -> None:
        """So that a quiet bot has read a change by the time the next customer comes."""
        if self._is_large and not self._is_polled:
            self._is_polled = True
            threading.Thread(target=_poll, args=(weakref.WeakMethod(self._notice),), daemon=True).start()


class WatchedFile(_Watched[RecordFile | PackedRecords]):
    async def find(self, reference: str) -> Fields | None:
        version, records = await self._current()
        fields = records.get(reference)
        return fields and self._marked(version, [fields])[0]

    async def owned_by(self, identity: str) -> Sequence[Fields]:
        version, records = await self._current()
        return self._marked(version, await records.owned_by(identity))

    def _marked(self, version: _Version[RecordFile | PackedRecords], found: Sequence[Fields]) -> list[Fields]:
        doubt, shortened = self._doubt(version), version.shortened and key_of(version.shortened)
        reasons = ((each, SHORTENED if key_of(each) == shortened else doubt) for each in found)
        return [{**each, STALE: reason} if reason else each for each, reason in reasons]

    def _read(self, *, is_small: bool) -> RecordFile | PackedRecords:
        return (open_records if is_small else read_apart)(self._book, self._path, self._layout)

    def _shortened(self, records: RecordFile | PackedRecords) -> Fields | None:
        """A cut between two rows of line items leaves no mark in the file itself."""
        old, last = self._sound, last_of(records)
        if not (last and has_line_items(self._book, self._layout.columns)) or isinstance(old.records, str):
            return None
        is_again = old.shortened and key_of(old.shortened) == key_of(last)
        before = old.shortened if is_again else old.records.get(key_of(last))
        lists = (name for name, type_ in self._book.facts.items() if type_.kind == "list")
        return before if before and any(_lines(last, each) < _lines(before, each) for each in lists) else None


class WatchedTable(_Watched[RowIndex | PackedRows]):
    async def rows(self, key: str | None) -> Sequence[Fields]:
        return (await self._current())[1].rows(key)

    async def doubt(self) -> str:
        try:
            return self._doubt((await self._current())[0])
        except RecordsDown:
            # Nothing can be decided on its rows, so it need hold up nothing else.
            return ""

    def _read(self, *, is_small: bool) -> RowIndex | PackedRows:
        return (open_table if is_small else read_apart)(self._book, self._path, self._layout)


def _poll(reference: Callable[[], Callable[[], object] | None]) -> None:
    """Until the file is out of use, as after a change of book."""
    while notice := reference():
        notice()
        del notice
        time.sleep(POLL)


def _is_same_file(one: Stamp, other: Stamp) -> bool:
    return bool(one and other and one[0] == other[0])


def _lines(record: Fields, fact: str) -> int:
    return len(lines) if isinstance(lines := record.get(fact), list) else 0
