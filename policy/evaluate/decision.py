"""A decision: plain data, with all that is needed to explain it and to derive it again."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from policy.book import ACCOUNT, Book, Request, Shown
from policy.evaluate.choices import Answer
from policy.evaluate.norms import Standing, Verdict
from policy.evaluate.timeline import Change, Moment
from policy.language.closures import TABLES
from policy.language.types import Value, as_json, declared, inner_as_json
from policy.record import Record


class Lapse(NamedTuple):
    """What ends an act that is owed now: the event `on`, or a deadline, of which `at` is the last second."""

    act: str
    rule: str
    on: str | None
    at: datetime | None
    never_again: bool


class Decision(NamedTuple):
    book: Book
    request: Request
    record: Record | None
    say: Mapping[str, object]
    granted: tuple[str, ...]
    moments: tuple[Moment, ...]
    """Now, then one after each step of the plan."""
    standing: Standing
    """The request's, at the end of the plan."""
    standing_now: Standing
    changes: tuple[Change, ...]
    """From now, whatever the plan."""
    spoken_of: tuple[str, ...] = ()
    """Events that the customer brought up, on whichever side they would ask. Only its wording reads this."""

    @property
    def verdict(self) -> Verdict:
        return self.standing.verdict

    @property
    def rules(self) -> tuple[str, ...]:
        return self.standing.rules

    @property
    def values(self) -> dict[str, Value]:
        return self.standing.values

    @property
    def question(self) -> str | None:
        return self.standing.question

    @property
    def conditions(self) -> tuple[str, ...]:
        return self.standing.conditions

    @property
    def plan(self) -> tuple[str, ...]:
        return tuple(moment.step for moment in self.moments if moment.step)

    @property
    def owed(self) -> tuple[str, ...]:
        """Of the request's act and those related to it, the ones obliged at the end of the plan."""
        if self.verdict == "agent":
            return ()
        return tuple(act for act in self.request.acts if self.moments[-1].standing(act).is_owed)

    @property
    def lapses(self) -> tuple[Lapse, ...]:
        lapses = []
        for change in self.changes:
            if change.is_lapse and self.moments[0].standing(change.act).is_owed:
                obliging = [each.rule.id for each in change.before.reasons if each.norm == "obliged"]
                lapses.append(Lapse(change.act, obliging[0], change.on, change.at, change.never_again))
        return tuple(lapses)

    @property
    def shown(self) -> list[tuple[Shown, Any]]:
        """What its request shows, each in its inner form."""
        shows = self.request.shows if self.verdict == "told" else ()
        return [(each, each.formula.run(self.moments[-1].state)) for each in shows]

    def as_json(self) -> dict[str, Any]:
        shown = {
            each.name: inner_as_json(each.formula.expression.type, value, self.book.conventions)
            for each, value in self.shown
        }
        return {
            "verdict": self.verdict,
            "rules": list(self.rules),
            "owed": list(self.owed),
            "values": {name: as_json(value) for name, value in self.values.items()},
            "question": self.question,
            "conditions": list(self.conditions),
            "lapses": [lapse._asdict() | {"at": lapse.at and lapse.at.isoformat()} for lapse in self.lapses],
            "doubt": self.standing.doubt,
            "about": list(self.standing.about),
            "book": self.book.identity,
        } | ({"shown": shown} if self.request.shows else {})

    def inputs(self) -> dict[str, Any]:
        """The evaluator's whole input, as a line that `owed decide --batch` takes."""
        record = None if self.record and self.record.is_account else self.record
        return {
            "request": self.request.name,
            "record": record and {"reference": record.reference, **record.given},
            "plan": list(self.plan),
            "say": spelled(self.say),
            "granted": list(self.granted),
            "at": self.moments[0].at.isoformat(),
        } | self._data()

    def _data(self) -> dict[str, Any]:
        """Only so much of the account and the lookups as it can have read."""
        if (tables := self.moments[0].state.get(TABLES)) is None:
            return {}
        book, given = self.book, tables.data.account or {}
        uses = self.request.uses.union(
            *(each.uses for each in book.requests.values() if each.act in self.request.acts),
            *(book.subjects[act].uses for act in self.request.acts),
            *(each.expression.names() for each in book.assumptions),
            *(each.possible.expression.names() for each in book.events.values()),
        )
        account = {
            name: declared(type_, given[name])
            for name, type_ in book.account.items()
            if name in given and f"{ACCOUNT}.{name}" in uses
        }
        return {name: each for name, each in (("account", account), ("lookups", tables.used())) if each}


def spelled(say: Mapping[str, object]) -> dict[str, Answer]:
    """Answers as JSON has them."""

    def one(given: object) -> Answer:
        if isinstance(given, Mapping):
            return {str(key): str(each) for key, each in given.items()}
        if isinstance(given, list | tuple):
            return [*map(str, given)]
        return given if isinstance(given, bool) else str(given)

    return {name: one(each) for name, each in say.items()}
