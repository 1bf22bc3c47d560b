"""Every record, account, lookup, answer, grant and time at once, as the solver's variables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

import z3

from policy.analysis.calendars import DAY, Calendars, Term
from policy.analysis.rows import Items, RowAnswer
from policy.analysis.shared_types import shared_types, types_of
from policy.analysis.texts import CODES, Texts
from policy.book import Book, Formula
from policy.language.expression import COMPARISONS, Expression
from policy.language.types import INT, KEY, TEXT, YEARS, Type
from policy.mistakes import InputError

LIST_BOUND = 5
MAX_LIST_BOUND = 25
"""A book that counts a list against a number is proved to one past that number, up to this."""

_DAYS = date(YEARS[0], 1, 1).toordinal(), date(YEARS[-1], 12, 31).toordinal()
_INSTANTS = DAY, int(datetime(YEARS[-1], 1, 1, tzinfo=UTC).timestamp())
_LARGEST = 10**15 - 1
_RANGES = {"date": _DAYS, "datetime": _INSTANTS, "duration": (0, 10**9 - 1), "text": CODES}

Variables = Callable[[Any], Term]
"""Gives the next variable of a sort."""


class Fetched(NamedTuple):
    name: str
    key: Term
    rows: Items


class World:
    """Several books may share one, as long as their names have the same types."""

    def __init__(self, books: Sequence[Book], at: datetime) -> None:
        """Examples are looked for near `at`."""
        self.books, self.book = books, books[-1]
        self.axioms: list[Term] = []
        self.plain: list[Term] = []
        """Keep an example from where a calendar's bounds are loose, or a result cannot be computed."""
        self.calendars = Calendars(self.axioms, self.plain)
        self.types = shared_types(books)
        counted = max((each for book in books for each in _counts(book)), default=0)
        self.bound = min(max(LIST_BOUND, counted + 1), MAX_LIST_BOUND)
        self.counts_further = counted >= MAX_LIST_BOUND
        facts = {name for book in books for name in book.facts}
        questions = [each for book in books for each in book.questions.values() if each.name not in facts]
        self.questions = {each.name: each for each in questions}
        self.lookups = {name: each for book in books for name, each in book.lookups.items()}
        self.texts = Texts([each for each in questions if each.is_text], self.axioms)
        self.unit = max(book.conventions.unit for book in books)
        self.near = self.book.conventions.instant(at)
        self.fetched: dict[tuple[str, int], Fetched] = {}
        """Each key under which a lookup has been read."""
        self._functions: dict[str, list[Any]] = {name: [] for name in self.lookups}
        self._reads_keys = any(map(_reads_keys, books))
        if self._reads_keys:
            _check_keys(books)
        self.values = {name: self.any_value(name) for name in self.types if name not in self.lookups}
        self.now = self._between(*_INSTANTS)
        self.granted = {act: z3.FreshBool(act) for book in books for act in book.acts}
        self.item: Term = None
        """The place in its list of the item that is asked about. None lets the first stand for any."""

    def asked_again(self, facts: Mapping[str, Any], granted: Mapping[str, Term]) -> "World":
        """The same record but for `facts`, with a time, answers and an item of its own."""
        again = copy(self)
        again.values = {**self.values, **facts, **{name: self.any_value(name) for name in self.questions}}
        again.now, again.granted = self._between(*_INSTANTS), dict(granted)
        again.item = self._between(0, self.bound - 1)
        return again

    def any_value(self, name: str) -> Any:
        question = self.questions.get(name)
        if question and question.rows:
            most = self.bound if question.rows.many else 1
            keys = Items(self._between(1, most), [self._declare(TEXT) for _ in range(most)])
            count, for_key = (z3.FreshFunction(z3.IntSort(), z3.IntSort()) for _ in range(2))
            self.axioms += [z3.And(count(each) >= 0, count(each) < 10**9) for each in keys.members]
            return RowAnswer(z3.FreshBool(), keys, count, for_key)
        value = self._declare(self.types[name])
        if question and question.is_text:
            self.texts.answer(name, value)
        return value

    def rows(self, name: str, key: Term = None) -> Items:
        """A lookup's. Each of their values is a function of the key, so equal keys give the same rows."""
        key = z3.IntVal(0) if key is None else key
        functions = self._functions[name]
        made = iter([*functions])

        def variable(sort: Any) -> Term:
            if (function := next(made, None)) is None:
                functions.append(function := z3.FreshFunction(z3.IntSort(), sort))
            return function(key)

        if (name, key.get_id()) not in self.fetched:
            self.fetched[name, key.get_id()] = Fetched(name, key, self._declare(self.types[name], variable))
        return self.fetched[name, key.get_id()].rows

    def bounds(self) -> list[str]:
        lists = [
            f"{name}, for each {by}" if name in self.lookups and (by := self.lookups[name].by) else name
            for name, type_ in self.types.items()
            if type_.kind == "list" and name not in self.questions
        ]
        return [f"the proofs hold for up to {self.bound} entries in {name}" for name in lists]

    def option(self, name: str) -> Term:
        return self.texts.constant(name)

    def as_text(self, type_: Type, key: Term) -> Term:
        return self.texts.of_number(key) if type_ == INT else key

    def _between(self, least: int, most: int, variable: Variables = z3.FreshConst) -> Term:
        number = variable(z3.IntSort())
        self.axioms += [number >= least, number <= most]
        return number

    def _declare(self, type_: Type, variable: Variables = z3.FreshConst) -> Any:
        match type_.kind:
            case "bool":
                return variable(z3.BoolSort())
            case "one_of":
                chosen = variable(z3.IntSort())
                self.axioms.append(z3.Or([chosen == self.option(each) for each in type_.options]))
                return chosen
            case "decimal":
                number = variable(z3.RealSort())
                self.axioms += [number >= -_LARGEST, number <= _LARGEST]
                return number
            case "money":
                return z3.ToReal(self._between(-_LARGEST, _LARGEST, variable)) * z3.RealVal(f"{self.unit:f}")
            case "map":
                assert type_.of
                return {key: self._declare(type_.of, variable) for key in type_.options}
            case "list":
                return self._list(type_, variable)
        least, most = _RANGES.get(type_.kind, (-_LARGEST, _LARGEST))
        return self._between(least, most, variable)

    def _list(self, type_: Type, variable: Variables) -> Items:
        members = [
            {name: self._declare(each, variable) for name, each in type_.fields.items()}
            for _ in range(self.bound)
        ]
        items, field = Items(self._between(0, self.bound, variable), members), type_.key or ""
        distinct = [field] if field in type_.fields else []
        for place, member in enumerate(members, 1):
            if not (field and self._reads_keys):
                member[KEY] = self.option(str(place))
            elif field in type_.fields and type_.fields[field].kind in ("text", "one_of", "int"):
                member[KEY] = self.as_text(type_.fields[field], member[field])
            else:
                member[KEY] = self._declare(TEXT, variable)
                distinct += [KEY] * (place == 1)
        self.axioms += [
            z3.Implies(later < items.length, members[later][name] != member[name])
            for name in distinct
            for later in range(self.bound)
            for member in members[:later]
        ]
        return items


