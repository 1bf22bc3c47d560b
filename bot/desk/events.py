"""What can happen to a case, and what its machine then asks to have done."""

from dataclasses import KW_ONLY, dataclass
from datetime import datetime, timedelta
from typing import Literal

from bot.case import Agent, Held
from bot.messages import Post


@dataclass(frozen=True, slots=True)
class Opening:
    """An event that can open a case. These fields are read only if it does: see `machine.needs_number`."""

    _: KW_ONLY
    number: int | None = None
    person: str = ""
    sent_at: datetime | None = None
    """When the customer wrote, if their message had to wait. It gives the case its place in the queue."""


@dataclass(frozen=True, slots=True)
class Raised(Opening):
    """Something that the customer wrote needs a person."""

    reason: str
    priority: str
    quiet: bool
    reference: str | None
    at: datetime


@dataclass(frozen=True, slots=True)
class RaisedOnCommitment(Opening):
    """A commitment needs a person to talk to its customer. Its record becomes the case's."""

    reason: str
    priority: str
    reference: str
    at: datetime


@dataclass(frozen=True, slots=True)
class Parked(Opening):
    """A message could not be answered, or a post could not be delivered."""

    reason: str
    is_post: bool
    at: datetime
    priority: str = "high"


@dataclass(frozen=True, slots=True)
class BotAnswered(Opening):
    reference: str | None
    """The record that it decided on, if it did."""
    draft: Held | None
    """In shadow mode: its reply, for an agent to send."""
    at: datetime


@dataclass(frozen=True, slots=True)
class CustomerWrote:
    """To the agent who has the case."""

    references: tuple[str, ...]
    awaits_reply: bool
    at: datetime


@dataclass(frozen=True, slots=True)
class LeftWaiting:
    """A message has had no answer, and is kept for a second turn."""

    turn: str


@dataclass(frozen=True, slots=True)
class TakenUp:
    """A message that was waiting is having its second turn."""

    turn: str


@dataclass(frozen=True, slots=True)
class LeftUnfinished:
    """An agent has come between the customer and the end of their request."""


@dataclass(frozen=True, slots=True)
class Resumed:
    """The pause, which was its only cause, is over."""

    at: datetime


@dataclass(frozen=True, slots=True)
class ByAgent:
    """It is refused while another agent has the case."""

    agent: Agent
    at: datetime


@dataclass(frozen=True, slots=True)
class TakenOver(ByAgent):
    pass


@dataclass(frozen=True, slots=True)
class HandedBack(ByAgent):
    pass


@dataclass(frozen=True, slots=True)
class Closed(ByAgent):
    """A lead may close anyone's."""


@dataclass(frozen=True, slots=True)
class Assigned(ByAgent):
    """A lead may pass on anyone's."""

    to: Agent


@dataclass(frozen=True, slots=True)
class Reopened(ByAgent):
    """It is then that agent's."""


@dataclass(frozen=True, slots=True)
class Granted(ByAgent):
    pass


@dataclass(frozen=True, slots=True)
class Replied(ByAgent):
    pass


@dataclass(frozen=True, slots=True)
class ReplyHeld(ByAgent):
    held: Held


@dataclass(frozen=True, slots=True)
class HeldSent(ByAgent):
    id: str
    """Empty for the only one."""


@dataclass(frozen=True, slots=True)
class HeldDiscarded(ByAgent):
    id: str
    """Empty for the only one."""


@dataclass(frozen=True, slots=True)
class DraftEdited(ByAgent):
    id: str
    edited: Held


@dataclass(frozen=True, slots=True)
class ProofChecked(ByAgent):
    reference: str
    is_right: bool


@dataclass(frozen=True, slots=True)
class Prioritised:
    """By any agent, whoever has the case."""

    priority: str


@dataclass(frozen=True, slots=True)
class Requeued:
    """By any agent, since the one who has the case may have gone home."""

    at: datetime


@dataclass(frozen=True, slots=True)
class TimedOut:
    at: datetime
    abandoned_after: timedelta
    """How long a customer may wait for the agent who has their case."""


@dataclass(frozen=True, slots=True)
class WordsErased:
    """A held reply is an agent's words to the customer, so it goes with the rest."""

    drafts_too: bool = False
    """The bot's may read typed text back."""


@dataclass(frozen=True, slots=True)
class Forgotten:
    """Its conversation is being deleted."""


Event = (
    Raised | RaisedOnCommitment | Parked | BotAnswered | CustomerWrote | TakenOver | HandedBack | Closed
    | Granted | Replied | ReplyHeld | HeldSent | HeldDiscarded | Requeued | TimedOut | WordsErased | Forgotten
    | LeftWaiting | TakenUp | Resumed | Assigned | Reopened | DraftEdited | Prioritised | ProofChecked
    | LeftUnfinished
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Flag:
    """A conversation that was the bot's alone now waits for an agent."""


@dataclass(frozen=True, slots=True)
class HandOver:
    """The conversation changes hands, which ends any question that the bot had asked."""

    to: Literal["agent", "queue", "bot"]


@dataclass(frozen=True, slots=True)
class Tell:
    """The customer is told this phrase of the book's."""

    phrase: Literal[
        "handover", "added_to_case", "handed_back", "no_agent", "requeued", "case_closed", "case_reopened",
        "resumed",
    ]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Cancel:
    """These drafts of the bot's will never be sent."""

    posts: tuple[Post, ...]


Effect = Flag | HandOver | Tell | Cancel
