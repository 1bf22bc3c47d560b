"""What a commitment's customer has done since their yes. Whoever carries it out must see this first."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.case import Case
from bot.change import Entry
from bot.commitments.commitment import Commitment
from bot.desk.entries import has_commitment, is_message, is_turn, makes_commitments
from bot.ports import CaseStore


@dataclass(frozen=True, slots=True)
class FollowUp:
    messages: Sequence[Entry] = ()
    """Their turns, the oldest first."""
    case: Case | None = None
    """Their open case, if it is about this commitment."""


async def follow_up_of(commitment: Commitment, entries: Sequence[Entry], store: CaseStore) -> FollowUp:
    """`entries` are those of the commitment's thread."""
    case = (await store.view(commitment.person)).conversation.case
    # Another owner of the record may have written the turn that altered it.
    messages = [
        each
        for each in _since(commitment, entries)
        if is_message(each) and each["conversation"] == commitment.person
    ]
    return FollowUp(messages, case if case and case.is_about(commitment.number) else None)


def _since(commitment: Commitment, entries: Sequence[Entry]) -> Sequence[Entry]:
    for position, entry in enumerate(entries):
        if makes_commitments(entry) and has_commitment(entry, commitment.number):
            return entries[position + 1 :]
    # The entry that made it has been archived.
    return [
        each for each in entries if is_turn(each) and datetime.fromisoformat(each["at"]) >= commitment.made_at
    ]
