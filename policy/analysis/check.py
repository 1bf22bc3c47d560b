"""Proves a book sound, or finds where it is not."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import islice, product
from typing import Any, Literal

import z3

from policy.analysis.example import Example
from policy.analysis.norms import Norms
from policy.analysis.search import PATIENCE, GaveUp, Search
from policy.analysis.translation import Translation
from policy.analysis.world import World
from policy.book import Book, Event, Rule, Subject
from policy.evaluate.norms import Reason, Standing
from policy.evaluate.timeline import Moment
from policy.language.types import as_json
from policy.load.subjects import names_behind, subject_of

MAX_CONFLICTS = 10
"""Reported for one act."""

Kind = Literal[
    "conflict",
    "gap",
    "dead_rule",
    "broken_assumption",
    "undecided",
    "failed_test",
    "contradiction",
    "changed_source",
]


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    rules: tuple[str, ...]
    message: str
    example: dict[str, Any] = field(default_factory=dict)
    """A line for `owed decide --batch`. Empty where no record can show it."""
    line: int | None = None


@dataclass(slots=True)
class Proof:
    findings: list[Finding] = field(default_factory=list)
    bounds: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def prove(book: Book, at: datetime, patience: float = PATIENCE) -> Proof:
    """Over every record that meets the book's assumptions and lacks no fact. Examples lie near `at`."""
    return _Prover(book, at, patience).run()


class _Prover:
    def __init__(self, book: Book, at: datetime, patience: float) -> None:
        self.book = book
        self.world = World([book], at)
        self.translation = Translation(book, self.world)
        self.search = Search(self.world, patience)
        self.assumed = self.translation.assumed()
        self.assumed_names = names_behind(None, book.assumptions, book.questions)
        self.proof = Proof(bounds=self.world.bounds())

    def run(self) -> Proof:
        book = self.book
        with self._deciding("any record meets the assumptions"):
            if not self.search.find(self.assumed, self.assumed_names, None, lambda _: True, readable=False):
                self._add(
                    "broken_assumption",
                    (),
                    'no record can meet all of "assume", so every request goes to an agent',
                )
                return self.proof
        by_act = {act: Norms(self.translation, subject) for act, subject in book.subjects.items()}
        for act, norms in by_act.items():
            with self._deciding(f"{act} is ever in conflict"):
                self._conflicts(norms)
        # One that shows facts always has something to say.
        for name, request in ((name, each) for name, each in book.requests.items() if not each.shows):
            norms = by_act.get(request.act or "") or Norms(
                self.translation, _told_by(book, name), has_record=not request.needs_account
            )
            with self._deciding(f"the request {name} has a gap"):
                self._gap(name, norms)
        for rule in (*book.rules, *book.statements.values()):
            acts = dict.fromkeys(act for acts in rule.norms.values() for act in acts)
            with self._deciding(f"{rule.id} can ever apply", rule):
                self._life(rule, [by_act[act] for act in acts] or [Norms(self.translation, _alone(rule))])
        for event in book.events.values():
            with self._deciding(f'{event.name} keeps "assume" true'):
                self._keeping(event)
        return self.proof

    def _add(
        self, kind: Kind, rules: tuple[Rule, ...], message: str, example: dict[str, Any] | None = None
    ) -> None:
        ids = tuple(dict.fromkeys(rule.id for rule in rules))
        line = max((rule.line for rule in rules), default=None)
        self.proof.findings.append(Finding(kind, ids, message, example or {}, line))

    @contextmanager
    def _deciding(self, question: str, *rules: Rule) -> Iterator[None]:
        try:
            yield
        except GaveUp as error:
            self._add("undecided", rules, f"it is not known whether {question}: {error}")

    def _find(
        self, goal: Any, norms: Norms, holds: Callable[[Example], bool], *, readable: bool = True
    ) -> Example | None:
        return self.search.find(
            z3.And(norms.assumed, norms.has_item, goal), norms.names, norms.per, holds, readable=readable
        )

    def _moment(self, norms: Norms, example: Example) -> Moment:
        return example.moment(self.book, norms.act)

    def _clashes(self, norms: Norms, example: Example) -> dict[tuple[Rule, Rule], str]:
        return dict(_disagreements(self._moment(norms, example).of(norms.subject), norms.act))

    def _conflicts(self, norms: Norms) -> None:
        goal, clashes = z3.And(norms.in_range, norms.settled, norms.conflict), partial(self._clashes, norms)

        def shows(pair: tuple[Rule, Rule], example: Example) -> bool:
            return pair in clashes(example)

        for _ in range(MAX_CONFLICTS):
            if (example := self._find(goal, norms, lambda each: bool(clashes(each)))) is None:
                return
            for pair, clash in islice(clashes(example).items(), MAX_CONFLICTS):
                when = example.essence(partial(shows, pair)).told(with_time=norms.subject.reads_clock)
                self._add("conflict", pair, f"{clash} {when}", example.as_json(self.book, norms.act))
                goal = z3.And(goal, z3.Not(z3.And([norms.in_force[rule] for rule in pair])))

    def _gap(self, request: str, norms: Norms) -> None:
        def is_silent(example: Example) -> bool:
            return self._moment(norms, example).of(norms.subject).verdict == "not_covered"

        silence = z3.Not(norms.some("obliged", "forbidden", "refer", "tell"))
        if example := self._find(z3.And(norms.in_range, norms.settled, silence), norms, is_silent):
            when = example.essence(is_silent).told(with_time=norms.subject.reads_clock)
            self._add(
                "gap",
                (),
                f"nothing answers the request {request} {when}",
                example.as_json(self.book, request=request),
            )

    def _life(self, rule: Rule, subjects: list[Norms]) -> None:
        def held(norms: Norms, example: Example) -> set[Rule]:
            state = self._moment(norms, example).state
            rivals = (each for each in norms.holds if each is rule or rule.id in each.overrides)
            return {each for each in rivals if each.when.run(state) is True}

        def applies(norms: Norms, example: Example) -> bool:
            return held(norms, example) == {rule}

        def is_alive(norms: Norms, *given: Any) -> bool:
            goal = z3.And(norms.surely_in_force[rule], *given)
            return bool(self._find(goal, norms, partial(applies, norms), readable=False))

        name = rule.name
        if any(is_alive(norms, norms.in_range) for norms in subjects):
            return
        if any(is_alive(norms) for norms in subjects if norms.ranges):
            # A refusal of such an answer still gives its reason. Any other rule is idle, and harmless.
            if "forbidden" not in rule.norms:
                self.proof.warnings.append(
                    f'{self.book.file}:{rule.line}: {name} holds only for an answer outside "min" and "max", '
                    "which is asked for again"
                )
            return
        norms = subjects[-1]
        if self.world.counts_further and _counts_a_list(self.book, rule):
            self.proof.bounds.append(f"{name} applies to no list that short, and longer ones were not tried")
        elif example := self._find(norms.surely_holds[rule], norms, lambda each: rule in held(norms, each)):
            winners = ", ".join(sorted({each.id for each in held(norms, example)} - {rule.id}))
            when = example.told(with_time=norms.subject.reads_clock)
            line = example.as_json(self.book, norms.act)
            self._add(
                "dead_rule", (rule,), f"{name} is overridden wherever it holds: by {winners} {when}", line
            )
        else:
            self._add(
                "dead_rule",
                (rule,),
                f'{name} can never apply: no record meets both its condition and "assume"',
            )

    def _keeping(self, event: Event) -> None:
        def broken(example: Example) -> list[str]:
            now = example.moment(self.book)
            if event.possible.run(now.state) is not True:
                return []
            before, after = (
                [each.source for each in self.book.assumptions if each.run(moment.state) is False]
                for moment in (now, now.after(event))
            )
            return [] if before else after

        possible, after = self.translation.surely(event.possible.expression), self.translation.after(event)
        names = self.assumed_names | names_behind(None, [event.possible], self.book.questions)
        goal = z3.And(self.assumed, possible, z3.Not(after.assumed()))
        if example := self.search.find(goal, names, None, lambda each: bool(broken(each))):
            essence = example.essence(lambda each: broken(each) == broken(example))
            when = essence.told(with_time=event.possible.expression.reads_clock())
            request = next(iter(self.book.requests))
            line = replace(example, plan=(event.name,)).as_json(self.book, request=request)
            message = f'the event {event.name} breaks "{broken(example)[0]}" {when}'
            self._add("broken_assumption", (), message, line)


