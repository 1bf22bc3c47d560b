"""What a webhook has asked of every process: to wait, or to stop. And why its last call failed."""

from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from adapters.redis.codec import fields_of, pack
from adapters.redis.database import Database


class WebhookState:
    def __init__(self, database: Database, url: str) -> None:
        """It is of that URL alone, which may hold a secret and is not stored."""
        self._redis: Any = database.redis
        self._name = sha256(url.encode()).hexdigest()[:16]
        self._rests = database.key("webhook-rests")
        self._gone = database.key("webhook-gone", self._name)
        self._failure = database.key("webhook-failure", self._name)

    async def rest(self, until: datetime) -> None:
        await self._redis.zadd(self._rests, {self._name: until.timestamp()}, gt=True)

    async def end_rest(self) -> None:
        await self._redis.zrem(self._rests, self._name)

    async def rest_left(self, at: datetime) -> timedelta:
        until = await self._redis.zscore(self._rests, self._name) or 0
        return timedelta(seconds=max(until - at.timestamp(), 0))

    async def set_gone(self, is_gone: bool) -> None:
        await (self._redis.set(self._gone, pack({})) if is_gone else self._redis.delete(self._gone))

    async def is_gone(self) -> bool:
        return bool(await self._redis.exists(self._gone))

    async def note_call(self, at: datetime, trouble: str | None) -> None:
        if trouble:
            await self._redis.set(self._failure, pack({"at": at, "trouble": trouble}))
        else:
            await self._redis.delete(self._failure)

    async def last_failure(self) -> tuple[datetime, str] | None:
        """None if a call has succeeded since."""
        if not (stored := await self._redis.get(self._failure)):
            return None
        fields = fields_of(stored)
        return datetime.fromisoformat(fields["at"]), fields["trouble"]
