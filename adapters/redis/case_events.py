"""The events that wait for the helpdesk: a queue for each case, which `lua/commit.lua` fills."""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from adapters.redis.codec import unpack
from adapters.redis.database import Database
from adapters.redis.webhook import WebhookState
from bot.desk.case_events import CaseEvent

STILL_WANTED = timedelta(hours=1)
"""So that one worker which lacks the URL, or a restart without it, loses nothing."""
LOSSES_KEPT = timedelta(days=7)
_NO_EXPIRY = -1


class Claim(NamedTuple):
    """An attempt at a case's first event. A later attempt voids it."""

    event: CaseEvent
    tries: int


class Losses(NamedTuple):
    events: int
    last_at: datetime
    last_case: str


class CaseEvents:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._redis: Any = database.redis
        self._key = database.key

    async def set_wanted(self, is_wanted: bool) -> None:
        """Whether moves are to be queued. It is kept here since a process that makes one may lack the URL."""
        key = self._key("case-events-wanted")
        left = await self._redis.ttl(key)
        if is_wanted and left != _NO_EXPIRY:
            await self._redis.set(key, 1)
        elif not is_wanted and left == _NO_EXPIRY:
            await self._redis.expire(key, STILL_WANTED)

    async def stop_queueing(self) -> None:
        await self._redis.delete(self._key("case-events-wanted"))

    async def due(self, at: datetime, most: int) -> list[str]:
        """The numbers of the cases, the longest due first."""
        return list(
            await self._redis.zrangebyscore(self._key("case-events"), "-inf", at.timestamp(), 0, most)
        )

    async def claim(self, case: str, due_by: datetime, until: datetime) -> Claim | None:
        """None if another process has got there first."""
        found = await self._database.run("claim_event", case, str(due_by.timestamp()), str(until.timestamp()))
        return Claim(unpack(CaseEvent, found[0]), found[1]) if found else None

    async def put_off(self, claim: Claim, until: datetime) -> bool:
        return await self._settle(claim, "put_off", until)

    async def remove(self, claim: Claim, lost_at: datetime | None = None) -> bool:
        return await self._settle(claim, "lost" if lost_at else "sent", lost_at)

    async def _settle(self, claim: Claim, how: str, at: datetime | None) -> bool:
        event, kept = claim.event, int(LOSSES_KEPT.total_seconds())
        arguments = (event.sequence, claim.tries, how, str(at.timestamp()) if at else "", kept)
        return bool(await self._database.run("settle_event", str(event.number), *arguments))

    async def losses(self) -> Losses | None:
        """None once nothing has been given up for `LOSSES_KEPT`."""
        if not (lost := await self._redis.hgetall(self._key("case-events-lost"))):
            return None
        return Losses(int(lost["events"]), datetime.fromtimestamp(float(lost["at"]), UTC), lost["case"])

    def webhook(self, url: str) -> WebhookState:
        return WebhookState(self._database, url)
