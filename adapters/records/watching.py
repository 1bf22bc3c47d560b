"""A file of records that may change while the bot runs."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from adapters.records.fields import Layout
from adapters.records.file import RecordFile, open_records, stamp
from bot.records import Fields, RecordsDown
from policy import Book, InputError


class WatchedFile:
    """Read again when it has changed. While it is broken it is down, since old facts could pay wrongly."""

    def __init__(self, book: Book, path: Path, layout: Layout, warn: Callable[[Sequence[str]], None]) -> None:
        self._path, self._warn = path, warn
        self._open = partial(open_records, book, path, layout)
        self._stamp = stamp(path)
        self._records: RecordFile | str = self._open()
        self._lock = asyncio.Lock()
        warn(self._records.warnings)

    async def _current(self) -> RecordFile:
        async with self._lock:
            if (latest := stamp(self._path)) != self._stamp:
                try:
                    self._records = await asyncio.to_thread(self._open)
                except InputError as error:
                    self._records = str(error)
                self._stamp = latest
                self._warn([self._records] if isinstance(self._records, str) else self._records.warnings)
        if isinstance(self._records, str):
            raise RecordsDown(self._records)
        return self._records

    async def find(self, reference: str) -> Fields | None:
        return (await self._current()).get(reference)

    async def owned_by(self, identity: str) -> Sequence[Fields]:
        return await (await self._current()).owned_by(identity)
