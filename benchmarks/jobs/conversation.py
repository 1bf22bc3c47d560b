"""One linked customer's conversation with the real bot, seen as `owed chat --json` shows it."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from adapters.channels.terminal import Terminal
from adapters.models.chat import Chat
from adapters.models.remote import RemoteReader
from adapters.redis.memory import RedisMemory
from adapters.redis.store import Store
from benchmarks.scratch import scratch_database
from bot.change import Change
from bot.dialogue.events import Linked
from bot.dialogue.machine import step
from bot.log import options_of, summary
from bot.ports import Reader, Records
from bot.turn import Bot
from policy import Book

Reply = dict[str, Any]


def read_tasks(folder: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (folder / "tasks.jsonl").read_text(encoding="utf-8").splitlines()]


@dataclass
class Conversation:
    terminal: Terminal
    turns: list[tuple[str, Reply]] = field(default_factory=list)
    made: dict[str, Reply] = field(default_factory=dict)
    """Every commitment, by its number, with its latest status."""
    tokens: int = 0
    handed_over: bool = False

    async def say(self, text: str) -> Reply:
        turn = await self.terminal.say(text)
        assert turn
        in_hand = next(([each.request, each.reference] for each in turn.conversation.agenda.tasks), None)
        reply = summary(turn) | {"options": options_of(turn), "task": in_hand}
        self.turns.append((text, reply))
        self.made |= {each["number"]: each for each in reply["commitments"]}
        for each in (one for ledger in turn.ledgers.values() for one in ledger.commitments):
            self.made[each.number] = self.made[each.number] | {"status": each.status}
        self.tokens += sum(call.tokens for call in turn.calls)
        self.handed_over |= turn.opened_case
        return reply

    async def pick(self, *values: object) -> Reply | None:
        """None unless each is the value of an option."""
        sends = {each["value"]: each["send"] for each in self.turns[-1][1]["options"]}
        is_offered = values and all(each in sends for each in values)
        return await self.say(", ".join(sends[each] for each in values)) if is_offered else None

    @property
    def commitments(self) -> list[Reply]:
        """Those that stand."""
        return [each for each in self.made.values() if each["status"] not in ("void", "rejected")]

    @property
    def transcript(self) -> str:
        return "\n".join(f"> {text}\n{shown(reply)}" for text, reply in self.turns)


def shown(reply: Reply) -> str:
    """Its text, with the buttons that the text does not list."""
    buttons = [f"[{each}]" for each in reply["buttons"] if f". {each}" not in reply["text"]]
    return "\n".join(filter(None, [reply["text"], " ".join(buttons)]))


@asynccontextmanager
async def conversation(
    book: Book,
    records: Records,
    account: str,
    local: Reader,
    chat: Chat | None = None,
    clock: Callable[[], datetime] = lambda: datetime.now(UTC),
) -> AsyncIterator[Conversation]:
    """On a store of its own, so that no task sees another's commitments."""
    async with scratch_database() as (database, _):
        store, remote = Store(database), RemoteReader(book, chat) if chat else None
        bot = Bot(book, records, RedisMemory(database), local, remote, clock)
        terminal = Terminal(store, bot, "me", clock, lambda post: None)
        view = await store.cases.view(terminal.person)
        linked = Change(terminal.person, clock(), conversation=step(view.conversation, Linked(account))[0])
        await store.cases.store(linked, revision=view.revision)
        yield Conversation(terminal)
