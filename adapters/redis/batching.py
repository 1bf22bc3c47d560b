"""Sends the commands of concurrent turns in one write, so that they share a round trip and an fsync."""

import asyncio
import math
from collections import deque
from typing import Any, NamedTuple, cast

import hiredis
from redis.asyncio import Redis
from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import ResponseError
from redis.exceptions import TimeoutError as RedisTimeout

REPLIES_AT_ONCE = 16
"""After so many, what has been asked for meanwhile is sent, so that Redis works while this process does."""


class _Command(NamedTuple):
    packed: bytes
    reply: asyncio.Future[Any]


class Batcher:
    """A connection of its own. No command waits for a timer: a batch is whatever is waiting.

    A batch is no transaction. Each command has its own reply or error, and none is ever sent twice.
    """

    def __init__(self, redis: Redis) -> None:
        self._connection: Any = cast(Any, redis.connection_pool).make_connection()
        # One timer for a whole exchange costs less than redis-py's for each write and read.
        self._patience, self._connection.socket_timeout = self._connection.socket_timeout, None
        self._waiting: list[_Command] = []
        self._sent = deque[_Command]()
        self._sender: asyncio.Task[None] | None = None

    def call(self, *arguments: Any) -> asyncio.Future[Any]:
        """The reply as the protocol gives it."""
        command = _Command(
            hiredis.pack_command(cast(Any, arguments)), asyncio.get_running_loop().create_future()
        )
        self._waiting.append(command)
        if self._sender is None or self._sender.done():
            self._sender = asyncio.create_task(self._work())
        return command.reply

    async def aclose(self) -> None:
        if self._sender:
            self._sender.cancel()
            await asyncio.wait([self._sender])
        await self._give_up(RedisConnectionError("The connection has been closed"))

    async def _work(self) -> None:
        while self._waiting or self._sent:
            try:
                async with asyncio.timeout(self._patience):
                    await self._write()
                    await self._read()
            except TimeoutError:
                await self._give_up(RedisTimeout("Redis did not answer in time"))
            except Exception as error:
                await self._give_up(error)
            # Those who have been answered run now, and may have more to ask.
            await asyncio.sleep(0)

    async def _write(self) -> None:
        if not self._sent and await self._was_dropped():
            await self._connection.disconnect(nowait=True)
        batch, self._waiting = [each for each in self._waiting if not each.reply.cancelled()], []
        if batch:
            self._sent += batch
            await self._connection.send_packed_command(
                b"".join(each.packed for each in batch), check_health=False
            )

    async def _was_dropped(self) -> bool:
        """While it was idle, by a restart or a proxy. No command need fail for that."""
        try:
            return bool(self._connection.is_connected and await self._connection.can_read())
        except RedisConnectionError:
            return True

    async def _read(self) -> None:
        for _ in range(min(len(self._sent), REPLIES_AT_ONCE)):
            try:
                reply = await self._connection.read_response(timeout=math.inf)
            except ResponseError as error:
                _fail(self._sent.popleft(), error)
            else:
                if not (awaited := self._sent.popleft().reply).done():
                    awaited.set_result(reply)

    async def _give_up(self, error: Exception) -> None:
        """With the connection goes any late reply, which would be taken for another command's."""
        for command in (*self._sent, *self._waiting):
            _fail(command, error)
        self._sent, self._waiting = deque(), []
        await self._connection.disconnect(nowait=True)


def _fail(command: _Command, error: Exception) -> None:
    if not command.reply.done():
        command.reply.set_exception(error)
