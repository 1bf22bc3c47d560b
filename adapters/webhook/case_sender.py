"""Takes the events of each case to the helpdesk, in order."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import structlog

from adapters.reasons import reason_of
from adapters.redis.case_events import CaseEvents, Claim
from adapters.webhook.endpoint import Endpoint
from adapters.webhook.pacing import LEASE, Pacing, wait_after
from bot.desk.case_events import CaseEvent

TRIED_FOR = timedelta(days=3)
"""Far longer than a commitment, which has an agent to fall back on."""
AT_ONCE = 50
"""Each may look a record up, and a backlog must leave the source to customers."""
GONE = "The helpdesk answered 410 Gone, so nothing more is sent to it"

log = structlog.get_logger()


class CaseEventSender:
    """Any number may run. With no endpoint, it only clears away what an earlier one has left."""

    def __init__(
        self,
        events: CaseEvents,
        endpoint: Endpoint | None,
        describe: Callable[[CaseEvent], Awaitable[dict[str, Any]]],
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        count: Callable[[str], object] = lambda outcome: None,
        count_lost: Callable[[], object] = lambda: None,
    ) -> None:
        self._events = events
        self._endpoint = endpoint
        self._describe = describe
        self._clock = clock
        self._count = count
        self._count_lost = count_lost
        self._state = events.webhook(endpoint.url if endpoint else "")
        self._pacing = Pacing(self._state, clock, AT_ONCE)

    async def start(self) -> None:
        """A start is how an operator says that a helpdesk which answered 410 has been mended."""
        await self._state.set_gone(False)
        await self._events.set_wanted(bool(self._endpoint))

    async def round(self) -> None:
        await self._pacing.drain(self._due, self._run_or_log)

    async def _due(self) -> dict[str, str]:
        await self._events.set_wanted(bool(self._endpoint))
        now = self._clock()
        due = await self._events.due(now, AT_ONCE)
        if due and await self._hindrance():
            due = await self._events.due(now - TRIED_FOR, AT_ONCE)
        return {case: case for case in due}

    async def _hindrance(self) -> str:
        """Why no call may be made just now."""
        if self._endpoint is None:
            return "OWED_CASE_EVENTS_URL is not set"
        if await self._state.is_gone():
            return GONE
        if await self._state.rest_left(self._clock()):
            self._pacing.slow_down()
            return "The helpdesk has asked for no calls"
        return ""

    async def _run_or_log(self, case: str) -> None:
        try:
            await self._run(case)
        except Exception as error:
            self._pacing.leave_alone(case)
            log.error("case_event.failed", case=case, reason=reason_of(error))

    async def _run(self, case: str) -> None:
        now, hindrance = self._clock(), await self._hindrance()
        # If this process dies, the next attempt follows the longest that this one could have taken.
        claim = await self._events.claim(case, now - TRIED_FOR if hindrance else now, now + LEASE)
        if claim is None:
            return
        if hindrance or self._endpoint is None:
            await self._give_up(claim, hindrance)
        elif claim.tries > 1 and now - claim.event.at >= TRIED_FOR:
            await self._give_up(claim, f"It was not delivered in {TRIED_FOR.days} days")
        else:
            await self._call(self._endpoint, claim)

    async def _call(self, endpoint: Endpoint, claim: Claim) -> None:
        event = claim.event
        data = await self._describe(event)
        # The records may have been slow to come, and the call needs a whole lease.
        if not await self._events.put_off(claim, self._clock() + LEASE):
            return
        trouble = await endpoint.post(event.id, event.type, event.at, data)
        about = log.bind(id=event.id, type=event.type, attempt=claim.tries)
        if trouble:
            about.warning("case_event", trouble=trouble.said, retry_after=trouble.retry_after)
        else:
            about.info("case_event", trouble="")
        self._count(trouble.cause if trouble else "ok")
        try:
            await self._pacing.heed(trouble)
        finally:
            if trouble:
                await self._events.put_off(claim, self._clock() + wait_after(claim.tries, trouble))
            else:
                await self._events.remove(claim)

    async def _give_up(self, claim: Claim, why: str) -> None:
        if await self._events.remove(claim, lost_at=self._clock()):
            log.error("case_event.gave_up", id=claim.event.id, type=claim.event.type, reason=why)
            self._count_lost()
