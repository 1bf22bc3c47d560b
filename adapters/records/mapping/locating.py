"""Which cells of a source's rows hold each of a book's names."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from adapters.json_input import read_json
from adapters.records.mapping import money
from adapters.records.mapping.cells import CURRENCY, is_blank
from adapters.records.mapping.columns import Cell, folded
from adapters.records.mapping.escaping import unescaped, unguarded
from policy import Book, InputError
from policy.language.types import Type
from policy.mistakes import unknown

ROWS = "records"
"""In a mapping, the path to the record or records within a JSON document."""

Tree = Cell | list["Tree"] | dict[str, "Tree"]
"""A fact's cells, in the shape of its type."""


def parts_of(type_: Type) -> dict[str, Type | None]:
    """A list's fields or a map's keys. An entry's key and label need have no type."""
    if type_.of:
        return dict.fromkeys(type_.options, type_.of)
    return dict.fromkeys(filter(None, (type_.key, *type_.label_fields))) | dict(type_.fields)


def names_in(types: Mapping[str, Type | None], within: str = "") -> Iterator[tuple[str, Type | None]]:
    """Each with all that is inside it: `items`, `items.price`."""
    for name, type_ in types.items():
        yield within + name, type_
        yield from names_in(parts_of(type_), f"{within}{name}.") if type_ else ()


def leaves(type_: Type | None, tree: Tree, name: str) -> Iterator[tuple[str, Type | None, Cell]]:
    if isinstance(tree, Cell):
        yield name, type_, tree
    elif isinstance(tree, list):
        yield from (leaf for entry in tree for leaf in leaves(type_, entry, name))
    elif type_:
        parts = parts_of(type_)
        yield from (leaf for key, each in tree.items() for leaf in leaves(parts[key], each, f"{name}.{key}"))


class Locator:
    def __init__(self, book: Book, mapping: Mapping[str, str], table: str = "") -> None:
        self.table, kind = table, book.record
        own = ("reference", *filter(None, ("" if table else "owners", kind.proof, kind.label, kind.email)))
        self.types: dict[str, Type | None] = dict.fromkeys(own) | dict(book.facts)
        self.names = dict(names_in(self.types))
        for name in mapping.keys() - {*self.names, ROWS, CURRENCY}:
            raise InputError(f"OWED_RECORDS_MAP: {unknown('name', name, self.names)}")
        self._mapping, self._claimed = mapping, set(map(folded, mapping.values()))

    def cell(self, within: Cell, name: str) -> Cell | None:
        """Unescaped. An entry's field is looked for under its own name, as `price` for `items.price`."""
        outer, _, own = name.rpartition(".")
        path = self._mapping.get(name, own)
        found = within.at(path)
        if found is None and outer:
            found = within.at(path.removeprefix(f"{self._mapping.get(outer, outer)}."))
        return found and _clean(found, self.names[name])

    def tree(self, row: Cell, name: str) -> Tree | None:
        """None if the row has no such column."""
        type_, cell = self.names[name], self.cell(row, name)
        if type_ is None or type_.kind not in ("list", "map"):
            return cell and (_clean(money.amount_in(cell)) if type_ and type_.kind == "money" else cell)
        if cell is None:
            return self._spread(row, name) or None if type_.of else None
        cell = cell._replace(value=_unpacked(cell.value))
        if type_.of:
            return self._entry(cell, name)
        is_list = isinstance(cell.value, list)
        return [self._entry(cell._replace(value=each), name) for each in cell.value] if is_list else cell

    def _entry(self, within: Cell, name: str) -> Tree:
        if not isinstance(within.value, Mapping):
            return within
        found = {key: self.tree(within, f"{name}.{key}") for key in self._parts(name)}
        return {key: each for key, each in found.items() if each is not None}

    def _parts(self, name: str) -> dict[str, Type | None]:
        type_ = self.names[name]
        assert type_
        return parts_of(type_)

    def _spread(self, row: Cell, name: str) -> dict[str, Tree]:
        """The parts of a map, or of one entry of a list, that have columns of their own in the row."""
        found: dict[str, Tree] = {}
        for key, type_ in self._parts(name).items():
            part = f"{name}.{key}"
            if part in self._mapping:
                tree = self.tree(row, part)
            elif (cell := row.at(part)) and not (type_ and parts_of(type_)):
                tree = _clean(cell, type_)
            else:
                tree = self._spread(row, part) or None if type_ and type_.of else None
            if tree is not None:
                found[key] = tree
        return found

    def spread_lists(self, row: Cell) -> list[str]:
        """The lists of which a row such as this holds one entry."""
        lists = (name for name, type_ in self.types.items() if type_ and type_.kind == "list")
        return [name for name in lists if self.cell(row, name) is None and self._spread(row, name)]

    def entry_in(self, row: Cell, name: str) -> dict[str, Tree]:
        """Of a spread list. Empty if its cells are all blank."""
        entry, others = self._spread(row, name), self._parts(name).keys() - self.types.keys()
        # Once one field is mapped, the others are found under their own names, in columns that are free.
        others = {key for key in others if folded(key) not in self._claimed}
        entry = {
            key: each for key in others - entry.keys() if (each := self.tree(row, f"{name}.{key}"))
        } | entry
        cells = (cell for *_, cell in leaves(self.names[name], entry, name))
        return {} if all(is_blank(each.value) for each in cells) else entry

    def trees(self, rows: Sequence[Cell], spread: Sequence[str]) -> dict[str, Tree]:
        """Of one record, whose own cells are in the first row."""
        found = {name: self.tree(rows[0], name) for name in self.types if name not in spread}
        found |= {name: [*filter(None, (self.entry_in(row, name) for row in rows))] for name in spread}
        return {name: each for name, each in found.items() if each is not None}


def _clean(cell: Cell, type_: Type | None = None) -> Cell:
    undone = unguarded if type_ and type_.kind == "text" else unescaped
    is_same = not isinstance(cell.value, str) or (text := undone(cell.value)) == cell.value
    return cell if is_same else cell._replace(value=text)


def _unpacked(value: Any) -> Any:
    """A table's cell holds a list or a map as JSON."""
    with suppress(ValueError):
        if isinstance(value, str) and isinstance(inner := read_json(value, allow_nan=True), list | dict):
            return inner
    return value
