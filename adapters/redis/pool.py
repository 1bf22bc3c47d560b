"""The connections to a primary, which are all made again once it has stopped being one."""

from typing import Any

from redis.asyncio import BlockingConnectionPool
from redis.asyncio.connection import AbstractConnection

from adapters.redis.attempt import OneAttempt

TIMEOUT = 5.0
"""Seconds that Redis has to answer, unless the URL gives a `socket_timeout`."""

# Protocol 2 fixes the shape of each reply.
OPTIONS: dict[str, Any] = {"decode_responses": True, "protocol": 2}


class Pool(BlockingConnectionPool):
    def __init__(self, *, socket_timeout: float = TIMEOUT, **options: Any) -> None:
        self.patience = socket_timeout
        self._made: list[Any] = []
        # Each connection takes a deep copy of this, and a bound method would bring the pool along.
        retry = OneAttempt(socket_timeout, on_demotion=lambda: self.leave())
        super().__init__(**{"max_connections": 64, **OPTIONS, **options}, retry=retry, socket_timeout=None)

    def leave(self) -> None:
        """Each connection finishes its command, and then looks the primary up afresh."""
        for connection in self._made:
            connection.mark_for_reconnect()

    def make_connection(self) -> AbstractConnection:
        connection: AbstractConnection = super().make_connection()  # type: ignore[no-untyped-call]
        self._made.append(connection)
        return connection

    async def ensure_connection(self, connection: Any) -> None:
        if connection.should_reconnect():
            await connection.disconnect()
        await super().ensure_connection(connection)
