"""The adapters' `Bookmarks`. A shelf is a hash of values, and a sorted set of when each was written."""

import time
from typing import cast

from adapters.redis.codec import fields_of, pack
from adapters.redis.database import Database

KEPT = 30 * 24 * 3600


class RedisBookmarks:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def mark(self, shelf: str, name: str, value: str) -> None:
        await self._database.run("mark", shelf, name, pack({"value": value}), int(time.time()), KEPT)

    async def marked(self, shelf: str, name: str) -> str | None:
        stored = await self._database.redis.hget(self._database.key("shelf", shelf), name)
        return str(fields_of(str(stored))["value"]) if stored else None

    async def marks(self, shelf: str) -> dict[str, str]:
        stored = cast(dict[str, str], await self._database.redis.hgetall(self._database.key("shelf", shelf)))
        return {name: fields_of(value)["value"] for name, value in stored.items()}
