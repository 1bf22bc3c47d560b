"""What a sentence of prose says of an act, in the book's terms."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple


class Window(NamedTuple):
    length: int
    unit: str
    """`hour`, `day`, `business day`, `month` or `year`."""
    counted_from: str = ""
    """The words for its start."""


class Figure(NamedTuple):
    number: Decimal
    kind: Literal["fee", "sum", "percent"]
    """A `sum` is one that may go either way."""
    is_rate: bool = False
    """It is for each of something."""


@dataclass(frozen=True, slots=True)
class Assertion:
    act: str
    sentence: str
    is_granted: bool
    """Or else it is denied."""
    given: Mapping[str, bool | str] = field(default_factory=dict)
    """The facts and answers that it is about."""
    unsaid: frozenset[str] = frozenset()
    """The yes-or-no facts that it does not so much as hint at, which its reader takes to be no."""
    is_sweeping: bool = False
    """It leaves room for no exception, so one case is enough to refute it."""
    window: Window | None = None
    figure: Figure | None = None
    is_dated: bool = False
    """It names a day or a year, so it need not be about today."""
