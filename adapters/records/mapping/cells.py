"""What one cell means, in the spelling that `read_value` takes."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, time, tzinfo
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from babel.numbers import get_decimal_symbol

from adapters.records.layout import Layout, Order, Units
from adapters.records.mapping import dates, money, numbers
from adapters.records.mapping.columns import Cell, folded
from adapters.records.mapping.relative import from_now
from adapters.records.rows import Doubtful, LeftOpen
from policy import Book, InputError
from policy.language.types import Type, read_value
from policy.mistakes import quoted, unknown

NUMBERS, DATES = ("int", "decimal", "money"), ("date", "datetime")
CURRENCY = "currency"
"""In a mapping, the column that says which currency a record's amounts are in."""
OTHERWISE = "*"
"""Among a company's words, any that is not listed and is not the book's."""

_NOTHING = frozenset(["", "null", "n/a", "#n/a", "-", "none", "nan", "nat", "\\n"])
_NO_TEXT = frozenset(["NULL", "null", "#N/A", "NaN", "nan", "\\N"])
"""How programs write an empty cell of a table. "None" and "-" may be what a person wrote."""
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d", re.IGNORECASE)
_TRUTHS = {"t": True, "f": False, "true": True, "false": False}


@dataclass(frozen=True, slots=True)
class Habits:
    """What a source's clear values say of the rest."""

    mark: str | None
    orders: Mapping[str, Order]
    units: Units | None
    has_whole_money: bool
    """No setting gives its units, and no amount shows them."""
    has_other_currencies: bool
    is_table: bool


class Zoneless(str):
    """A time in ISO 8601 that may be on any zone's clocks."""

    __slots__ = ()


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str | float) and str(value).lower() in _NOTHING)


