"""Gathers the rows of one record, for an export that has a row for each line item or ticket."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from adapters.records.mapping.cells import is_blank
from adapters.records.mapping.columns import Cell
from adapters.records.mapping.escaping import as_code
from adapters.records.mapping.locating import Locator, leaves
from adapters.records.rows import Doubtful, Row
from policy.book import ACCOUNT


@dataclass(slots=True)
class Group:
    reference: str
    """Empty for a row that belongs to no record."""
    spread: Sequence[str]
    """The lists of which each row holds one entry."""
    rows: list[Row] = field(default_factory=list)

    def cells(self) -> list[Cell]:
        """A later row's blanks stand for the first row's cells, such as its currency."""
        first = self.rows[0].cells
        around = (first,) if isinstance(first, dict) else ()
        return [Cell(first), *(Cell(each.cells, (), around) for each in self.rows[1:])]


def grouped(rows: Iterable[Row], locator: Locator) -> Iterator[Group]:
    groups: dict[str, Group] = {}
    last: Group | None = None
    for row in rows:
        cell, spread = locator.cell(Cell(row.cells), "reference"), locator.spread_lists(Cell(row.cells))
        if cell and isinstance(cell.value, Doubtful):
            yield Group("", (), [row._replace(fault=row.fault or cell.value.reason)])
        elif cell and not is_blank(cell.value):
            reference = as_code(cell.value)
            # An account's id has its case. A lookup's key need only differ among the rows of one answer.
            name = {"": reference.upper(), ACCOUNT: reference}.get(locator.table, str(len(groups)))
            last = groups.setdefault(name, Group(reference, spread))
            last.rows.append(row)
        elif last and _is_only_an_entry(Cell(row.cells), spread, locator):
            fault = (
                "" if _is_whole(row, last, locator) else "it has no reference, and may be a line or a total"
            )
            last.rows.append(row._replace(fault=row.fault or fault))
        else:
            yield Group("", (), [row])
    yield from groups.values()


def _is_only_an_entry(row: Cell, spread: Sequence[str], locator: Locator) -> bool:
    own = (locator.tree(row, name) for name in locator.types if name not in spread)
    is_bare = all(each is None or (isinstance(each, Cell) and is_blank(each.value)) for each in own)
    return is_bare and any(locator.entry_in(row, name) for name in spread)


def _is_whole(row: Row, group: Group, locator: Locator) -> bool:
    """Whether it fills each of an entry's cells that the row above it does."""

    def filled(cells: object) -> set[str]:
        return {
            part
            for name in group.spread
            for part, _, cell in leaves(locator.names[name], locator.entry_in(Cell(cells), name), name)
            if not is_blank(cell.value)
        }

    return filled(row.cells) >= filled(group.rows[-1].cells)
