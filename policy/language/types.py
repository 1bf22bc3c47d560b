"""The types of the language, and how a value of each is read from outside and held inside.

Inside, a date is its ordinal, a datetime is whole seconds since the epoch, a duration is seconds,
and `days` is a count. So time is integer arithmetic, for the evaluator and the solver alike.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any, Literal, NamedTuple

from policy.language.conventions import Conventions
from policy.language.text import Erased, FreeText, Withheld
from policy.mistakes import InputError, quoted, unknown

Kind = Literal[
    "bool", "one_of", "int", "decimal", "money", "date", "datetime", "duration", "days",
    "text", "list", "item", "map", "bands", "lookup", "each",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Type:
    kind: Kind
    options: tuple[str, ...] = ()
    """A one_of's options, or a map's keys."""
    of: "Type | None" = None
    """What a map, a table of bands, a lookup with `by` or a choice with `each` gives."""
    fields: Mapping[str, "Type"] = field(default_factory=dict, hash=False)
    """Those of an item, or of each item of a list."""
    key: str | None = None
    label: str | None = None
    """A field's name, or a text with fields in its slots."""
    quantity: str | None = None
    """The field that says how many pieces an item has, of which a customer may pick some."""

    @property
    def label_fields(self) -> list[str]:
        return (SLOT.findall(self.label) or [self.label]) if self.label else []

    @property
    def domain(self) -> tuple[bool | str, ...]:
        """Every value, if they can be counted."""
        return (True, False) if self.kind == "bool" else self.options if self.kind == "one_of" else ()


BOOL, INT, DECIMAL, MONEY = Type("bool"), Type("int"), Type("decimal"), Type("money")
DATE, DATETIME, DURATION, DAYS = Type("date"), Type("datetime"), Type("duration"), Type("days")
TEXT = Type("text")
SIMPLE: dict[str, Type] = {
    each.kind: each for each in (BOOL, INT, DECIMAL, MONEY, DATE, DATETIME, DURATION, TEXT)
}
COMPOUND = ("list", "item", "map", "bands", "lookup", "each")
SLOT = re.compile(r"\{([^{}]*)\}")

KEY, LABEL = "#key", "#label"
"""Where an item holds its own key and label. No field can have these names."""
TAKEN = "#taken"
"""In a picked item whose quantity is the number that the customer has said."""


class Unknown(frozenset[str]):
    """Stands for a value that cannot be had, and names what is missing."""

    __slots__ = ()


class Money(NamedTuple):
    amount: Decimal
    currency: str


Value = bool | str | int | Decimal | Money | date | datetime | timedelta
"""A value as a decision reports it."""

_TRUTH = {"true": True, "yes": True, "y": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "n": False, "off": False, "0": False}
_NUMBER = re.compile(r"[-+]?(\d{1,15}(\.\d{0,18})?|\.\d{1,18})", re.ASCII)
_DURATION = re.compile(r"\+?(\d{1,9}) ?([smhd])", re.ASCII)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
YEARS = range(1900, 3000)
MAX_ENTRIES = 5000
"""Of one list."""

_EXPECTED = {
    "bool": "true or false",
    "int": "a whole number",
    "decimal": "a number, such as 99.5",
    "money": "an amount, such as 412.50",
    "date": "a date, such as 2026-12-01",
    "datetime": "a date and time, such as 2026-12-01T09:30:00-05:00",
    "duration": "a length of time, such as 90m, 36h or 3d",
    "text": "text",
    "list": "a list",
    "item": "an object",
    "map": "an object",
}


def read_value(type_: Type, given: object, name: str, conventions: Conventions) -> Any:
    """The inner form of a value from JSON, YAML or a command line. Nothing given is `Unknown`."""
    if given is None or (isinstance(given, str) and not given.strip()):
        return Unknown([name])
    try:
        match type_.kind, given:
            case "list", list() | tuple():
                return _read_items(type_, given, name, conventions)
            case "map", Mapping():
                assert type_.of
                return {key: read_value(type_.of, given.get(key), name, conventions) for key in type_.options}
            case "text", {"digest": str() as digest}:
                return Erased(digest)
            case _, str() | int() | float() | Decimal() | date():
                return _read_scalar(type_, str(given).strip(), name, conventions)
    except InputError:
        raise
    except (ValueError, KeyError):
        pass
    raise InputError(f"{name}: expected {_EXPECTED.get(type_.kind, 'a name')}, not {quoted(given)}")


def read_time(text: str, conventions: Conventions) -> datetime:
    """A time as people give it to a command or a test. A date alone is the start of that day."""
    try:
        given = datetime.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"{quoted(text)} is not a time such as 2026-12-01T09:30:00-05:00") from None
    return conventions.local(read_value(DATETIME, given, "the time", conventions))


