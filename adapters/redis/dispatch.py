"""Shares the queues that have work among any number of processes, through a stream's consumer group."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import structlog
from redis.exceptions import RedisError, ResponseError

from adapters.reasons import reason_of
from adapters.redis.database import Database
from adapters.redis.outage_log import OutageLog
from adapters.redis.store import Store
from bot.ports import Queue, Ticket

GROUP = "owed"
LEASE = 10.0
"""Seconds without a renewal after which a ticket is claimed by another worker."""
MAX_IN_FLIGHT = 256
WAITING = 1.0
"""Seconds after which a post gives up its place among those, or one slow channel could take them all."""
GRACE = 25.0
"""Seconds that work under way gets to finish, once the dispatcher is cancelled."""

log = structlog.get_logger()


class Dispatcher:
    def __init__(
        self,
        database: Database,
        kind: Queue,
        lanes: Sequence[str],
        work: Callable[[Ticket], Awaitable[object]],
        *,
        at_once: int | None = None,
        lease: float = LEASE,
        grace: float = GRACE,
    ) -> None:
        """A lane is a platform's name. If `work` fails, its ticket is tried again once the lease is over."""
        # A ticket only says where to look. One that a failover undoes is given out again.
        self._redis: Any = database.direct.redis
        self._store = Store(database.direct)
        self._kind = kind
        self._outages = OutageLog(kind)
        self._streams = [database.key("work", kind, lane) for lane in lanes]
        self._work = work
        self._at_once = at_once or MAX_IN_FLIGHT
        self._lease = lease
        self._grace = grace
        self._name = secrets.token_hex(8)
        self._running: dict[Ticket, asyncio.Task[None]] = {}
        self._in_flight: set[Ticket] = set()
        self._has_room = asyncio.Event()

    async def run(self) -> None:
        """Until cancelled. It outlives any outage of Redis."""
        keeper = asyncio.create_task(self._through_outages(self._keep_leases))
        try:
            await self._through_outages(self._read)
        finally:
            self._streams = []
            if self._running:
                await asyncio.wait(self._running.values(), timeout=self._grace)
            tasks = [keeper, *self._running.values()]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _through_outages(self, loop: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await self._join()
                await loop()
            except RedisError as error:
                self._outages.note(error)
                await asyncio.sleep(self._lease / 10)

    async def _join(self) -> None:
        for stream in self._streams:
            try:
                await self._redis.xgroup_create(stream, GROUP, "0", mkstream=True)
            except ResponseError as error:
                # The group exists already, unless Redis is new or has lost its data. A full Redis refuses
                # this either way, and can still be read.
                if "BUSYGROUP" not in str(error):
                    self._outages.note(error)

    async def _read(self) -> None:
        streams = dict.fromkeys(self._streams, ">")
        while True:
            if (room := self._at_once - len(self._in_flight)) <= 0:
                self._has_room.clear()
                await self._has_room.wait()
                continue
            for _, entries in await self._redis.xreadgroup(GROUP, self._name, streams, room, block=1000):
                for entry_id, fields in entries:
                    self._start(entry_id, fields["person"])

    async def _keep_leases(self) -> None:
        """Renews this worker's, and claims those that others have let run out."""
        while True:
            for ticket in list(self._running):
                await self._store.renew(ticket)
            for stream in self._streams:
                cursor = "0-0"
                while (room := self._at_once - len(self._in_flight)) > 0:
                    idle = int(self._lease * 1000)
                    cursor, entries, _ = await self._redis.xautoclaim(
                        stream, GROUP, self._name, idle, cursor, room
                    )
                    for entry_id, fields in entries:
                        self._start(entry_id, fields["person"])
                    if cursor == "0-0" or not entries:
                        break
            await asyncio.sleep(self._lease / 4)

    def _start(self, entry_id: str, person: str) -> None:
        ticket = Ticket(self._kind, person, entry_id, self._name)
        if ticket not in self._running:
            self._in_flight.add(ticket)
            self._running[ticket] = asyncio.create_task(self._do(ticket))

    def _make_room(self, ticket: Ticket) -> None:
        self._in_flight.discard(ticket)
        self._has_room.set()

    async def _do(self, ticket: Ticket) -> None:
        loop = asyncio.get_running_loop()
        timer = loop.call_later(WAITING, self._make_room, ticket) if self._kind == "outbox" else None
        try:
            await self._work(ticket)
        except Exception as error:
            about = log.bind(queue=self._kind, person=ticket.person)
            about.error("work.failed", error=type(error).__name__, reason=reason_of(error))
        finally:
            if timer:
                timer.cancel()
            del self._running[ticket]
            self._make_room(ticket)
