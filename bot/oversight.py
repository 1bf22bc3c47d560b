"""How closely people watch over the bot, and what a waiting customer may expect of them."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal

from bot.hours import Hours
from guard.wording.voice import Voice

Risk = Literal[
    "volatile_redis", "sample_records", "terminal_desk", "live_terminal", "proof_alone", "own_approval",
    "stale_records",
]  # fmt: skip
"""What Owed refuses, or is cautious about, unless its operator accepts it by name."""


@dataclass(frozen=True, slots=True)
class Oversight:
    hours: Hours = field(default_factory=Hours)
    shadow: bool = False
    """Each reply is a draft, for an agent to send."""
    approve_above: Decimal | None = None
    alert_after: timedelta = timedelta(minutes=15)
    abandoned_after: timedelta = timedelta(minutes=30)
    messages_per_minute: int | None = None
    """Of one person's, how many are read."""
    accepted: frozenset[Risk] = frozenset()
    demo: bool = False
    """The records are a book's samples, and each reply and card says so."""
    has_leads: bool = False
    """Only a lead approves, closes many cases at once, or reassigns a colleague's."""
    asks_satisfaction: bool = False

    def marked(self, text: str, voice: Voice) -> str:
        """What a customer is sent, which in a demo says so."""
        return f"{voice('demo')}\n\n{text}" if self.demo else text

    def absence(self, voice: Voice, at: datetime) -> str:
        """What a customer is told of the desk's hours. Nothing, while it is open."""
        reopens = self.hours.reopens(at, voice.book.conventions)
        if reopens is None:
            return ""
        return voice("desk_closed", time=voice.show(reopens), hours=self.hours.shown(voice.language))

    def outlook(self, voice: Voice, at: datetime) -> str:
        return self.absence(voice, at) or voice("desk_open")
