"""Redis, alone or under Sentinel, and how each is killed."""

import asyncio
from contextlib import AsyncExitStack

from tests.fakes.redis_server import RedisServer, Replicated

LAG = 2
"""Seconds for which no replica hears from the primary before it dies. Its writes of that time die with it."""


class Alone:
    failovers = None

    def __init__(self, stack: AsyncExitStack) -> None:
        self._server = stack.enter_context(RedisServer(durable=True))
        self.url = self._server.url

    async def kill(self) -> None:
        self._server.kill()
        await asyncio.sleep(2)
        await asyncio.to_thread(self._server.start)


class UnderSentinel:
    def __init__(self, stack: AsyncExitStack) -> None:
        self._set = stack.enter_context(Replicated(down_after=2))
        self.url = self._set.url
        self.failovers = 0

    async def kill(self) -> None:
        """The old primary comes back, with writes that the new one never had, and must follow it."""
        replicas = self._set.replicas
        # One after the other, so that it matters which of them is promoted.
        for each in replicas:
            each.cut()
            await asyncio.sleep(LAG)
        old = self._set.kill_primary()
        for each in replicas:
            each.mend()
        await asyncio.to_thread(self._set.settle)
        self.failovers += self._set.primary is not old
        await asyncio.to_thread(old.start)
        await asyncio.to_thread(self._set.settle)