def _told_by(book: Book, request: str) -> Subject:
    tells = book.requests[request].tells
    assert tells
    return tells


def _counts_a_list(book: Book, rule: Rule) -> bool:
    names = names_behind(None, [rule.when], book.questions)
    choices = filter(None, (each.rows for name, each in book.questions.items() if name in names))
    formulas = [rule.when, *(each for rows in choices for each in (rows.source, rows.where) if each)]
    return any(part.op == "sum" for each in formulas for part in each.expression.walk())


def _alone(statement: Rule) -> Subject:
    return subject_of(None, [(statement, "tell")], {})


def _disagreements(standing: Standing, act: str | None) -> Iterator[tuple[tuple[Rule, Rule], str]]:
    """Each pair of rules that disagree, in the book's order, and how."""
    reasons: tuple[Reason, ...] = standing.reasons if standing.doubt == "conflict" else ()
    for one, other in product(reasons, repeat=2):
        first, second = sorted((one.rule, other.rule), key=lambda rule: rule.line)
        if (one.norm, other.norm) == ("obliged", "forbidden"):
            yield (first, second), f"{one.rule.id} obliges {act} and {other.rule.id} forbids it"
        elif one.norm == other.norm == "obliged" and one.rule is first and other.rule is not first:
            differing = (name for name, value in one.values.items() if other.values.get(name, value) != value)
            if name := next(differing, None):
                values = f"{as_json(one.values[name])} and {as_json(other.values[name])}"
                clash = f"{first.id} and {second.id} give {act} two values of {name} ({values})"
                yield (first, second), clash
