"""From an `Expression` to a function of the state.

Logic has three values. `Unknown` spreads through everything that needs it, and stops where it
cannot matter: `False and x` is false whatever `x` is.
"""

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import compress, count
from math import ceil, floor
from types import CodeType
from typing import Any, cast

from policy.language.conventions import Conventions, PastCalendar, add_months
from policy.language.expression import CLOCKS, COMPARISONS, Expression, Unsolvable, turning_clock
from policy.language.text import Erased
from policy.language.types import KEY, Unknown, outward

State = dict[str, Any]
"""Each fact, claim and choice by name, `now`, `today`, `item`, and the keys below."""
Closure = Callable[[State], Any]

GRANTED = "#granted"
"""Pairs of an act and the key of its item, or None for the whole record."""
TABLES = "#tables"
"""A function from a lookup's name and a key to its rows."""
ROW = "#row"
"""The row that a choice's `where` is tried on."""
TURNS = "#turns"
"""A set to which each comparison with the clock adds the instants at which it would turn.

A result can change with time only when a comparison that was evaluated turns. So one evaluation
yields the next deadline, and nothing is searched for.
"""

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
    "for_row": lambda chosen, row: chosen.get(row[KEY], Unknown([ARITHMETIC])),
    "band": lambda bands, number: next(value for below, value in bands if below is None or number < below),
    "add_months": add_months,
}


# The commonest operators are written out as Python, which is several times faster than a closure for each.
# X and Y stand for the operands, and A and B for variables of the operator's own.
_INLINE = {
    "not": "(True if (A := X) is False else False if A is True else A)",
    "and": "(A if (A := X) is False else B if (B := Y) is False or A is True else missing(A, B))",
    "or": "(A if (A := X) is True else B if (B := Y) is True or A is False else missing(A, B))",
} | {
    op: f"(missing(A, B) if (type(A := X) is Unknown) | (type(B := Y) is Unknown) else A {op} B)"
    for op in COMPARISONS
}
_PLACE = re.compile(r"\b[ABXY]\b")


def compile_expression(expression: Expression, conventions: Conventions) -> Closure:
    """Nothing of the book's text gets into the Python: names and constants are bound as variables."""
    scope: dict[str, Any] = {"Unknown": Unknown, "missing": _missing, "GRANTED": GRANTED}
    numbers = count()

    def bound(value: object) -> str:
        scope[name := f"k{next(numbers)}"] = value
        return name

    def python(node: Expression) -> str:
        match node.op:
            case "const":
                return bound(node.value)
            case "name" | "local" | "now" | "today":
                return f"state[{bound(node.value or node.op)}]"
            case "granted":
                return f"({bound(_is_granted(node.value))}(state) if state[GRANTED] else False)"
        if closure := _closure(node, conventions):
            return f"{bound(closure)}(state)"
        places = dict(zip("XY", map(python, node.args), strict=False))
        places |= {each: f"v{next(numbers)}" for each in "AB"}
        return _PLACE.sub(lambda found: places[found[0]], _INLINE[node.op])

    return cast(Closure, eval(_code(python(expression)), scope))


@lru_cache(maxsize=1024)
def _code(python: str) -> CodeType:
    """With their names and constants taken out, most of a book's expressions read the same."""
    return compile(f"lambda state: {python}", "<book>", "eval")


def _closure(expression: Expression, conventions: Conventions) -> Closure | None:
    """None for what is written inline."""
    op, value, clock = expression.op, expression.value, None
    if op in COMPARISONS:
        # An unsolvable one can stand only in a value, which is then stated as of today.
        with suppress(Unsolvable):
            clock = turning_clock(expression)
    if op in _INLINE and not clock:
        return None
    args = [compile_expression(arg, conventions) for arg in expression.args]
    if clock:
        return _clocked(_PLAIN[op], args[0], args[1], *clock, conventions)
    match op:
        case "field":
            return _strict(operator.itemgetter(value), args)
        case "if":
            return _choice(*args)
        case "lookup":
            return _looked_up(value, *args)
        case "any" | "all" | "sum" | "filter":
            return _remembered(_loop(op, value, *args), _keys_read(expression))
        case "share" | "day_of" | "add_business_days":
            return _strict(getattr(conventions, op), args)
    return _strict(_PLAIN[op], args)


def _looked_up(name: str, key: Closure | None = None) -> Closure:
    def rows(state: State) -> Any:
        value = key and key(state)
        if type(value) is Unknown:
            return value
        return state[TABLES](name, value if value is None or type(value) is Erased else str(value))

    return rows


def _is_granted(act: str) -> Closure:
    def is_granted(state: State) -> bool:
        return (act, None) in state[GRANTED] or any(each == act for each, _ in state[GRANTED])

    return is_granted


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
        if op == "filter":
            return _missing(*values) or tuple(compress(members, values))
        if op != "sum" and (op == "any") in values:
            return op == "any"
        return _missing(*values) or (sum(values) if op == "sum" else op == "all")

    return fold


def _keys_read(expression: Expression) -> set[str]:
    match expression.op:
        case "name" | "local":
            return {expression.value}
        case "now" | "today":
            return {*CLOCKS, TURNS}
        case "granted":
            return {GRANTED}
        case "lookup":
            return {TABLES}.union(*map(_keys_read, expression.args))
        case "any" | "all" | "sum" | "filter":
            return _keys_read(expression.args[0]) | (_keys_read(expression.args[1]) - {expression.value})
    return {key for arg in expression.args for key in _keys_read(arg)}


def _remembered(loop: Closure, keys: set[str]) -> Closure:
    """Each item of a list is tried in turn, and a loop over the same list must not run again for each."""
    last: tuple[list[Any], Any] | None = None

    def recall(state: State) -> Any:
        nonlocal last
        read, known = [*map(state.get, keys)], last
        if known is None or not all(map(operator.is_, read, known[0])):
            known = last = read, loop(state)
        return known[1]

    return recall
