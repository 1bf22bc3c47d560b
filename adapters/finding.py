"""One line of `owed doctor`."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    status: Literal["ok", "warning", "failed"]
    found: str
    fix: str = ""
    """Empty if `found` says it."""


def fine(found: str) -> Finding:
    return Finding("ok", found)


def warned(found: str, fix: str) -> Finding:
    return Finding("warning", found, fix)


def failed(found: str, fix: str = "") -> Finding:
    return Finding("failed", found, fix)
