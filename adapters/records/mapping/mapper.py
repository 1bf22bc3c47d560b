"""From a source's rows to records' fields. What a source leaves open is never guessed."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from adapters.records.layout import Layout
from adapters.records.mapping.cells import CURRENCY, DATES, NUMBERS, CellReader, Habits, Zoneless, is_blank
from adapters.records.mapping.columns import Cell, at_path
from adapters.records.mapping.dates import SET_ZONE
from adapters.records.mapping.envelope import Paging, around
from adapters.records.mapping.escaping import as_code
from adapters.records.mapping.grouping import Group, grouped
from adapters.records.mapping.locating import ROWS, Locator, Tree, leaves, names_in, parts_of
from adapters.records.mapping.survey import Survey, hint_for, survey_of
from adapters.records.rows import Doubtful, LeftOpen, Row
from adapters.records.tables import as_records
from adapters.text import clean_all
from bot.records import Fields
from policy import Book, InputError, read_record
from policy.language.types import Type
from policy.mistakes import quoted
from policy.record import DOUBTS, FAULT, ZONELESS

_BETWEEN_OWNERS = re.compile(r"""[\s,;|"'\[\]]+""")
_NO_ZONE = f"its times have no zone, so nothing is decided that the zone could change; {SET_ZONE}"


class Mapper:
    def __init__(self, book: Book, layout: Layout) -> None:
        if layout.table:
            book, layout = as_records(book, layout)
        self.book, self._layout = book, layout
        self.locator = locator = Locator(book, layout.columns, layout.table)
        single = {name: type_ for name, type_ in locator.names.items() if type_ and not parts_of(type_)}
        self._cells = CellReader(book, layout, single)
        self.columns = {name: layout.columns.get(name, name) for name in locator.names}
        """The column or path of each name."""

    def rows_in(self, document: Any) -> list[Any]:
        path = self._layout.columns.get(ROWS)
        found = at_path(document, path) if path else document
        return found if isinstance(found, list) else [] if found is None else [found]

    def is_first_page(self, document: Any) -> bool:
        path = self._layout.columns.get(ROWS)
        return bool(
            path and isinstance(at_path(document, path), list) and Paging(around(document, path)).plainly_more
        )

    def hint(self, rows: Sequence[Any]) -> str:
        """For JSON rows in which there is no reference."""
        first = next((each.cells if isinstance(each, Row) else each for each in rows), None)
        return hint_for(first, self.locator, self._layout.columns.get(ROWS))

    def survey(self, rows: Sequence[Row], habits: Habits | None = None) -> Survey:
        found = survey_of(rows, self.locator, self._layout.columns.get(CURRENCY))
        return found._replace(has_whole_money=(habits or self.habits(rows)).has_whole_money)

    def habits(self, rows: Sequence[Row], *, is_table: bool = False) -> Habits:
        return self._cells.habits(self._numbers_and_dates(rows), is_table=is_table)

    def _numbers_and_dates(self, rows: Sequence[Row]) -> Iterator[tuple[Type, Cell]]:
        locator, kinds = self.locator, (*NUMBERS, *DATES)
        facts = {
            name.partition(".")[0]: None
            for name, type_ in names_in(self.book.facts)
            if type_ and type_.kind in kinds
        }
        for row in (Cell(each.cells) for each in rows if not each.fault):
            spread = locator.spread_lists(row)
            for fact in facts:
                tree = locator.entry_in(row, fact) if fact in spread else locator.tree(row, fact)
                for _, type_, cell in leaves(locator.types[fact], tree, fact) if tree else ():
                    if type_ and type_.kind in kinds:
                        yield type_, cell

    def records(self, rows: Sequence[Row], name: str, habits: Habits | None = None) -> list[Fields]:
        """One that cannot be read keeps its owners, and says why under `FAULT`.

        So does a row that belongs to no record, whose reference is empty.
        """
        habits = habits or self.habits(rows)
        return [clean_all(self._record(group, name, habits)) for group in grouped(rows, self.locator)]

    def _record(self, group: Group, source: str, habits: Habits) -> Fields:
        def where(row: Row) -> str:
            return (
                f"{source}:{row.line}"
                if row.line > 0
                else f"{source}: entry {-row.line}"
                if row.line
                else source
            )

        first = group.rows[0]
        if not group.reference:
            fault = first.fault or f"it has no {quoted(self.columns['reference'])}"
            return {"reference": "", FAULT: f"{where(first)}: {fault}"}
        cells = group.cells()
        trees = self.locator.trees(cells, group.spread)
        fields = self._identity(trees) | {"reference": group.reference}
        faults = [f"{where(row)}: {row.fault}" for row in group.rows if row.fault]
        faults += [
            f"{where(row)}: another record has the reference {quoted(group.reference)}, and another {name}"
            for row, cell in zip(group.rows[1:], cells[1:], strict=True)
            for name in self._contradicted(trees, cell, group)
        ]
        faults += [f"{where(first)}: {each}" for each in self._paged_lists(first.cells, trees)]
        try:
            fields |= self._facts(trees, habits, where(first))
            read_record(self.book, fields)
        except InputError as error:
            faults.append(f"{where(first)}: {error}")
            fields |= self._texts(trees) if self._layout.table else {}
        return fields | {FAULT: faults[0]} if faults else fields

    def _texts(self, trees: dict[str, Tree]) -> dict[str, str]:
        """Of a row that cannot be read, so that its fault falls on its own key and no other."""
        facts = (name for name, type_ in self.book.facts.items() if type_.kind == "text")
        cells = ((name, cell) for name in facts if isinstance(cell := trees.get(name), Cell))
        return {name: str(cell.value) for name, cell in cells if isinstance(cell.value, str | int)}

    def _paged_lists(self, row: Any, trees: dict[str, Tree]) -> Iterator[str]:
        """A list within a record may be paged too, as an invoice's lines are."""
        for name in (name for name, tree in trees.items() if isinstance(tree, list)):
            if "." in (path := self.columns[name]) and Paging(around(row, path)[1:]).plainly_more:
                yield f"{name}: the source gave only the first page of this list"

    def _identity(self, trees: dict[str, Tree]) -> dict[str, Any]:
        """Its owners, its proof and its label. One that cannot be trusted is left out."""
        fields = {}
        for name, cell in trees.items():
            if self.locator.types[name] is None and isinstance(cell, Cell):
                value = cell.value
                if value is not None and not isinstance(value, Doubtful):
                    fields[name] = value if isinstance(value, bool | list | dict) else as_code(value)
        if isinstance(owners := fields.get("owners"), str):
            fields["owners"] = [each for each in _BETWEEN_OWNERS.split(owners) if each]
        return fields

    def _contradicted(self, trees: dict[str, Tree], later: Cell, group: Group) -> Iterator[str]:
        """A later row may repeat the record's own cells, or leave them blank. A ticket has its own name."""
        for name, type_ in self.locator.types.items():
            if (
                name == "reference"
                or name in group.spread
                or (group.spread and name == self.book.record.proof)
            ):
                continue
            ours, theirs = (
                [_comparable(cell) for *_, cell in leaves(type_, tree, name) if not is_blank(cell.value)]
                if tree
                else []
                for tree in (trees.get(name), self.locator.tree(later, name))
            )
            if theirs and theirs != ours:
                yield name

    def _facts(self, trees: dict[str, Tree], habits: Habits, where: str) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for name, type_ in self.book.facts.items():
            if name not in trees:
                continue
            doubts: list[str] = []
            fields[name] = value = self._value(type_, trees[name], name, habits, doubts)
            if isinstance(value, list) and (unkeyed := _without_keys(type_, value)):
                fields[name] = value = None
                doubts.insert(0, f"{name}: {unkeyed}")
            if (certain := _without_zoneless(value)) != value:
                fields[name], fields.setdefault(ZONELESS, {})[name] = certain, value
                doubts.append(f"{name}: {_NO_ZONE}")
            if doubts:
                fields.setdefault(DOUBTS, {})[name] = f"{where}: {doubts[0]}"
        return fields

    def _value(self, type_: Type | None, tree: Tree, name: str, habits: Habits, doubts: list[str]) -> Any:
        if isinstance(tree, list):
            return [self._value(type_, each, name, habits, doubts) for each in tree]
        if isinstance(tree, dict):
            assert type_
            parts = parts_of(type_)
            return {
                key: self._value(parts[key], each, f"{name}.{key}", habits, doubts)
                for key, each in tree.items()
            }
        if type_ is None:
            if isinstance(tree.value, Doubtful):
                raise InputError(f"{name}: {tree.value.reason}")
            return as_code(tree.value) if isinstance(tree.value, str) else tree.value
        try:
            return self._cells.value(type_, tree, name, habits)
        except LeftOpen as error:
            doubts.append(f"{name}: {error}")
            return None


def _comparable(cell: Cell) -> object:
    """30.00 and 30.0 are one price."""
    is_plain = re.fullmatch(r"-?\d+(\.\d\d?)?", str(cell.value))
    return Decimal(str(cell.value)) if is_plain else cell.value


def _without_keys(type_: Type, entries: list[Any]) -> str:
    """Why a list's entries cannot be told apart, as when a shop gives two lines one SKU, or none."""
    keys = [each.get(type_.key) for each in entries if isinstance(each, dict)] if type_.key else []
    if any(map(is_blank, keys)):
        cause = f'an entry has no "{type_.key}"'
    elif len(set(map(str, keys))) < len(keys):
        cause = f'two entries have the same "{type_.key}"'
    else:
        return ""
    return f"{cause}; map a column that tells the entries apart, or give the list no key in the book"


def _without_zoneless(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_without_zoneless, value)]
    if isinstance(value, dict):
        return {key: _without_zoneless(each) for key, each in value.items()}
    return None if isinstance(value, Zoneless) else value
