"""A case: a conversation that agents can see, and what they have done with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from bot.commitments.commitment import Commitment, Offer
from bot.messages import Post

PRIORITIES = ("low", "normal", "high", "urgent")
MAX_HELD = 10
"""Past this many, the oldest can no longer be sent."""
MAX_WAITING = 20
"""Of the messages that wait for the bot, the last this many get their second turn."""
MAX_REASON = 500

Status = Literal["waiting", "taken", "with_bot", "closed"]


@dataclass(frozen=True, slots=True)
class Agent:
    id: str
    """An identity, as a customer's is: `slack:T1:U9`."""
    name: str
    is_lead: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Held:
    """A reply that goes out only when an agent says so: the bot's draft, or an agent's that was stopped."""

    id: str
    posts: tuple[Post, ...]
    author: Agent | None = None
    reasons: tuple[str, ...] = ()
    is_promise: bool = False
    """It promises what is not owed, so to send it is an exception."""
    offers: tuple[Offer, ...] = ()
    reports: tuple[Commitment, ...] = ()
    """What a draft says is owed, and of commitments. Both must still be so when it is sent."""
    asks: str = ""
    """The question that a draft ends with. An edit keeps it, since a yes is for what was read back."""
    turn: str = ""
    """The token of the turn that made a draft."""
    edited_by: Agent | None = None

    @property
    def has_agents_words(self) -> bool:
        return bool(self.author or self.edited_by)


@dataclass(frozen=True, slots=True)
class Case:
    """Only `bot.desk.machine.step` makes or alters one."""

    number: int
    person: str
    opened_at: datetime
    reason: str
    priority: str = "normal"
    quiet: bool = False
    """The bot answers no questions while it waits."""
    reference: str | None = None
    mentioned: tuple[str, ...] = ()
    """Other references that the customer has sent to the agent. They may be anyone's."""
    status: Status = "waiting"
    agent: Agent | None = None
    waiting_since: datetime | None = None
    """When the customer began to wait for a person, unless one has answered since."""
    touched_at: datetime | None = None
    """When an agent last acted on it, or the bot last answered while it was the bot's."""
    held: tuple[Held, ...] = ()
    undelivered: str = ""
    """Why the last reply did not arrive."""
    unanswered: tuple[str, ...] = ()
    """The tokens of the turns whose messages the bot is still to answer, unless an agent does."""
    is_unfinished: bool = False
    """A takeover ended a waiting yes, or a proof has come, so a hand-back takes their request up again."""
    wrong_proofs: int = 0
    """Of those that agents have checked."""
    earlier: tuple[str, ...] = ()
    """The records that it was about before `reference`."""
    moves: Mapping[str, int] = field(default_factory=dict, compare=False)
    """How often each of its buttons' moves has been made, by the button's verb."""

    def is_about(self, commitment: str) -> bool:
        """Whether one of its causes names the commitment with this number."""
        return commitment in self.reason

    @property
    def awaits_agent(self) -> bool:
        return self.status == "waiting"

    @property
    def is_queued(self) -> bool:
        return self.awaits_agent or (self.status == "with_bot" and bool(self.held))

    @property
    def urgency(self) -> int:
        return PRIORITIES.index(self.priority)

    @property
    def place_in_queue(self) -> tuple[int, datetime, int]:
        return -self.urgency, self.opened_at, self.number
