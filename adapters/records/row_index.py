"""Accounts, or a lookup's rows, in memory under the key by which they are asked for."""

from collections.abc import Iterable, Sequence

from adapters.records.mapping.survey import Survey
from adapters.records.tables import called, found_by
from bot.records import Fields, RecordsDown
from policy import Book
from policy.book import ACCOUNT
from policy.language.types import MAX_ENTRIES
from policy.mistakes import quoted
from policy.record import FAULT

Found = Sequence[Fields] | str
"""A key's rows, or why they cannot be had. A part of them would be decided on as if it were all."""


class RowIndex:
    def __init__(
        self,
        table: str,
        rows: Iterable[Fields],
        by: str | None,
        key: str | None,
        warnings: Sequence[str] = (),
        survey: Survey | None = None,
    ) -> None:
        """`key` is the field that tells apart the rows that are found together."""
        self.survey = survey or Survey()
        lists: dict[str, list[Fields]] = {}
        self.fault = ""
        """Of a row that cannot be read, and could belong under any key."""
        strays = 0
        for row in rows:
            under = str("" if row.get(by or "") is None else row[by or ""]).strip()
            if under or not by:
                lists.setdefault(under, []).append(row)
            elif FAULT not in row:
                strays += 1
            elif table != ACCOUNT:
                self.fault = self.fault or row[FAULT]
        self.by_key = {under: _checked(table, under, each, key) for under, each in lists.items()}
        faults = [each for each in (self.fault, *self.by_key.values()) if each and isinstance(each, str)]
        unplaced = f"{called(table)}: no key finds the rows that have no {quoted(by)} ({strays:,} of them)"
        self.warnings = [*warnings, *faults, *[unplaced] * bool(strays)]

    @classmethod
    def of(
        cls,
        book: Book,
        table: str,
        rows: Iterable[Fields],
        warnings: Sequence[str] = (),
        survey: Survey | None = None,
    ) -> "RowIndex":
        by = found_by(book, table)
        return cls(
            table, rows, by, by if table == ACCOUNT else book.lookups[table].type.key, warnings, survey
        )

    def rows(self, key: str | None) -> Sequence[Fields]:
        return sound(self.fault or self.by_key.get(key or "", ()))


def sound(found: Found) -> Sequence[Fields]:
    if isinstance(found, str):
        raise RecordsDown(found)
    return found


def _checked(table: str, under: str, rows: Sequence[Fields], key: str | None) -> Found:
    if fault := next((each[FAULT] for each in rows if FAULT in each), ""):
        return str(fault)
    what = called(table) + f", under {quoted(under)}" * bool(under)
    if len(rows) > MAX_ENTRIES:
        return f'{what}: {len(rows):,} rows, and the limit is {MAX_ENTRIES:,}; divide them with "by"'
    if key and len({str(each.get(key)) for each in rows}) < len(rows):
        return f"{what}: two rows have the same {quoted(key)}"
    return rows