def _formulas(book: Book) -> Iterator[Formula]:
    """All that the proofs translate."""
    yield from book.assumptions
    yield from filter(None, [book.record.ceiling])
    yield from (event.possible for event in book.events.values())
    for act in book.acts.values():
        yield from filter(None, (act.pays_unstated, *act.takes.values()))
    for rows in filter(None, (each.rows for each in book.questions.values())):
        yield from filter(None, (rows.source, rows.where))
    for rule in (*book.rules, *book.statements.values()):
        yield from (rule.when, *rule.values.values())


def _parts(book: Book) -> Iterator[Expression]:
    return (part for formula in _formulas(book) for part in formula.expression.walk())


def _reads_keys(book: Book) -> bool:
    """If not, an entry's place can serve as its key."""
    return book.has_row_choices or any(part.op == "field" and part.value == KEY for part in _parts(book))


def _check_keys(books: Sequence[Book]) -> None:
    keys: dict[str, str | None] = {}
    for name, type_ in (each for book in books for each in types_of(book).items()):
        if keys.setdefault(name, type_.key) != type_.key:
            raise InputError(f'"{name}" has another "key" in each book, so their answers cannot be compared')


def _counts(book: Book) -> Iterator[int]:
    """The numbers that a count over a list is compared with."""
    for part in _parts(book):
        if part.op in (*COMPARISONS, "band") and any(map(_is_count, part.walk())):
            for each in part.args:
                edges = (
                    [below for below, _ in each.value if below]
                    if each.op == "const" and each.type.kind == "bands"
                    else []
                )
                yield from map(int, [each.value] if each.op == "const" and each.type == INT else edges)


def _is_count(expression: Expression) -> bool:
    if expression.op != "sum":
        return False
    body = expression.args[1]
    return (body.args[1] if body.op == "if" else body).op == "const"
