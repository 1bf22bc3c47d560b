"""Which types each operator and function takes, and what it gives."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal

from policy.language.expression import Expression, negated
from policy.language.types import (
    BOOL,
    COMPOUND,
    DATE,
    DATETIME,
    DAYS,
    DECIMAL,
    DURATION,
    INT,
    MONEY,
    TEXT,
    YEARS,
    Type,
)
from policy.mistakes import InputError, quoted, unknown

_NUMBERS = (INT, DECIMAL, MONEY)  # each may stand for those after it
_NOUNS = {"bool": "a yes or no", "int": "a whole number", "money": "money", "days": "a number of days"}
_NOUNS |= {"one_of": "a one_of", "item": "an item", "bands": "a table", "map": "a table or map"}
_NOUNS |= {"text": "text", "each": 'a choice with "each"'}


def noun(type_: Type) -> str:
    return _NOUNS.get(type_.kind, f"a {type_.kind}")


def constant(value: int | Decimal) -> Expression:
    return Expression("const", INT if isinstance(value, int) else DECIMAL, value=value)


def expect(expression: Expression, where: str, *types: Type) -> Expression:
    if expression.type not in types:
        raise InputError(f"{where} needs {' or '.join(map(noun, types))}, not {noun(expression.type)}")
    return expression


def _retyped(expression: Expression, type_: Type) -> Expression:
    return Expression(expression.op, type_, expression.args, expression.value)


def _seconds(span: Expression) -> Expression:
    return Expression("*", DURATION, (span, constant(86400))) if span.type == DAYS else span


def _mismatch(verb: str, left: Expression, right: Expression) -> InputError:
    types = {left.type, right.type}
    if types == {DATE, DATETIME}:
        hint = "use today with dates and now with datetimes, or take date(...) of the datetime"
    elif INT in types and types & {DATE, DATETIME, DURATION, DAYS}:
        hint = "write days(n) or hours(n)"
    elif types == {DATE, DURATION}:
        hint = "a date moves by days(n)"
    elif DATE in types and any(each.kind == "one_of" for each in types):
        hint = 'write a date as date("2026-12-01")'
    elif BOOL in types:
        hint = 'write a yes or no alone, or after "not"'
    else:
        hint = "check the types under facts"
    return InputError(f"cannot {verb} {noun(left.type)} and {noun(right.type)}; {hint}")


def alike(left: Expression, right: Expression, verb: str) -> tuple[Type, Expression, Expression]:
    """The type that two values share, and both of them in it."""
    types = {left.type, right.type}
    if types <= set(_NUMBERS):
        return max(types, key=_NUMBERS.index), left, right
    if types == {DAYS, DURATION}:
        return DURATION, _seconds(left), _seconds(right)
    if left.type.kind == right.type.kind == "one_of":
        return Type("one_of", tuple(dict.fromkeys(left.type.options + right.type.options))), left, right
    if {each.kind for each in types} == {"text", "one_of"}:
        return TEXT, left, right
    if len(types) == 1 and left.type.kind not in COMPOUND:
        return left.type, left, right
    raise _mismatch(verb, left, right)


def compare(op: str, left: Expression, right: Expression) -> Expression:
    if op in (">", ">="):
        return compare(op.replace(">", "<"), right, left)
    if op == "!=":
        return negated(compare("==", left, right))
    shared, left, right = alike(left, right, "compare")
    if op != "==" and (shared.domain or shared == TEXT):
        raise InputError(f"{noun(shared)} has no order; use ==, != or in")
    if shared.kind == "one_of" and not set(left.type.options) & set(right.type.options):
        given, wanted = (left, right) if left.op == "const" else (right, left)
        raise InputError(unknown("option", given.type.options[0], wanted.type.options))
    return Expression(op, BOOL, (left, right))


def add(op: str, left: Expression, right: Expression) -> Expression:
    """`+` or `-`."""
    if op == "+" and right.type in (DATE, DATETIME):
        left, right = right, left
    if left.type == DATE and right.type == DAYS:
        return Expression(op, DATE, (left, right))
    if left.type == DATETIME and right.type in (DAYS, DURATION):
        return Expression(op, DATETIME, (left, _seconds(right)))
    verb = "add" if op == "+" else "subtract"
    shared, left, right = alike(left, right, verb)
    if shared.domain or shared == TEXT or (op == "+" and shared in (DATE, DATETIME)):
        raise _mismatch(verb, left, right)
    return Expression(op, {DATE: DAYS, DATETIME: DURATION}.get(shared, shared), (left, right))


def multiply(left: Expression, right: Expression) -> Expression:
    types = {left.type, right.type}
    if types == {MONEY, DECIMAL}:
        return Expression("share", MONEY, (left, right, constant(1)))
    if types <= {INT, DECIMAL}:
        return Expression("*", DECIMAL if DECIMAL in types else INT, (left, right))
    if INT in types and types & {MONEY, DAYS, DURATION}:
        return Expression("*", (types - {INT}).pop(), (left, right))
    raise _mismatch("multiply", left, right)


def negative(operand: Expression) -> Expression:
    if operand.op == "const" and operand.type in _NUMBERS:
        return Expression("const", operand.type, value=-operand.value)
    return multiply(constant(-1), operand)


def look_up(table: Expression, key: Expression) -> Expression:
    if table.type.of is None:
        raise InputError(f"only a table or a map takes [...], not {noun(table.type)}")
    if table.type.kind == "lookup":
        if key.type.kind not in ("text", "one_of", "int"):
            raise InputError(f"a lookup's key is text, a one_of or a whole number, not {noun(key.type)}")
        return Expression("lookup", table.type.of, (key,), table.value)
    if table.type.kind == "each":
        if key.type.kind != "item":
            raise InputError(f'a choice with "each" is looked up by a picked row, not by {noun(key.type)}')
        return Expression("for_row", table.type.of, (table, key))
    if table.type.kind == "bands":
        return Expression("band", table.type.of, (table, expect(key, "a table of bands", *_NUMBERS)))
    if key.type.kind != "one_of":
        raise InputError(f"this table is looked up by a one_of, not by {noun(key.type)}")
    for option in key.type.options:
        if option not in table.type.options:
            raise InputError(f"the table has no entry for {quoted(option)}; add one")
    return Expression("index", table.type.of, (table, key))


def extreme(op: str, first: Expression, *rest: Expression) -> Expression:
    """`min` or `max`."""
    for other in rest:
        shared, first, other = alike(first, other, "compare")
        if shared.domain or shared == TEXT:
            raise InputError(f"{noun(shared)} has no order, so no {op}")
        first = Expression(op, shared, (first, other))
    return first


def to_date(given: Expression) -> Expression:
    if given.op == "const" and isinstance(given.value, str):
        try:
            day = date.fromisoformat(given.value)
        except ValueError:
            day = date.min
        if day.year not in YEARS:
            raise InputError(f'{quoted(given.value)} is not a date; write it as "2026-12-01"')
        return Expression("const", DATE, value=day.toordinal())
    if given.op == "now":
        return Expression("today", DATE)
    if expect(given, "this function", DATE, DATETIME).type == DATETIME:
        return Expression("day_of", DATE, (given,))
    return given


def _money(amount: Expression) -> Expression:
    return Expression("share", MONEY, (expect(amount, "money", *_NUMBERS), constant(1), constant(1)))


def _percent(amount: Expression, rate: Expression) -> Expression:
    args = expect(amount, "percent", *_NUMBERS), expect(rate, "percent's rate", INT, DECIMAL), constant(100)
    return Expression("share", MONEY, args)


def _prorate(amount: Expression, part: Expression, whole: Expression) -> Expression:
    shared, part, whole = alike(part, whole, "prorate by")
    if shared not in (*_NUMBERS, DAYS, DURATION):
        raise InputError(
            f"prorate needs a part and a whole that are numbers or durations, not {noun(shared)}"
        )
    return Expression("share", MONEY, (expect(amount, "prorate", *_NUMBERS), part, whole))


def _later(op: str) -> Callable[[Expression, Expression], Expression]:
    return lambda start, count: Expression(op, DATE, (to_date(start), expect(count, op, INT)))


FUNCTIONS: dict[str, tuple[tuple[str, ...], Callable[..., Expression]]] = {
    "date": (("text",), to_date),
    "hours": (("n",), lambda n: Expression("*", DURATION, (expect(n, "hours", INT), constant(3600)))),
    "days": (("n",), lambda n: _retyped(expect(n, "days", INT), DAYS)),
    "days_between": (
        ("start", "end"),
        lambda start, end: Expression("-", INT, (to_date(end), to_date(start))),
    ),
    "add_months": (("date", "n"), _later("add_months")),
    "add_business_days": (("date", "n"), _later("add_business_days")),
    "money": (("n",), _money),
    "percent": (("amount", "rate"), _percent),
    "prorate": (("amount", "part", "whole"), _prorate),
}
