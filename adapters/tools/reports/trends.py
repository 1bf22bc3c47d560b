"""Rates and money by day, and the geometry of their plots."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from adapters.redis.log import Entry
from bot.desk.entries import commitments_in, makes_commitments
from bot.desk.figures.conversations import SETTLED
from bot.log import fell_back

RATES = ("answered", "flagged", "fallback")
MAX_POINTS = 60


class Period(NamedTuple):
    start: date
    turns: int
    rates: Mapping[str, float]
    money: Mapping[str, Decimal]


class Plot(NamedTuple):
    title: str
    top: str
    """The label of the highest line."""
    series: Mapping[str, Sequence[tuple[float, float]]]
    """Points, in hundredths of the width and the height."""


class Trends:
    def __init__(self) -> None:
        self.counts: dict[date, Counter[str]] = defaultdict(Counter)
        self.money: dict[date, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))

    def add(self, entry: Entry) -> None:
        day = datetime.fromisoformat(entry["at"]).astimezone(UTC).date()
        counts = self.counts[day]
        if "decisions" in entry and entry["state"] != "with_agent":
            counts["turns"] += 1
            counts["answered"] += any(each["verdict"] in SETTLED for each in entry["decisions"])
            counts["flagged"] += entry["opened_case"]
            counts["fallback"] += fell_back(entry)
        if makes_commitments(entry):
            for made in commitments_in(entry):
                # A fee that a customer pays is not added to a refund that they get.
                for name in made["sums"]:
                    self.money[day][f"{name} ({made['currency']})"] += Decimal(made["values"][name])

    def periods(self) -> list[Period]:
        """Days, or as many together as keep them few."""
        if not self.counts:
            return []
        first = min(self.counts)
        length = (max(self.counts) - first).days // MAX_POINTS + 1
        groups: dict[date, list[date]] = defaultdict(list)
        for day in sorted(self.counts):
            groups[day - timedelta(days=(day - first).days % length)].append(day)
        names, periods = sorted({name for each in self.money.values() for name in each}), []
        for start, days in groups.items():
            counts = sum((self.counts[day] for day in days), Counter[str]())
            rates = {name: counts[name] / counts["turns"] for name in RATES} if counts["turns"] else {}
            money = {name: sum((self.money[day][name] for day in days), Decimal()) for name in names}
            periods.append(Period(start, counts["turns"], rates, money))
        return periods


def plots(periods: Sequence[Period]) -> list[Plot]:
    if not periods:
        return []
    first, days = periods[0].start, (periods[-1].start - periods[0].start).days

    def points(heights: Mapping[date, float]) -> list[tuple[float, float]]:
        return [
            (round(100 * (day - first).days / days, 2) if days else 50, round(100 - 100 * height, 2))
            for day, height in heights.items()
        ]

    rates = {name: points({each.start: each.rates[name] for each in periods if each.rates}) for name in RATES}
    found = [Plot("Share of the bot's turns", "100%", rates)]
    for name in periods[0].money:
        top = max(abs(each.money[name]) for each in periods)
        series = points({each.start: float(abs(each.money[name]) / (top or 1)) for each in periods})
        found.append(
            Plot(f"Money requested, whatever became of it: {name}", f"{top:,}", {"requested": series})
        )
    return found
