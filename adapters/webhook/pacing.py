"""When an endpoint is called, and how many calls are under way: the same for every kind of event."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from datetime import datetime, timedelta
from typing import Any, TypeVar

from adapters.redis.webhook import WebhookState
from adapters.webhook.endpoint import TIMEOUT, Trouble

WAITS = tuple(timedelta(seconds=each) for each in (5, 30, 120, 300, 900, 1800, 3600, 7200))
"""Between attempts, at most: about four hours in all."""
JITTER = 0.2
LONGEST_WAIT = timedelta(hours=4)
SHORT_REST = timedelta(minutes=1)
"""With rests up to this, an endpoint is only pacing its backlog."""
LEASE = timedelta(seconds=TIMEOUT + 5)
AT_ONCE = 500
"""Calls under way to one endpoint, in one process."""
POLL = 0.5

T = TypeVar("T")


class Pacing:
    def __init__(self, state: WebhookState, clock: Callable[[], datetime], at_once: int = AT_ONCE) -> None:
        self._state = state
        self._clock = clock
        self._at_once = self._room = at_once
        """After a rest it is one call, and one more for each that is not turned away."""
        self._left_alone: dict[str, datetime] = {}

    async def drain(
        self, due: Callable[[], Awaitable[Mapping[str, T]]], run: Callable[[T], Coroutine[Any, Any, None]]
    ) -> None:
        """Until nothing is due or under way. Each key has one task, so a slow call delays no other."""
        running: dict[str, asyncio.Task[None]] = {}
        try:
            while True:
                running = {key: task for key, task in running.items() if not task.done()}
                now = self._clock()
                self._left_alone = {key: until for key, until in self._left_alone.items() if now < until}
                for key, each in (await due()).items():
                    if key not in running and key not in self._left_alone and len(running) < self._room:
                        running[key] = asyncio.create_task(run(each))
                if not running:
                    return
                await asyncio.wait(running.values(), timeout=POLL, return_when=asyncio.FIRST_COMPLETED)
        finally:
            # A call that is cut off would have to be made again.
            if running:
                await asyncio.wait(running.values(), timeout=LEASE.total_seconds())

    def leave_alone(self, key: str) -> None:
        """For a moment, since it could not be read or stored."""
        self._left_alone[key] = self._clock() + WAITS[0]

    def slow_down(self) -> None:
        self._room = 1

    async def heed(self, trouble: Trouble | None) -> None:
        """Tells every process, and `owed doctor`, how a call went."""
        if trouble and trouble.is_overload:
            self.slow_down()
            await self._state.rest(self._clock() + wait_after(1, trouble))
        else:
            self._room = min(self._room + 1, self._at_once)
        if trouble and trouble.is_gone:
            await self._state.set_gone(True)
        await self._state.note_call(self._clock(), trouble.said if trouble else None)


def wait_after(tries: int, trouble: Trouble) -> timedelta:
    """Never less than was asked for, up to `LONGEST_WAIT`. The jitter parts calls that failed together."""
    usual = WAITS[min(tries, len(WAITS)) - 1]
    asked = timedelta(seconds=min(trouble.retry_after or 0, LONGEST_WAIT.total_seconds()))
    jitter = usual * random.uniform(0, JITTER)
    return usual - jitter if asked <= usual - jitter else asked + jitter
