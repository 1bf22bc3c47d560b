"""A thing counts in the period in which it began, with all that has become of it since."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from bot.change import Entry
from bot.desk.figures.cases import CaseTally, Closing, FirstReply, Handovers
from bot.desk.figures.conversations import ConversationTally, Outcomes
from bot.desk.figures.money import Money, MoneyTally
from bot.desk.figures.moves import Moves
from bot.desk.figures.period import Period
from bot.desk.figures.ratings import RatingTally, Satisfaction
from bot.desk.figures.stops import Stops, StopTally
from bot.dialogue.machine import FORGOTTEN_AFTER
from bot.ports import CaseStore
from policy import Book

_LOOK_BACK = 2 * FORGOTTEN_AFTER
"""Enough to tell whether a conversation is new, with as much to spare for Redis's clock, which is its own."""
_FIRST, _LAST = datetime.fromtimestamp(0, UTC), datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Figures:
    period: Period
    timezone: str
    conversations: Outcomes
    by_day: Mapping[date, Outcomes]
    handovers: Handovers
    first_reply: FirstReply
    close: Closing
    money: Money
    guard: Stops
    satisfaction: Satisfaction


class Tally:
    """It keeps a few fields for each conversation, case, commitment and rating, and nothing for a turn."""

    def __init__(self, period: Period) -> None:
        self._period = period
        self._moves = Moves()
        self._conversations = ConversationTally(period)
        self._cases = CaseTally(period)
        self._money = MoneyTally(period)
        self._stops = StopTally(period)
        self._ratings = RatingTally(period)

    def add(self, entry: Entry) -> None:
        """In the log's order, from a day or more before the period, to the log's end."""
        at, move = _time_of(entry), self._moves.made_by(entry)
        self._conversations.add(entry, at, move)
        self._cases.add(entry, at, move)
        self._money.add(entry, at)
        self._stops.add(entry, at)
        self._ratings.add(entry, at)

    def figures(self, book: Book) -> Figures:
        """The book gives the clocks, and says which sums are paid and which are charged."""
        return Figures(
            self._period,
            str(book.conventions.zone),
            self._conversations.outcomes(),
            self._conversations.by_day(book.conventions.zone),
            self._cases.handovers(),
            self._cases.first_reply(),
            self._cases.closing(),
            self._money.money(book.acts),
            self._stops.stops(),
            self._ratings.satisfaction(),
        )


async def figures_of(store: CaseStore, book: Book, period: Period) -> Figures:
    tally, since = Tally(period), max(period.since or _FIRST, _FIRST + _LOOK_BACK)
    async for entry in store.logged(since - _LOOK_BACK, _LAST):
        tally.add(entry)
    return tally.figures(book)


def _time_of(entry: Entry) -> datetime:
    """The second turn of a message that has waited bears the time of its first."""
    at = datetime.fromisoformat(entry["at"])
    return at + timedelta(seconds=entry["waited"]) if entry.get("again") else at
