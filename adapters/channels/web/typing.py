"""A mark in Redis, since the browser may be waiting on another process than the worker's."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from redis.exceptions import RedisError

from adapters.redis.history import History

SHOWN_FOR = 6
"""Seconds, so that a dead worker's mark soon goes."""


@asynccontextmanager
async def typing_to(history: History, person: str) -> AsyncIterator[None]:
    async def show() -> None:
        while True:
            with suppress(RedisError):
                await history.show_typing(person, SHOWN_FOR)
            await asyncio.sleep(SHOWN_FOR / 2)

    showing = asyncio.create_task(show())
    try:
        yield
    finally:
        showing.cancel()
        with suppress(RedisError):
            await history.hide_typing(person)
