"""The shipped samples give the same decisions however a spreadsheet saves them."""

import json
from datetime import date, datetime
from decimal import Decimal

import pytest

from adapters.records import open_records
from policy import decide, load_book, read_record
from policy.load.book_file import shipped_books
from tests.adapters.records.saving import as_csv, as_xlsx, saved
from tests.customer import NOW


def typed(book, name, value):
    """As a spreadsheet holds it."""
    kind = book.facts[name].kind if name in book.facts else None
    if value is None or kind in (None, "bool", "one_of"):
        return " ".join(value) if isinstance(value, list) else value
    if kind == "text":
        return value
    if kind in ("list", "map"):
        return json.dumps(value)
    if kind == "datetime":
        return datetime.fromisoformat(value).astimezone(book.conventions.zone).replace(tzinfo=None)
    return date.fromisoformat(value) if kind == "date" else Decimal(str(value))


def sheet_of(book):
    samples = open_records(book, now=NOW).readable
    names = [*dict.fromkeys(name for each in samples for name in each)]
    header = [each.replace("_", " ").capitalize() for each in names]
    return [
        [book.name],
        [],
        header,
        *([typed(book, name, each.get(name)) for name in names] for each in samples),
    ]


def shown(rows, delimiter=",", point=".", day="%Y-%m-%d"):
    def text(cell):
        if isinstance(cell, date):
            return cell.strftime(day + " %H:%M" * isinstance(cell, datetime))
        if isinstance(cell, Decimal):
            return f"{cell.normalize():f}".replace(".", point)
        return str(cell).upper() if isinstance(cell, bool) else cell

    return as_csv([[*map(text, row)] for row in rows], delimiter)


def saves(book):
    rows = sheet_of(book)
    # Polish letters are not in Windows-1252.
    page = "windows-1250" if "pl" in book.languages else "windows-1252"
    return {
        "commas": (shown(rows).encode("utf-8-sig"), {}),
        "semicolons": (shown(rows, ";", ",", "%d.%m.%Y").encode(), {"dates": "dmy"}),
        "unicode_text": (shown(rows, "\t").encode("utf-16"), {}),
        "code_page": (shown(rows, day="%m/%d/%Y").encode(page), {"encoding": page, "dates": "mdy"}),
        "xlsx": (as_xlsx(*rows), {}),
    }


@pytest.mark.parametrize("way", ["commas", "semicolons", "unicode_text", "code_page", "xlsx"])
@pytest.mark.parametrize("name", shipped_books())
def test_the_samples_give_the_same_decisions_however_they_are_saved(name, way):
    book = load_book(name)
    content, layout = saves(book)[way]
    file = "saved.xlsx" if way == "xlsx" else "saved.csv"
    samples = open_records(book, now=NOW)
    records = saved(content, file, book, zone=str(book.conventions.zone), money="major", **layout)
    assert (records.warnings, [*records.by_reference]) == ([], [*samples.by_reference])
    for reference in samples.by_reference:
        ours, theirs = (read_record(book, each.get(reference)) for each in (records, samples))
        assert (ours.facts, ours.owners, ours.proof) == (theirs.facts, theirs.owners, theirs.proof)
        for request in book.requests:
            one, other = (decide(book, request, each, at=NOW) for each in (ours, theirs))
            assert (one.verdict, one.rules, one.values) == (other.verdict, other.rules, other.values)
