"""What a decision may need besides its record: the customer's account, and the rows of the book's lookups."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from policy.book import ACCOUNT, Book
from policy.language.text import Erased
from policy.language.types import Unknown, declared, read_value
from policy.mistakes import InputError, quoted, unknown

Rows = Sequence[Mapping[str, Any]]
RowSource = Callable[[str, str | None], Rows | None]
"""A lookup's rows under one key, or all of them if it has no `by`. None if they cannot be had."""
GivenLookups = Mapping[str, Rows | Mapping[str, Rows]]
"""Each lookup's rows: as one list, or as a list for each key."""

DATA = "#data"
"""Where a record's fields hold the `Data` that it is decided with. No fact can have this name."""


def _no_rows(name: str, key: str | None) -> None:
    return None


@dataclass(frozen=True, slots=True, eq=False)
class Data:
    account: Mapping[str, Any] | None = field(default=None, repr=False)
    """As its source holds it. None unless the customer is linked."""
    source: RowSource = _no_rows
    by_proof: bool = False
    """The customer has given only the record's proof, so its text is withheld."""
    _read: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def account_facts(self, book: Book) -> Mapping[str, Any]:
        """In their inner form, each under `account.` and its name."""
        if (facts := self._read.get(book)) is None:
            given, facts = self.account or {}, {}
            for name, type_ in book.account.items():
                fact = f"{ACCOUNT}.{name}"
                facts[fact] = read_value(type_, given.get(name), fact, book.conventions)
            self._read.update({book: facts} if self.account else {})
        return facts

    def rows(self, book: Book, name: str, key: str | None) -> tuple[Rows, Any] | None:
        """As given, and in their inner form."""
        if (book, name, key) not in self._read:
            if (given := self.source(name, key)) is None:
                return None
            inner = read_value(book.lookups[name].type, [*given], name, book.conventions)
            self._read[book, name, key] = given, inner
        found: tuple[Rows, Any] = self._read[book, name, key]
        return found


NO_DATA = Data()


class Tables:
    """The lookups as one decision reads them. It notes which rows those were, for the log."""

    __slots__ = ("_book", "_used", "data")

    def __init__(self, book: Book, data: Data) -> None:
        self._book, self.data = book, data
        self._used: dict[tuple[str, str | None], Rows] = {}

    def __call__(self, name: str, key: str | None) -> Any:
        if (found := self.data.rows(self._book, name, key)) is None:
            return Unknown([name])
        self._used[name, key] = found[0]
        return found[1]

    def used(self) -> dict[str, Any]:
        """As `GivenLookups`."""
        used: dict[str, Any] = {}
        for (name, key), given in self._used.items():
            rows = declared(self._book.lookups[name].type, [*given])
            used[name] = rows if key is None else {**used.get(name, {}), key: rows}
        return used


def row_source(book: Book, given: GivenLookups) -> RowSource:
    for name, table in given.items():
        if name not in book.lookups:
            raise InputError(unknown("lookup", name, book.lookups))
        lists = table.values() if isinstance(table, Mapping) and book.lookups[name].by else [table]
        if not all(
            isinstance(rows, list | tuple) and all(isinstance(row, Mapping) for row in rows) for rows in lists
        ):
            raise InputError(f"the lookup {quoted(name)} should be a list of objects")

    def rows(name: str, key: str | None) -> Rows | None:
        table, by = given.get(name), book.lookups[name].by
        if isinstance(table, Mapping) and isinstance(key, Erased):
            return next((each for given_key, each in table.items() if key == given_key), None)
        if isinstance(table, Mapping):
            return table.get(key or "")
        if table is None or by is None:
            return table
        return [row for row in table if str(row.get(by)).strip() == key]

    return rows
