"""Both sides of each rule's edges: the solver finds a case inside, and the evaluator walks out of it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

import z3

from policy.analysis.example import Example
from policy.analysis.norms import Norms
from policy.analysis.search import GaveUp, Search
from policy.analysis.translation import Translation
from policy.analysis.world import World
from policy.book import Book, Request, Rule
from policy.evaluate.evaluator import request_standing
from policy.language.types import DATETIME, TEXT, Type, as_json, outward, read_value
from policy.mistakes import InputError

FARTHEST = 2**31
"""Steps, each the smallest that a value can take."""

Put = Callable[[Any], Example]


class Edge(NamedTuple):
    rule: Rule
    request: Request
    moved: str
    """All that differs between the two sides. Empty for a rule that has no other side."""
    inside: Example
    outside: Example | None


def edges(book: Book, at: datetime) -> Iterator[Edge]:
    """A rule that no request reaches, or on which the solver gives up, has none."""
    world = World([book], at)
    translation, search, done = Translation(book, world), Search(world), set[Rule]()
    for request in book.requests.values():
        names = [name for name in world.types if name in request.uses or not _is_of_a_job(book, name)]
        subjects = (book.subjects[request.act] if request.act else None, request.tells)
        for norms in (Norms(translation, each) for each in subjects if each):
            for rule in (each for each in norms.in_force if each not in done):
                heard = z3.Or(norms.in_range, norms.verdicts["refused"]) if norms.act else norms.in_range
                goal = z3.And(
                    norms.assumed, norms.has_item, norms.surely_in_force[rule], norms.settled, heard
                )
                with suppress(GaveUp):
                    if inside := search.find(
                        goal, names, book.per(request), partial(_is_inside, book, request, rule)
                    ):
                        done.add(rule)
                        crossings = _crossings(book, inside, partial(_side, book, request, rule))
                        found = [Edge(rule, request, *each) for each in crossings]
                        yield from found or [Edge(rule, request, "", inside, None)]


def _is_of_a_job(book: Book, name: str) -> bool:
    return name in book.questions and bool(book.questions[name].rows or book.questions[name].is_text)


def _is_inside(book: Book, request: Request, rule: Rule, example: Example) -> bool:
    return _side(book, request, rule, example) is True


def _side(book: Book, request: Request, rule: Rule, example: Example) -> bool | None:
    """Whether the rule is behind the answer. None for a record or an answer that cannot be."""
    try:
        standing = request_standing(request, example.moment(book, request.act))
    except (InputError, ValueError, OverflowError):
        return None
    # Another key leaves an answer naming no row, or a lookup with none.
    lacks_rows = any(name in book.lookups or _is_of_a_job(book, name) for name in standing.about)
    if standing.doubt == "assumption" or example.is_out_of_range(book, standing) or lacks_rows:
        return None
    return any(each.rule is rule for each in standing.reasons)


def _crossings(
    book: Book, inside: Example, side: Callable[[Example], bool | None]
) -> Iterator[tuple[str, Example, Example]]:
    for act in book.acts:
        granted = tuple(sorted({*inside.granted} ^ {act}))
        if side(outside := replace(inside, granted=granted)) is False:
            yield f"whether {act} was granted", inside, outside
    for name, type_, given, put in _dials(book, inside):
        if others := type_.domain or (type_ == TEXT and [f"other-{given}"]):
            yield from ((name, inside, put(each)) for each in others if side(put(each)) is False)
            continue
        for direction in (1, -1):
            moved = partial(_moved, book, type_, given, put, direction)
            if steps := _last_inside(moved, side):
                yield name, moved(steps[0]), moved(steps[1])


def _dials(book: Book, example: Example) -> Iterator[tuple[str, Type, Any, Put]]:
    """Each single value of an example, with the way to put another in its place."""

    def within(name: str, type_: Type, given: Any, put: Put) -> Iterator[tuple[str, Type, Any, Put]]:
        if type_.kind == "list":
            for place, item in enumerate(given):
                fields = {
                    name: each for name, each in type_.fields.items() if (name, each) != (type_.key, TEXT)
                }
                yield from among(fields, item, partial(_put_at, put, given, place))
        elif type_.of:
            yield from among(dict.fromkeys(given, type_.of), given, put)
        else:
            yield name, type_, given, put

    def among(
        types: Mapping[str, Type], given: Mapping[str, Any], put: Put
    ) -> Iterator[tuple[str, Type, Any, Put]]:
        for name in (each for each in types if each in given):
            yield from within(name, types[name], given[name], partial(_put_as, put, given, name))

    yield from among(book.facts, example.facts, lambda facts: replace(example, facts=facts))
    yield from among(book.account, example.account, lambda account: replace(example, account=account))
    tables = {
        name: Type("map", of=each.type) if each.by else each.type for name, each in book.lookups.items()
    }
    yield from among(tables, example.lookups, lambda lookups: replace(example, lookups=lookups))
    questions = {name: each.type for name, each in book.questions.items() if not each.rows}
    yield from among(questions, example.say, lambda say: replace(example, say=say))
    yield (
        "the time",
        DATETIME,
        example.at.isoformat(),
        lambda at: replace(example, at=datetime.fromisoformat(at)),
    )


def _put_as(put: Put, given: Mapping[str, Any], name: str, value: Any) -> Example:
    return put({**given, name: value})


def _put_at(put: Put, given: list[Any], place: int, value: Any) -> Example:
    return put([*given[:place], value, *given[place + 1 :]])


def _moved(book: Book, type_: Type, given: Any, put: Put, direction: int, steps: int) -> Example:
    conventions = book.conventions
    unit = {"money": conventions.unit, "decimal": Decimal("0.01")}.get(type_.kind, 1)
    value = read_value(type_, given, "", conventions) + direction * steps * unit
    return put(as_json(outward(type_, value, conventions)))


def _last_inside(
    moved: Callable[[int], Example], side: Callable[[Example], bool | None]
) -> tuple[int, int] | None:
    """The two neighbouring steps between which the rule stops holding, by doubling and then halving."""

    def at(steps: int) -> bool | None:
        try:
            return side(moved(steps))
        except (ValueError, OverflowError):
            return None

    near, far = 0, 1
    while at(far):
        if far > FARTHEST:
            return None
        near, far = far, far * 2
    while far - near > 1:
        middle = (near + far) // 2
        near, far = (middle, far) if at(middle) else (near, middle)
    return (near, far) if at(far) is False else None
