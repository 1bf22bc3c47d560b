"""A case's event as a helpdesk gets it. Words are read as it is sent, so those that have gone stay gone."""

import asyncio
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate, dropwhile
from typing import Any, Literal

from bot.case import Agent
from bot.change import Entry
from bot.desk.actions import Subject
from bot.desk.case_events import CaseEvent
from bot.desk.desk import Desk
from bot.desk.entries import is_turn
from bot.identity.proof import proof_of
from bot.lookups import Lookups
from bot.ports import Records
from bot.reading.masking import Masking
from bot.records import RecordsDown, loosely
from policy import Book, InputError

MAX_MESSAGES = 100
MAX_TEXT = 4000
MAX_BYTES = 64_000
"""Of the conversation, as JSON."""
MAX_RECORDS = 20
"""Those that are fetched for their proofs."""
RECORDS_TIMEOUT = 5
_NO_RECORDS = (RecordsDown, InputError, TimeoutError)
"""The event goes out all the same: its case may be about that very outage."""


@dataclass(frozen=True, slots=True)
class _Message:
    at: str
    sender: Literal["customer", "bot", "agent"]
    text: str | None
    name: str | None = None
    unsent: str | None = None
    """For a draft or a held reply, the id by which an agent may yet send it."""


async def describe(event: CaseEvent, desk: Desk, *, with_words: bool) -> dict[str, Any]:
    data = {
        "number": event.number,
        "sequence": event.sequence,
        "status": event.status,
        "previous_status": event.before,
        "priority": event.priority,
        "cause": event.cause,
        "customer": event.person,
        "account": event.account,
        "record": await _own_record(event, desk),
        "agent": _named(event.agent),
        "by": _named(event.by),
        "opened_at": event.opened_at.isoformat(),
    }
    return data | await _conversation(event, desk) if with_words else data


def _named(agent: Agent | None) -> dict[str, str] | None:
    return {"id": agent.id, "name": agent.name} if agent else None


async def _own_record(event: CaseEvent, desk: Desk) -> str | None:
    """A reference that has not been shown to be theirs is only something that they typed."""
    if event.reference:
        conversation = (await desk.store.view(event.person)).conversation
        records = desk.records_of(event.person, conversation, Lookups(desk.loaded()[1]))
        with suppress(*_NO_RECORDS):
            for each in await asyncio.wait_for(records.named([event.reference], None), RECORDS_TIMEOUT):
                if each.is_theirs and loosely(each.record.reference) == loosely(event.reference):
                    return each.record.reference
    return None


async def _conversation(event: CaseEvent, desk: Desk) -> dict[str, Any]:
    entries = (await desk.store.entries(Subject("case", str(event.number))))[: event.entries]
    # The log keeps the bot's replies for longer than the words that they answer.
    messages = _exchanged(dropwhile(lambda entry: entry["words"] is None, entries))
    latest = await _masked(messages[-MAX_MESSAGES:], event, desk)
    shown = [
        {"at": each.at, "from": each.sender, "name": each.name, "text": each.text and _cut(each.text)}
        for each in latest
    ]
    sizes = accumulate(len(json.dumps(each)) + len(", ") for each in reversed(shown))
    fit = sum(size <= MAX_BYTES for size in sizes)
    return {"conversation": shown[len(shown) - fit :], "messages_left_out": len(messages) - fit}


def _cut(text: str) -> str:
    return text if len(text) <= MAX_TEXT else f"{text[: MAX_TEXT - 1]}…"


def _exchanged(entries: Iterable[Entry]) -> list[_Message]:
    """What passed between the customer and the company, and nothing that stayed at the desk."""
    messages: list[_Message] = []
    for entry in entries:
        for text in entry.get("cancelled", ()):
            if found := [each for each in messages if each.sender == "bot" and text in (each.text or "")]:
                messages = [each for each in messages if each is not found[-1]]
        if sent := entry.get("sent"):
            messages += [
                replace(each, at=entry["at"], unsent=None) for each in messages if each.unsent == sent
            ]
        messages += _messages_in(entry)
    return [each for each in messages if not each.unsent]


def _messages_in(entry: Entry) -> Iterator[_Message]:
    if is_turn(entry):
        if not entry.get("again"):
            yield _Message(entry["at"], "customer", entry["words"])
    elif entry["action"] in ("reply", "edit") and entry["words"]:
        yield _Message(entry["at"], "agent", entry["words"], entry["agent"]["name"], entry.get("held"))
    if entry["text"] and not entry.get("put_off"):
        yield _Message(
            entry["at"], "bot", entry["text"], unsent=entry["turn"] if entry.get("draft") else None
        )


async def _masked(messages: Sequence[_Message], event: CaseEvent, desk: Desk) -> list[_Message]:
    """What is written to an agent is kept with its proof, since they may have asked for it."""
    book, records = desk.loaded()
    typed = {each.text: Masking(book, each.text) for each in messages if each.text and each.sender != "bot"}
    spotted = (one for each in typed.values() for one in each.spotted("").references)
    proofs = await _proofs(book, records, {*filter(None, [event.reference]), *spotted})
    masked = {
        text: each.for_model(str, None) if proofs is None else each.to_keep(proofs)
        for text, each in typed.items()
    }
    return [replace(each, text=each.text and masked.get(each.text, each.text)) for each in messages]


async def _proofs(book: Book, records: Records, references: Collection[str]) -> list[str] | None:
    """None if they cannot all be had. Then only the plainest words are left, as they are for a model."""
    if not book.record.proof:
        return []
    if len(references) <= MAX_RECORDS:
        with suppress(*_NO_RECORDS):
            async with asyncio.timeout(RECORDS_TIMEOUT):
                return [proof_of(book, await records.find(each)) for each in references]
    return None
