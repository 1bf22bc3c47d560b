"""From an `Expression` to the solver's terms. It mirrors `closures.py`, for records that lack nothing.

A choice over rows may have no answer all the same, since it may have no rows. Its value is then arbitrary,
and `knows` says whether an expression's depends on it.
"""

import operator
from collections.abc import Callable, Collection, Mapping
from copy import copy
from decimal import Decimal
from functools import reduce
from typing import Any

import z3

from policy.analysis.calendars import Term
from policy.analysis.choices import Chosen, choose, has_row, row_for
from policy.analysis.rows import first
from policy.analysis.world import World
from policy.book import Book, Event
from policy.language.expression import Expression
from policy.language.types import INT, MONEY

SURE = z3.BoolVal(True)
"""What `knows` gives where nothing can be unknown, so that this can be seen without the solver."""

_LOOPS = ("any", "all", "sum", "filter")
_PLAIN: dict[str, Callable[..., Term]] = {
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    "+": operator.add,
    "-": operator.sub,
    "not": z3.Not,
    "and": z3.And,
    "or": z3.Or,
    "if": z3.If,
    "min": lambda a, b: z3.If(a <= b, a, b),
    "max": lambda a, b: z3.If(a >= b, a, b),
}


class Translation:
    """One book's expressions at one moment of a world."""

    def __init__(self, book: Book, world: World, *, has_record: bool = True) -> None:
        self.book = book
        self.world = world
        self._values = world.values
        self._unit = z3.RealVal(f"{book.conventions.unit:f}")
        self._over_rows = {name for name, each in book.questions.items() if each.rows}
        self._may_lack = self._over_rows.union(() if has_record else book.facts)
        # Rows are chosen once, before any event and outside any loop.
        self._start, self._chosen = self, dict[str, Chosen]()
        self._forget()

    def _forget(self) -> None:
        self._done: dict[Expression, Any] = {}
        self._known: dict[Expression, Term] = {}
        self._turns: dict[Expression, list[tuple[Term, Translation]]] = {}

    def having(self, values: Mapping[str, Any]) -> "Translation":
        other = copy(self)
        other._values = {**self._values, **values}
        other._forget()
        return other

    def without_record(self) -> "Translation":
        return type(self)(self.book, self.world, has_record=False)

    def after(self, event: Event) -> "Translation":
        return self.having({name: self.constant_for(name, value) for name, value in event.sets.items()})

    def chosen(self, name: str) -> Chosen:
        if name not in self._chosen:
            self._chosen[name] = choose(self._start, self.book.questions[name])
        return self._chosen[name]

    def constant_for(self, name: str, value: Any) -> Term:
        return self._constant(value, self.world.types[name].kind in ("money", "decimal"))

    def for_item(self, per: str | None) -> "Translation":
        """The first can stand for any, since nothing in the language depends on a list's order."""
        if not per:
            return self
        members, place = self._values[per].members, self.world.item
        item = members[0] if place is None else first([(place == n, each) for n, each in enumerate(members)])
        return self.having({"item": item})

    def in_range(self, names: Collection[str]) -> list[Term]:
        """One term for each limit on the claims and choices among `names`."""
        terms = []
        for name, question in ((name, each) for name, each in self.book.questions.items() if name in names):
            if question.rows:
                terms.append(z3.Not(self.chosen(name).is_misfit))
            elif question.is_text:
                terms.append(self.world.texts.admitted(question, self._values[name]))
            else:
                edges = ((operator.ge, question.least), (operator.le, question.most))
                terms += [
                    within(self._values[name], self.constant_for(name, edge))
                    for within, edge in edges
                    if edge is not None
                ]
        return terms

    def assumed(self) -> Term:
        return z3.And([self.maybe(each.expression) for each in self.book.assumptions])

    def surely(self, condition: Expression) -> Term:
        known = self.knows(condition)
        return self(condition) if known is SURE else z3.And(known, self(condition))

    def maybe(self, condition: Expression) -> Term:
        known = self.knows(condition)
        return self(condition) if known is SURE else z3.Implies(known, self(condition))

    def knows(self, expression: Expression) -> Term:
        """Whether the evaluator has a value for it."""
        if not self._may_lack:
            return SURE
        if expression not in self._known:
            is_sure = self._may_lack.isdisjoint(expression.names())
            self._known[expression] = SURE if is_sure else self._knows(expression)
        return self._known[expression]

    def _knows(self, expression: Expression) -> Term:
        op, args = expression.op, expression.args
        if op == "name":
            is_chosen = expression.value in self._over_rows
            return self.chosen(expression.value).is_known if is_chosen else z3.BoolVal(False)
        if op in _LOOPS:
            body, turns = args[1], self._each_turn(expression)
            ways = [z3.And([z3.Implies(counts, each.knows(body)) for counts, each in turns])]
            if op in ("any", "all"):
                ways += [z3.And(counts, each._is(body, op == "any")) for counts, each in turns]
            return z3.And(self.knows(args[0]), z3.Or(ways))
        known = [self.knows(arg) for arg in args]
        match op:
            case "and" | "or":
                return z3.Or(z3.And(known), *(self._is(arg, op == "or") for arg in args))
            case "if":
                test, then, otherwise = map(self, args)
                return z3.If(known[0], z3.If(test, *known[1:]), z3.And(*known[1:], then == otherwise))
            case "for_row":
                return z3.And(*known, has_row(*map(self, args)))
        return z3.And(known)

    def _is(self, condition: Expression, truth: bool) -> Term:
        return z3.And(self.knows(condition), self(condition) == truth)

    def reported(self, expression: Expression) -> Term:
        """A value as a decision gives it. Money is a count of cents, since integers suit the solver."""
        if expression.op == "share":
            return self._share(expression)
        if expression.type != MONEY:
            return self(expression)
        if is_rounded(expression) and expression.op not in ("name", "field"):
            # Rounding would change nothing, and rounding a sum can keep the solver busy for good.
            return z3.simplify(self(expression) / self._unit)
        return self._units(self(expression))

    def __call__(self, expression: Expression) -> Any:
        if expression not in self._done:
            self._done[expression] = self._translate(expression)
        return self._done[expression]

    def _translate(self, expression: Expression) -> Any:
        op, value, world = expression.op, expression.value, self.world
        if op in _LOOPS:
            return self._loop(expression)
        args = [self(arg) for arg in expression.args]
        match op:
            case "const":
                return self._constant(value)
            case "name" if value in self._over_rows:
                return self.chosen(value).value
            case "name" | "local":
                return self._values[value]
            case "lookup":
                return world.rows(value, *(world.as_text(key.type, self(key)) for key in expression.args))
            case "for_row":
                return row_for(*args)
            case "now":
                return world.now
            case "today":
                return world.calendars.apply("day_of", self.book.conventions, world.now)
            case "day_of" | "add_months" | "add_business_days":
                return world.calendars.apply(op, self.book.conventions, *args)
            case "granted":
                return world.granted[value]
            case "field":
                return args[0][value]
            case "index":
                options = expression.args[1].type.options
                return first([(args[1] == world.option(each), args[0][each]) for each in options])
            case "band":
                return args[0](args[1])
            case "share":
                return z3.simplify(z3.ToReal(self._share(expression)) * self._unit)
            case "*":
                return _times(*args)
        return _PLAIN[op](*args)

    def _constant(self, value: Any, real: bool = False) -> Any:
        match value:
            case bool():
                return z3.BoolVal(value)
            case str():
                return self.world.option(value)
            case dict():
                return {key: self._constant(each) for key, each in value.items()}
            case tuple():
                return lambda number: first(
                    [
                        (below is None or number < self._constant(below), self._constant(each))
                        for below, each in value
                    ]
                )
        return z3.RealVal(f"{Decimal(value):f}") if real or isinstance(value, Decimal) else z3.IntVal(value)

    def _each_turn(self, loop: Expression) -> list[tuple[Term, "Translation"]]:
        if loop not in self._turns:
            rows = self(loop.args[0])
            self._turns[loop] = [(counts, self.having({loop.value: each})) for counts, each in rows]
        return self._turns[loop]

    def _loop(self, loop: Expression) -> Any:
        op, (items, body) = loop.op, loop.args
        terms = [(counts, each(body)) for counts, each in self._each_turn(loop)]
        if op == "filter":
            return self(items).keeping([term for _, term in terms])
        if op == "sum":
            return reduce(operator.add, (z3.If(counts, term, 0) for counts, term in terms))
        if op == "any":
            return z3.Or([z3.And(counts, term) for counts, term in terms])
        return z3.And([z3.Implies(counts, term) for counts, term in terms])

    def _share(self, expression: Expression) -> Term:
        amount, part, whole = map(self, expression.args)
        self.world.plain += [] if expression.args[2].op == "const" else [whole != 0]
        return self._units(_real(_times(amount, part)) / _real(whole))

    def _units(self, amount: Term) -> Term:
        units, half = z3.simplify(_real(amount) / self._unit), z3.RealVal("0.5")
        if z3.is_app_of(units, z3.Z3_OP_TO_REAL):
            return units.arg(0)
        floor, ceiling = z3.ToInt(units), -z3.ToInt(-units)
        tie_up, tie_down = z3.ToInt(units + half), -z3.ToInt(half - units)
        whole = {
            "floor": floor,
            "ceiling": ceiling,
            "up": z3.If(units >= 0, ceiling, floor),
            "down": z3.If(units >= 0, floor, ceiling),
            "half_up": z3.If(units >= 0, tie_up, tie_down),
            "half_down": z3.If(units >= 0, tie_down, tie_up),
            "half_even": z3.If(tie_up % 2 == 0, tie_up, tie_down),
        }[self.book.conventions.rounding]
        return z3.simplify(whole)


def is_rounded(amount: Expression) -> bool:
    """Whether it is surely a whole number of cents."""
    match amount.op:
        case _ if amount.type != MONEY:
            return amount.type == INT
        case "name" | "field" | "index" | "share":
            return True
        case "if" | "sum":
            return all(map(is_rounded, amount.args[1:]))
        case "+" | "-" | "*" | "min" | "max":
            return all(map(is_rounded, amount.args))
    return False


def _real(term: Term) -> Term:
    return z3.ToReal(term) if z3.is_int(term) else term


def _times(one: Term, other: Term) -> Term:
    """A product with a table's entry is spread over the table, which keeps it linear."""
    for table, factor in ((one, other), (other, one)):
        if z3.is_app_of(table, z3.Z3_OP_ITE) and _is_table(table):
            test, then, otherwise = table.children()
            return z3.If(test, _times(then, factor), _times(otherwise, factor))
    return one * other


def _is_table(term: Term) -> bool:
    if z3.is_app_of(term, z3.Z3_OP_ITE):
        return all(map(_is_table, term.children()[1:]))
    return bool(z3.is_int_value(term) or z3.is_rational_value(z3.simplify(term)))
