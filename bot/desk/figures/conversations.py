"""Conversations, and how many of them the bot resolved without an agent."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from typing import Literal

from bot.change import Entry
from bot.desk.entries import commitments_in, is_turn
from bot.desk.figures.money import HELD
from bot.desk.figures.moves import WITH_AGENTS, Move
from bot.desk.figures.period import Period
from bot.dialogue.machine import FORGOTTEN_AFTER

SETTLED = ("owed", "owed_if", "refused", "told")
"""The verdicts that answer a request."""
_REPORTS = frozenset({"AskedStatus", "Chased", "LookUp"})
"""Commands that are answered with no decision. `Chased` was once the name of the first."""

Outcome = Literal["resolved", "needed_agent", "no_answer"]


@dataclass(frozen=True, slots=True)
class Outcomes:
    total: int
    resolved: int
    needed_agent: int
    no_answer: int
    share_resolved: float | None


@dataclass(slots=True)
class _Conversation:
    began_at: datetime
    heard_at: datetime
    is_answered: bool = False
    had_agent: bool = False
    is_queued: bool = False
    """Apart from `had_agent`, since the end of a pause undoes it."""

    @property
    def outcome(self) -> Outcome:
        if self.had_agent or self.is_queued:
            return "needed_agent"
        return "resolved" if self.is_answered else "no_answer"


class ConversationTally:
    def __init__(self, period: Period) -> None:
        self._period = period
        self._latest: dict[str, _Conversation] = {}
        self._counted: list[_Conversation] = []

    def add(self, entry: Entry, at: datetime, move: Move | None) -> None:
        if entry.get("rating") or not (conversation := self._conversation_of(entry, at)):
            return
        if not is_turn(entry):
            is_agents = move is not None and (move.before in WITH_AGENTS or move.after in WITH_AGENTS)
            conversation.had_agent |= is_agents or entry.get("action") in ("send", "grant")
            return
        is_held = any(each["status"] in HELD for each in commitments_in(entry))
        conversation.had_agent |= is_held or bool(entry.get("draft")) or entry.get("state") == "with_agent"
        conversation.is_answered |= _answers(entry)
        if move and move.before == "waiting":
            conversation.is_queued = False
        elif entry.get("opened_case") or entry.get("state") == "flagged":
            conversation.is_queued = True

    def outcomes(self) -> Outcomes:
        return _outcomes(self._counted)

    def by_day(self, zone: tzinfo) -> dict[date, Outcomes]:
        days = defaultdict(list)
        for each in self._counted:
            days[each.began_at.astimezone(zone).date()].append(each)
        return {day: _outcomes(days[day]) for day in sorted(days)}

    def _conversation_of(self, entry: Entry, at: datetime) -> _Conversation | None:
        """Only a new message begins one, or keeps one going."""
        conversation = self._latest.get(entry["conversation"])
        if conversation and not entry.get("again") and at - conversation.heard_at > FORGOTTEN_AFTER:
            conversation = None
        if not is_turn(entry) or entry.get("again") or entry.get("edit"):
            return conversation
        if conversation is None:
            conversation = self._latest[entry["conversation"]] = _Conversation(at, at)
            if at in self._period:
                self._counted.append(conversation)
        conversation.heard_at = max(conversation.heard_at, at)
        return conversation


def _answers(turn: Entry) -> bool:
    is_report = not _REPORTS.isdisjoint(turn.get("heard", ())) and not turn.get("question")
    return (
        is_report
        or bool(turn.get("sources"))
        or any(each["verdict"] in SETTLED for each in turn["decisions"])
    )


def _outcomes(conversations: Iterable[_Conversation]) -> Outcomes:
    counts = Counter(each.outcome for each in conversations)
    total, resolved = counts.total(), counts["resolved"]
    share = resolved / total if total else None
    return Outcomes(total, resolved, counts["needed_agent"], counts["no_answer"], share)
