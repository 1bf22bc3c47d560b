"""Hand-overs: their causes, the wait for a first reply, and the time until their cases closed."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import ceil
from statistics import median

from bot.case import Status
from bot.change import Entry
from bot.desk.entries import is_turn
from bot.desk.figures.moves import WITH_AGENTS, Move
from bot.desk.figures.period import Period

STEPPED_IN = "An agent stepped in"
BANDS = (60, 5 * 60, 15 * 60, 3600, 4 * 3600, 24 * 3600)
"""In seconds, the longest time in each. A last band has all that are longer."""


@dataclass(frozen=True, slots=True)
class Times:
    count: int
    median_seconds: float | None
    p90_seconds: int | None
    bands: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Handovers:
    total: int
    by_cause: Mapping[str, int]
    """The commonest first."""
    waited_out_a_pause: int
    """These are in no other figure of hand-overs."""


@dataclass(frozen=True, slots=True)
class FirstReply:
    times: Times
    still_waiting: int
    never_answered: int


@dataclass(frozen=True, slots=True)
class Closing:
    times: Times
    still_open: int
    handed_back: int
    reopened: int


@dataclass(slots=True)
class _Handover:
    at: datetime
    cause: str
    replied_at: datetime | None = None


@dataclass(slots=True)
class _Case:
    status: Status = "waiting"
    handovers: list[_Handover] = field(default_factory=list)
    """Those of the period."""
    latest: _Handover | None = None
    """Which may be from after the period."""
    closed_at: datetime | None = None
    was_reopened: bool = False

    def awaits_reply(self, handover: _Handover) -> bool:
        return handover is self.latest and handover.replied_at is None and self.status in WITH_AGENTS


class CaseTally:
    def __init__(self, period: Period) -> None:
        self._period = period
        self._cases: dict[int, _Case] = {}
        self._waited_out = 0

    def add(self, entry: Entry, at: datetime, move: Move | None) -> None:
        if move and move.before in (None, "with_bot") and move.after in WITH_AGENTS:
            self._hand_over(entry["case"], _Handover(at, STEPPED_IN if move.after == "taken" else move.cause))
        if (case := self._cases.get(entry.get("case", 0))) is None:
            return
        if case.latest and case.awaits_reply(case.latest) and _is_reply(entry):
            case.latest.replied_at = at
        if move is None:
            return
        if is_turn(entry) and move.before == "waiting":
            self._take_back(case)
        # The day for which a case that was handed back stays open is no time that agents took.
        case.closed_at = at if move.after == "closed" and entry.get("action") != "timeout" else None
        case.was_reopened |= move.before == "closed"
        case.status = move.after

    def handovers(self) -> Handovers:
        causes = Counter(each.cause for case in self._cases.values() for each in case.handovers)
        ranked = sorted(causes.items(), key=lambda each: (-each[1], each[0]))
        return Handovers(causes.total(), dict(ranked), self._waited_out)

    def first_reply(self) -> FirstReply:
        queued = [
            (case, each)
            for case in self._cases.values()
            for each in case.handovers
            if each.cause != STEPPED_IN
        ]
        times = _times(each.replied_at - each.at for _, each in queued if each.replied_at)
        waiting = sum(case.awaits_reply(each) for case, each in queued)
        return FirstReply(times, waiting, len(queued) - times.count - waiting)

    def closing(self) -> Closing:
        cases = [each for each in self._cases.values() if each.handovers]
        times = _times(each.closed_at - each.handovers[0].at for each in cases if each.closed_at)
        still_open = sum(each.status in WITH_AGENTS for each in cases)
        reopened = sum(each.was_reopened for each in cases)
        return Closing(times, still_open, len(cases) - times.count - still_open, reopened)

    def _hand_over(self, number: int, handover: _Handover) -> None:
        if handover.at in self._period:
            self._cases.setdefault(number, _Case()).handovers.append(handover)
        if case := self._cases.get(number):
            case.latest = handover

    def _take_back(self, case: _Case) -> None:
        """The pause is over, and the bot answers after all."""
        if case.handovers and case.handovers[-1] is case.latest and case.latest.replied_at is None:
            case.handovers.pop()
            self._waited_out += 1


def _is_reply(entry: Entry) -> bool:
    return entry.get("action") == "send" or (entry.get("action") == "reply" and not entry.get("held"))


def _times(spans: Iterable[timedelta]) -> Times:
    # A platform's clock may be ahead of ours.
    seconds = sorted(max(int(each.total_seconds()), 0) for each in spans)
    counts = Counter(bisect_left(BANDS, each) for each in seconds)
    bands = tuple(counts[each] for each in range(len(BANDS) + 1))
    if not seconds:
        return Times(0, None, None, bands)
    return Times(len(seconds), median(seconds), seconds[ceil(len(seconds) * 9 / 10) - 1], bands)
