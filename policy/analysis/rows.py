"""Lists, and answers that name their rows, in the solver's terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import z3

from policy.analysis.calendars import Term


@dataclass(frozen=True, slots=True)
class Items:
    length: Term
    members: Sequence[Any]
    """As many as the bound. Those past `length` do not count."""
    kept: Sequence[Term] | None = None
    """For a part of a list, which of the members are in it."""

    def __iter__(self) -> Iterator[tuple[Term, Any]]:
        """Each member, after whether it counts."""
        return zip(
            self.kept or (n < self.length for n in range(len(self.members))), self.members, strict=True
        )

    def keeping(self, tests: Sequence[Term]) -> "Items":
        kept = [z3.And(counts, test) for (counts, _), test in zip(self, tests, strict=True)]
        return Items(self.length, self.members, kept)


@dataclass(frozen=True, slots=True)
class RowAnswer:
    """What a customer says to a choice over rows. It is keys, so two books can read one answer."""

    is_given: Term
    keys: Items
    """Each a text. There is one, unless the choice has `many`."""
    count: Any
    """A function from a key to the number of pieces that are meant, or to 0 for all."""
    for_key: Any
    """For a choice with `each`, a function from a picked row's key to the key that is chosen for it."""
    fits: list[Term] = field(default_factory=list)
    """For each book that has read it, that it is an answer there."""


def first(cases: list[tuple[Term, Any]]) -> Any:
    """The value of the first case that holds, or else of the last."""
    *earlier, (_, value) = cases
    for test, then in reversed(earlier):
        value = _either(test, then, value)
    return value


def _either(test: Term, then: Any, otherwise: Any) -> Any:
    """`If`, over tables and lists as well as terms."""
    if z3.is_expr(then):
        return z3.If(test, then, otherwise)
    if isinstance(then, Items):
        members = [_either(test, *pair) for pair in zip(then.members, otherwise.members, strict=True)]
        return Items(z3.If(test, then.length, otherwise.length), members)
    if isinstance(then, dict):
        return {key: _either(test, each, otherwise[key]) for key, each in then.items()}
    return lambda number: _either(test, then(number), otherwise(number))
