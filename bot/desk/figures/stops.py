"""What the guard stopped: of the model's, and of agents'."""

from dataclasses import dataclass
from datetime import datetime

from bot.change import Entry
from bot.desk.entries import is_turn
from bot.desk.figures.period import Period

_PROMISES = ("unowed_promise", "unknown_act")


@dataclass(frozen=True, slots=True)
class Stops:
    model_promises: int
    model_other: int
    """Turns in which it broke some other rule, as with a sentence that no rule supports."""
    agents_held: int
    sent_anyway: int
    """Of `agents_held`."""


class StopTally:
    def __init__(self, period: Period) -> None:
        self._period = period
        self._promises = self._other = 0
        self._is_sent: dict[str, bool] = {}
        """By the id of a held reply."""

    def add(self, entry: Entry, at: datetime) -> None:
        if entry.get("sent") in self._is_sent:
            self._is_sent[entry["sent"]] = True
        if not entry.get("violations") or at not in self._period:
            return
        if not is_turn(entry):
            self._is_sent[entry["held"]] = False
        elif any(each["kind"] in _PROMISES for each in entry["violations"]):
            self._promises += 1
        else:
            self._other += 1

    def stops(self) -> Stops:
        return Stops(self._promises, self._other, len(self._is_sent), sum(self._is_sent.values()))
