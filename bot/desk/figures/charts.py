"""The figures in words and bars, the same for a chat, a terminal and a page."""

from collections.abc import Mapping, Sequence
from datetime import time, timedelta
from itertools import pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.desk.figures.cases import BANDS, Closing, FirstReply, Handovers, Times
from bot.desk.figures.conversations import Outcomes
from bot.desk.figures.money import CHARGE, PAYOUT, Money, Sum, Total
from bot.desk.figures.ratings import Satisfaction, Score
from bot.desk.figures.stops import Stops
from bot.desk.figures.tally import Figures

_UNITS = (("d", 86400), ("h", 3600), ("min", 60), ("s", 1))
_KINDS = {PAYOUT: "Payouts", CHARGE: "Charges"}


class Bar(NamedTuple):
    label: str
    value: str
    length: float
    """From 0 to 1."""


class Chart(NamedTuple):
    title: str
    headline: str
    note: str = ""
    bars: Sequence[Bar] = ()
    is_spread: bool = False
    """Its bars only spread out what the headline says, so a short form can leave them out."""


def charts_of(figures: Figures) -> list[Chart]:
    return [
        _resolved(figures.conversations),
        _handovers(figures.handovers),
        _first_reply(figures.first_reply),
        _close(figures.close),
        _stops(figures.guard),
        _satisfaction(figures.satisfaction),
        _commitments(figures.money),
        *map(_money, figures.money.totals),
    ]


def title_of(figures: Figures) -> str:
    zone = ZoneInfo(figures.timezone)
    since, until = (each and each.astimezone(zone) for each in (figures.period.since, figures.period.until))
    if since and until and since.time() == until.time() == time():
        days = dict.fromkeys(str(each.date()) for each in (since, until - timedelta(days=1)))
        return f"Figures for {' to '.join(days)} ({zone})"
    ends = [f"{word} {at:%Y-%m-%d %H:%M}" for word, at in (("from", since), ("until", until)) if at]
    return f"Figures {' '.join(ends) or 'for all entries'} ({zone})"


def duration(seconds: float) -> str:
    """In its largest unit and the next: "2 h 5 min"."""
    left, parts = int(seconds), list[tuple[int, str]]()
    for unit, size in _UNITS:
        count, left = divmod(left, size)
        if count or parts:
            parts.append((count, unit))
    return " ".join(f"{count} {unit}" for count, unit in parts[:2] if count) or "0 s"


def percent(part: int, whole: int) -> str:
    """Only all is 100%, and only none is 0%."""
    rounded = (200 * part + whole) // (2 * whole)
    return f"{min(max(rounded, 1), 99) if 0 < part < whole else rounded}%"


def _resolved(outcomes: Outcomes) -> Chart:
    title = "Resolved without an agent"
    if not outcomes.total:
        return Chart(title, "No conversations")
    counts = {
        "Resolved by the bot": outcomes.resolved,
        "Needed an agent": outcomes.needed_agent,
        "No answer, and no agent": outcomes.no_answer,
    }
    note = f"{outcomes.resolved:,} of {_counted(outcomes.total, 'conversation')}"
    return Chart(title, percent(outcomes.resolved, outcomes.total), note, _bars(counts))


def _handovers(handovers: Handovers) -> Chart:
    note = _some({"more only waited out a pause": handovers.waited_out_a_pause})
    return Chart("Hand-overs", f"{handovers.total:,}", note, _bars(handovers.by_cause))


def _first_reply(first: FirstReply) -> Chart:
    rest = {"still waiting": first.still_waiting, "ended with no reply": first.never_answered}
    return _timed("Time to first reply", first.times, "answered", rest)


def _close(close: Closing) -> Chart:
    rest = {"still open": close.still_open, "handed back": close.handed_back, "reopened": close.reopened}
    return _timed("Time to close", close.times, "closed", rest)


def _timed(title: str, times: Times, done: str, rest: Mapping[str, int]) -> Chart:
    note = _some({done: times.count, **rest})
    if times.median_seconds is None or times.p90_seconds is None:
        return Chart(title, f"None {done}", note)
    ends = [*map(duration, BANDS)]
    labels = [f"Up to {ends[0]}", *map(" to ".join, pairwise(ends)), f"Over {ends[-1]}"]
    headline = f"Median {duration(times.median_seconds)}, 90% within {duration(times.p90_seconds)}"
    return Chart(title, headline, note, _bars(dict(zip(labels, times.bands, strict=True))), is_spread=True)


def _stops(stops: Stops) -> Chart:
    counts = {
        "The model's": stops.model_promises,
        "Agents', not sent": stops.agents_held - stops.sent_anyway,
        "Agents', sent anyway": stops.sent_anyway,
    }
    other = f"it also stopped other faults of the model's in {_counted(stops.model_other, 'turn')}"
    headline = f"{stops.model_promises + stops.agents_held:,}"
    return Chart(
        "Promises that the guard stopped", headline, other if stops.model_other else "", _bars(counts)
    )


def _satisfaction(satisfaction: Satisfaction) -> Chart:
    def bar(label: str, score: Score) -> Bar:
        return Bar(label, f"{score.satisfied:,} of {score.ratings:,}", score.share_satisfied or 0)

    if not (overall := satisfaction.overall).ratings:
        return Chart("Satisfied", "No ratings")
    parts = {"After the bot alone": satisfaction.bot, "After a case": satisfaction.cases}
    return Chart(
        "Satisfied",
        percent(overall.satisfied, overall.ratings),
        f"{overall.satisfied:,} of {_counted(overall.ratings, 'rating')}",
        [bar(label, score) for label, score in parts.items() if score.ratings],
    )


def _commitments(money: Money) -> Chart:
    rest = {"since voided or rejected": money.void_or_rejected, "with no amount": money.without_amount}
    return Chart("Commitments made", f"{money.commitments:,}", _some(rest))


def _money(total: Total) -> Chart:
    whole, top = total.total, max(abs(each.committed) for each in total.by_rule.values())

    def bar(rules: str, row: Sum) -> Bar:
        label = rules + f" ({row.held:,} more held)" * bool(row.held_count)
        return Bar(label, f"{row.committed:,} ({row.count:,})", float(abs(row.committed) / (top or 1)))

    what = _KINDS.get(total.kind) or f"Other sums ({total.kind.removeprefix('other: ')})"
    held = f", and {whole.held_count:,} held for {total.currency} {whole.held:,} more"
    return Chart(
        f"{what} committed" + ", in a demo" * total.demo,
        f"{total.currency} {whole.committed:,}",
        _counted(whole.count, "commitment") + held * bool(whole.held_count),
        [bar(*each) for each in total.by_rule.items()],
    )


def _bars(counts: Mapping[str, int]) -> list[Bar]:
    """Each as long as its share of them all."""
    total = sum(counts.values())
    return [Bar(label, f"{count:,}", count / total) for label, count in counts.items() if total]


def _some(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
