"""What customers pressed when they were asked whether they were satisfied."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.change import Entry
from bot.desk.figures.period import Period


@dataclass(frozen=True, slots=True)
class Score:
    ratings: int
    satisfied: int
    share_satisfied: float | None


@dataclass(frozen=True, slots=True)
class Satisfaction:
    overall: Score
    bot: Score
    cases: Score


class RatingTally:
    def __init__(self, period: Period) -> None:
        self._period = period
        self._last: dict[tuple[str, str], Entry] = {}

    def add(self, entry: Entry, at: datetime) -> None:
        if rating := entry.get("rating"):
            question = entry["conversation"], rating["of"]
            self._last.pop(question, None)
            if at in self._period:
                self._last[question] = rating

    def satisfaction(self) -> Satisfaction:
        ratings = [*self._last.values()]
        return Satisfaction(
            _score(ratings),
            _score([each for each in ratings if each["case"] is None]),
            _score([each for each in ratings if each["case"] is not None]),
        )


def _score(ratings: Sequence[Entry]) -> Score:
    satisfied = sum(each["is_satisfied"] for each in ratings)
    return Score(len(ratings), satisfied, satisfied / len(ratings) if ratings else None)
