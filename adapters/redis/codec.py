"""How values are stored: as JSON objects, each with the version of its format under `v`."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

FORMAT = 1

T = TypeVar("T")


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def pack(value: object) -> str:
    """A dataclass, or a mapping of plain values."""
    fields = value if isinstance(value, Mapping) else _adapter(type(value)).dump_python(value, mode="json")
    return json.dumps({"v": FORMAT, **fields}, separators=(",", ":"))


def fields_of(stored: str) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads(stored)
    if (version := fields.pop("v")) != FORMAT:
        raise ValueError(f"a stored value has format {version}, and this release reads {FORMAT}")
    return fields


def unpack(kind: type[T], stored: str) -> T:
    value: T = _adapter(kind).validate_python(fields_of(stored))
    return value
