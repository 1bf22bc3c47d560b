"""Looks for a case in which the book decides otherwise than a sentence of prose says."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from typing import Any

import z3

from policy.analysis.assertion import Assertion, Figure, Window
from policy.analysis.calendars import DAY, Term
from policy.analysis.example import Example, owed_sums
from policy.analysis.norms import Norms
from policy.analysis.numbers import numbers_used
from policy.analysis.search import PATIENCE, Search
from policy.analysis.translation import Translation
from policy.analysis.world import World
from policy.book import Book, Rule, Subject
from policy.evaluate.norms import Standing
from policy.language.expression import COMPARISONS, Expression
from policy.language.types import MONEY

_HOUR = 3600


@dataclass(frozen=True, slots=True)
class Refutation:
    rules: tuple[str, ...]
    message: str
    """Such as "REF-4 refuses a refund when flown is yes"."""
    example: dict[str, Any]
    """A line for `owed decide --batch`."""


class Refuter:
    def __init__(self, book: Book, at: datetime, patience: float = PATIENCE) -> None:
        self._book, self._world = book, World([book], at)
        self._translation = Translation(book, self._world)
        self._search = Search(self._world, patience)
        self._norms: dict[str, Norms] = {}

    def refute(self, said: Assertion) -> Refutation | None:
        """Raises `GaveUp` where the solver does."""
        if said.act not in self._norms:
            self._norms[said.act] = Norms(self._translation, self._book.subjects[said.act])
        cases = _Cases(self._world, self._search, self._norms[said.act], said)
        if said.figure:
            return cases.with_another_figure(said.figure)
        if said.window and (found := cases.with_another_window(said.window)):
            return found
        return cases.with_another_verdict()


class _Cases:
    """Those that one assertion is about. Nothing has been granted in them yet, unless the act needs that."""

    def __init__(self, world: World, search: Search, norms: Norms, said: Assertion) -> None:
        self._world, self._search, self._norms, self._said = world, search, norms, said
        self._book = world.book
        given = {name: value for name, value in said.given.items() if name in norms.names}
        self._given = given
        # A bare "you can have a refund" is true as long as anyone can.
        is_particular = bool(given or said.is_sweeping or said.window)
        facts = dict.fromkeys(said.unsaid & norms.names if is_particular else (), False) | given
        self._about = z3.And(
            norms.assumed,
            norms.has_item,
            *(
                world.values[name] == norms.translation.constant_for(name, each)
                for name, each in facts.items()
            ),
            *(z3.Not(each) for act, each in world.granted.items() if act not in norms.subject.opened_by),
        )

    def with_another_verdict(self) -> Refutation | None:
        said = self._said
        stated, other = ("owed", "refused") if said.is_granted else ("refused", "owed")
        is_absolute = said.is_sweeping and not said.window
        if not is_absolute and self._is_possible(stated):
            return None
        # The rule to show is one that turns on what the sentence is about.
        rules = self._norms.rules("forbidden" if said.is_granted else "obliged")
        apt = [self._norms.in_force[each] for each in rules if each.when.expression.names() & {*self._given}]
        return self._example(other, z3.Or(apt)) or self._example(other)

    def with_another_window(self, window: Window) -> Refutation | None:
        """Its last day is too late, or the day after it is still in time."""
        if not (start := _start(self._norms.subject, window)):
            return None
        at_first = copy(self._world)
        at_first.now = z3.FreshInt()
        # Only a refusal of what was owed at first has to do with the window.
        was_owed = z3.And(
            Norms(Translation(self._book, at_first), self._norms.subject).verdicts["owed"],
            self._at(at_first.now, start, Window(0, "hour"), 0),
        )
        last, after = (self._at(self._world.now, start, window, beyond) for beyond in (0, 1))
        if found := self._example("refused", was_owed, last):
            return found
        if self._is_possible("refused", was_owed, after) or not self._is_possible("refused", was_owed):
            return None
        return self._example("owed", after)

    def with_another_figure(self, figure: Figure) -> Refutation | None:
        norms, act = self._norms, self._norms.declared
        rules = [rule for rule, _, _ in norms.valued(act.value_name)]
        written = _sums_in(rules, act.value_name)
        today = () if self._said.is_dated else (self._world.now == self._world.near,)
        if figure.kind == "percent":
            is_known = figure.number in {100, *numbers_used(rule for rule, _ in norms.subject.rules)}
            return None if is_known or not rules else self._example("owed", stating=act.value_name)
        if figure.kind == "fee" and not act.charges:
            has_a_fee = not figure.number or figure.number in numbers_used(norms.rules("obliged"))
            return None if has_a_fee else self._example("owed", *today, adding="with no fee")
        if not rules:
            return None
        value, has_value = norms.value(act.value_name), norms.has_value(act.value_name)
        stated = self._cents(figure.number)
        if not figure.number:
            is_charged = has_value, value > 0, *today
            return (
                self._example("owed", *is_charged, stating=act.value_name) if self._said.is_sweeping else None
            )
        if figure.is_rate and written:
            is_possible = figure.number in written
        else:
            # A sum that rests on the record alone could be anything, though never as a fixed fee.
            is_possible = bool(written or figure.kind != "fee") and self._is_possible(
                "owed", has_value, value == stated, *today
            )
        if is_possible:
            return self.with_another_verdict()
        others = has_value, value != stated, *today
        plainest = z3.Or([value == self._cents(each) for each in written])
        found = self._example("owed", *others, plainest, stating=act.value_name)
        return found or self._example("owed", *others, stating=act.value_name)

    def _cents(self, amount: Decimal) -> int:
        return int(amount / self._book.conventions.unit)

    def _at(self, now: Term, start: Expression, window: Window, beyond: int) -> Term:
        """It is the window's last day or hour, or so many later."""
        world, conventions = self._world, self._book.conventions
        began, length = self._norms.translation(start), window.length
        if start.type.kind == "datetime" and window.unit in ("hour", "day"):
            # A second short, since a rule may or may not count the very last one.
            return now == began + (length + beyond) * (_HOUR if window.unit == "hour" else DAY) - 1
        if start.type.kind == "datetime":
            began = world.calendars.apply("day_of", conventions, began)
        match window.unit:
            case "business day":
                last = world.calendars.apply("add_business_days", conventions, began, z3.IntVal(length))
            case "month" | "year":
                months = z3.IntVal(length * (12 if window.unit == "year" else 1))
                last = world.calendars.apply("add_months", conventions, began, months)
            case _:
                last = began + (length // 24 if window.unit == "hour" else length)
        return world.calendars.apply("day_of", conventions, now) == last + beyond

    def _is_possible(self, verdict: str, *goals: Term) -> bool:
        return self._search.is_possible(z3.And(self._about, self._norms.verdicts[verdict], *goals))

    def _standing(self, example: Example) -> Standing:
        return example.moment(self._book, self._norms.act).of(self._norms.subject)

    def _example(self, verdict: str, *goals: Term, stating: str = "", adding: str = "") -> Refutation | None:
        norms, book = self._norms, self._book

        def has_the_verdict(example: Example) -> bool:
            standing = self._standing(example)
            return standing.is_owed if verdict == "owed" else standing.verdict == verdict

        goal = z3.And(self._about, norms.verdicts[verdict], *goals)
        if not (example := self._search.find(goal, norms.names, norms.per, has_the_verdict)):
            return None
        standing = self._standing(example)
        norm = "obliged" if verdict == "owed" else "forbidden"
        rules = tuple(dict.fromkeys(each.rule.id for each in standing.reasons if each.norm == norm))
        if (amount := owed_sums(standing).get(stating)) is not None:
            adding = f"at {book.conventions.currency} {amount}"
        verb = ("grant" if verdict == "owed" else "refuse") + "s" * (len(rules) < 2)
        essence = example.essence(self._shows_the_same(example, stating))
        is_timed = any(each.rule.when.expression.reads_clock() for each in standing.reasons)
        when = _in_brief(essence, norms.subject).told(with_time=is_timed)
        parts = (
            " and ".join(rules) or "the book",
            verb,
            norms.declared.says[book.languages[0]],
            adding,
            when,
        )
        return Refutation(rules, " ".join(filter(None, parts)), example.as_json(book, norms.act))

    def _shows_the_same(self, whole: Example, value: str) -> Callable[[Example], bool]:
        def outcome(example: Example) -> object:
            standing, kept = self._standing(example), {*example.facts, *example.say}
            return standing.verdict, standing.rules, standing.values.get(value), kept & {*self._given}

        expected = outcome(whole)
        return lambda example: outcome(example) == expected


def _in_brief(example: Example, subject: Subject) -> Example:
    """Only to be told: its rows have just the fields that the rules read."""
    formulas = (each for rule, _ in subject.rules for each in (rule.when, *rule.values.values()))
    read = {part.value for each in formulas for part in each.expression.walk() if part.op == "field"}
    facts = {
        name: [{field: row[field] for field in row if field in read} for row in value]
        if isinstance(value, list)
        else value
        for name, value in example.facts.items()
    }
    say = {name: each for name, each in example.say.items() if not isinstance(each, list | dict)}
    return replace(example, facts=facts, say=say, account={}, lookups={})


def _starts(rule: Rule) -> Iterator[Expression]:
    """The record's dates and times that it compares with the clock."""
    for comparison in rule.when.expression.walk():
        if comparison.op in COMPARISONS and comparison.reads_clock():
            for each in comparison.walk():
                is_at_hand = each.op == "name" or (each.op == "field" and each.args[0].op == "name")
                if is_at_hand and each.type.kind in ("date", "datetime"):
                    yield each


def _start(subject: Subject, window: Window) -> Expression | None:
    """The one whose name is most like the window's words. Of equals, the book's first."""
    roots = {word[:4] for word in window.counted_from.split() if len(word) > 3}
    starts = (each for rule, _ in subject.rules for each in _starts(rule))
    return max(
        starts, key=lambda each: len(roots & {word[:4] for word in each.value.split("_")}), default=None
    )


def _sums_in(rules: list[Rule], value: str) -> set[Decimal]:
    """Those that the rules write out, as in `money(50) * bags`."""
    parts = (part for rule in rules for part in rule.values[value].expression.walk())
    sums = set[Decimal]()
    for part in parts:
        # The parser writes money(50) as a share of 50.
        if part.op == "share" and all(each.op == "const" for each in part.args):
            sums.add(Decimal(part.args[0].value) * part.args[1].value / part.args[2].value)
        elif part.op == "const" and part.type == MONEY:
            sums.add(part.value)
        elif part.op == "const" and part.type.of == MONEY:
            sums.update(dict(part.value).values())
    return sums - {Decimal(0)}
