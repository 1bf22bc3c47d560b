"""What people wrote. It is stored apart from the log, so that it can expire while the decisions stay.

Its key is named for the id that Redis gives the log entry, so a commit cannot declare that key. It leaves the
words in the hash `unfiled-words`, after the seconds for which they are kept. A moment later they are moved.
"""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from redis.exceptions import RedisError

from adapters.redis.codec import unpack
from adapters.redis.database import Database
from bot.change import Words
from bot.typed_apart import restored

_UNFILED = "unfiled-words"


class Filer:
    def __init__(self, database: Database) -> None:
        self._database = database.direct
        self._ids: set[str] = set()
        self._lock = asyncio.Lock()

    async def file(self, ids: Collection[str]) -> None:
        """Those that come while one call is under way share the next. What fails is left over."""
        if not ids:
            return
        self._ids.update(ids)
        async with self._lock:
            if not self._ids.isdisjoint(ids):
                batch, self._ids = self._ids, set()
                with suppress(RedisError):
                    await self._database.run("file_words", "", *batch, keys=(f"words:{n}" for n in batch))

    async def file_leftovers(self) -> None:
        """Those of a process that died just after a commit."""
        await self.file([*map(str, await self._database.redis.hgetall(self._database.key(_UNFILED)))])


async def _words_of(database: Database, ids: Sequence[str]) -> list[Words]:
    """With no text if they are gone, or were never kept."""
    if not ids:
        return []
    # In this order, words that are moved meanwhile are found twice, and not missed.
    batch: Any = database.redis.pipeline(transaction=False).hmget(database.key(_UNFILED), list(ids))
    unfiled, filed = await batch.mget([database.key("words", each) for each in ids]).execute()
    stored = (new.partition(" ")[2] if new else old for new, old in zip(unfiled, filed, strict=True))
    return [unpack(Words, each) if each else Words(None) for each in stored]


async def erase_words(database: Database, ids: Sequence[str]) -> int:
    # A full Redis refuses all that is in a transaction.
    batch: Any = database.redis.pipeline(transaction=False).hdel(database.key(_UNFILED), *ids)
    return sum(await batch.delete(*(database.key("words", each) for each in ids)).execute())


async def with_words(
    database: Database, entries: Sequence[dict[str, Any]], ids: Sequence[str]
) -> list[dict[str, Any]]:
    """Each log entry with its typed text, `files` and `words`: None if they are gone, or were never kept."""
    return [
        restored(entry, each.typed) | {"words": each.text, "files": each.files}
        for entry, each in zip(entries, await _words_of(database, ids), strict=True)
    ]
