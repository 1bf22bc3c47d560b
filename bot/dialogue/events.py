"""What can happen to a conversation, and what its machine then asks to have done."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from bot.case import Case
from bot.commitments.commitment import Commitment
from bot.commitments.ledger import Ledger
from bot.conversation import Agenda, SentCode, Survey
from bot.messages import Place
from bot.reading.commands import Escalate, Relay


@dataclass(frozen=True, slots=True)
class Received:
    at: datetime
    place: Place
    minute: datetime | None
    in_minute: int


@dataclass(frozen=True, slots=True)
class Located:
    """It had been deleted, and a commitment has shown the way back to its customer."""

    place: Place
    language: str


@dataclass(frozen=True, slots=True)
class Expired:
    """They have been silent for so long that their tasks and proofs are forgotten."""


@dataclass(frozen=True, slots=True)
class Replied:
    """The bot has answered a message. Each kind below says what it then waits for."""

    agenda: Agenda
    language: str


class Finished(Replied):
    pass


class AskedReference(Replied):
    pass


class AskedProof(Replied):
    pass


class AskedQuestion(Replied):
    pass


class AskedConfirmation(Replied):
    pass


@dataclass(frozen=True, slots=True)
class Proved:
    reference: str


@dataclass(frozen=True, slots=True)
class Confirmed:
    """A yes has made these commitments, or withdrawn some."""

    button: str
    ledgers: Mapping[str, Ledger]
    made: tuple[Commitment, ...] = ()


@dataclass(frozen=True, slots=True)
class Vouched:
    """An agent has checked the proof that they gave."""

    reference: str


@dataclass(frozen=True, slots=True)
class Surveyed:
    survey: Survey


@dataclass(frozen=True, slots=True)
class Linked:
    account: str | None


@dataclass(frozen=True, slots=True)
class CodeSent:
    """It takes the place of any before it."""

    code: SentCode


@dataclass(frozen=True, slots=True)
class CodeAccepted:
    """It links the record's account. With none, that record alone is theirs."""

    reference: str
    account: str | None


@dataclass(frozen=True, slots=True)
class Reported:
    """They have been told of a commitment, and so may ask after it."""

    commitment: Commitment


@dataclass(frozen=True, slots=True)
class Escalated:
    cause: Escalate
    reference: str | None


@dataclass(frozen=True, slots=True)
class WroteToAgent:
    message: Relay


@dataclass(frozen=True, slots=True)
class CaseMoved:
    """Its case has changed, and the conversation stays in the same hands."""

    case: Case


@dataclass(frozen=True, slots=True)
class TakenOver:
    case: Case


@dataclass(frozen=True, slots=True)
class HandedBack:
    """To the bot, with its case back in the queue, left with the bot, or closed."""

    case: Case | None


Event = (
    Received | Located | Expired | Finished | AskedReference | AskedProof | AskedQuestion | AskedConfirmation
    | Proved | Confirmed | Linked | Reported | Escalated | WroteToAgent | CaseMoved | TakenOver | HandedBack
    | CodeSent | CodeAccepted | Vouched | Surveyed
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Commit:
    """All of these ledgers are stored, or the turn runs again if any has changed since it was read."""

    ledgers: Mapping[str, Ledger]
    made: tuple[Commitment, ...]


@dataclass(frozen=True, slots=True)
class OpenCase:
    cause: Escalate
    reference: str | None


@dataclass(frozen=True, slots=True)
class ShowAgent:
    message: Relay


Effect = Commit | OpenCase | ShowAgent
