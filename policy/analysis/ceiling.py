"""Looks for an order of grants that passes a record's ceiling.

All that it finds is a note and no finding, since the ledger holds such a payout for an agent.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any, Literal

import z3

from policy.analysis.calendars import Term
from policy.analysis.orders import Grant, Order, Orders
from policy.analysis.search import PATIENCE, GaveUp, Search
from policy.analysis.world import World
from policy.book import Act, Book
from policy.language.types import INT, MONEY, Type

MAX_GRANTS = 6
"""In one order: enough for each entry of a list, and one act on the whole record."""
SHARE_OF_PATIENCE = 0.2
"""`serve` waits for `check` before it starts, and should not wait long for what is only a note."""

Kind = Literal["ceiling_passed", "ceiling_undecided", "no_ceiling", "unused_ceiling", "outside_ceiling"]


@dataclass(frozen=True, slots=True)
class Step:
    act: str
    item: str | None
    amount: str | None
    """What it pays less what it charges. None for an act that stands outside the ceiling."""
    total: str
    message: str
    example: dict[str, Any]
    """A line for `owed decide --batch`."""


@dataclass(frozen=True, slots=True)
class Note:
    kind: Kind
    message: str
    ceiling: str | None = None
    steps: tuple[Step, ...] = ()
    assume: tuple[str, ...] = ()
    """Conditions that would rule the order out, where it needs a number below zero."""


@dataclass(slots=True)
class CeilingProof:
    notes: list[Note] = field(default_factory=list)
    proved: list[str] = field(default_factory=list)


def prove_ceiling(book: Book, at: datetime, patience: float = PATIENCE) -> CeilingProof:
    """Over every record that meets the book's assumptions and lacks no fact. An example lies near `at`."""
    is_counted = any(act.is_counted and not act.on_account for act in book.acts.values())
    proof = _Prover(book, at, patience).run() if book.record.ceiling and is_counted else CeilingProof()
    proof.notes += _uncounted(book)
    return proof


def _uncounted(book: Book) -> Iterator[Note]:
    on_record = [act for act in book.acts.values() if not act.on_account]
    counted = [act.name for act in on_record if act.is_counted]
    outside = [act.name for act in on_record if not act.is_counted and _states_money(book, act)]
    for act in (each for each in book.acts.values() if each.on_account and _states_money(book, each)):
        yield Note("outside_ceiling", f"{act.name} states money on the account, which has no ceiling")
    if not book.record.ceiling:
        if acts := ", ".join(counted + outside):
            keys = f', and "pays" or "charges" to {", ".join(outside)}' if outside else ""
            message = f"there is no ceiling, so nothing limits what one record is paid in all by {acts}"
            yield Note("no_ceiling", f'{message}; add "ceiling" to "record"{keys}')
        return
    if not counted:
        yield Note("unused_ceiling", 'no act has "pays" or "charges", so nothing counts toward the ceiling')
    for name in outside:
        message = (
            f'{name} states money but has neither "pays" nor "charges", so it stands outside the ceiling'
        )
        yield Note("outside_ceiling", message)


def _states_money(book: Book, act: Act) -> bool:
    obliging = (rule for rule, norm in book.subjects[act.name].rules if norm == "obliged")
    return any(each.expression.type == MONEY for rule in obliging for each in rule.values.values())


