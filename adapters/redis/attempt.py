"""The client's retry policy: a command is sent once, and Redis has a limited time to answer it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ResponseError
from redis.exceptions import TimeoutError as RedisTimeout

T = TypeVar("T")

_OF_A_REPLICA = ("READONLY", "MASTERDOWN", "UNBLOCKED")
"""The last is what a blocked reader is told when its primary is demoted."""


class OneAttempt(Retry):
    """A command whose reply was lost may have run, so only its caller can tell whether to send it again.

    The limit replaces `socket_timeout`, which goes through `wait_for`. On Python 3.11 that can swallow a
    cancellation, and a worker would then never stop.
    """

    def __init__(self, seconds: float, on_demotion: Callable[[], None] = lambda: None) -> None:
        super().__init__(NoBackoff(), 0)
        self._seconds = seconds
        self._on_demotion = on_demotion

    async def call_with_retry(self, do: Callable[[], Awaitable[T]], *arguments: Any, **options: Any) -> T:
        try:
            async with asyncio.timeout(self._seconds):
                return await super().call_with_retry(do, *arguments, **options)
        except TimeoutError:
            raise RedisTimeout("Redis did not answer in time") from None
        except ResponseError as error:
            if error.status_code in _OF_A_REPLICA or "WAIT cannot be used with replica" in str(error):
                self._on_demotion()
            raise
