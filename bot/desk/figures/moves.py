"""What an entry did to its case. One from an earlier release does not say, so there it is worked out."""

import re
from typing import NamedTuple

from bot.case import Status
from bot.change import Entry
from bot.desk.entries import is_turn
from bot.dialogue.escalation import PAUSED

WITH_AGENTS = ("waiting", "taken")
NOT_LOGGED = "The cause was not logged"

_LEADS_TO: dict[str, Status] = {
    "take": "taken",
    "contact": "taken",
    "handback": "with_bot",
    "requeue": "waiting",
    "close": "closed",
}
_COMMITMENTS = re.compile(r"\d{4}-\d{4}-\d{4}(, \d{4}-\d{4}-\d{4})*")


class Move(NamedTuple):
    before: Status | None
    after: Status
    reason: str = NOT_LOGGED

    @property
    def cause(self) -> str:
        """The reason, without what differs from one case to the next."""
        cause = _COMMITMENTS.sub("a commitment", re.split(r"[:.](?:\s|$)", self.reason, maxsplit=1)[0])
        return cause[:1].upper() + cause[1:]


class Moves:
    def __init__(self) -> None:
        self._statuses: dict[int, Status] = {}
        """Of the cases whose entries lack a `move`."""

    def made_by(self, entry: Entry) -> Move | None:
        if "move" in entry:
            logged = entry["move"]
            return Move(logged["from"], logged["to"], logged["reason"]) if logged else None
        if (case := entry.get("case")) is None:
            return None
        if move := _worked_out(entry, self._statuses.get(case)):
            self._statuses[case] = move.after
        return move


def _worked_out(entry: Entry, before: Status | None) -> Move | None:
    if is_turn(entry):
        if entry.get("opened_case"):
            return Move(None, "waiting", PAUSED.reason if entry.get("paused") else NOT_LOGGED)
        return Move(None, "with_bot") if entry.get("draft") and before is None else None
    verb, summary = entry.get("action", ""), entry.get("summary", "")
    if verb == "park":
        return None if before in WITH_AGENTS else Move(before, "waiting", summary)
    if verb == "timeout":
        return (
            Move("with_bot", "closed") if summary.endswith("closed the case.") else Move("taken", "waiting")
        )
    # A case that is first seen when an agent acts on it was in the queue before these entries begin.
    before = before or (None if verb == "contact" else "waiting")
    return Move(before, _LEADS_TO[verb]) if verb in _LEADS_TO else None
