"""A large file's records, read by another process and held as one block of bytes.

A thread that read them would hold the interpreter's lock, and a million small objects would stall
the bot whenever they were unpickled, collected or freed.
"""

import gc
import pickle
import subprocess
import sys
from array import array
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any, Generic, TypeVar
from zlib import crc32

from adapters.records.files.opening import open_records, open_table
from adapters.records.index import RecordFile
from adapters.records.layout import Layout
from adapters.records.row_index import Found, RowIndex, sound
from bot.records import Fields, key_of, loosely
from policy import Book, InputError, parse_book
from policy.record import owners_of

Value = TypeVar("Value")


class ReaderFailed(InputError):
    """Through no fault of the file's."""


class Buckets(Generic[Value]):
    """A hash table whose buckets are pickled end to end."""

    def __init__(self, entries: Sequence[tuple[str, Value]]) -> None:
        self._count = len(entries) + 1
        buckets: list[list[Value]] = [[] for _ in range(self._count)]
        for key, value in entries:
            buckets[self._place(key)].append(value)
        pickles = [pickle.dumps(each) for each in buckets]
        self._starts = array("Q", accumulate(map(len, pickles), initial=0)).tobytes()
        self._block = b"".join(pickles)

    def _place(self, key: str) -> int:
        # Python's own hash differs from one process to the next.
        return crc32(key.encode(errors="replace")) % self._count

    def near(self, key: str) -> list[Value]:
        """The values under this key, and perhaps a few others."""
        place, starts = self._place(key), memoryview(self._starts).cast("Q")
        values: list[Value] = pickle.loads(self._block[starts[place] : starts[place + 1]])
        return values


class PackedRecords:
    """Answers as the `RecordFile` that it was made from."""

    def __init__(self, records: RecordFile) -> None:
        every = records.by_reference.values()
        self.warnings, self.survey = records.warnings, records.survey
        self.last = last_of(records)
        self._by_reference = Buckets([(loosely(key_of(each)), each) for each in every])
        self._by_owner = Buckets(
            [(owner, (owner, key_of(each))) for each in every for owner in owners_of(each)]
        )

    def get(self, reference: str) -> Fields | None:
        return RecordFile(self._by_reference.near(loosely(reference))).get(reference)

    async def owned_by(self, identity: str) -> Sequence[Fields]:
        keys = (key for owner, key in self._by_owner.near(identity) if owner == identity)
        return [*filter(None, map(self.get, keys))]


class PackedRows:
    """Answers as the `RowIndex` that it was made from."""

    def __init__(self, index: RowIndex) -> None:
        self.warnings, self.survey, self._fault = index.warnings, index.survey, index.fault
        self._by_key: Buckets[tuple[str, Found]] = Buckets([(each[0], each) for each in index.by_key.items()])

    def rows(self, key: str | None) -> Sequence[Fields]:
        return sound(self._fault or dict(self._by_key.near(key or "")).get(key or "", ()))


def last_of(records: RecordFile | PackedRecords) -> Fields | None:
    """The record with which the file ends."""
    if isinstance(records, PackedRecords):
        return records.last
    return next(reversed(records.by_reference.values()), None)


def read_apart(book: Book, path: Path, layout: Layout) -> Any:
    """As `open_records` or, for a `layout.table`, as `open_table`. The calling thread only waits."""
    # Without -P, a bot.py or a policy.py in the working folder would be run in place of Owed's.
    command = [sys.executable, "-P", "-c", f"from {__name__} import answer; answer()"]
    found: PackedRecords | PackedRows | str | None = None
    try:
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process:
            assert process.stdin
            assert process.stdout
            with process.stdin:
                pickle.dump((book.source, book.file, path, layout), process.stdin)
            with suppress(EOFError, pickle.UnpicklingError):
                found = pickle.load(process.stdout)
    except OSError as error:
        raise ReaderFailed(f"{path}: no process could be started to read it: {error.strerror}") from None
    if found is None:
        raise ReaderFailed(
            f"{path}: the process that read it ended with code {process.returncode}; it may lack memory"
        )
    if isinstance(found, str):
        raise InputError(found)
    return found


def answer() -> None:
    """The other process's side of `read_apart`."""
    # Nearly all that it makes lives until it ends, so collecting would only take time.
    gc.disable()
    source, file, path, layout = pickle.load(sys.stdin.buffer)
    found: PackedRecords | PackedRows | str
    try:
        book = parse_book(source, file)
        if layout.table:
            found = PackedRows(open_table(book, path, layout))
        else:
            found = PackedRecords(open_records(book, path, layout))
    except InputError as error:
        found = str(error)
    pickle.dump(found, sys.stdout.buffer)
    sys.stdout.buffer.flush()
