"""What one address may use up. The counts are in Redis, so they hold across processes."""

import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Any, NamedTuple

from adapters.channels.web.failures import Refused
from adapters.redis.database import Database

MINUTE, HOUR, DAY = 60, 3600, 24 * 3600
LONGEST_REQUEST = 120
"""Seconds. A connection counts for no longer, even if its process dies."""


class Rate(NamedTuple):
    most: int
    seconds: int


class Limits(NamedTuple):
    requests: Rate = Rate(600, MINUTE)
    visitors: Rate = Rate(60, HOUR)
    messages: Rate = Rate(60, MINUTE)
    daily_messages: Rate = Rate(1000, DAY)
    written_bytes: Rate = Rate(2**20, DAY)
    uploaded_bytes: Rate = Rate(25 * 2**20, DAY)
    downloaded_bytes: Rate = Rate(200 * 2**20, HOUR)
    connections: int = 50


class RateLimits:
    """Each method raises `Refused` if its limit has been reached."""

    def __init__(self, database: Database, limits: Limits, room: int, kept: timedelta) -> None:
        """`room` is the bytes that all visitors' files may take together, for as long as they are `kept`."""
        self._redis: Any = database.direct.redis
        self._key = database.key
        self._limits = limits
        self._room = room
        self._kept = kept

    async def count(self, name: str, address: str, amount: int = 1) -> None:
        """`name` is one of the rates in `Limits`. Its period begins with the first use."""
        most, seconds = getattr(self._limits, name)
        key = self._key("used", name, address)
        batch = self._redis.pipeline().set(key, 0, ex=seconds, nx=True).incrby(key, amount).ttl(key)
        _, used, left = await batch.execute()
        if used > most:
            # What is refused uses nothing up, so a smaller file may still fit.
            await self._redis.pipeline().incrby(key, -amount).expire(key, max(left, 1)).execute()
            raise Refused(429, f"this address is past its limit on {name.replace('_', ' ')}", max(left, 1))

    @asynccontextmanager
    async def connection(self, address: str) -> AsyncIterator[None]:
        key, name, now = self._key("used", "connections", address), secrets.token_hex(8), time.time()
        batch = self._redis.pipeline().zremrangebyscore(key, "-inf", now - LONGEST_REQUEST)
        *_, held = await batch.zadd(key, {name: now}).expire(key, LONGEST_REQUEST).zcard(key).execute()
        try:
            if held > self._limits.connections:
                raise Refused(429, "this address is past its limit on open connections", 5)
            yield
        finally:
            await self._redis.zrem(key, name)

    async def make_room(self, size: int) -> None:
        """A full Redis would stop every channel, and many addresses could fill it between them."""
        key, today = self._key("used", "room"), int(time.time() // DAY)
        _, by_day = await self._redis.pipeline().hincrby(key, today, size).hgetall(key).execute()
        if expired := [day for day in by_day if int(day) < today - self._kept.days]:
            await self._redis.hdel(key, *expired)
        if sum(int(used) for day, used in by_day.items() if day not in expired) > self._room:
            await self._redis.hincrby(key, today, -size)
            raise Refused(507, "there is no room for files; see OWED_WEB_FILES_MB")
