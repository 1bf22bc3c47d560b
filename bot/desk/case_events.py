"""What a team's helpdesk is told of a case that opens, changes hands or closes."""

from dataclasses import dataclass
from datetime import datetime

from bot.case import MAX_REASON, Agent, Case, Status
from bot.change import Change


@dataclass(frozen=True, slots=True)
class CaseMove:
    """A case as one move left it. It has nobody's words, so an erasure need not reach it."""

    number: int
    at: datetime
    before: Status | None
    status: Status
    priority: str
    cause: str
    person: str
    account: str | None
    reference: str | None
    """It may be anyone's."""
    agent: Agent | None
    by: Agent | None
    opened_at: datetime

    @property
    def type(self) -> str:
        if self.status == "closed":
            return "case.closed"
        return {None: "case.opened", "closed": "case.reopened"}.get(self.before, "case.changed_hands")


@dataclass(frozen=True, slots=True)
class CaseEvent(CaseMove):
    """A move, with what the store counted as it stored it."""

    sequence: int
    entries: int
    """How many the case's thread had."""

    @property
    def id(self) -> str:
        """With the time, since a Redis that has been restored gives its numbers out again."""
        return f"case-{self.number}-{self.sequence}-{int(self.at.timestamp())}"


def logged_move(change: Change) -> CaseMove | None:
    if not (change.entry and (move := change.entry.get("move"))):
        return None
    by = change.entry.get("agent")
    return moved(change, move["from"], Agent(by["id"], by["name"]) if by else None)


def moved(change: Change, before: Status | None, by: Agent | None) -> CaseMove:
    assert change.conversation
    assert change.conversation.case
    case = change.conversation.case
    return CaseMove(
        case.number,
        change.at,
        before,
        case.status,
        case.priority,
        _cause(case),
        case.person,
        change.conversation.account,
        case.reference,
        case.agent,
        by,
        case.opened_at,
    )


def _cause(case: Case) -> str:
    """What follows a colon in a reason may quote a record, a platform or a typed answer."""
    # One of this length has lost its beginning, and perhaps the colon with it.
    return "Several causes" if len(case.reason) == MAX_REASON else case.reason.partition(":")[0]
