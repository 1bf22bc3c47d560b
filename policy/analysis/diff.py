"""Who gains and who loses between two books, over every record that either allows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any, Literal

import z3

from policy.analysis.calendars import Term
from policy.analysis.example import Example
from policy.analysis.norms import Norms
from policy.analysis.notes import notes_on
from policy.analysis.search import PATIENCE, GaveUp, Search
from policy.analysis.translation import Translation
from policy.analysis.world import World
from policy.book import Book
from policy.mistakes import InputError
from policy.standing import Standing
from policy.subjects import subject_of
from policy.types import Value, as_json

Kind = Literal["gains", "loses", "rises", "falls", "differs", "undecided"]
Test = Callable[[Standing, Standing], bool]


@dataclass(frozen=True, slots=True)
class Difference:
    act: str
    kind: Kind
    message: str
    value: str | None = None
    """The one that rises or falls. Whether that is a gain depends on who pays it."""
    example: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Comparison:
    differences: list[Difference]
    unchanged: list[str]
    """The acts that are proved to stand the same."""
    notes: list[str]
    bounds: list[str]


def compare(old: Book, new: Book, at: datetime, patience: float = PATIENCE) -> Comparison:
    _check_comparable(old, new)
    world = World([old, new], at)
    search, translations = Search(world, patience), [Translation(book, world) for book in (old, new)]
    allowed = z3.Or([each.assumed() for each in translations])
    differences, unchanged = [], []
    for name, act in {**old.acts, **new.acts}.items():
        before, after = (
            Norms(each, each.book.subjects.get(name) or subject_of(act, [], {})) for each in translations
        )
        # That a new act cannot be had twice is no difference worth telling.
        within = (
            allowed if name in old.acts and name in new.acts else z3.And(allowed, z3.Not(world.granted[name]))
        )
        found = list(_differences(name, (old, new), before, after, within, search))
        differences += found
        unchanged += [] if found else [name]
    return Comparison(differences, unchanged, list(notes_on(old, new)), world.bounds())


def _check_comparable(old: Book, new: Book) -> None:
    currencies = {old.conventions.currency, new.conventions.currency} - {"XXX"}
    if len(currencies) > 1:
        raise InputError(
            f"the books' amounts cannot be compared: they are in {' and '.join(sorted(currencies))}"
        )
    for name in old.acts.keys() & new.acts.keys():
        if old.acts[name].per != new.acts[name].per:
            raise InputError(f'the act {name} has another "per" in each book, so it cannot be compared')


def standing_in(book: Book, act: str, example: Example) -> Standing:
    return example.moment(book, act).standing(act) if act in book.acts else Standing("not_covered")


def owed_values(standing: Standing) -> dict[str, Value]:
    obliging = (reason for reason in standing.reasons if reason.norm == "obliged" and standing.is_owed)
    return {name: value for reason in obliging for name, value in reason.values.items()}


def _differences(
    act: str, books: tuple[Book, Book], before: Norms, after: Norms, allowed: Term, search: Search
) -> Iterator[Difference]:
    with_time = before.subject.reads_clock or after.subject.reads_clock

    def outcomes(example: Example) -> list[str]:
        return [_told(standing_in(book, act, example)) for book in books]

    def ends_as(told: list[str], example: Example) -> bool:
        return outcomes(example) == told

    for kind, value, goal, test in _questions(books, act, before, after):

        def holds(example: Example, test: Test = test) -> bool:
            return test(*(standing_in(book, act, example) for book in books))

        try:
            example = search.find(
                z3.And(allowed, after.has_item, goal), before.names | after.names, after.per, holds
            )
        except GaveUp as error:
            yield Difference(
                act, "undecided", f"it is not known whether {value or 'anyone'} {kind}: {error}", value
            )
            continue
        if example:
            told = outcomes(example)
            essence = example.essence(partial(ends_as, told))
            message = f"{essence.told(with_time=with_time)}: {told[0]} becomes {told[1]}"
            line = example.as_json(books[1] if act in books[1].acts else books[0], act)
            yield Difference(act, kind, message, value, line)


def _questions(
    books: tuple[Book, Book], act: str, before: Norms, after: Norms
) -> Iterator[tuple[Kind, str | None, Term, Test]]:
    silent = {verdict: z3.BoolVal(verdict == "not_covered") for verdict in before.verdicts}
    was, now = (
        norms.verdicts if act in book.acts else silent
        for book, norms in zip(books, (before, after), strict=True)
    )
    yield "gains", None, z3.And(z3.Not(was["owed"]), now["owed"]), lambda a, b: b.is_owed and not a.is_owed
    yield "loses", None, z3.And(was["owed"], z3.Not(now["owed"])), lambda a, b: a.is_owed and not b.is_owed
    both = z3.And(was["owed"], now["owed"])
    for name in dict.fromkeys([*before.value_names, *after.value_names]):
        has = [norms.has_value(name) for norms in (before, after)]
        yield "differs", name, z3.And(both, has[0] != has[1]), _on_value(name, _is_on_one_side)
        if name not in before.value_names or name not in after.value_names:
            continue
        old, new, valued = before.value(name), after.value(name), z3.And(both, *has)
        kinds = {kind for norms in (before, after) for _, kind, _ in norms.valued(name)}
        if len(kinds) > 1 or kinds & {"bool", "one_of"}:
            yield "differs", name, z3.And(valued, old != new), _on_value(name, lambda a, b: a != b)
        else:
            yield "rises", name, z3.And(valued, old < new), _on_value(name, _is_less)
            yield "falls", name, z3.And(valued, old > new), _on_value(name, lambda a, b: _is_less(b, a))
    neither = z3.And(
        z3.Not(was["owed"]), z3.Not(now["owed"]), z3.Or([was[each] != now[each] for each in was])
    )
    yield "differs", None, neither, lambda a, b: a.verdict != b.verdict and not (a.is_owed or b.is_owed)


def _on_value(name: str, test: Callable[[Any, Any], bool]) -> Test:
    return lambda a, b: a.is_owed and b.is_owed and test(owed_values(a).get(name), owed_values(b).get(name))


def _is_on_one_side(one: Any, other: Any) -> bool:
    return (one is None) != (other is None)


def _is_less(one: Any, other: Any) -> bool:
    return None not in (one, other) and one < other


def _told(standing: Standing) -> str:
    details = [
        *standing.rules,
        *(f"{name} {as_json(value)}" for name, value in owed_values(standing).items()),
    ]
    return standing.verdict + (f" ({', '.join(details)})" if details else "")
