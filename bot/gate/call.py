"""A tool call as the gate takes it, and what became of one."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from bot.commitments.commitment import Commitment
from bot.messages import GATE
from guard import Authorization

T = TypeVar("T")

Execute = Callable[[], Awaitable[T]]
"""Runs the tool. It raises `NotDone` if nothing changed. Any other error leaves that in doubt."""
Confirm = Callable[[str], Awaitable[bool]]
"""Shows the customer the book's confirmation. What it raises passes through the gate, with nothing stored."""

Status = Literal[
    "done",  # It ran, and `result` is what it gave.
    "failed",  # The tool said that it did nothing.
    "in_doubt",  # It may have run. If it changes something, an agent has a card.
    "repeated",  # It had been made before, and did not run again.
    "held",  # It did not run, and an agent has a card.
    "declined",  # The customer said no.
    "stopped",  # The book does not allow it, or it cannot be checked.
]


@dataclass(frozen=True, slots=True)
class Call:
    tool: str
    arguments: Mapping[str, Any] = field(repr=False)
    account: str | None = None
    """The customer's. It comes from the host, and never from the model."""
    say: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """Answers that the arguments do not carry."""

    @property
    def person(self) -> str:
        """Its customer, as the log and the desk know them."""
        return f"{GATE}:{self.account or ''}"


class NotDone(Exception):
    """The tool turned the call down. Its text is passed on, and not logged."""


class NotSent(NotDone):
    """The call never left, as when the server is down. So the same call may be made again."""


@dataclass(frozen=True, slots=True)
class Report(Generic[T]):
    status: Status
    authorization: Authorization
    text: str = ""
    """What to tell the model, where there is no result."""
    result: T | None = None
    commitment: Commitment | None = None
