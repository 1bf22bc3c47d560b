"""A conversation as its customer sees it, with its files, for a channel that has no platform to keep it.

Each entry is a key of its own, so that it expires in its own time. A customer's message joins the history
when its turn is committed, with only the words that the bot keeps: never a proof, a code or a card number.
"""

import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from redis.client import NEVER_DECODE

from adapters.redis import places
from adapters.redis.codec import fields_of, pack, unpack
from adapters.redis.database import Database
from bot.messages import Message
from bot.turn import Turn

PAGE = 200

Entry = dict[str, Any]


class State(NamedTuple):
    """One of these moves whenever a customer's screen should."""

    latest: int
    """The position of the last entry."""
    is_typing: bool
    revision: int
    """The conversation's, which a takeover changes with no entry."""


class History:
    def __init__(self, database: Database, kept: timedelta = timedelta(days=30)) -> None:
        self._database = database
        self._redis: Any = database.redis
        self._kept = int(kept.total_seconds())

    def said_in(self, turn: Turn) -> dict[str, Any] | None:
        """The turn's message, as `lua/commit.lua` takes it."""
        if places.HISTORY not in turn.message.place or turn.message.waited_for:
            return None
        return self._encoded("said", _said(turn.message, turn.words))

    async def add_post(self, person: str, entry: Entry) -> None:
        """Once, however often it is called with that `id`."""
        encoded = self._encoded("post", entry)
        await self._database.run("history", person, pack(encoded), keys=keys_of_entry(person, encoded))

    async def post(self, person: str, post_id: str) -> Entry | None:
        stored = await self._redis.get(self._key(person, "post", post_id))
        return fields_of(stored) if stored else None

    async def after(self, person: str, position: int) -> tuple[list[Entry], int]:
        """A page of entries, the oldest first, and the position to go on from."""
        index = await self._redis.zrangebyscore(
            self._key(person), f"({position}", "+inf", 0, PAGE, withscores=True
        )
        if not index:
            return [], position
        stored = await self._redis.mget([self._key(person, name) for name, _ in index])
        return [fields_of(each) for each in stored if each], int(index[-1][1])

    async def unanswered(self, person: str) -> list[Entry]:
        """The messages that are still in the inbox. Nothing has yet judged which of their words to keep."""
        stored = await self._redis.lrange(self._database.key("inbox", person), 0, PAGE)
        messages = (unpack(Message, each) for each in stored)
        return [_said(each, None) for each in messages if places.HISTORY in each.place]

    async def states(self, people: Sequence[str]) -> list[State]:
        batch = self._redis.pipeline(transaction=False)
        for person in people:
            batch.mget(self._key(person, "latest"), self._key(person, "typing"))
            batch.hget(self._database.key("conversation", person), "revision")
        found = await batch.execute()
        return [
            State(int(latest or 0), bool(typing), int(revision or 0))
            for (latest, typing), revision in zip(found[::2], found[1::2], strict=True)
        ]

    async def show_typing(self, person: str, seconds: int) -> None:
        await self._redis.set(self._key(person, "typing"), 1, ex=seconds)

    async def hide_typing(self, person: str) -> None:
        await self._redis.delete(self._key(person, "typing"))

    async def add_file(self, person: str, name: str, data: bytes) -> None:
        listed = self._key(person, "files")
        batch = self._redis.pipeline().zadd(listed, {f"file:{name}": 0}).expire(listed, self._kept)
        await batch.set(self._key(person, "file", name), data, ex=self._kept, nx=True).execute()

    async def file(self, person: str, name: str) -> bytes | None:
        key = self._key(person, "file", name)
        data: bytes | None = await self._redis.execute_command("GET", key, **{NEVER_DECODE: True})
        return data

    async def erase(self, person: str) -> int:
        """How many entries and files went."""
        index, files = self._key(person), self._key(person, "files")
        names = [*await self._redis.zrange(index, 0, -1), *await self._redis.zrange(files, 0, -1)]
        if not names:
            return 0
        erased = int(await self._redis.delete(*(self._key(person, each) for each in names)))
        # Only these, so that an entry which came meanwhile is still listed for the next erasure.
        await self._redis.pipeline(transaction=False).zrem(index, *names).zrem(files, *names).execute()
        return erased

    def _key(self, person: str, *parts: str) -> str:
        return self._database.key("history", person, *parts)

    def _encoded(self, kind: str, entry: Entry) -> dict[str, Any]:
        at = int(time.time() * 1000)
        return {"name": f"{kind}:{entry['id']}", "value": pack(entry), "at": at, "kept": self._kept}


def keys_of_entry(person: str, encoded: dict[str, Any]) -> list[str]:
    """Those that a script touches as it adds that."""
    return [f"history:{person}{ending}" for ending in ("", ":latest", f":{encoded['name']}")]


def _said(message: Message, words: str | None) -> Entry:
    return {
        "id": message.place[places.HISTORY],
        "by": "visitor",
        "at": message.sent_at.isoformat(),
        "text": message.text if message.button else words,
        "files": [each.name for each in message.files],
    }
