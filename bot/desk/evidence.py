"""What a customer has said and sent for a claim, for the agent who is to verify it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.change import Entry
from bot.commitments.commitment import Commitment
from bot.desk.cards import excerpt, message_line
from bot.desk.entries import has_commitment, is_message
from bot.desk.pages import Line

SAID_SHOWN = 4
FILES_SHOWN = 10


def evidence_lines(commitment: Commitment, entries: Sequence[Entry]) -> list[Line]:
    """`entries` are those of its thread. What they wrote after their yes is its follow-up."""
    if commitment.status != "unverified" or not commitment.terms.conditions:
        return []
    made = next((place for place, each in enumerate(entries) if has_commitment(each, commitment.number)), 0)
    said = _since_asked([each for each in entries[:made] if _is_theirs(each, commitment)], commitment)
    # The first says what they want, and the last ones answer what they were asked.
    shown = [message_line("They said", each) for each in (*said[:1], *said[1:][1 - SAID_SHOWN :])]
    lines = [replace(each, text=excerpt(each.text)) for each in shown]
    names = [file.name for each in entries if _is_theirs(each, commitment) for file in each["files"]]
    if not names:
        return [*lines, Line("Evidence", "they have sent no file")]
    return [
        *lines,
        Line(f"Evidence, {len(names)} in the thread", "\n".join(names[-FILES_SHOWN:]), quoted=True),
    ]


def _is_theirs(entry: Entry, commitment: Commitment) -> bool:
    return is_message(entry) and entry["conversation"] == commitment.person


def _since_asked(turns: Sequence[Entry], commitment: Commitment) -> list[Entry]:
    def asks(turn: Entry) -> bool:
        return commitment.offer.request in (turn["reading"] or {}).get("requests", ())

    first = next((place for place, each in enumerate(turns) if asks(each)), 0)
    return [each for each in turns[first:] if each["words"]]
