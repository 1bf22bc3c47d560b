"""The fields of a sample of records, and their shapes. A model is shown these, and never a record."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import groupby
from pathlib import Path
from typing import Any

from adapters.records.files.formats import read_sheet
from adapters.records.layout import Layout
from adapters.records.mapping.columns import folded, words_in
from adapters.records.mapping.mapper import Mapper
from adapters.records.rows import Doubtful
from adapters.tools.draft.prose import Prose
from policy import InputError, parse_book

MAX_ROWS = 1000
MAX_FIELDS = 100
MAX_OPTIONS = 12
MAX_DEPTH = 3

Shape = str | dict[str, Any]
"""A type as a book writes it, or `{fields: ...}` for an object, which no fact can be."""

_ANY_BOOK = """
{name: any, version: "1", timezone: UTC, record: {called: record, reference: ".+"},
 statements: [{id: A, text: a}], requests: {a: {tell: A}}}"""
"""The readers of records need a book, and ask of this one only that there be a reference."""

_CATEGORY = {"status", "type", "kind", "category", "tier", "plan", "class", "level", "channel", "method"}
_MONEY = {"price", "amount", "total", "fee", "cost", "paid", "deposit", "balance", "charge", "fare", "cents"}
_NAME = re.compile(r"[^\W\d](?!.*(?:\d{3}|@))[^\n]{0,49}")
_OPTION = re.compile(r"[^\W\d]+(?:[ -][^\W\d]+){0,2}")
_DAY = (
    r"(?:\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{2,4}|\d\d? [a-z]{3,9} \d{4}|[a-z]{3,9} \d\d?, \d{4}"
    r"|today(?:[-+]\d+d)?)"
)
_SPELLINGS = {
    "bool": r"true|false|yes|no|y|n",
    "date": _DAY,
    "datetime": rf"{_DAY}[t ]\d\d?:\d\d.*",
    "int": r"-?(?:0|[1-9]\d{0,8})",
    "decimal": r"-?(?:0|[1-9][\d,. ]{0,10}(?=[.,])|[1-9]\d{0,8})(?:[.,]\d+)?",
    "money": r"-?(?:[$£€¥]|[a-z]{3} )\s?[\d,. ]+|-?[\d,. ]+(?:[$£€¥]| [a-z]{3})",
}


def read_shapes(path: Path, layout: Layout, prose: Prose) -> dict[str, Shape]:
    """By the name that a book would give each field. The reference's shape is a pattern."""
    sheet = read_sheet(path, Mapper(parse_book(_ANY_BOOK), layout), layout)
    rows = [each.cells for each in sheet.rows[:MAX_ROWS] if isinstance(each.cells, dict) and not each.fault]
    names = {folded(column): name for name, column in layout.columns.items()}
    columns = {names.get(folded(name), name): values for name, values in _columns(rows).items()}
    if not (references := columns.pop("reference", None)):
        raise InputError(
            f'{path}: no record has a "reference"; rename that field, '
            "or set OWED_RECORDS_MAP to reference=YOUR FIELD"
        )
    columns.pop("owners", None)
    return {"reference": _pattern([*map(str, references)]), **_shapes(columns, prose, MAX_DEPTH)}


def _columns(rows: Sequence[Mapping[Any, Any]]) -> dict[str, list[Any]]:
    columns = defaultdict[str, list[Any]](list)
    for name, value in (each for row in rows for each in row.items()):
        if _NAME.fullmatch(str(name)) and (words := words_in(name)):
            is_known = value not in (None, "") and not isinstance(value, Doubtful)
            columns["_".join(words)] += [value] * is_known
    return dict(list(columns.items())[:MAX_FIELDS])


def _shapes(columns: Mapping[str, list[Any]], prose: Prose, depth: int) -> dict[str, Shape]:
    return {name: _shape(name, values, prose, depth) for name, values in columns.items()}


def _shape(name: str, values: list[Any], prose: Prose, depth: int) -> Shape:
    if not values:
        return "unknown"
    if all(isinstance(each, list) for each in values):
        rows = [row for each in values for row in each if isinstance(row, dict)]
        return {"list": _shapes(_columns(rows), prose, depth - 1) if depth else {}}
    if all(isinstance(each, dict) for each in values):
        # Keys that differ from one record to the next are data, such as the names of passengers.
        keys = set.intersection(*map(set, values)) if len(values) > 1 and depth else set()
        rows = [
            {key: value for key, value in each.items() if key in keys and key.islower()} for each in values
        ]
        return {"fields": _shapes(_columns(rows), prose, depth - 1)}
    texts = sorted({_text(each).lower() for each in values})
    for kind, spelling in _SPELLINGS.items():
        if all(re.fullmatch(spelling, each) for each in texts):
            return "money" if kind in ("int", "decimal") and _MONEY & set(name.split("_")) else kind
    return {"one_of": texts} if _are_options(name, texts, prose) else "text"


def _text(value: object) -> str:
    return value.isoformat() if isinstance(value, date | datetime) else str(value).strip()


def _are_options(name: str, texts: Sequence[str], prose: Prose) -> bool:
    """Few values are not enough to tell: in a small sample there are few surnames too."""
    if "name" in name or len(texts) > MAX_OPTIONS or not all(map(_OPTION.fullmatch, texts)):
        return False
    is_of_the_policy = len(texts) > 1 and all(prose.places_of(each.replace("_", " ")) for each in texts)
    return name.rpartition("_")[2] in _CATEGORY or is_of_the_policy


def _pattern(references: Sequence[str]) -> str:
    """Keeps only the letters with which several references all start."""
    distinct = sorted({" ".join(each.split()).upper() for each in references})
    starts = {re.split("[^A-Z]", each)[0] for each in distinct}
    prefix = starts.pop() if len(starts) == 1 < len(distinct) else ""
    forms = {"".join(_runs(each.removeprefix(prefix))) for each in distinct}
    if len(forms) == 1:
        return prefix + forms.pop()
    lengths = [len(each) - len(prefix) for each in distinct]
    signs = re.escape("".join(sorted({sign for each in distinct for sign in each if not sign.isalnum()})))
    letters = "A-Z" * any(re.search("[A-Z]", each.removeprefix(prefix)) for each in distinct)
    return f"{prefix}[{letters}0-9{signs}]{{{min(lengths)},{max(lengths)}}}"


def _runs(text: str) -> Iterator[str]:
    def class_of(letter: str) -> str:
        return "[0-9]" if letter.isdigit() else "[A-Z]" if letter.isalpha() else re.escape(letter)

    for kind, run in groupby(text, class_of):
        count = len(list(run))
        yield kind.replace("\\-", "-") + f"{{{count}}}" * (count > 1)
