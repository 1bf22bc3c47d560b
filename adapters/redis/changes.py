"""A `Change`, as `lua/commit.lua` takes it."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import to_json

from adapters.redis.codec import pack
from adapters.redis.conversations import pack_conversation
from adapters.redis.history import keys_of_entry
from bot.case import PRIORITIES, Case
from bot.change import Change
from bot.commitments.commitment import Commitment
from bot.commitments.ledger import Ledger
from bot.commitments.typed_text import typed_in
from bot.desk.case_events import logged_move
from bot.desk.entries import is_turn
from bot.messages import platform_of
from bot.records import spellings

RANK_STEP = 10**10
"""The desk's list is ordered by rank, then by time. Rank 0 is what an agent is looking at."""
LAST_RANK = len(PRIORITIES)


def encoded(change: Change, words_kept: int, **conditions: object) -> tuple[str, set[str]]:
    """With the keys that it names. `conditions` are what must still be so."""
    conversation = change.conversation
    case, latest = (conversation.case, [*conversation.commitments]) if conversation else (None, [])
    move = logged_move(change)
    fields = {
        "at": int(change.at.timestamp()),
        "rank_step": RANK_STEP,
        "last_rank": LAST_RANK,
        "entry": change.entry and pack(change.entry),
        "words": change.words and pack(change.words),
        "words_kept": words_kept,
        "was_read": bool(change.words and change.words.for_reader),
        "conversation": conversation and pack_conversation(conversation),
        "holds_typed": change.holds_typed,
        "is_linked": conversation and bool(conversation.account),
        "case": case and _case(case),
        "move": move and pack(move),
        "is_turn": bool(change.entry and is_turn(change.entry)),
        "latest": [{"number": each, "is_in_case": bool(case and case.is_about(each))} for each in latest],
        "posts": [{"person": post.person, "kind": post.kind, "value": pack(post)} for post in change.posts],
        "ledgers": [*map(_ledger, change.ledgers)],
        "waits": change.waits and pack(change.waits),
        "waiting": change.waiting,
        "subject": change.subject,
        "is_live": bool(change.subject),
    }
    fields = _present(fields | conditions)
    return to_json(fields).decode(), {*_keys(change.person, fields)}


def _keys(person: str, fields: dict[str, Any]) -> Iterator[str]:
    cards = [f"commitment:{each['number']}" for each in fields["latest"]]
    if "subject" in fields:
        cards.append(fields["subject"])
    if "once" in fields:
        yield f"seen:{fields['once']}"
    if "said" in fields:
        yield from keys_of_entry(person, fields["said"])
    if "case" in fields:
        cards.append(case := f"case:{fields['case']['number']}")
        yield from ("cases", f"cases-of:{person}", f"{case}:parked")
        yield from (f"{case}:events", "case-events", "case-events-wanted")
    for ledger in fields["ledgers"]:
        yield from ("commitments", "errands")
        yield from (f"ledger:{each}" for each in (ledger["reference"], *ledger.get("spellings", ())))
        for commitment in ledger["commitments"]:
            cards.append(f"commitment:{commitment['number']}")
            yield f"followed:{commitment['person']}"
    for card in cards:
        yield from (card, f"{card}:turns")
    for other in {post["person"] for post in fields["posts"]} - {person}:
        yield from (f"{kind}:{other}" for kind in ("conversation", "inbox", "outbox", "put-off"))
        yield f"work:outbox:{platform_of(other)}"


def rank_of(case: Case) -> int:
    return 0 if case.agent else LAST_RANK - case.urgency


def _case(case: Case) -> dict[str, Any]:
    return {
        "number": str(case.number),
        "value": pack(case),
        "rank": str(rank_of(case)),
        "is_open": case.status != "closed",
        "is_taken": case.status == "taken",
    }


def _ledger(ledger: Ledger) -> dict[str, Any]:
    ledger = ledger.stored_here
    errand = ledger.next_errand()
    fields = {
        "reference": ledger.reference,
        "revision": str(ledger.revision),
        "spellings": None if ledger.revision else spellings(ledger.reference)[1:],
        "spellings_stored": len(ledger.other_spellings),
        "commitments": [*map(_commitment, ledger.written_commitments)],
        "lag": pack(ledger.lag) if ledger.lag.pending else None,
        "with_errands": [
            each.number for each in ledger.commitments if each.errand or each.number in ledger.written
        ],
        "errand": errand and {"number": errand[0].number, "due": str(errand[1].timestamp())},
    }
    return _present(fields)


def _commitment(commitment: Commitment) -> dict[str, Any]:
    is_open = commitment.outcome is None or commitment.needs_agent
    fields = {
        "number": commitment.number,
        "value": pack(commitment),
        "rank": str(LAST_RANK - 1) if commitment.needs_agent else "",
        "person": commitment.person,
        "is_followed": commitment.may_need_agent,
        "needs_agent": commitment.needs_agent,
        "holds_typed": bool(typed_in(commitment)) if commitment.typed else None,
        "open_since": str(commitment.made_at.timestamp()) if is_open else None,
    }
    return _present(fields)


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    """In Lua, JSON's null is true."""
    return {name: value for name, value in fields.items() if value is not None}