def _read_items(type_: Type, given: Any, name: str, conventions: Conventions) -> tuple[dict[str, Any], ...]:
    if len(given) > MAX_ENTRIES:
        raise InputError(f"{name}: it has {len(given):,} entries, and the limit is {MAX_ENTRIES:,}")
    items = []
    for position, raw in enumerate(given, 1):
        if not isinstance(raw, Mapping):
            raise InputError(f"{name}: entry {position} should be an object, not {quoted(raw)}")
        item = {
            key: read_value(each, raw.get(key), f"{name}.{key}", conventions)
            for key, each in type_.fields.items()
        }
        key = raw.get(type_.key) if type_.key else position
        if isinstance(key, list | dict) or isinstance(raw.get(type_.label), list | dict):
            raise InputError(f"{name}: the key and label of entry {position} should be text")
        if key is None:
            raise InputError(f'{name}: entry {position} has no "{type_.key}"')
        items.append(item | {KEY: str(key).strip(), LABEL: _label(type_, raw, item, conventions) or str(key)})
    if len({item[KEY] for item in items}) < len(items):
        raise InputError(f'{name}: two entries have the same "{type_.key}"')
    return tuple(items)


def _label(type_: Type, raw: Mapping[Any, Any], item: Mapping[str, Any], conventions: Conventions) -> str:
    if type_.label in raw or not SLOT.search(type_.label or ""):
        return str(raw.get(type_.label) or "")

    def spelled(slot: re.Match[str]) -> str:
        if slot[1] not in item:
            return str(raw.get(slot[1]) or "")
        if type(item[slot[1]]) is Unknown:
            return ""
        match value := outward(type_.fields[slot[1]], item[slot[1]], conventions):
            case Money():
                return f"{value.currency} {value.amount:,}"
            case datetime():
                return f"{value:%Y-%m-%d %H:%M}"
            case bool():
                return "yes" if value else "no"
        return value if isinstance(value, FreeText) else str(as_json(value)).replace("_", " ")

    # What is left of a label that lacks its first field names nothing, and the row goes by its key.
    if (first := SLOT.match(type_.label or "")) and not spelled(first):
        return ""
    return " ".join(SLOT.sub(spelled, type_.label or "").replace("()", "").split()).strip(",;: ")


def _read_scalar(type_: Type, text: str, name: str, conventions: Conventions) -> Any:
    match type_.kind:
        case "text":
            return FreeText(text)
        case "bool":
            return _TRUTH[text.lower()]
        case "one_of":
            for option in type_.options:
                if option.casefold() == text.casefold():
                    return option
            raise InputError(unknown(f"value of {name}:", text, type_.options))
        case "int" | "decimal" | "money" if _NUMBER.fullmatch(text):
            return _read_number(type_, Decimal(text), name, conventions)
        case "date":
            moment = datetime.fromisoformat(text)
            return (
                conventions.day_of(conventions.instant(moment))
                if moment.tzinfo
                else _in_range(moment).toordinal()
            )
        case "datetime" if len(text) > len("2026-12-01"):
            return conventions.instant(_in_range(datetime.fromisoformat(text)))
        case "duration" if match := _DURATION.fullmatch(text):
            return int(match[1]) * _SECONDS[match[2]]
    raise ValueError(text)


def _read_number(type_: Type, number: Decimal, name: str, conventions: Conventions) -> int | Decimal:
    if type_.kind == "int":
        if number != int(number):
            raise ValueError(number)
        return int(number)
    if type_.kind == "money" and conventions.round(number) != number:
        raise InputError(f"{name}: {number} has more decimal places than {conventions.currency} does")
    return number


def _in_range(moment: datetime) -> datetime:
    if moment.year not in YEARS:
        raise ValueError(moment)
    return moment


def outward(type_: Type, value: Any, conventions: Conventions) -> Any:
    """The `Value` that an inner value stands for."""
    match type_.kind:
        case "money":
            return Money(conventions.round(value), conventions.currency)
        case "date":
            return date.fromordinal(value)
        case "datetime":
            return conventions.local(value)
        case "duration":
            return timedelta(seconds=value)
        case "text":
            return value if isinstance(value, FreeText) else FreeText(value)
    return value


def declared(type_: Type, given: Any) -> Any:
    """Drops the fields that the book does not name, and writes numbers and dates as text."""
    if isinstance(given, str):
        return str(given)
    if isinstance(given, list | tuple):
        types = {name: type_ for name in (type_.key, type_.label, *type_.label_fields) if name} | dict(
            type_.fields
        )
        return [{name: declared(types[name], item[name]) for name in item if name in types} for item in given]
    if isinstance(given, Mapping) and type_.of:
        return {key: declared(type_.of, given[key]) for key in type_.options if key in given}
    return given if given is None or isinstance(given, bool | Mapping) else str(given)


def as_json(value: Value) -> bool | str:
    """Numbers and money are decimal strings, so that no reader takes them for floats."""
    match value:
        case bool():
            return value
        case str():
            return str(value)
        case Money():
            return f"{value.amount:f}"
        case date():
            return value.isoformat()
        case timedelta():
            return f"{int(value.total_seconds())}s"
    return f"{Decimal(value):f}"


def inner_as_json(type_: Type, value: Any, conventions: Conventions, *, withholds: bool = True) -> Any:
    """A value of any type, rows included. What is unknown is null, and so is what is withheld."""
    part = partial(inner_as_json, conventions=conventions, withholds=withholds)
    if isinstance(value, Unknown) or (withholds and isinstance(value, Withheld)):
        return None
    if type_.kind == "list":
        return [part(replace(type_, kind="item"), each) for each in value]
    if type_.kind == "item":
        return {type_.key or "key": value[KEY]} | {
            name: part(each, value[name]) for name, each in type_.fields.items()
        }
    if type_.of:
        return {key: part(type_.of, each) for key, each in value.items()}
    return as_json(outward(type_, value, conventions))
