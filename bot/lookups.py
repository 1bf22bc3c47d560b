"""The lookups of one turn. Deciding does no I/O, so it notes the rows that it lacks, and is run again."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.ports import Records
from bot.records import Fields, RecordsDown
from policy import InputError

T = TypeVar("T")
Key = tuple[str, str | None]


class Lookups:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._fetched: dict[Key, Sequence[Fields] | RecordsDown] = {}
        self._wanted: set[Key] = set()

    def __call__(self, name: str, key: str | None) -> Sequence[Fields] | None:
        """As a `RowSource`. Raises `RecordsDown` for rows that were asked for and did not come."""
        rows = self._fetched.get((name, key))
        if isinstance(rows, RecordsDown):
            raise rows
        if rows is None:
            self._wanted.add((name, key))
        return rows

    @property
    def fetched(self) -> tuple[Key, ...]:
        return tuple(self._fetched)

    async def fetch_wanted(self) -> bool:
        """Whether any were. None is fetched twice."""
        wanted, self._wanted = self._wanted, set()
        if wanted:
            await asyncio.gather(*map(self._fetch, wanted))
        return bool(wanted)

    async def settle(self, decide: Callable[[], T]) -> T:
        """Runs it again until it has every row that it reads."""
        while True:
            try:
                result = decide()
            except InputError:
                if not await self.fetch_wanted():
                    raise
            else:
                if not await self.fetch_wanted():
                    return result

    async def _fetch(self, key: Key) -> None:
        try:
            self._fetched[key] = await self._records.rows(*key)
        except RecordsDown as error:
            self._fetched[key] = error
