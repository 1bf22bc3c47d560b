"""JSON from outside, within limits under which whatever it holds can be printed and computed with."""

import json
from collections import Counter
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn

from policy import InputError
from policy.mistakes import quoted

MAX_DIGITS = 400
"""The most characters of a number, and its largest exponent. Any float that a program writes is within it."""
MAX_DEPTH = 100

_TOO_DEEP = f"lists and objects are nested deeper than the limit of {MAX_DEPTH} levels"


class JsonError(InputError):
    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


def read_json(text: str | bytes, *, allow_nan: bool = False, unique_keys: bool = False) -> Any:
    """Fractions are `Decimal`. `allow_nan` is for exports, whose empty cells can be NaN or Infinity."""
    try:
        value = json.loads(
            text,
            parse_float=_decimal,
            parse_int=_integer,
            parse_constant=float if allow_nan else _refuse,
            object_pairs_hook=_unique if unique_keys else None,
        )
    except json.JSONDecodeError as error:
        raise JsonError(f"this is not JSON: {error.msg}", error.lineno) from None
    except UnicodeDecodeError:
        raise JsonError("this is not JSON: it is not UTF-8") from None
    except RecursionError:
        raise JsonError(_TOO_DEEP) from None
    _check_depth(value)
    return value


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Parsers differ on which of two values they keep."""
    for key, count in Counter(key for key, _ in pairs).most_common(1):
        if count > 1:
            raise JsonError(f"{quoted(key)} is given twice")
    return dict(pairs)


def _integer(text: str) -> int:
    if len(text) > MAX_DIGITS:
        raise _out_of_range(text)
    return int(text)


def _decimal(text: str) -> Decimal:
    try:
        number = Decimal(text)
    except InvalidOperation:
        raise _out_of_range(text) from None
    if len(text) > MAX_DIGITS or abs(number.adjusted()) > MAX_DIGITS:
        raise _out_of_range(text)
    return number


def _out_of_range(text: str) -> JsonError:
    return JsonError(
        f"the number {quoted(text)} is out of range: the limit is {MAX_DIGITS} digits, "
        f"and an exponent of {MAX_DIGITS} either way"
    )


def _refuse(constant: str) -> NoReturn:
    raise JsonError(f"this is not JSON: {constant} is not a number that JSON allows")


def _check_depth(value: object) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        members = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [each for group in members for each in group if isinstance(each, (dict, list))]):
            return
    raise JsonError(_TOO_DEEP)
