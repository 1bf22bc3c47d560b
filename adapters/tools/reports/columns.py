"""Conversations by day, and the geometry of their stacked columns."""

from collections import Counter
from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

from bot.desk.figures.conversations import Outcomes

MAX_COLUMNS = 31
OUTCOMES = {"resolved": "Resolved by the bot", "needed_agent": "Needed an agent", "no_answer": "No answer"}


class Column(NamedTuple):
    start: date
    counts: Counter[str]

    @property
    def total(self) -> int:
        return self.counts.total()


def columns(by_day: Mapping[date, Outcomes]) -> list[Column]:
    """Days, or as many together as keep them few. A quiet day keeps its place."""
    if len(by_day) < 2:
        return []
    first, days = min(by_day), (max(by_day) - min(by_day)).days
    length = days // MAX_COLUMNS + 1
    found = [Column(first + timedelta(days=each), Counter()) for each in range(0, days + 1, length)]
    for day, outcomes in by_day.items():
        found[(day - first).days // length].counts.update(
            {name: getattr(outcomes, name) for name in OUTCOMES}
        )
    return found