class CellReader:
    def __init__(self, book: Book, layout: Layout, types: Mapping[str, Type]) -> None:
        """`types` has each name that stands for a single value, such as `price` and `items.price`."""
        self._book, self._layout, self._types = book, layout, types
        # A column of a million cells has a handful of words.
        self._known_word = lru_cache(maxsize=1024)(self._word)
        self._zone = _zone_of(layout.zone)
        self._words = {name: self._own_words(name, words, types) for name, words in layout.values.items()}
        said = {
            word.lower(): truth
            for truth in (True, False)
            for word in book.phrases["yes" if truth else "no"].values()
        }
        self._truths = _TRUTHS | said

    def _own_words(self, name: str, words: Mapping[str, str], types: Mapping[str, Type]) -> dict[str, str]:
        try:
            if name not in types:
                raise InputError(unknown("fact", name, types))
            for value in words.values():
                read_value(types[name], value, name, self._book.conventions)
        except InputError as error:
            raise InputError(f"OWED_RECORDS_VALUES: {error}") from None
        return {folded(word) or word: value for word, value in words.items()}

    def habits(self, cells: Iterable[tuple[Type, Cell]], *, is_table: bool) -> Habits:
        """Outside a table, a number's mark is a point unless its own cells say otherwise."""
        book, layout = self._book, self._layout
        numerals, days = list[str](), list[str]()
        spellings, is_mixed = set[money.Spelling](), False
        for type_, cell in cells:
            if isinstance(cell.value, str):
                (days if type_.kind in DATES else numerals).append(cell.value)
            if type_.kind == "money" and not is_blank(cell.value):
                spellings.add("major" if "major" in spellings else money.spelling_of(cell))
                is_mixed = is_mixed or money.is_foreign(cell, book.conventions, layout.columns.get(CURRENCY))
        usual = get_decimal_symbol(book.languages[0].replace("-", "_")) if is_table else "."
        mark = {"point": ".", "comma": ",", None: None}[layout.decimal]
        is_whole = (
            "bare" in spellings and not ("major" in spellings or layout.money) and book.conventions.unit < 1
        )
        return Habits(
            mark or numbers.decimal_mark(numerals, usual, is_presumed=not is_table),
            dates.orders_in(days),
            layout.money or (None if is_whole and layout.pays else "major"),
            is_whole,
            is_mixed,
            is_table,
        )

    def value(self, type_: Type, cell: Cell, name: str, habits: Habits) -> Any:
        """As it came if it cannot be read, for `read_value` to refuse. Raises `LeftOpen`."""
        given = cell.value
        if isinstance(given, Doubtful):
            raise LeftOpen("its cell cannot be trusted", given.reason)
        if (own := self._translated(given, name)) is not None:
            return own or None
        if type_.kind in ("one_of", "bool"):
            return self._known_word(name, given) if isinstance(given, str) else self._word(name, given)
        if type_.kind == "text":
            return _text(given, name, is_table=habits.is_table)
        if is_blank(given):
            return None
        if type_.kind in NUMBERS:
            return self._number(type_, cell, habits)
        return self._time(type_, cell, habits) if type_.kind in DATES else given

    def _translated(self, given: object, name: str) -> str | None:
        if (words := self._words.get(name)) is None:
            return None
        text = "" if given is None else str(given)
        is_nothing = is_blank(given) or dates.is_day_zero(text)
        return words.get(folded(text) or text, words.get("") if is_nothing else None)

    def _word(self, name: str, given: object) -> Any:
        type_ = self._types[name]
        if isinstance(given, bool | list | dict) or given in type_.options:
            return given
        text = str(given)
        if option := next((each for each in type_.options if folded(each) == folded(text)), None):
            return None if given is None else option
        if is_blank(given) or dates.is_day_zero(text):
            return None
        try:
            truth = self._truths.get(text.lower(), text) if type_.kind == "bool" else text
            return read_value(type_, truth, name, self._book.conventions)
        except InputError as error:
            if OTHERWISE in self._words.get(name, ()):
                return self._words[name][OTHERWISE] or None
            example = f"{name}: {text[:60]}={type_.options[0] if type_.options else 'yes'}"
            raise InputError(
                f"{error}; say what it means in OWED_RECORDS_VALUES, as in {quoted(example)}"
            ) from None

    def _number(self, type_: Type, cell: Cell, habits: Habits) -> Any:
        if (number := numbers.number_in(cell.value, habits.mark)) is None:
            return cell.value
        if type_.kind != "money":
            return f"{number.value:f}" if number.unit in ("", "%") else cell.value
        named = self._layout.columns.get(CURRENCY)
        conventions = self._book.conventions
        amount = money.amount_of(number, cell, habits.units, conventions, named)
        if amount and habits.has_other_currencies:
            money.check_is_named(number, cell, named)
        if amount and conventions.round(amount) != amount:
            cause = f"{amount:f} has more decimal places than {conventions.currency} does"
            raise LeftOpen(cause, "map a column that holds what was paid")
        return cell.value if amount is None else f"{amount:f}"

    def _time(self, type_: Type, cell: Cell, habits: Habits) -> Any:
        if self._layout.now and (moved := from_now(cell.value, self._layout.now, self._book.conventions)):
            return moved
        found = dates.time_in(cell.value, self._layout.dates, habits.orders)
        if not isinstance(found, datetime):
            return found.isoformat() if found else cell.value
        if type_.kind == "date" and found.time() == time():
            # That is how a database, a spreadsheet or JavaScript writes a day, in whichever zone it has.
            return found.date().isoformat()
        if found.tzinfo:
            return found.isoformat()
        zone = cell.notes.zone or self._zone
        if zone and not cell.notes.zone and cell.notes.zone_name:
            dates.check_name(cell.notes.zone_name, zone, found.year)
        return dates.in_zone(found, zone).isoformat() if zone else Zoneless(found.isoformat())


def _text(given: object, name: str, *, is_table: bool) -> Any:
    if given is None or given == "" or (isinstance(given, float) and is_blank(given)):
        return None
    if isinstance(given, bool | list | dict):
        raise InputError(f"{name}: expected text, not {quoted(given)}")
    if (is_table or not isinstance(given, str)) and _ROUNDED.fullmatch(str(given)):
        raise LeftOpen(f"{quoted(given)} is a number that has lost digits", "export the column as text")
    return None if is_table and given in _NO_TEXT else str(given)


def _zone_of(name: str | None) -> tzinfo | None:
    if name is None:
        return None
    try:
        return ZoneInfo(name.upper() if name.lower() in ("utc", "gmt") else name)
    except (KeyError, ValueError, OSError):
        raise InputError(
            f"OWED_RECORDS_ZONE: {unknown('time zone', name, sorted(available_timezones()))}"
        ) from None
