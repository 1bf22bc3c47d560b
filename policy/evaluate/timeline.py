"""Moments, the steps between them, and what the next event or deadline would change."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from policy.book import Book, Event, Subject
from policy.evaluate.norms import PER, SAID, Standing, broken_assumptions, stand
from policy.language.closures import GRANTED, TURNS, State
from policy.language.types import YEARS, Unknown
from policy.mistakes import InputError, quoted, unknown

MAX_STEPS = 20
MAX_FUTURES = 2000
"""Past this many, the search stops, and "never again" is not said."""
MAX_ITEMS_AHEAD = 2500
"""Until an item is picked, each deadline is tried on every item. Past this many tries, none is told."""

_WAIT = re.compile(r"\+(\d{1,9})([smhd])", re.ASCII)
_SECONDS = {"s": 1, "m": 60, "h": 3600}


class PlanError(InputError):
    """A step that the book does not know, or that cannot happen where it stands."""


class Moment:
    """The record, the customer's answers and the clock at one point of a plan."""

    __slots__ = ("_broken", "_standings", "book", "state", "step")

    def __init__(self, book: Book, state: State, step: str | None = None) -> None:
        self.book = book
        self.state = state
        self.step = step
        state[TURNS] = set()
        self._broken = broken_assumptions(book, state)
        self._standings: dict[Subject, Standing] = {}

    @property
    def at(self) -> datetime:
        return self.book.conventions.local(self.state["now"])

    def standing(self, act: str) -> Standing:
        return self.of(self.book.subjects[act])

    def of(self, subject: Subject) -> Standing:
        standing = self._standings.get(subject)
        if standing is None:
            if self._broken:
                standing = Standing("agent", doubt="assumption", about=self._broken)
            else:
                standing = stand(self.book, subject, self.state)
            self._standings[subject] = standing
        return standing

    def allows(self, event: Event) -> bool:
        """An event that a missing fact might allow is allowed, so that nothing it ends goes untold."""
        return event.possible.run(self.state) is not False

    def has_seen(self, event: Event) -> bool:
        """Whether the record already shows all that the event would set."""
        return all(self.state[name] == value for name, value in event.sets.items())

    def behind(self, standing: Standing) -> list[Event]:
        """The events that have left their mark on something that the standing's rules read."""
        read = {name for reason in standing.reasons for name in reason.rule.when.expression.names()}
        return [
            event
            for event in self.book.events.values()
            if self.has_seen(event) and not read.isdisjoint(event.sets)
        ]

    def after(self, event: Event) -> "Moment":
        state = {**self.state, **event.sets}
        if state[SAID]:
            state[SAID] = tuple(claim for claim in state[SAID] if claim not in event.sets)
        return Moment(self.book, state, event.name)

    def later(self, instant: int, step: str | None = None) -> "Moment":
        return Moment(
            self.book, self.state | {"now": instant, "today": self.book.conventions.day_of(instant)}, step
        )

    def next_turn(self) -> "Moment | None":
        """The first later moment at which anything evaluated here so far could come out differently."""
        turns = self.state[TURNS]
        return self.later(min(turns)) if turns and min(turns) < _END_OF_TIME else None

    def follow(self, step: str) -> "Moment":
        if wait := _WAIT.fullmatch(step):
            count, now = int(wait[1]), self.state["now"]
            if now + count * _SECONDS.get(wait[2], 86400) >= _END_OF_TIME:
                raise PlanError(f"{quoted(step)} goes past the year {YEARS[-1]}")
            # Days go by the calendar, as people count them, even where the clocks change.
            then = int((self.at + timedelta(days=count)).timestamp()) if wait[2] == "d" and count else None
            return self.later(then or now + count * _SECONDS.get(wait[2], 0), step)
        event = self.book.events.get(step)
        if event is None:
            raise PlanError(unknown("step", step, [*self.book.events, "+3d", "+2h"]))
        if not self.allows(event):
            where = f'after "{self.step}"' if self.step else "on this record"
            raise PlanError(f'"{step}" is not possible {where}: it needs {event.possible.source}')
        return self.after(event)


_END_OF_TIME = 32_503_680_000  # the start of the year 3000


class Change(NamedTuple):
    """A next event, or a deadline, beyond which an act stands differently."""

    act: str
    before: Standing
    after: Standing
    moment: Moment
    """Just beyond it."""
    on: str | None
    never_again: bool

    @property
    def at(self) -> datetime | None:
        """For a deadline, the last second before the change."""
        return None if self.on else self.moment.book.conventions.local(self.moment.state["now"] - 1)

    @property
    def is_lapse(self) -> bool:
        return self.before.is_owed and not self.after.is_owed


def changes(now: Moment, act: str, beyond: dict[str, Moment]) -> Iterator[Change]:
    """`beyond` keeps the moment after each event, for the next act that is asked about."""
    subject = now.book.subjects[act]
    standing = now.of(subject)

    def change(before: Standing, moment: Moment, on: str | None) -> Change:
        after = moment.of(subject)
        ends = before.is_owed and not after.is_owed
        return Change(act, before, after, moment, on, ends and not _can_return(moment, subject))

    for event in subject.turning:
        if now.allows(event):
            moment = beyond.get(event.name) or beyond.setdefault(event.name, now.after(event))
            if differs(standing, moment.of(subject)):
                yield change(standing, moment, event.name)
    # What is owed now has its deadline told, whatever that takes.
    last, tries, each_turn = now, 0, 0 if standing.is_owed else _unpicked(now, subject)
    while subject.reads_clock and (turned := last.next_turn()):
        if (tries := tries + each_turn) > MAX_ITEMS_AHEAD:
            return
        before, after = last.of(subject), turned.of(subject)
        if differs(before, after, drifting=True):
            yield change(before, turned, None)
            if before.is_owed != after.is_owed:
                return
        last = turned


def _unpicked(moment: Moment, subject: Subject) -> int:
    """How many items the act may be asked for, if none has been picked."""
    per, state = subject.act and subject.act.per, moment.state
    is_picked = per == state[PER] and type(state["item"]) is not Unknown
    return len(state[per]) if per and not is_picked and type(state[per]) is tuple else 0


def differs(one: Standing, other: Standing, *, drifting: bool = False) -> bool:
    """Whether the verdict or an amount differs. With `drifting`, a value that moves daily is one amount."""
    if one.verdict != other.verdict:
        return True
    return one.is_owed and one != other and _terms(one, drifting) != _terms(other, drifting)


def _terms(standing: Standing, drifting: bool) -> object:
    return standing.conditions, {
        name: each.rule.values[name].source if drifting and each.rule.values[name].drifts else value
        for each in standing.reasons
        if each.sets_terms
        for name, value in each.values.items()
    }


def _can_return(start: Moment, subject: Subject) -> bool:
    """Whether any events, waiting or other grants lead to a moment at which it might be owed."""
    frontier, seen = [start], set[tuple[object, ...]]()
    while frontier:
        moment = frontier.pop()
        if moment.of(subject).verdict not in ("refused", "not_covered") or len(seen) > MAX_FUTURES:
            return True
        state = moment.state
        following = [moment.after(event) for event in subject.events if moment.allows(event)]
        for act in subject.opened_by:
            following.append(Moment(moment.book, state | {GRANTED: state[GRANTED] | {(act, None)}}))
        if turned := moment.next_turn():
            following.append(turned)
        for each in following:
            moved = (each.state[name] for event in subject.events for name in event.sets)
            key = (each.state["now"], each.state[GRANTED], *moved)
            if key not in seen:
                seen.add(key)
                frontier.append(each)
    return False
