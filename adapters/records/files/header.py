"""Which of a table's first lines is its header."""

from collections.abc import Mapping, Sequence

from adapters.records.mapping.columns import folded, key_for
from policy import InputError
from policy.mistakes import quoted

MAX_TITLE_LINES = 30


def header_score(names: Sequence[str], columns: Mapping[str, str]) -> int:
    """How many of the book's columns it names, or 0 if the reference is not among them."""
    named = set(map(folded, names))
    if folded(columns["reference"]) not in named:
        return 0
    return len(named.intersection(map(folded, columns.values())))


def no_header(name: str, columns: Mapping[str, str]) -> InputError:
    return InputError(
        f"{name}: no line near the top has a column {quoted(columns['reference'])}; "
        "rename one, or set OWED_RECORDS_MAP to reference=YOUR COLUMN"
    )


def checked_header(names: Sequence[str], where: str, columns: Mapping[str, str]) -> list[str]:
    """Without the blank cells at its end."""
    header, named = list(names), [*map(folded, names)]
    while not header[-1]:
        header.pop()
    if twice := [each for each in map(folded, columns.values()) if named.count(each) > 1]:
        raise InputError(f"{where}: two columns are called {quoted(twice[0])}; keep one")
    return header


def repeats_header(cells: Sequence[object], header: Sequence[str]) -> bool:
    return all(
        isinstance(cell, str) and folded(cell) == folded(name)
        for cell, name in zip(cells, header, strict=False)
    )


def fields_in(header: Sequence[str], columns: Mapping[str, str]) -> dict[str, str]:
    """The book's name for each column that it uses."""
    names = tuple(header)
    found = {key: name for name, column in columns.items() if (key := key_for(column, names))}
    # Once one part of a list has a column, the others are found under their own names.
    spread = {name.rpartition(".")[0] for name in found.values()} - {""}
    parts = (name for name in columns if name.rpartition(".")[0] in spread and name not in found.values())
    found = {key: name for name in parts if (key := key_for(name.rpartition(".")[2], names))} | found
    # Its column may hold a fact too.
    return found | dict.fromkeys(filter(None, [key_for(columns["reference"], names)]), "reference")
