"""A book's accounts and each of its lookups. Such a table is read as the records of a book of its own."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from adapters.records.layout import Layout
from bot.records import Fields, RecordsDown
from policy import Book, InputError
from policy.book import ACCOUNT, RecordKind, Text
from policy.language.types import TEXT, Type
from policy.record import FAULT

ACCOUNT_KEY = "id"
_OWN = {"reference": "reference field", "owners": "owners field"}
"""A record's own names, which a table's fields are free to have, and what those go by meanwhile."""


def tables_of(book: Book) -> list[str]:
    return [*[ACCOUNT] * bool(book.account), *book.lookups]


def file_stem(table: str) -> str:
    return "accounts" if table == ACCOUNT else table


def setting_of(table: str) -> str:
    return "OWED_ACCOUNTS" if table == ACCOUNT else f"OWED_LOOKUP_{table.upper()}"


def called(table: str) -> str:
    return "the accounts" if table == ACCOUNT else f'the lookup "{table}"'


def no_source(table: str) -> str:
    return f"there is no source for {called(table)}"


def reworded(message: str, table: str) -> str:
    """What the readers of records say, with the table's own settings in place of theirs."""
    return message.replace("OWED_RECORDS", setting_of(table)) if table else message


@contextmanager
def speaking_of(table: str) -> Iterator[None]:
    try:
        yield
    except (InputError, RecordsDown) as error:
        error.args = (reworded(str(error), table),)
        raise


def _shape(book: Book, table: str) -> tuple[str, dict[str, Type]]:
    """Its key, and its other fields. Those that the book gives no type are text."""
    if table == ACCOUNT:
        return ACCOUNT_KEY, dict(book.account)
    type_, by = book.lookups[table].type, book.lookups[table].by
    assert type_.key
    untyped = (each for each in (*type_.label_fields, by) if each and each != type_.key)
    return type_.key, dict.fromkeys(untyped, TEXT) | dict(type_.fields)


def as_records(book: Book, layout: Layout) -> tuple[Book, Layout]:
    """The book whose facts are the fields of `layout.table`, and whose reference is its key."""
    key, fields = _shape(book, layout.table)
    given = dict(layout.columns)
    columns = {"reference": given.get(key, key) if key in fields else given.pop(key, key)}
    columns |= {_OWN[name]: name for name in _OWN if name in fields}
    columns |= {_OWN.get(name, name): column for name, column in given.items()}
    facts = {_OWN.get(name, name): type_ for name, type_ in fields.items()}
    kind = RecordKind(Text(), None, None, Text(), None)
    return replace(book, facts=facts, record=kind), replace(layout, columns=columns)


def as_rows(book: Book, table: str, records: Sequence[Fields]) -> list[Fields]:
    """Back under the table's own names. One that cannot be read keeps its `FAULT`."""
    key, fields = _shape(book, table)
    names = {_OWN.get(name, name): name for name in (*fields, FAULT)}
    return [
        {key: each["reference"]} | {name: each[own] for own, name in names.items() if own in each}
        for each in records
    ]


def found_by(book: Book, table: str) -> str | None:
    """The field by which some of its rows are asked for."""
    return ACCOUNT_KEY if table == ACCOUNT else book.lookups[table].by
