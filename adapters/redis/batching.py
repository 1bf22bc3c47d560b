"""Sends the commands of concurrent turns in one write, so that they share a round trip and an fsync."""

import asyncio
import math
from collections import deque
from typing import Any, NamedTuple, cast

import hiredis
from redis.exceptions import ResponseError
from redis.exceptions import TimeoutError as RedisTimeout

REPLIES_AT_ONCE = 16
"""After so many, what has been asked for meanwhile is sent, so that Redis works while this process does."""


class _Command(NamedTuple):
    packed: bytes
    reply: asyncio.Future[Any]


class Batcher:
    """No command waits for a timer: a batch is what was asked for while the last one was under way.

    It is no transaction. Each command has its own reply or error, and none is ever sent twice.
    """

    def __init__(self, pool: Any) -> None:
        self._pool = pool
        self._waiting: list[_Command] = []
        self._sender: asyncio.Task[None] | None = None

    def call(self, *arguments: Any) -> asyncio.Future[Any]:
        """The reply as the protocol gives it."""
        command = _Command(
            hiredis.pack_command(cast(Any, arguments)), asyncio.get_running_loop().create_future()
        )
        self._waiting.append(command)
        if self._sender is None or self._sender.done():
            self._sender = asyncio.create_task(self._send())
        return command.reply

    async def aclose(self) -> None:
        if self._sender:
            self._sender.cancel()
            await asyncio.wait([self._sender])

    async def _send(self) -> None:
        while self._waiting:
            sent = deque[_Command]()
            try:
                connection = await self._pool.get_connection()
                try:
                    await self._exchange(connection, sent)
                finally:
                    await self._pool.release(connection)
            except Exception as error:
                for command in (*sent, *self._waiting):
                    _fail(command, error)
                self._waiting = []

    async def _exchange(self, connection: Any, sent: deque[_Command]) -> None:
        while self._waiting or sent:
            batch, self._waiting = [each for each in self._waiting if not each.reply.cancelled()], []
            if batch:
                sent += batch
                await connection.send_packed_command(b"".join(each.packed for each in batch))
            await _read_some(connection, sent)
            # Those who have been answered run now, and may have more to ask.
            await asyncio.sleep(0)


async def _read_some(connection: Any, sent: deque[_Command]) -> None:
    try:
        # One timer for all. A connection whose read is cut short closes itself.
        async with asyncio.timeout(connection.socket_timeout):
            for _ in range(min(len(sent), REPLIES_AT_ONCE)):
                try:
                    reply = await connection.read_response(timeout=math.inf)
                except ResponseError as error:
                    _fail(sent.popleft(), error)
                else:
                    if not (awaited := sent.popleft().reply).done():
                        awaited.set_result(reply)
    except TimeoutError:
        raise RedisTimeout("Redis did not answer in time") from None


def _fail(command: _Command, error: Exception) -> None:
    if not command.reply.done():
        command.reply.set_exception(error)