class _Prover:
    def __init__(self, book: Book, at: datetime, patience: float) -> None:
        self.book = book
        world = World([book], at)
        self.orders, self.search = Orders(book, world), Search(world, patience * SHARE_OF_PATIENCE)
        self.lengths = range(1, min(self.orders.longest or MAX_GRANTS, MAX_GRANTS) + 1)
        self.world = world
        self.ones = [world.values[name] == 1 for name in self.orders.facts if world.types[name] == INT]

    def run(self) -> CeilingProof:
        if self.orders.longest and self._is_surely_within(()):
            return CeilingProof([], [self._proved(self.orders.longest)])
        negative, needs_negative = None, self._is_surely_within(None)
        # The most telling order: two grants that each look harmless, which only a ledger can stop.
        with suppress(GaveUp):
            is_worth_trying = 2 in self.lengths and not needs_negative
            if is_worth_trying and (order := self._find(2, None, self.orders.each_is_within(2))):
                return CeilingProof([self._passed(order)])
        for length in self.lengths:
            try:
                if not needs_negative and (order := self._find(length, None)):
                    return CeilingProof([self._passed(order)])
                negative = negative or self._find(length, ())
            except GaveUp as error:
                if negative:
                    return CeilingProof([self._passed(negative)])
                message = f"it is not known whether an order of {_grants(length)} passes the ceiling: {error}"
                note = Note(
                    "ceiling_undecided", f"{message}. The ledger would hold such a payout for an agent"
                )
                return CeilingProof([note], [self._proved(length - 1)] if length > 1 else [])
        if negative:
            return CeilingProof([self._passed(negative, self._ruling_out())])
        return CeilingProof([], [self._proved(self.lengths[-1])])

    def _signs(self) -> dict[str, list[Term]]:
        """That each number is not below zero. A longer order may read more of a lookup's rows."""
        world, signs = self.world, defaultdict(list)
        values = [(name, world.types[name], world.values[name]) for name in self.orders.facts]
        for name, _, rows in world.fetched.values():
            values.append((f"{name}[...]" if world.lookups[name].by else name, world.types[name], rows))
        for source, term in (each for value in values for each in _not_negative(*value)):
            signs[source].append(term)
        return signs

    def _with_signs(self, goal: Term, signs: Collection[str] | None) -> Term:
        """None stands for all of them."""
        return z3.And(
            goal, *(z3.And(each) for name, each in self._signs().items() if signs is None or name in signs)
        )

    def _is_surely_within(self, signs: Collection[str] | None) -> bool:
        """A quick proof for orders of every length. False says nothing."""
        with suppress(GaveUp):
            if self.orders.longest:
                return not self.search.is_possible(self._with_signs(self.orders.may_pass, signs))
        return False

    def _find(self, length: int, signs: Collection[str] | None, *given: Term) -> Order | None:
        orders = self.orders
        goal = self._with_signs(z3.And(orders.passes(length), *given), signs)
        wanted, read = partial(orders.preferences, length), partial(orders.confirmed, length)
        # A count times a price is hard for the solver, and easy once the count is one.
        with suppress(GaveUp):
            if self.ones and (order := self.search.find_case(z3.And(goal, *self.ones), wanted, read)):
                return order
        return self.search.find_case(goal, wanted, read)

    def _ruling_out(self) -> tuple[str, ...]:
        """The signs that cannot be left out, given that all of them together leave no order."""
        passes, needed = z3.Or([self.orders.passes(length) for length in self.lengths]), [*self._signs()]
        for source in self._signs():
            others = [each for each in needed if each != source]
            with suppress(GaveUp):
                if self._is_surely_within(others) or not self.search.is_possible(
                    self._with_signs(passes, others)
                ):
                    needed = others
        return tuple(needed)

    def _proved(self, length: int) -> str:
        if length == 1 != self.orders.longest:
            return "no single grant passes the ceiling"
        bound = "" if length == self.orders.longest else f"up to {length} "
        return f"no order of {bound}grants passes the ceiling" + ", with no event between them" * bool(
            self.book.events
        )

    def _passed(self, order: Order, assume: tuple[str, ...] = ()) -> Note:
        record = replace(order.grants[0].example, say={}, account={}, lookups={}).told(with_time=False)
        message = (
            f"an order of {_grants(len(order.grants))} passes the ceiling of {self._money(order.ceiling)} "
            f"{record}. The ledger holds such a payout for an agent"
        )
        if assume:
            message += (
                f'. It takes a number below zero; to rule that out, add to "assume": {" and ".join(assume)}'
            )
        steps = tuple(self._step(grant, order.ceiling) for grant in order.grants)
        return Note("ceiling_passed", message, f"{order.ceiling:f}", steps, assume)

    def _step(self, grant: Grant, ceiling: Decimal) -> Step:
        example, amount = grant.example, grant.amount
        item = example.say.get("item")
        answers = {name: each for name, each in example.say.items() if name != "item"}
        what = f"{grant.act} for item {item}" if item else grant.act
        when = replace(example, facts={}, say=answers, granted=()).told(with_time=True)
        moves = "stands outside the ceiling"
        if amount is not None:
            moves = f"{'charges' if amount < 0 else 'pays'} {self._money(abs(amount))}"
        message = f"{what} {moves} {when}: {grant.total:f} in all, against {ceiling:f}"
        counted = None if amount is None else f"{amount:f}"
        return Step(
            grant.act, item, counted, f"{grant.total:f}", message, example.as_json(self.book, grant.act)
        )

    def _money(self, amount: Decimal) -> str:
        return f"{self.book.conventions.currency} {amount:f}"


def _grants(count: int) -> str:
    return "one grant" if count == 1 else f"{count} grants"


def _not_negative(path: str, type_: Type, value: Any) -> Iterator[tuple[str, Term]]:
    """For each number within a fact, that it is not below zero: as a book would write it, and as a term."""
    if type_.kind in ("money", "int", "decimal"):
        yield f"{path} >= {'money(0)' if type_ == MONEY else 0}", value >= 0
    elif type_.kind == "map":
        assert type_.of
        for key, each in value.items():
            yield from _not_negative(f'{path}["{key}"]', type_.of, each)
    elif type_.kind == "list":
        entry = "inner" if path.startswith("each.") else "each"
        for name, inner in type_.fields.items():
            entries = (_not_negative(f"{entry}.{name}", inner, member[name]) for member in value.members)
            for same in zip(*entries, strict=True):
                terms = [z3.Implies(place < value.length, term) for place, (_, term) in enumerate(same)]
                yield f"all({same[0][0]} for {entry} in {path})", z3.And(terms)
