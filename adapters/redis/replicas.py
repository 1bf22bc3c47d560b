"""A client that returns nothing, read or written, until replicas have it. A failover then undoes none of it.

WAIT covers only its own connection's writes. So each command is followed, on its connection and in the same
round trip, by a PUBLISH and a WAIT. Redis sends a PUBLISH to its replicas behind every earlier write, whoever
made that. It needs no disk and no free memory.
"""

from collections.abc import Sequence
from typing import Any

from redis.asyncio import Redis
from redis.asyncio.client import Pipeline
from redis.exceptions import RedisError

from adapters.redis.pool import Pool
from adapters.redis.sentinel import SentinelPool

LONGEST_WAIT = 1.0
"""Seconds. Slack wants its acknowledgement within three."""

Command = tuple[tuple[Any, ...], dict[str, Any]]
"""Its words, and the options for reading its reply."""


class Unconfirmed(RedisError):
    """The command may have run on the primary, and a failover may still undo it."""


class Replicas:
    def __init__(self, pool: Pool, wanted: int, channel: str) -> None:
        self.wanted = wanted
        self._pool = pool
        self._sentinels = pool.sentinel_manager if isinstance(pool, SentinelPool) else None
        self._channel = channel
        self._milliseconds = max(int(min(LONGEST_WAIT, pool.patience / 2) * 1000), 1)
        self._in_step = 0
        """How many are keeping up. It is 0 at first, and after a wait that failed."""

    async def confirmed(self, commands: Sequence[Command] = ()) -> list[Any]:
        """Their replies, unparsed."""
        if commands and not self._in_step:
            # Or all through an outage, work would be claimed and tries used up for nothing.
            await self.confirmed()
        in_step, batch = self._in_step, Pipeline(self._pool, {}, False, None)
        batch.command_stack = [
            # This one does not wait. It counts those that have the connection's last command.
            (("WAIT", 0, 0), {}),
            *commands,
            (("PUBLISH", self._channel, ""), {}),
            (("WAIT", in_step or self.wanted, self._milliseconds), {}),
        ]
        connection = await self._pool.get_connection()  # type: ignore[no-untyped-call]
        batch.connection, address = connection, self._sentinels and (connection.host, connection.port)
        had_last, *replies, _, have_this = await batch.execute()
        if have_this < self.wanted:
            raise self._failure(f"{have_this} of its replicas answered in time, and Owed needs {self.wanted}")
        if not (self._sentinels and address):
            self._in_step = self.wanted
        elif 0 < in_step <= have_this:
            self._in_step = max(self._in_step, had_last, have_this)
        # The one that is missing may have been promoted, while the others still follow the old primary.
        elif await self._sentinels.vouch_for(address):
            self._in_step = have_this
        else:
            raise self._failure("Sentinel is replacing its primary")
        return replies

    def _failure(self, reason: str) -> Unconfirmed:
        self._in_step = 0
        # A primary that has been replaced looks like this until it hears the news.
        self._pool.leave()
        return Unconfirmed(reason, status_code="UNCONFIRMED")


class ReplicatedRedis(Redis):
    def __init__(self, pool: Pool, replicas: Replicas) -> None:
        super().__init__(connection_pool=pool)
        self.replicas = replicas

    async def execute_command(self, *words: Any, **options: Any) -> Any:
        batch: Any = self.pipeline(transaction=False)
        batch.pipeline_execute_command(*words, **options)
        return (await batch.execute())[0]

    def pipeline(self, transaction: bool = True, shard_hint: str | None = None) -> Pipeline:
        return _Batch(self, transaction)


class _Batch(Pipeline):
    def __init__(self, client: ReplicatedRedis, transaction: bool) -> None:
        super().__init__(client.connection_pool, client.response_callbacks, transaction, None)
        self._replicas = client.replicas

    async def execute(self, raise_on_error: bool = True) -> list[Any]:
        commands: list[Any] = self.command_stack
        self.command_stack = []
        if not commands:
            return []
        if self.is_transaction:
            # Inside a transaction, WAIT would not wait.
            *_, replies = await self._replicas.confirmed([(("MULTI",), {}), *commands, (("EXEC",), {})])
            self.raise_first_error(commands, replies)
        else:
            replies = await self._replicas.confirmed(commands)
        return [*map(self._parsed, commands, replies)]

    def _parsed(self, command: Command, reply: Any) -> Any:
        (name, *_), options = command
        parse: Any = self.response_callbacks.get(name)
        return parse(reply, **{key: options[key] for key in options.keys() - {"keys"}}) if parse else reply
