"""How a figure of several rounds is written."""

from collections.abc import Sequence
from statistics import median


def spread(values: Sequence[float], places: int) -> str:
    return f"{median(values):.{places}f} ({min(values):.{places}f} to {max(values):.{places}f})"
