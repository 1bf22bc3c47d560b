"""Takes each commitment to the webhook or, failing that, to an agent."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import structlog
from aiohttp import ClientError, ClientSession, ClientTimeout
from standardwebhooks.webhooks import Webhook

from adapters.redis.cases import Cases
from bot.change import Change
from bot.commitments import Commitment, description

TIMEOUT = 15
WAITS = tuple(timedelta(seconds=each) for each in (5, 30, 120, 300, 900, 1800, 3600, 7200))
"""Between attempts: about four hours in all."""
AT_ONCE = 16

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Endpoint:
    session: ClientSession
    url: str
    signer: Webhook

    async def tell(self, commitment: Commitment) -> str:
        """Returns what went wrong, if anything did. It never quotes the URL, which may hold a secret."""
        key = commitment.number if commitment.errand == "requested" else f"{commitment.number}-void"
        event = {
            "type": f"commitment.{commitment.errand}",
            "timestamp": commitment.made_at.isoformat(),
            "data": description(commitment),
        }
        body, now = json.dumps(event), datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "idempotency-key": key,
            "webhook-id": key,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self.signer.sign(key, now, body),
        }
        try:
            async with self.session.post(
                self.url, data=body, headers=headers, allow_redirects=False, timeout=ClientTimeout(TIMEOUT)
            ) as response:
                return "" if 200 <= response.status < 300 else f"it answered {response.status}"
        except (ClientError, OSError) as error:
            return f"it could not be reached ({type(error).__name__})"


class Courier:
    """Any number may run. An attempt is claimed by writing it down, so a void knows of it in time."""

    def __init__(
        self,
        cases: Cases,
        endpoint: Endpoint | None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self._cases = cases
        self._endpoint = endpoint
        self._clock = clock

    async def round(self) -> None:
        while due := await self._cases.errands(self._clock(), AT_ONCE):
            await asyncio.gather(*map(self._run, due))

    async def _run(self, due: Commitment) -> None:
        if self._endpoint is None:
            await self._amend(due, replace(due, errand=None, by_hand="No webhook is set"))
            return
        # If this process dies, the next attempt follows the longest that this one could have taken.
        lease = self._clock() + timedelta(seconds=TIMEOUT + 5)
        claimed = replace(due, posted=True, tries=due.tries + 1, next_try=lease)
        if not await self._amend(due, claimed):
            return
        trouble = await self._endpoint.tell(claimed)
        if not trouble:
            after = replace(claimed, errand=None)
        elif claimed.tries > len(WAITS):
            why = f"After {claimed.tries} tries at the webhook, {trouble}. Check first whether it has this"
            after = replace(claimed, errand=None, by_hand=why)
        else:
            after = replace(claimed, next_try=self._clock() + WAITS[claimed.tries - 1])
        (log.warning if trouble else log.info)(
            "webhook", number=due.number, errand=due.errand, trouble=trouble
        )
        await self._amend(claimed, after)

    async def _amend(self, old: Commitment, new: Commitment) -> bool:
        """False if an agent, a callback or another courier has changed it first."""
        while (ledger := await self._cases.ledger(old.terms.reference)).get(old.number) == old:
            change = Change(old.person, self._clock(), ledger=ledger, commitments=(new,))
            if await self._cases.store(change) == "done":
                return True
        return False
