"""The time that figures are for, as people type it."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from bot.desk.refusal import Refusal
from policy.mistakes import quoted

PERIODS = (
    "today, yesterday, 7d, week, month, last week, last month, "
    "a date such as 2026-12-01, or 2026-12-01..2026-12-07"
)
_DAY = timedelta(days=1)
_DATE = r"(\d{4}-\d\d-\d\d)"


@dataclass(frozen=True, slots=True)
class Period:
    since: datetime | None = None
    until: datetime | None = None
    """The first instant that is left out."""

    def __contains__(self, at: datetime) -> bool:
        return (self.since is None or self.since <= at) and (self.until is None or at < self.until)


def read_period(text: str, now: datetime, zone: tzinfo) -> Period:
    """Whole days, on that zone's clocks."""
    try:
        first, last = _days(" ".join(text.lower().split()), now.astimezone(zone).date())
        since, until = (datetime.combine(day, time(), zone).astimezone(UTC) for day in (first, last + _DAY))
    except (ValueError, OverflowError):
        raise Refusal(f"{quoted(text)} is not a period. Write {PERIODS}.") from None
    if last < first:
        raise Refusal(f"{quoted(text)} ends before it begins. Put the earlier date first.")
    return Period(since, until)


def _days(text: str, today: date) -> tuple[date, date]:
    """The first and the last."""
    monday, first = today - today.weekday() * _DAY, today.replace(day=1)
    match text.removeprefix("this "):
        case "" | "today":
            return today, today
        case "yesterday":
            return today - _DAY, today - _DAY
        case "week":
            return monday, today
        case "last week":
            return monday - 7 * _DAY, monday - _DAY
        case "month":
            return first, today
        case "last month":
            return (first - _DAY).replace(day=1), first - _DAY
    if found := re.fullmatch(r"(?:last )?([1-9]\d{0,3}) ?(?:d|days?)", text):
        return today - (int(found[1]) - 1) * _DAY, today
    # A phone turns three dots into one sign, and a hyphen between spaces into a dash.
    if found := re.fullmatch(rf"{_DATE}(?: ?(?:\.\.\.?|[…–—-]|to) ?{_DATE})?", text):
        return date.fromisoformat(found[1]), date.fromisoformat(found[2] or found[1])
    raise ValueError(text)
