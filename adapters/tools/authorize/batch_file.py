"""The entries of a batch: one on each line, or those of one JSON array."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from adapters.json_input import JsonError, read_json
from policy import InputError

STANDARD_INPUT = Path("-")

_Lines = Iterator[tuple[int, bytes]]


@dataclass(frozen=True, slots=True)
class Entry:
    place: str
    value: Any = None
    error: str | None = None
    """Why it has no value."""


def entries_of(path: Path) -> Iterator[Entry]:
    """A line is given as soon as it is read, since its writer may be waiting for the answer."""
    try:
        with open(0 if path == STANDARD_INPUT else path, "rb") as file:  # noqa: PTH123
            yield from _entries(path, ((number, line) for number, line in enumerate(file, 1) if line.strip()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _entries(path: Path, lines: _Lines) -> Iterator[Entry]:
    if (first := next(lines, None)) is None:
        return
    opening = first[1].decode("utf-8-sig", errors="replace").strip()
    if first[1].startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError(f"{path}: this is not UTF-8 text; save it again as UTF-8")
    ahead = [first]
    if opening.startswith("[") or opening == "{":
        ahead += lines
        try:
            whole = _read(b"".join(line for _, line in ahead))
        except JsonError as error:
            if opening == "[":
                raise InputError(f"{path}:{ahead[min(error.line, len(ahead)) - 1][0]}: {error}") from None
        else:
            yield from _spread(first[0], whole)
            return
    for number, line in chain(ahead, lines):
        try:
            yield Entry(f"line {number}", _read(line))
        except JsonError as error:
            yield Entry(f"line {number}", error=str(error))


def _read(data: bytes) -> Any:
    try:
        return read_json(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise JsonError("this is not UTF-8 text") from None


def _spread(line: int, whole: Any) -> list[Entry]:
    """An array of messages is one conversation."""
    members = [each for each in whole if isinstance(each, dict | list)] if isinstance(whole, list) else []
    if members and not any(isinstance(each, dict) and "role" in each for each in members):
        return [Entry(f"entry {number}", each) for number, each in enumerate(whole, 1)]
    return [Entry(f"line {line}", whole)]
