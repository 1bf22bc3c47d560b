"""An order of grants on one record: in the solver's terms, and as the evaluator confirms it.

Each grant sees the earlier ones, and what they set. The record otherwise stays as it was, and time may pass.
An act on the account has a ledger of its own, so what it sets may be anything at each grant.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

import z3

from policy.analysis.calendars import Term
from policy.analysis.example import Example, owed_sums
from policy.analysis.loose_translation import LooseTranslation
from policy.analysis.norms import Norms
from policy.analysis.preferences import preferences
from policy.analysis.solution import Solution
from policy.analysis.translation import Translation
from policy.analysis.world import World
from policy.book import Act, Book, RowChoice
from policy.evaluate.payouts import ceiling_of, is_empty_payout, paid_out
from policy.language.types import as_json, outward, read_value
from policy.load.subjects import names_behind
from policy.record import read_record


@dataclass(frozen=True, slots=True)
class Grant:
    act: str
    example: Example
    amount: Decimal | None
    """What it pays less what it charges. None for an act that stands outside the ceiling."""
    total: Decimal
    """Of this grant and those before it."""


@dataclass(frozen=True, slots=True)
class Order:
    ceiling: Decimal
    grants: tuple[Grant, ...]


@dataclass(frozen=True, slots=True)
class _Step:
    world: World
    norms: Mapping[str, Norms]
    grants: Mapping[str, Term]
    """By act. Exactly one holds."""
    is_granted: Term
    payout: Term

    @property
    def is_whole(self) -> Term:
        """Its act has an answer to each choice over rows that it uses."""
        return z3.And([z3.Implies(self.grants[act], each.is_answered) for act, each in self.norms.items()])


class Orders:
    """Every order at once. Steps are translated as longer orders are asked for."""

    def __init__(self, book: Book, world: World) -> None:
        assert book.record.ceiling
        self._book, self._world = book, world
        self._acts = _bearing_on_ceiling(book)
        self._steps: list[_Step] = []
        self._most = book.record.ceiling.expression
        self._ceiling = Translation(book, world).reported(self._most)
        formulas = [book.record.ceiling, *book.assumptions, *(act.pays_unstated for act in self._acts)]
        read = {act.per or "" for act in self._acts}.union(
            names_behind(None, filter(None, formulas), book.questions),
            *(names_behind(book.subjects[act.name], [], book.questions) for act in self._acts),
        )
        self.facts = [name for name in world.types if name in read and book.fact_type(name)]
        """All that an example needs, of the record and the account."""
        self._moving = [fact for act in book.acts.values() if act.on_account for fact in act.sets]

    @property
    def longest(self) -> int | None:
        """None if an act can be granted again and again."""
        if any(act.repeatable for act in self._acts):
            return None
        return sum(self._world.bound if act.per else 1 for act in self._acts)

    def passes(self, length: int) -> Term:
        """So many grants are made, and the last is a payout that takes their total past the ceiling."""
        steps = self._first(length)
        total = z3.Sum([step.payout for step in steps])
        return z3.And(*(step.is_granted for step in steps), steps[-1].payout > 0, total > self._ceiling)

    @cached_property
    def may_pass(self) -> Term:
        """Holds wherever an order of any length passes the ceiling, if no act is repeatable.

        It forgets which grant came first, so the solver need not try every order to rule them all out.
        """
        book, base = self._book, self._world
        slots: list[tuple[Norms, int, Term]] = []
        terms = [LooseTranslation(book, base).assumed()]
        for act in (each for each in self._acts if each.is_counted):
            for place in range(base.bound if act.per else 1):
                facts = {fact: base.any_value(fact) for each in self._acts for fact in each.sets}
                facts |= {fact: base.any_value(fact) for fact in self._moving}
                world = base.asked_again(facts, {each: z3.FreshBool() for each in book.acts})
                world.item = z3.IntVal(place)
                norms, is_made = Norms(LooseTranslation(book, world), book.subjects[act.name]), z3.FreshBool()
                ending = [
                    made
                    for other, its_place, made in slots
                    if other.act in act.excludes and (its_place == place or not (act.per and other.per))
                ]
                barred = z3.Or(*ending, norms.is_empty_payout)
                terms.append(
                    z3.Implies(is_made, z3.And(norms.has_item, norms.owed_unless_spent, z3.Not(barred)))
                )
                slots.append((norms, place, is_made))
        payouts = [z3.If(made, norms.payout, 0) for norms, _, made in slots]
        ceiling = LooseTranslation(book, base).reported(self._most)
        return z3.And(*terms, z3.Or([each > 0 for each in payouts]), z3.Sum(payouts) > ceiling)

    def each_is_within(self, length: int) -> Term:
        return z3.And([step.payout <= self._ceiling for step in self._first(length)])

    def preferences(self, length: int) -> list[Term]:
        steps = self._first(length)
        wanted = [each.is_whole for each in steps if self._book.has_row_choices]
        wanted += [*self._world.plain, self._ceiling > 0, self.each_is_within(length)]
        wanted += [
            z3.And([z3.Not(z3.And(one.grants[act], other.grants[act])) for act in one.grants])
            for one, other in combinations(steps, 2)
        ]
        wanted += [step.world.now == self._world.now for step in steps]
        wanted += preferences(self._world, {*self.facts, *self._book.lookups}, max(2, length))
        for step in steps:
            wanted += preferences(step.world, {*self._book.questions, *self._moving})
        return wanted

    def confirmed(self, length: int, model: Any) -> Order | None:
        asked, solution = [], Solution(self._world, model)
        for step in self._first(length):
            act = next(act for act, term in step.grants.items() if z3.is_true(model.eval(term, True)))
            norms = step.norms[act]
            asked.append((act, solution.example(step.world, norms.names.union(self.facts), norms.per)))
        order = follow(self._book, asked)
        return order if order and order.grants[-1].total > order.ceiling else None

    def _first(self, length: int) -> list[_Step]:
        while len(self._steps) < length:
            self._steps.append(self._next_step())
        return self._steps[:length]

    def _next_step(self) -> _Step:
        book, earlier = self._book, self._steps
        granted = {
            act: z3.Or([each.grants[act] for each in earlier if act in each.grants]) for act in book.acts
        }
        facts = {fact: self._world.any_value(fact) for fact in self._moving if earlier}
        world = self._world.asked_again(facts | (_facts_after(book, earlier[-1]) if earlier else {}), granted)
        translation, chosen = Translation(book, world), z3.FreshInt()
        norms = {act.name: Norms(translation, book.subjects[act.name]) for act in self._acts}
        grants = {act: chosen == place for place, act in enumerate(norms)}
        possible = [z3.And(grants[act], self._is_grantable(each, world)) for act, each in norms.items()]
        # Items are taken up in the order of their list, which spares the solver every other numbering.
        in_turn = z3.Or(world.item == 0, *(world.item <= each.world.item + 1 for each in earlier))
        not_before = world.now >= earlier[-1].world.now if earlier else True
        payout = z3.Sum([z3.If(grants[act], each.payout, 0) for act, each in norms.items()])
        return _Step(world, norms, grants, z3.And(z3.Or(possible), in_turn, not_before), payout)

    def _is_grantable(self, norms: Norms, world: World) -> Term:
        spent = [
            z3.And(step.grants[act], step.world.item == world.item if norms.per and other.per else True)
            for step in self._steps
            for act, other in step.norms.items()
            if act in norms.ended_by
        ]
        item = norms.has_item if norms.per else world.item == 0
        return z3.And(
            item, norms.owed_unless_spent, norms.can_set, z3.Not(z3.Or(*spent, norms.is_empty_payout))
        )


def _facts_after(book: Book, step: _Step) -> dict[str, Any]:
    facts = {name: step.world.values[name] for name in book.facts}
    for act, norms in step.norms.items():
        for fact, value in norms.sets.items():
            facts[fact] = z3.If(step.grants[act], value, facts[fact])
    return facts


def follow(book: Book, asked: Sequence[tuple[str, Example]]) -> Order | None:
    """Grants each act in turn, on the first example's record. None if one would not be granted."""
    facts, granted, total, grants = asked[0][1].facts, list[str](), Decimal(0), []
    ceiling = ceiling_of(book, read_record(book, facts))
    if ceiling is None or any(later.at < example.at for (_, example), (_, later) in pairwise(asked)):
        return None
    for name, given in asked:
        act, example = book.acts[name], replace(given, facts=facts, granted=tuple(dict.fromkeys(granted)))
        standing = example.moment(book, name).standing(name)
        sums = owed_sums(standing)
        if not standing.is_owed or is_empty_payout(act, sums):
            return None
        amount = paid_out(book, act, sums, read_record(book, facts))
        total += amount or 0
        grants.append(Grant(name, example, amount, book.conventions.round(total)))
        granted.append(f"{name}:{example.say['item']}" if act.per else name)
        facts = {**facts, **facts_set_by(book, act, example.say)}
    return Order(ceiling, tuple(grants))


