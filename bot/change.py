"""What one turn, or one agent's action, asks to have stored: all of it, or none."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

from bot.case import Case
from bot.commitments.commitment import Commitment
from bot.commitments.ledger import Ledger
from bot.conversation import Conversation
from bot.messages import Attachment, Message, Post

Entry = Mapping[str, Any]
"""Of the log: a turn, or an action at the desk."""


@dataclass(frozen=True, slots=True)
class Words:
    """What a person wrote. It is kept apart from the log, and for a limited time."""

    text: str | None = field(repr=False)
    files: tuple[Attachment, ...] = ()
    for_reader: str | None = field(default=None, repr=False)
    """As a model was given it, which is how a model may be reminded of it."""
    typed: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The typed answers that its entry has only the digests of, by those digests."""


@dataclass(frozen=True, slots=True)
class Change:
    person: str
    at: datetime
    entry: Entry | None = None
    words: Words | None = None
    conversation: Conversation | None = None
    """With its case, even one that this change closes. None leaves both as they are."""
    posts: tuple[Post, ...] = ()
    ledgers: tuple[Ledger, ...] = ()
    """Those that it alters, each of another record."""
    subject: str | None = None
    """The card that it was made on, whose thread gets the entry even if its case is closed."""
    holds_typed: bool | None = None
    """Whether the conversation may now hold typed text. None leaves that as it was."""
    waits: Message | None = None
    """It has had no answer, and is kept for a second turn."""
    waiting: Literal["answer", "drop"] | None = None
    """What becomes of those that were kept. None leaves them waiting."""

    @property
    def commitments(self) -> list[Commitment]:
        """Those that are new or altered."""
        return [each for ledger in self.ledgers for each in ledger.written_commitments]


class View(NamedTuple):
    """A conversation at one instant. A change that is made on it is refused once it has moved."""

    conversation: Conversation
    revision: str
    unsent: Sequence[Post]


def token_for(cause: str) -> str:
    """Names a message or an action in few enough letters for a post's id."""
    return hashlib.sha256(cause.encode()).hexdigest()[:16]


def case_move(before: Case | None, after: Case | None) -> dict[str, Any] | None:
    """As the log has it under `move`, if the case has opened, changed hands or closed."""
    if after is None or (before and (before.status, before.agent) == (after.status, after.agent)):
        return None
    return {
        "from": before and before.status,
        "to": after.status,
        "agent": after.agent and {"id": after.agent.id, "name": after.agent.name},
        "priority": after.priority,
        "reason": after.reason,
    }
