"""What a change of book does to a company's own records: how many are affected, and the money."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from itertools import islice, product
from typing import Any, NamedTuple

from policy.analysis.diff import standing_in
from policy.analysis.example import Example, owed_values
from policy.analysis.terms import terms_of
from policy.book import Book
from policy.evaluate.norms import Standing
from policy.evaluate.samples import Say, with_rows
from policy.evaluate.timeline import Moment
from policy.language.types import KEY, Money, Unknown
from policy.load.subjects import names_behind
from policy.record import read_record

MAX_ANSWERS = 256
"""Ways of answering an act's claims and choices that are tried on each record."""
MAX_TEXT_TRIED = 10**5


@dataclass(slots=True)
class Impact:
    """On one act. A record counts wherever any item, or any answer that its customer could give, puts it."""

    records: Counter[str] = field(default_factory=Counter)
    """By `gains`, `loses`, `differs`, and `unanswered` for those that need an answer that is not tried."""
    money: dict[str, Decimal] = field(default_factory=dict)
    """New less old, by the value's name, taking for each record the answers that move it most."""


class _Pair(NamedTuple):
    before: Standing
    after: Standing
    is_unanswered: bool
    terms_differ: bool
    """Both books owe it, and the ledger would treat it otherwise."""


def impacts(
    old: Book, new: Book, records: Iterable[Mapping[str, Any]], at: datetime
) -> tuple[dict[str, Impact], int]:
    """By act, and how many records are affected at all."""
    by_act, affected = {act: Impact() for act in (*old.acts, *new.acts)}, 0
    for fields in records:
        kinds = {act: _count(impact, _pairs(old, new, act, fields, at)) for act, impact in by_act.items()}
        affected += any(each - {"unanswered"} for each in kinds.values())
    return by_act, affected


def _pairs(old: Book, new: Book, act: str, fields: Mapping[str, Any], at: datetime) -> Iterator[list[_Pair]]:
    """For each item, the standing before and after under each way of answering."""
    having = [book for book in (old, new) if act in book.acts]
    domains: dict[str, tuple[bool | str | None, ...]] = {}
    over_rows: dict[str, None] = {}
    for book in having:
        needed = names_behind(book.subjects[act], [], book.questions)
        for name, question in ((name, each) for name, each in book.questions.items() if name in needed):
            if question.rows:
                over_rows[name] = None
                continue
            own = question.type.domain or _around_limits(old, new, name)
            domains[name] = tuple(each for each in domains.get(name, own) if each in own)
    domains = {name: domain for name, domain in sorted(domains.items()) if domain}
    per = having[-1].acts[act].per
    items = read_record(having[-1], fields).facts[per] if per else None

    def moments(say: Say) -> list[Moment]:
        return [Example(fields, say, (), at).moment(book, act) for book in having]

    for item in (
        [{}] if items is None or isinstance(items, Unknown) else [{"item": each[KEY]} for each in items]
    ):
        plain = (dict(zip(domains, each, strict=True)) | item for each in product(*domains.values()))
        answers = (each for say in plain for each in with_rows(say, [*over_rows], act, moments))
        yield [_pair(old, new, act, Example(fields, say, (), at)) for say in islice(answers, MAX_ANSWERS)]


def _around_limits(old: Book, new: Book, name: str) -> tuple[str | None, ...]:
    """No answer, then the numbers or texts at a changed `min` or `max` that only one of the books admits."""
    if name not in old.questions or name not in new.questions:
        return ()
    one, other = old.questions[name], new.questions[name]
    limits = {each for each in (one.least, one.most, other.least, other.most) if each is not None}
    near = sorted({limit + step for limit in limits for step in (-1, 0, 1)})
    if one.is_text and other.is_text:
        texts = ("x" * int(length) for length in near if 0 < length < MAX_TEXT_TRIED)
        return (None, *(each for each in texts if one.admits(each) != other.admits(each)))
    return (None, *(f"{Decimal(each):f}" for each in near if one.admits(each) != other.admits(each)))


def _pair(old: Book, new: Book, act: str, example: Example) -> _Pair:
    sides = [(book, standing_in(book, act, example)) for book in (old, new)]
    (_, before), (_, after) = sides
    is_unanswered = any(
        each.verdict == "ask" and not example.is_out_of_range(book, each) for book, each in sides
    )
    if not (before.is_owed and after.is_owed):
        return _Pair(before, after, is_unanswered, False)
    was, now = (terms_of(book, act, example, each) for book, each in sides)
    return _Pair(before, after, is_unanswered, was != now)


def _count(impact: Impact, by_item: Iterable[list[_Pair]]) -> set[str]:
    kinds = set()
    for pairs in by_item:
        moved: dict[str, Decimal] = {}
        for before, after, is_unanswered, terms_differ in pairs:
            was, now = owed_values(before), owed_values(after)
            if is_unanswered:
                kinds.add("unanswered")
                continue
            if before.is_owed != after.is_owed:
                kinds.add("gains" if after.is_owed else "loses")
            elif terms_differ or (before.verdict, was) != (after.verdict, now):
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
