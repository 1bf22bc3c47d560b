"""How a company's source differs from its book: the `OWED_RECORDS_*` settings that say how to read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from policy import InputError
from policy.mistakes import quoted

Order = Literal["dmy", "mdy"]
Units = Literal["major", "minor"]
Mark = Literal["point", "comma"]


@dataclass(frozen=True, slots=True)
class Layout:
    columns: Mapping[str, str] = field(default_factory=dict)
    """A column or a dotted path, by the book's name for it."""
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each fact, the book's value for each of the company's words."""
    dates: Order | None = None
    decimal: Mark | None = None
    money: Units | None = None
    zone: str | None = None
    encoding: str = "utf-8"
    pays: bool = False
    """Money is paid on what is read, so whole numbers alone are not taken to be whole units."""
    table: str = ""
    """What the source holds, if not records: `account`, or a lookup's name."""
    now: datetime | None = None
    """What "today-3d" is counted from. Only a book's own samples have it."""


def read_mapping(text: str) -> dict[str, str]:
    """ "price=total.amount, last_name=Surname" """
    pairs = [each.partition("=") for each in text.replace("\n", ",").split(",") if each.strip()]
    if malformed := [name for name, _, column in pairs if not (name.strip() and column.strip())]:
        raise InputError(f"OWED_RECORDS_MAP: {quoted(malformed[0].strip())} is not like price=Total paid")
    return {name.strip(): column.strip() for name, _, column in pairs}


def read_values(text: str) -> dict[str, dict[str, str]]:
    """ "status: Partially fulfilled=pending, canceled=cancelled; paid: Captured=yes" """
    values: dict[str, dict[str, str]] = {}
    for part in filter(str.strip, text.replace("\n", ";").split(";")):
        fact, colon, words = part.partition(":")
        pairs = [each.rpartition("=") for each in words.split(",") if each.strip()]
        if not (colon and fact.strip() and pairs and all(sign for _, sign, _ in pairs)):
            raise InputError(
                f"OWED_RECORDS_VALUES: {quoted(part.strip())} is not like status: canceled=cancelled"
            )
        values.setdefault(fact.strip(), {}).update({word.strip(): value.strip() for word, _, value in pairs})
    return values
