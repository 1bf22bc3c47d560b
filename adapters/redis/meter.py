"""The day's tokens, counted across processes. A day is UTC's."""

from collections.abc import Callable
from datetime import UTC, datetime

from adapters.redis.database import Database


class RedisMeter:
    def __init__(self, database: Database, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self._database = database.direct
        self._clock = clock

    async def spent(self) -> int:
        return int(await self._database.redis.get(self._key()) or 0)

    async def spend(self, tokens: int) -> None:
        key = self._key()
        batch = self._database.redis.pipeline()
        batch.incrby(key, tokens)
        batch.expire(key, 2 * 24 * 3600)
        await batch.execute()

    def _key(self) -> str:
        return self._database.key("tokens", self._clock().date())
