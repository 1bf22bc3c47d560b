"""What a change of book does to a company's own records: how many are affected, and the money."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from itertools import islice, product
from typing import Any

from policy.analysis.diff import owed_values, standing_in
from policy.analysis.example import Example
from policy.book import Book
from policy.record import read_record
from policy.standing import Standing
from policy.types import KEY, Money, Unknown

MAX_ANSWERS = 256
"""Ways of answering an act's claims and choices that are tried on each record."""


@dataclass(slots=True)
class Impact:
    """On one act. A record counts wherever any item, or any answer that its customer could give, puts it."""

    records: Counter[str] = field(default_factory=Counter)
    """By `gains`, `loses`, `differs`, and `unanswered` for those that need a number from the customer."""
    money: dict[str, Decimal] = field(default_factory=dict)
    """New less old, by the value's name, taking for each record the answers that move it most."""


def impacts(
    old: Book, new: Book, records: Iterable[Mapping[str, Any]], at: datetime
) -> tuple[dict[str, Impact], int]:
    """By act, and how many records are affected at all."""
    by_act, affected = {act: Impact() for act in (*old.acts, *new.acts)}, 0
    for fields in records:
        kinds = {act: _count(impact, _pairs(old, new, act, fields, at)) for act, impact in by_act.items()}
        affected += any(each - {"unanswered"} for each in kinds.values())
    return by_act, affected


def _pairs(
    old: Book, new: Book, act: str, fields: Mapping[str, Any], at: datetime
) -> Iterator[list[tuple[Standing, Standing]]]:
    """For each item, the standing before and after under each way of answering."""
    having = [book for book in (old, new) if act in book.acts]
    domains: dict[str, tuple[bool | str, ...]] = {}
    for book in having:
        for name in book.subjects[act].reads.intersection(book.questions):
            own = book.questions[name].type.domain
            domains[name] = tuple(each for each in domains.get(name, own) if each in own)
    domains = {name: domain for name, domain in sorted(domains.items()) if domain}
    per = having[-1].acts[act].per
    items = read_record(having[-1], fields).facts[per] if per else None
    for item in (
        [{}] if items is None or isinstance(items, Unknown) else [{"item": each[KEY]} for each in items]
    ):
        answers = (
            dict(zip(domains, each, strict=True)) for each in islice(product(*domains.values()), MAX_ANSWERS)
        )
        examples = (Example(fields, say | item, (), at) for say in answers)
        yield [(standing_in(old, act, each), standing_in(new, act, each)) for each in examples]


def _count(impact: Impact, by_item: Iterable[list[tuple[Standing, Standing]]]) -> set[str]:
    kinds = set()
    for pairs in by_item:
        moved: dict[str, Decimal] = {}
        for before, after in pairs:
            was, now = owed_values(before), owed_values(after)
            if "ask" in (before.verdict, after.verdict):
                kinds.add("unanswered")
                continue
            if before.is_owed != after.is_owed:
                kinds.add("gains" if after.is_owed else "loses")
            elif (before.verdict, was) != (after.verdict, now):
                kinds.add("differs")
            for name in was | now:
                change = _amount(now.get(name)) - _amount(was.get(name))
                moved[name] = max(moved.get(name, change), change, key=abs)
        for name, change in moved.items():
            if change:
                impact.money[name] = impact.money.get(name, 0) + change
    impact.records.update(kinds)
    return kinds


def _amount(value: object) -> Decimal:
    return value.amount if isinstance(value, Money) else Decimal(0)
