"""What many records have in common, so that a wording need not be reviewed again for each.

A situation is the evaluator's whole input, but for what cannot bear on a verdict: the record's name, the
time of day in a book that counts days, and each amount that rules only pass on. What holds with stand-ins
for those, which equal nothing else, holds with any.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from guard.reviewer import is_mere_name
from policy import Book, Decision, Money, Record, decide
from policy.types import MONEY, outward

NAME = "XQ7ZK"
_AMOUNT = 8_191_337


class _Bearing(NamedTuple):
    passed_on: tuple[str, ...]
    """The sums of money that no condition reads, no event sets and no value computes with."""
    others: tuple[str, ...]
    clock: str


@dataclass(frozen=True, slots=True)
class Situation:
    book: Book
    inputs: str
    example: Decision = field(compare=False, repr=False)

    def stand_in(self) -> Decision:
        example, record = self.example, self.example.record
        if record:
            facts = {**record.facts, **_stand_ins(example)}
            record = replace(record, reference=NAME, label=_label(record), facts=facts)
        return decide(
            self.book,
            example.request.name,
            record,
            at=example.moments[0].at,
            plan=example.plan,
            say=example.say,
            granted=example.granted,
        )

    def amounts(self) -> Iterator[tuple[Money, Money]]:
        """Each stand-in, with the example's own amount."""
        conventions, state = self.book.conventions, self.example.moments[0].state
        for name, amount in _stand_ins(self.example).items():
            yield outward(MONEY, amount, conventions), outward(MONEY, state[name], conventions)


def situation_of(decision: Decision) -> Situation:
    bearing, state, free = _bearing(decision.book), decision.moments[0].state, _stand_ins(decision)
    inputs = (
        decision.request.name,
        decision.record and _label(decision.record),
        decision.granted,
        [(moment.step, moment.state[bearing.clock]) for moment in decision.moments],
        [state[name] for name in bearing.others],
        [None if name in free else state[name] for name in bearing.passed_on],
    )
    return Situation(decision.book, repr(inputs), decision)


def _label(record: Record) -> str:
    return NAME if is_mere_name(record.label) else record.label


def _stand_ins(decision: Decision) -> dict[str, Decimal]:
    """An amount that is missing, nothing or owed the other way gets none, since none is like it."""
    state = decision.moments[0].state
    return {
        name: Decimal(_AMOUNT * number)
        for number, name in enumerate(_bearing(decision.book).passed_on, 1)
        if type(state[name]) is Decimal and state[name] > 0
    }


@lru_cache(maxsize=32)
def _bearing(book: Book) -> _Bearing:
    rules, events = (*book.rules, *book.statements.values()), book.events.values()
    conditions = [*(rule.when for rule in rules), *(event.possible for event in events), *book.assumptions]
    values = [formula for rule in rules for formula in rule.values.values()]
    computed = [*conditions, *(each for each in values if each.expression.op != "name")]
    used = set[str]().union(*(each.expression.names() for each in computed), *(each.sets for each in events))
    passed_on = tuple(
        name for name, type_ in book.facts.items() if type_.kind == "money" and name not in used
    )
    others = tuple(name for name in (*book.facts, *book.questions, "item") if name not in passed_on)
    reads_now = any(node.op == "now" for each in computed for node in each.expression.walk())
    return _Bearing(passed_on, others, "now" if reads_now else "today")
