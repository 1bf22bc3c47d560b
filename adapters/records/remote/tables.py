"""Accounts, or a lookup's rows, that are asked for one key at a time, from a service or a database."""

from collections.abc import Callable, Sequence

from adapters.records.layout import Layout
from adapters.records.mapping.mapper import Mapper
from adapters.records.remote.notices import Notices, without_cells
from adapters.records.remote.records import MAX_ROWS, NotFound, Remote
from adapters.records.row_index import RowIndex
from adapters.records.rows import Row
from adapters.records.tables import as_rows, called, found_by, reworded, speaking_of
from bot.records import Fields, RecordsDown
from policy import Book
from policy.book import ACCOUNT
from policy.mistakes import quoted
from policy.record import FAULT


class RemoteTable:
    def __init__(self, remote: Remote, book: Book, layout: Layout, warn: Callable[[str], object]) -> None:
        self._remote, self._book, self._table = remote, book, layout.table
        self._by, self.mapper = found_by(book, layout.table), Mapper(book, layout)
        self._notices = Notices(
            lambda notice: warn(f"{called(self._table)}: {reworded(notice, self._table)}")
        )

    async def rows(self, key: str | None) -> Sequence[Fields]:
        try:
            rows, _ = await self.look_up(key)
        except RecordsDown as error:
            self._notices.down(without_cells(str(error)) if isinstance(error, _Unreadable) else str(error))
            raise
        self._notices.up()
        return rows

    async def doubt(self) -> str:
        """What it gives is never old."""
        return ""

    async def look_up(self, key: str | None) -> tuple[Sequence[Fields], Sequence[Row]]:
        """With the source's own cells."""
        with speaking_of(self._table):
            cells = await self._asked(key or "")
            if len(cells) > MAX_ROWS:
                raise RecordsDown(f"it answered with more than {MAX_ROWS:,} rows")
            records = self.mapper.records(cells, "its answer")
            if fault := next((each[FAULT] for each in records if FAULT in each), ""):
                raise _Unreadable(fault)
            for each in records:
                self._notices.note(each)
            return self._under(key, as_rows(self._book, self._table, records)), cells

    async def _asked(self, key: str) -> list[Row]:
        try:
            return await self._remote.ask(key, self.mapper)
        except NotFound as error:
            # No rows would be "none in stock", and a wrong address is answered in just the same way.
            if self._table != ACCOUNT or error.is_web_page or error.is_no_route:
                raise RecordsDown(f"{error}. Check the address in OWED_RECORDS") from None
            return []

    def _under(self, key: str | None, rows: list[Fields]) -> Sequence[Fields]:
        by = self._by
        if by and not any(by in each for each in rows):
            # As /products/7/variants need not repeat the 7.
            rows = [{**each, by: key} for each in rows]
        index = RowIndex.of(self._book, self._table, rows)
        try:
            found = index.rows(key)
        except RecordsDown as error:
            raise _Unreadable(str(error)) from None
        if len(found) < len(rows):
            # It may be ignoring the key, and giving only the first of everyone's.
            raise RecordsDown(f"it answered with a row of another {quoted(by)} than the one asked for")
        return found


class _Unreadable(RecordsDown):
    """Its message may quote a cell."""
