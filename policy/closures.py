"""From an `Expression` to a function of the state.

Logic has three values. `Unknown` spreads through everything that needs it, and stops where it
cannot matter: `False and x` is false whatever `x` is.
"""

import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor, prod
from typing import Any

from policy.conventions import Conventions, PastCalendar, add_months
from policy.expression import COMPARISONS, Expression, Unsolvable, turning_clock
from policy.types import KEY, Unknown, outward

State = dict[str, Any]
"""Each fact, claim and choice by name, `now`, `today`, `item`, and the keys below."""
Closure = Callable[[State], Any]

GRANTED = "#granted"
"""Pairs of an act and the key of its item, or None for the whole record."""
TURNS = "#turns"
"""A set to which each comparison with the clock adds the instants at which it would turn.

A result can change with time only when a comparison that was evaluated turns. So one evaluation
yields the next deadline, and nothing is searched for.
"""

MAX_ROWS = 1024

CALENDAR = "the calendar beyond its last day"
ARITHMETIC = "a result that can be computed"
_INCOMPUTABLE = (ArithmeticError, ValueError, OSError)

_PLAIN: dict[str, Callable[..., Any]] = {
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "min": min,
    "max": max,
    "index": operator.getitem,
    "band": lambda bands, number: next(value for below, value in bands if below is None or number < below),
    "add_months": add_months,
}


def compile_expression(expression: Expression, conventions: Conventions) -> Closure:
    op, value = expression.op, expression.value
    args = [compile_expression(arg, conventions) for arg in expression.args]
    match op:
        case "const":
            return lambda _: value
        case "name" | "local":
            return operator.itemgetter(value)
        case "now" | "today":
            return operator.itemgetter(op)
        case "granted":
            return lambda state: bool(state[GRANTED]) and any(act == value for act, _ in state[GRANTED])
        case "field":
            return _strict(operator.itemgetter(value), args)
        case "not":
            return _negation(args[0])
        case "and" | "or":
            return _connective(args[0], args[1], decisive=op == "or")
        case "if":
            return _choice(*args)
        case "any" | "all" | "sum":
            return _loop(op, value, *args)
        case "share" | "day_of" | "add_business_days":
            return _strict(getattr(conventions, op), args)
    if op in COMPARISONS:
        # An unsolvable one can stand only in a value, which is then stated as of today.
        with suppress(Unsolvable):
            if clock := turning_clock(expression):
                return _clocked(_PLAIN[op], args[0], args[1], *clock, conventions)
        return _comparison(_PLAIN[op], *args)
    return _strict(_PLAIN[op], args)


def compile_condition(expression: Expression, conventions: Conventions) -> Closure:
    """One that reads only a few bools and one_ofs becomes a truth table, filled in as it is used."""
    run = compile_expression(expression, conventions)
    leaves = [each for each in expression.walk() if not each.args and each.op != "const"]
    domains = {each.value: each.type.domain if each.op == "name" else () for each in leaves}
    # Each name may also be unknown.
    rows = prod(len(domain) + 1 for domain in domains.values())
    if not expression.args or not domains or not all(domains.values()) or rows > MAX_ROWS:
        return run
    row_of, table = operator.itemgetter(*domains), dict[object, object]()

    def look_up(state: State) -> Any:
        try:
            return table[row_of(state)]
        except KeyError:
            return table.setdefault(row_of(state), run(state))

    return look_up


def compile_value(expression: Expression, conventions: Conventions) -> Closure:
    """As `compile_expression`, but giving the `Value` that a decision reports."""
    inner, type_ = compile_expression(expression, conventions), expression.type

    def report(state: State) -> Any:
        value = inner(state)
        try:
            return value if type(value) is Unknown else outward(type_, value, conventions)
        except _INCOMPUTABLE:
            return Unknown([ARITHMETIC])

    return report


def was_granted(state: State, act: str) -> bool:
    """For the state's item, if it has one, and otherwise anywhere on the record."""
    item = state["item"]
    keys = (None, item[KEY]) if type(item) is dict else None
    return any(each == act and (keys is None or key in keys) for each, key in state[GRANTED])


def _missing(*values: Any) -> Unknown:
    return Unknown(name for value in values if type(value) is Unknown for name in value)


def _strict(function: Callable[..., Any], args: list[Closure]) -> Closure:
    def apply(state: State) -> Any:
        values = [arg(state) for arg in args]
        if Unknown in map(type, values):
            return _missing(*values)
        # A rule that cannot be computed is never skipped: it is in doubt, and goes to an agent.
        try:
            return function(*values)
        except PastCalendar:
            return Unknown([CALENDAR])
        except _INCOMPUTABLE:
            return Unknown([ARITHMETIC])

    return apply


def _comparison(test: Callable[[Any, Any], bool], left: Closure, right: Closure) -> Closure:
    def compare(state: State) -> Any:
        a, b = left(state), right(state)
        return _missing(a, b) if type(a) is Unknown or type(b) is Unknown else test(a, b)

    return compare


def _clocked(
    test: Callable[[Any, Any], bool],
    left: Closure,
    right: Closure,
    clock: str,
    slope: int,
    conventions: Conventions,
) -> Closure:
    def compare(state: State) -> Any:
        a, b = left(state), right(state)
        if type(a) is Unknown or type(b) is Unknown:
            return _missing(a, b)
        level = state[clock] - ((a - b) * slope if slope in (1, -1) else Fraction(a - b) / slope)
        for tick in (ceil(level), floor(level) + 1):
            if tick > state[clock]:
                with suppress(OverflowError, ValueError):  # beyond the year 9999
                    state[TURNS].add(tick if clock == "now" else conventions.start_of(tick))
        return test(a, b)

    return compare


def _negation(operand: Closure) -> Closure:
    def negate(state: State) -> Any:
        value = operand(state)
        return True if value is False else False if value is True else value

    return negate


def _connective(left: Closure, right: Closure, *, decisive: bool) -> Closure:
    neutral = not decisive

    def connect(state: State) -> Any:
        a = left(state)
        if a is decisive:
            return a
        b = right(state)
        return b if a is neutral or b is decisive else _missing(a, b)

    return connect


def _choice(test: Closure, then: Closure, otherwise: Closure) -> Closure:
    def choose(state: State) -> Any:
        truth = test(state)
        if type(truth) is not Unknown:
            return then(state) if truth else otherwise(state)
        a, b = then(state), otherwise(state)
        return a if a == b else _missing(truth, a, b)

    return choose


def _loop(op: str, variable: str, items: Closure, body: Closure) -> Closure:
    def fold(state: State) -> Any:
        members = items(state)
        if type(members) is Unknown:
            return members
        values = [body(state | {variable: member}) for member in members]
        if op != "sum" and (op == "any") in values:
            return op == "any"
        return _missing(*values) or (sum(values) if op == "sum" else op == "all")

    return fold
