"""For each book of the race: its data, and what its customers write."""

from dataclasses import dataclass, field
from typing import Any

Fields = dict[str, Any]


@dataclass(frozen=True)
class Ask:
    request: str
    text: str
    """With no proper name, since those are masked and the model finds its answer by the message."""
    say: Fields = field(default_factory=dict)
    """All that the customer has answered, as `decide` takes it."""
    read: Fields = field(default_factory=dict)
    """The answers in this message, as a model gives them."""
    plan: tuple[str, ...] = ()
    is_answer: bool = False
    """It answers the bot's question, and starts nothing."""


@dataclass(frozen=True)
class Customer:
    records: list[Fields]
    """With no reference or owner yet. The conversation is about the first."""
    asks: list[Ask]
    account: Fields | None = None


def price(cents: int) -> str:
    return f"{cents / 100:.2f}"