def facts_set_by(book: Book, act: Act, say: Mapping[str, Any]) -> dict[str, Any]:
    """As a record's source would give it."""

    def spelled(fact: str, constant: str | None) -> bool | str:
        type_, conventions = book.fact_type(fact), book.conventions
        assert type_
        return as_json(outward(type_, read_value(type_, constant, fact, conventions), conventions))

    return {
        fact: say.get(answer) if answer else spelled(fact, constant)
        for fact, (answer, constant) in act.sets.items()
    }


def _bearing_on_ceiling(book: Book) -> list[Act]:
    """The acts that count toward it, and those whose grant or `sets` could open the way for one."""
    names = {act.name for act in book.acts.values() if act.is_counted and not act.on_account}
    while (wider := names.union(_leading_to(book, names))) != names:
        names = wider
    return [act for act in book.acts.values() if act.name in names and not act.on_account]


def _choices_behind(book: Book, acts: Collection[str]) -> Iterator[RowChoice]:
    for act in acts:
        names = names_behind(book.subjects[act], book.assumptions, book.questions)
        yield from (each.rows for name, each in book.questions.items() if each.rows and name in names)


def _leading_to(book: Book, acts: Collection[str]) -> Iterator[str]:
    formulas = [*book.assumptions, *(book.acts[act].pays_unstated for act in acts)]
    rules = (rule for act in acts for rule, _ in book.subjects[act].rules)
    formulas += [each for rule in rules for each in (rule.when, *rule.values.values())]
    formulas += [each for rows in _choices_behind(book, acts) for each in (rows.source, rows.where)]
    parts = [part for each in formulas if each for part in each.expression.walk()]
    read = {part.value for part in parts if part.op == "name"}
    yield from (part.value for part in parts if part.op == "granted")
    yield from (act.name for act in book.acts.values() if not read.isdisjoint(act.sets))
