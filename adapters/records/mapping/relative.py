"""A sample's date that follows the clock, such as "today-3d", "today+2d 09:30" or "now-2h"."""

import re
from datetime import datetime, time, timedelta

from policy.language.conventions import Conventions

_DAY = re.compile(r"today(?:([-+]\d{1,4})d)?(?: ([01]\d|2[0-3]):([0-5]\d))?", re.ASCII)
_TIME = re.compile(r"now(?:([-+]\d{1,4})([mhd]))?", re.ASCII)
_SECONDS = {"m": 60, "h": 3600, "d": 86400, None: 0}


def from_now(given: object, now: datetime, conventions: Conventions) -> str | None:
    """In ISO 8601, on the book's clocks. None if it is not of this form."""
    if not isinstance(given, str):
        return None
    if found := _TIME.fullmatch(given):
        instant = conventions.instant(now) + int(found[1] or 0) * _SECONDS[found[2]]
        return conventions.local(instant).isoformat()
    if not (found := _DAY.fullmatch(given)):
        return None
    day = conventions.local(conventions.instant(now)).date() + timedelta(days=int(found[1] or 0))
    if found[2] is None:
        return day.isoformat()
    return datetime.combine(day, time(int(found[2]), int(found[3])), conventions.zone).isoformat()
