"""Who gains and who loses between two books, over every record that either allows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import chain
from typing import Any, Literal, NamedTuple

import z3

from policy.analysis.calendars import Term
from policy.analysis.example import Example, owed_values
from policy.analysis.norms import Norms
from policy.analysis.notes import notes_on
from policy.analysis.search import PATIENCE, GaveUp, Search
from policy.analysis.terms import money_formulas, terms_of, where_terms_differ
from policy.analysis.translation import Translation
from policy.analysis.world import World
from policy.book import Book
from policy.evaluate.norms import Standing
from policy.language.types import as_json
from policy.load.subjects import subject_of
from policy.mistakes import InputError

Kind = Literal["gains", "loses", "rises", "falls", "differs", "undecided"]
Test = Callable[[Standing, Standing], bool]


class _Question(NamedTuple):
    kind: Kind
    value: str | None
    goal: Term
    holds: Callable[[Example], bool]
    outcomes: Callable[[Example], list[str]]
    """In words, under the old book and the new."""


@dataclass(frozen=True, slots=True)
class Difference:
    act: str
    kind: Kind
    message: str
    value: str | None = None
    """The one that rises or falls, or one of `terms_of`. Whether that is a gain depends on who pays."""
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
    differences, unchanged = [], []
    for name, act in {**old.acts, **new.acts}.items():
        before, after = (
            Norms(each, each.book.subjects.get(name) or subject_of(act, [], {})) for each in translations
        )
        allowed = z3.And(z3.Or(before.assumed, after.assumed), *_answered(before, after))
        # That a new act cannot be had twice is no difference worth telling.
        within = (
            allowed if name in old.acts and name in new.acts else z3.And(allowed, z3.Not(world.granted[name]))
        )
        found = list(_differences(name, (old, new), before, after, within, search))
        differences += found
        unchanged += [] if found else [name]
    return Comparison(differences, unchanged, list(notes_on(old, new)), world.bounds())


def _answered(*sides: Norms) -> Iterator[Term]:
    """Each choice over rows has an answer that one of the books takes, unless neither has a row to offer."""
    for name in dict.fromkeys(name for each in sides for name in each.chosen):
        chosen = [each.chosen[name] for each in sides if name in each.chosen]
        is_given = sides[0].translation.world.values[name].is_given
        has_no_rows = z3.Not(z3.Or(is_given, *(each.can_be_answered for each in chosen)))
        yield z3.Or(has_no_rows, *(each.is_known for each in chosen))


def _check_comparable(old: Book, new: Book) -> None:
    currencies = {old.conventions.currency, new.conventions.currency} - {"XXX"}
    if len(currencies) > 1:
        raise InputError(
            f"the books' amounts cannot be compared: they are in {' and '.join(sorted(currencies))}"
        )
    for name in old.acts.keys() & new.acts.keys():
        one, other = old.acts[name], new.acts[name]
        if (one.per, one.on_account) != (other.per, other.on_account):
            key = "on" if one.per == other.per else "per"
            raise InputError(f'the act {name} has another "{key}" in each book, so it cannot be compared')


def standing_in(book: Book, act: str, example: Example) -> Standing:
    return example.moment(book, act).standing(act) if act in book.acts else Standing("not_covered")


def _differences(
    act: str, books: tuple[Book, Book], before: Norms, after: Norms, allowed: Term, search: Search
) -> Iterator[Difference]:
    with_time = before.subject.reads_clock or after.subject.reads_clock

    def ends_as(outcomes: Callable[[Example], list[str]], told: list[str], example: Example) -> bool:
        return outcomes(example) == told

    questions = chain(_on_standing(books, act, before, after), _on_terms(books, act, before, after))
    sums = (each for book in books for each in money_formulas(book, act))
    names = before.names.union(after.names, *(each.expression.names() for each in sums))
    for kind, value, goal, holds, outcomes in questions:
        try:
            example = search.find(z3.And(allowed, after.has_item, goal), names, after.per, holds)
        except GaveUp as error:
            yield Difference(
                act, "undecided", f"it is not known whether {value or 'anyone'} {kind}: {error}", value
            )
            continue
        if example:
            told = outcomes(example)
            essence = example.essence(partial(ends_as, outcomes, told))
            message = f"{essence.told(with_time=with_time)}: {told[0]} becomes {told[1]}"
            line = example.as_json(books[1] if act in books[1].acts else books[0], act)
            yield Difference(act, kind, message, value, line)


def _on_standing(books: tuple[Book, Book], act: str, before: Norms, after: Norms) -> Iterator[_Question]:
    def holds(test: Test, example: Example) -> bool:
        return test(*(standing_in(book, act, example) for book in books))

    def outcomes(example: Example) -> list[str]:
        return [_told(book, act, example) for book in books]

    for kind, value, goal, test in _tests(books, act, before, after):
        yield _Question(kind, value, goal, partial(holds, test), outcomes)


def _on_terms(books: tuple[Book, Book], act: str, before: Norms, after: Norms) -> Iterator[_Question]:
    def outcomes(term: str, example: Example) -> list[str]:
        standings = [(book, standing_in(book, act, example)) for book in books]
        return [terms_of(book, act, example, each)[term] for book, each in standings if each.is_owed]

    def holds(term: str, example: Example) -> bool:
        return len(set(outcomes(term, example))) == len(books)

    if all(act in book.acts for book in books):
        for term, differs in where_terms_differ(before, after):
            goal = z3.And(before.verdicts["owed"], after.verdicts["owed"], differs)
            yield _Question("differs", term, goal, partial(holds, term), partial(outcomes, term))


def _tests(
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


def _told(book: Book, act: str, example: Example) -> str:
    standing = standing_in(book, act, example)
    if example.is_out_of_range(book, standing):
        is_rows = book.questions[standing.question or ""].rows
        return f"ask ({standing.question} is {'not on offer' if is_rows else 'out of range'})"
    details = [
        *standing.rules,
        *(f"{name} {as_json(value)}" for name, value in owed_values(standing).items()),
    ]
    return standing.verdict + (f" ({', '.join(details)})" if details else "")
