"""Records, accounts and lookups, each from a source of its own, behind the one port."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from adapters.records.tables import called, no_source
from bot.records import STALE, Fields, RecordsDown
from policy.book import ACCOUNT


class RecordSource(Protocol):
    async def find(self, reference: str) -> Fields | None: ...

    async def owned_by(self, identity: str) -> Sequence[Fields]: ...


class TableSource(Protocol):
    async def rows(self, key: str | None) -> Sequence[Fields]: ...

    async def doubt(self) -> str:
        """Why nothing should be paid on its rows as they are, if anything."""


class Joined:
    def __init__(self, records: RecordSource, tables: Mapping[str, TableSource]) -> None:
        self.records, self.tables = records, tables

    async def find(self, reference: str) -> Fields | None:
        found = await self.records.find(reference)
        return found and (await self._marked([found]))[0]

    async def owned_by(self, identity: str) -> Sequence[Fields]:
        return await self._marked(await self.records.owned_by(identity))

    async def account(self, account: str) -> Fields | None:
        return next(iter(await self._marked(await self.rows(ACCOUNT, account))), None)

    async def rows(self, lookup: str, key: str | None) -> Sequence[Fields]:
        if lookup not in self.tables:
            raise RecordsDown(no_source(lookup))
        try:
            return await self.tables[lookup].rows(key)
        except RecordsDown as error:
            error.args = (f"{called(lookup)}: {error}",)
            raise

    async def _marked(self, found: Sequence[Fields]) -> Sequence[Fields]:
        """An old price or balance pays as wrongly as an old record, and it is the record that is held."""
        for table in self.tables.values() if found else ():
            if doubt := await table.doubt():
                return [{STALE: doubt, **each} for each in found]
        return found
