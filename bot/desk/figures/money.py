"""Money committed, by rule: each commitment once, as it stands now."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from bot.change import Entry
from bot.desk.entries import commitments_in, makes_commitments
from bot.desk.figures.period import Period
from policy.book import Act

HELD = ("unverified", "unapproved")
EXCEPTIONS = "Agents' exceptions"
PAYOUT, CHARGE = "payout", "charge"


@dataclass(frozen=True, slots=True)
class Sum:
    committed: Decimal
    count: int
    held: Decimal
    held_count: int


@dataclass(frozen=True, slots=True)
class Total:
    """Of sums that may be added together."""

    kind: str
    """`payout`, `charge`, or `other: NAME` for a value of which the book says neither."""
    currency: str
    demo: bool
    total: Sum
    by_rule: Mapping[str, Sum]
    """The largest first. Rules that grant one commitment together share a row."""


@dataclass(frozen=True, slots=True)
class Money:
    commitments: int
    void_or_rejected: int
    without_amount: int
    totals: Sequence[Total]


@dataclass(slots=True)
class _Made:
    act: str
    rules: str
    currency: str
    demo: bool
    amounts: Mapping[str, Decimal]
    status: str


class _Part(NamedTuple):
    amount: Decimal
    is_held: bool


class MoneyTally:
    def __init__(self, period: Period) -> None:
        self._period = period
        self._made: dict[str, _Made] = {}

    def add(self, entry: Entry, at: datetime) -> None:
        described = commitments_in(entry)
        if described and makes_commitments(entry) and at in self._period:
            self._made |= {each["number"]: _made(each, demo=bool(entry.get("demo"))) for each in described}
        statuses = {each["number"]: each["status"] for each in described} | entry.get("statuses", {})
        for number, status in statuses.items():
            if made := self._made.get(number):
                made.status = status

    def money(self, acts: Mapping[str, Act]) -> Money:
        standing = [each for each in self._made.values() if each.status not in ("void", "rejected")]
        parts: dict[tuple[str, str, bool], dict[str, list[_Part]]] = defaultdict(lambda: defaultdict(list))
        for made in standing:
            for kind, amount in _directed(made.amounts, acts.get(made.act)):
                parts[kind, made.currency, made.demo][made.rules].append(_Part(amount, made.status in HELD))
        totals = sorted(
            (_total(*key, by_rule) for key, by_rule in parts.items()),
            key=lambda each: (each.demo, each.kind != PAYOUT, each.kind, each.currency),
        )
        without_amount = sum(not each.amounts for each in standing)
        return Money(len(self._made), len(self._made) - len(standing), without_amount, totals)


def _made(described: Entry, *, demo: bool) -> _Made:
    amounts = {name: Decimal(described["values"][name]) for name in described["sums"]}
    rules = " + ".join(sorted(described["rules"])) or EXCEPTIONS
    return _Made(described["act"], rules, described["currency"], demo, amounts, described["status"])


def _directed(amounts: Mapping[str, Decimal], act: Act | None) -> Iterator[tuple[str, Decimal]]:
    for name, amount in amounts.items():
        if act and name == act.charges:
            yield (PAYOUT, -amount) if amount < 0 else (CHARGE, amount)
        elif act and (name == act.pays or (act.pays_unstated and name == "amount")):
            yield PAYOUT, amount
        else:
            yield f"other: {name}", amount


def _total(kind: str, currency: str, demo: bool, by_rule: Mapping[str, list[_Part]]) -> Total:
    rows = sorted(
        ((rules, _sum(parts)) for rules, parts in by_rule.items()),
        key=lambda row: (-row[1].committed, -row[1].held, row[0]),
    )
    return Total(kind, currency, demo, _sum([each for row in by_rule.values() for each in row]), dict(rows))


def _sum(parts: Sequence[_Part]) -> Sum:
    committed = [each.amount for each in parts if not each.is_held]
    held = [each.amount for each in parts if each.is_held]
    zero = abs(0 * parts[0].amount)  # with the currency's decimals
    return Sum(sum(committed, zero), len(committed), sum(held, zero), len(held))
