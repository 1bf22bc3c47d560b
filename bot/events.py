"""What goes into the state machine, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from bot.conversation import Conversation, Inquiry
from bot.reading import Remark
from bot.records import Fields
from guard.plan import Violation
from guard.voice import Voice
from policy import Book, Decision


@dataclass(frozen=True, slots=True)
class Scene:
    """What holds for a whole turn."""

    book: Book
    voice: Voice
    person: str
    at: datetime
    """When the customer sent the message."""
    waited: timedelta
    token: str
    text: str = field(repr=False)
    """Only ever matched against the labels of a menu."""


# Events: what the customer did.


@dataclass(frozen=True, slots=True)
class Asked:
    """A question, or any piece of one: a reference, an answer, a "what if"."""

    inquiry: Inquiry
    guesses: tuple[str, ...] = ()
    """Words that fit the reference's pattern, and count only if the customer owns such a record."""


@dataclass(frozen=True, slots=True)
class Strayed:
    """Asked for nothing that the book has."""

    reference: str | None = None


@dataclass(frozen=True, slots=True)
class Mumbled:
    """Was not understood."""


@dataclass(frozen=True, slots=True)
class Remarked:
    remark: Remark


@dataclass(frozen=True, slots=True)
class Declined:
    """No, or never mind."""


@dataclass(frozen=True, slots=True)
class Disputed:
    """Says that the record is wrong."""


@dataclass(frozen=True, slots=True)
class Alarmed:
    """Needs a person."""

    reason: str
    priority: str = "normal"
    quiet: bool = False
    waits: bool = False
    """The pending question stays pending."""


@dataclass(frozen=True, slots=True)
class Misfired:
    """Sent something that cannot be read. Each kind is also the name of its phrase."""

    kind: Literal["empty", "too_long", "attachment", "old_button"]


@dataclass(frozen=True, slots=True)
class Attested:
    """Wrote while a proof was awaited. `otherwise` is what they meant, if it was no proof."""

    text: str = field(repr=False)
    otherwise: tuple["Event", ...] = ()


# Events: what the world answered.


@dataclass(frozen=True, slots=True)
class Found:
    records: Mapping[str, Fields | None] = field(repr=False)
    guesses: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Compared:
    record: Fields | None = field(repr=False)
    tries: int
    """Today's, with this one: the person's or the reference's, whichever is more."""
    attested: Attested


@dataclass(frozen=True, slots=True)
class Failed:
    reason: str


Event = (
    Asked | Strayed | Mumbled | Remarked | Declined | Disputed | Alarmed | Misfired | Attested
    | Found | Compared | Failed
)  # fmt: skip


# Effects. An event among them is fed back to the machine.


@dataclass(frozen=True, slots=True)
class Say:
    text: str
    rules: tuple[str, ...] = ()
    public: bool = False
    """It holds nothing of any record, and asks for nothing personal."""
    decision: Decision | None = None
    """The one that it is the book's wording of, if a model may word that instead."""


@dataclass(frozen=True, slots=True)
class LookUp:
    """Answered by `Found`. With nothing to look for, it finds the person's own records."""

    references: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class CountTry:
    """Answered by `Compared`. A try is counted before it is compared, so that none is free."""

    reference: str
    attested: Attested


@dataclass(frozen=True, slots=True)
class ForgetTry:
    reference: str


@dataclass(frozen=True, slots=True)
class PointToCase:
    """Says that the message has joined the open case, unless this turn has just announced it."""


@dataclass(frozen=True, slots=True)
class OpenCase:
    alarm: Alarmed
    reference: str | None


Effect = Say | Decision | Violation | LookUp | CountTry | ForgetTry | OpenCase | PointToCase | Event
Step = tuple[Conversation, list[Effect]]
