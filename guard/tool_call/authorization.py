"""The gate's answer to one call."""

from dataclasses import dataclass, field
from typing import Any, Literal

from policy import Decision

Outcome = Literal["allow", "deny", "ask", "agent"]


@dataclass(frozen=True, slots=True)
class Authorization:
    decision: Outcome
    rules: tuple[str, ...]
    reason: str
    """Fit to show the model and the customer."""
    changes: bool = False
    """The book says that the tool changes something."""
    basis: Decision | None = field(default=None, repr=False, compare=False)
    """The policy's decision on the request that the call amounts to, if it got that far."""
    claims: tuple[str, ...] = ()
    """With `ask`: the call is right in every other way, and rests on these, which an agent must confirm."""

    def as_json(self) -> dict[str, Any]:
        return {"decision": self.decision, "rules": list(self.rules), "reason": self.reason}


class Denied(Exception):
    """The call cannot be put to the book. The message says how to put it right."""
