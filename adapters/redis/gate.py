"""The bot's own ledgers and log, as the gate's `GateStore`."""

from redis.exceptions import RedisError

from adapters.redis.cases import Cases
from bot.change import Change
from bot.commitments.ledger import Ledger


class GateLedger:
    outage = RedisError

    def __init__(self, cases: Cases) -> None:
        self._cases = cases

    async def ledger(self, reference: str) -> Ledger:
        return await self._cases.ledger(reference)

    async def commit(self, change: Change) -> bool:
        # What has been done must be noted even in a Redis that is too full to take anything new.
        is_result = any(each.called and not each.is_running for each in change.commitments)
        return await self._cases.store(change, even_if_full=is_result) == "done"

    async def is_paused(self) -> bool:
        return await self._cases.is_paused()
