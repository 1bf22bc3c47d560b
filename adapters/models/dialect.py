"""Servers differ in what they take in a request. This finds out from their refusals, with no setting."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import structlog

from adapters.models.chat import Schema, compact
from adapters.models.failures import FILTERED, NO_CREDIT, Failure

LEAST_CAP = 512
KEPT_FOR = 3600.0
"""Seconds, after which the full request is tried again, since the server may have changed."""

_OPTIONAL = {"temperature": 0, "store": False}
_CAP_NAMES = ("max_tokens", "max_completion_tokens")

_CAP = re.compile(r"max_?(completion|new|output)?_?tokens|the completion|output tokens")
_TOO_MUCH = re.compile(r"too large|at most|exceed|range|<=|less than|greater than|maximum")
_FORMAT = re.compile(r"response_format|json_schema|json_object|json mode|structured output")
_SCHEMA = re.compile(r"schema|grammar")
_SYSTEM = re.compile(r"\bsystem|\broles?\b|developer (instruction|message)")
_NOT_TAKEN = re.compile(
    r"support|unavailable|not (available|allowed|permitted|enabled|implemented)|unrecogni|unknown|incorrect"
    r"|forbidden|\bmust\b"
)

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Dialect:
    cap: int
    cap_name: str | None = "max_tokens"
    optional: tuple[str, ...] = tuple(_OPTIONAL)
    format: Literal["json_schema", "json_object"] | None = "json_schema"
    takes_system: bool = True

    def request(self, system: str, user: str, schema: Schema, extra: Mapping[str, Any]) -> dict[str, Any]:
        """`extra` is the operator's, and has the last word. Its nulls leave a parameter out."""
        if self.format != "json_schema":
            system += f"\n\nAnswer with JSON alone, in this schema:\n{compact(schema)}"
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        if not self.takes_system:
            messages = [{"role": "user", "content": f"{system}\n\nThe input:\n{user}"}]
        body: dict[str, Any] = {name: _OPTIONAL[name] for name in self.optional}
        if self.cap_name and extra.keys().isdisjoint(_CAP_NAMES):
            body[self.cap_name] = self.cap
        if self.format:
            body["response_format"] = {"type": self.format}
        if self.format == "json_schema":
            body["response_format"]["json_schema"] = {"name": "answer", "strict": True, "schema": schema}
        given = {name: each for name, each in (body | dict(extra)).items() if each is not None}
        return {"messages": messages, "extra_body": given}

    def without(self, said: str) -> tuple["Dialect", str | None] | None:
        """Without what a refusal names, and the word that names it, unless that could mean anything."""
        if self.cap_name and self.cap_name in said:
            return self._renamed(), self.cap_name
        for name in self.optional:
            if re.search(rf"\b{name}\b", said):
                return replace(self, optional=tuple(each for each in self.optional if each != name)), name
        if self.format and (found := _FORMAT.search(said)):
            return self._looser(), found[0]
        if self.takes_system and (found := _SYSTEM.search(said)):
            return replace(self, takes_system=False), found[0]
        return (self._looser(), None) if self.format == "json_schema" and _SCHEMA.search(said) else None

    def guesses(self) -> list["Dialect"]:
        """For a refusal that names nothing: each thing alone, and then all of them."""
        alone = [replace(self, optional=()), replace(self, takes_system=False), self._looser()]
        plainest = Dialect(min(self.cap, 2 * LEAST_CAP), self.cap_name, (), None, False)
        guesses = [*alone, replace(self, cap=max(self.cap // 2, min(self.cap, LEAST_CAP))), plainest]
        return [each for each in dict.fromkeys(guesses) if each != self]

    def _renamed(self) -> "Dialect":
        return replace(self, cap_name=_CAP_NAMES[1] if self.cap_name == _CAP_NAMES[0] else None)

    def _looser(self) -> "Dialect":
        return replace(self, format="json_object" if self.format == "json_schema" else None)


class Negotiation:
    """One question's way to a dialect that the server takes."""

    def __init__(self, dialect: Dialect, user: str, *, has_worked: bool) -> None:
        self.dialect = dialect
        self.is_certain = True
        """The server plainly refused each thing that was given up, and was not quoting the customer."""
        self._user = user.lower()
        self._has_worked = has_worked
        self._guesses: list[Dialect] | None = None

    def concede(self, failure: Failure) -> bool:
        """Gives up what the failure names. False if it names nothing."""
        said, dialect = failure.said.lower(), self.dialect
        is_plain = bool(_NOT_TAKEN.search(said))
        # Some servers pass on a chat template's complaint as their own failure.
        is_refusal = failure.status in (400, 413, 422) or (
            is_plain and failure.status in (200, 424, 500, 501)
        )
        if not is_refusal or failure.cause in (FILTERED, NO_CREDIT):
            return False
        if failure.status == 413 or (_CAP.search(said) and _TOO_MUCH.search(said)):
            self.dialect = replace(dialect, cap=dialect.cap // 2)
            self.is_certain &= not self._has_worked
            return self.dialect.cap >= LEAST_CAP
        if not (found := dialect.without(said)):
            return False
        self.dialect, word = found
        self.is_certain &= is_plain and word is not None and word not in self._user
        return True

    def guess(self, failure: Failure) -> bool:
        """In a dialect that has worked, a refusal that names nothing is of that one prompt."""
        if self._has_worked or failure.cause not in ("HTTP 400", "HTTP 422"):
            return False
        if self._guesses is None:
            self._guesses = self.dialect.guesses()
        if not self._guesses:
            return False
        self.dialect, self.is_certain = self._guesses.pop(0), False
        return True


class Learnt:
    """The dialect of one server. It changes only to one that was answered: for certain, or twice in a row."""

    def __init__(self, model: str, cap: int) -> None:
        self._model = model
        self._full = self._kept = Dialect(cap)
        self._answered: Dialect | None = None
        self._has_worked = False
        self._until = 0.0

    def begin(self, user: str) -> Negotiation:
        if self._kept != self._full and time.monotonic() >= self._until:
            self._kept, self._has_worked = self._full, False
        return Negotiation(self._kept, user, has_worked=self._has_worked)

    def settle(self, negotiation: Negotiation) -> None:
        dialect = negotiation.dialect
        if dialect != self._kept and (negotiation.is_certain or dialect == self._answered):
            self._kept, self._until = dialect, time.monotonic() + KEPT_FOR
            log.warning("model.adapted", model=self._model, changes=self.changes(dialect))
        self._has_worked |= dialect == self._kept
        self._answered = dialect

    def changes(self, dialect: Dialect | None = None) -> list[str]:
        """How the last request that was answered differs from the full one."""
        now, full = dialect or self._answered or self._full, self._full
        changes = {
            f"a cap of {now.cap} tokens": now.cap != full.cap,
            f"the cap as {now.cap_name}" if now.cap_name else "no cap": now.cap_name != full.cap_name,
            **{f"no {name}": name not in now.optional for name in full.optional},
            "JSON mode for a schema" if now.format else "no response_format": now.format != full.format,
            "no system message": not now.takes_system,
        }
        return [change for change, is_made in changes.items() if is_made]
