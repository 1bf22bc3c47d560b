"""Holds a call's arguments to the names, types and sizes that the book declares.

The tool gets them as they came, so nothing is mended here: what the book would read otherwise is denied.
"""

import math
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from guard.tool_call.authorization import Denied
from policy.book import Argument, Tool
from policy.mistakes import quoted, unknown

MAX_TEXT = 2000
MAX_ENTRIES = 100
MAX_NUMBER = 10**15
MAX_LISTED = 20

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "text"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float, Decimal), "a number"),
    "boolean": ((bool,), "true or false"),
    "array": ((list, tuple), "a list"),
    "object": ((dict,), "an object"),
}


def given_in(tool: Tool, arguments: object) -> dict[str, Any]:
    """Those that have a value. One that gives an answer may be missing, since it can be asked for."""
    if not isinstance(arguments, Mapping):
        raise Denied("The arguments must be an object.")
    given: dict[str, Any] = {}
    for name, value in arguments.items():
        if name not in tool.arguments:
            raise Denied(f"The call has an {unknown('argument', str(name), tool.arguments)}")
        if value is not None:
            _check(name, tool.arguments[name], value)
            given |= {} if isinstance(value, str) and not value.strip() else {name: value}
    askable = {name for each in tool.answers.values() for name in each.arguments}
    askable -= {tool.record, tool.account, *tool.equals, *tool.lists}
    if needed := [name for name in missing(tool, given) if name not in askable]:
        raise Denied(lacks(needed))
    return given


def missing(tool: Tool, given: Mapping[str, Any]) -> list[str]:
    return [name for name, each in tool.arguments.items() if name not in given and not each.is_optional]


def lacks(names: Iterable[str]) -> str:
    return f"The call lacks {', '.join(map(quoted, names))}."


def one_of(name: str, options: Iterable[str]) -> str:
    listed = list(dict.fromkeys(options))
    if not listed:
        return f'There is nothing that "{name}" can be.'
    return (
        f'"{name}" can be: {"; ".join(listed[:MAX_LISTED])}{"; and others" if listed[MAX_LISTED:] else ""}.'
    )


def _check(name: str, argument: Argument, value: Any) -> None:
    types, called = _TYPES[argument.kind]
    is_of_its_type = isinstance(value, types) and isinstance(value, bool) == (argument.kind == "boolean")
    if not is_of_its_type:
        raise Denied(f'"{name}" must be {called}.')
    if isinstance(value, str):
        if len(value) > MAX_TEXT:
            raise Denied(f'"{name}" is longer than the limit of {MAX_TEXT:,} characters.')
        if any(unicodedata.category(each) in ("Cc", "Cs") for each in {*value} - {*"\t\r\n"}):
            raise Denied(f'"{name}" has a character that is not text.')
    elif argument.of:
        if not 0 < len(value) <= MAX_ENTRIES:
            raise Denied(f'"{name}" must have from 1 to {MAX_ENTRIES} entries.')
        for place, each in enumerate(value):
            _check(f"{name}[{place}]", argument.of, each)
    elif isinstance(value, dict):
        if value.keys() != argument.fields.keys():
            raise Denied(f'"{name}" must have these fields and no others: {", ".join(argument.fields)}.')
        for field, each in value.items():
            _check(f"{name}.{field}", argument.fields[field], each)
    elif not _is_finite(value) or abs(value) >= MAX_NUMBER:
        raise Denied(f'"{name}" must be a number of at most 15 digits.')


def _is_finite(number: int | float | Decimal) -> bool:
    return (
        number.is_finite()
        if isinstance(number, Decimal)
        else isinstance(number, int) or math.isfinite(number)
    )
