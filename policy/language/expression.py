"""The typed tree that a condition or a value is parsed into, and what can be read off it.

| op | args | value |
|---|---|---|
| `const` | | the value, in its inner form; a table is a dict, or a tuple of (below, value) bands |
| `name` | | a fact, claim, choice or signal, `item`, or `account.` and a fact |
| `lookup` | its key, if it has `by` | the lookup |
| `for_row` | a choice with `each`, a row | |
| `filter` | list, condition | the loop's variable |
| `local` | | a loop's variable |
| `now`, `today` | | |
| `granted` | | the act |
| `field` | item | the field's name |
| `index`, `band` | table or map, key | |
| `not`, `and`, `or` | one, two, two | |
| `if` | condition, then, else | |
| `==`, `<`, `<=` | two | |
| `+`, `-`, `*`, `min`, `max` | two | |
| `share` | amount, part, whole: amount x part / whole, rounded to the currency | |
| `any`, `all`, `sum` | list, body | the loop's variable |
| `day_of` | datetime | |
| `add_months`, `add_business_days` | date, count | |
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from policy.language.types import BOOL, Type

COMPARISONS = ("==", "<", "<=")
CLOCKS = ("now", "today")


@dataclass(frozen=True, slots=True, eq=False)
class Expression:
    op: str
    type: Type
    args: tuple["Expression", ...] = ()
    value: Any = None
    size: int = field(init=False)
    depth: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", 1 + sum(arg.size for arg in self.args))
        object.__setattr__(self, "depth", 1 + max((arg.depth for arg in self.args), default=0))

    def walk(self) -> Iterator["Expression"]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def names(self) -> frozenset[str]:
        return frozenset(each.value for each in self.walk() if each.op in ("name", "lookup"))

    def reads_clock(self) -> bool:
        return any(each.op in CLOCKS for each in self.walk())


TRUE = Expression("const", BOOL, value=True)


def negated(condition: Expression) -> Expression:
    return Expression("not", BOOL, (condition,))


def joined(op: str, conditions: list[Expression]) -> Expression:
    """`and` or `or` over one or more, as a balanced tree, so that a long list is not a deep one."""
    if len(conditions) == 1:
        return conditions[0]
    middle = len(conditions) // 2
    return Expression(op, BOOL, (joined(op, conditions[:middle]), joined(op, conditions[middle:])))


def all_of(*conditions: Expression) -> Expression:
    return joined("and", [each for each in conditions if each is not TRUE] or [TRUE])


class Unsolvable(Exception):
    """The clock is used in a way that gives no single time at which the answer turns."""


def slopes(expression: Expression) -> dict[str, int]:
    """How much an expression grows with each tick of the clocks in it. For a comparison, left less right."""
    op, args = expression.op, expression.args
    if op in CLOCKS:
        return {op: 1}
    # A condition inside it is level between the times at which its own comparisons turn.
    inner = [{} if arg.type == BOOL else slopes(arg) for arg in args]
    if not any(inner):
        return {}
    if op in ("+", "-", *COMPARISONS):
        sign = 1 if op == "+" else -1
        total = {clock: inner[0].get(clock, 0) + sign * inner[1].get(clock, 0) for clock in CLOCKS}
        return {clock: slope for clock, slope in total.items() if slope}
    if op == "*":
        for factor, other in ((args[0], inner[1]), (args[1], inner[0])):
            if factor.op == "const" and isinstance(factor.value, int) and factor.value:
                return {clock: slope * factor.value for clock, slope in other.items()}
    raise Unsolvable


def turning_clock(comparison: Expression) -> tuple[str, int] | None:
    """The one clock that a comparison turns on, with its slope."""
    found = slopes(comparison)
    if len(found) > 1:
        raise Unsolvable
    return found.popitem() if found else None


def is_solvable(expression: Expression) -> bool:
    """Whether it holds still between times that can be computed, as every condition must."""
    try:
        for each in expression.walk():
            if each.op in COMPARISONS:
                turning_clock(each)
        return expression.type == BOOL or not slopes(expression)
    except Unsolvable:
        return False


def grants_read(condition: Expression, *, helping: bool) -> Iterator[str]:
    """The acts whose grant could make a condition true (`helping`), or false."""
    match condition.op:
        case "granted" if helping:
            yield condition.value
        case "granted":
            pass
        case "not":
            yield from grants_read(condition.args[0], helping=not helping)
        case "and" | "or":
            for arg in condition.args:
                yield from grants_read(arg, helping=helping)
        case _:
            yield from (each.value for each in condition.walk() if each.op == "granted")
