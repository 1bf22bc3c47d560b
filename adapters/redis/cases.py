"""Cases, as an agent reads and releases them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from adapters.redis.codec import fields_of, unpack
from adapters.redis.database import Database
from bot.conversation import Case
from bot.escalation import PRIORITIES
from policy import InputError


@dataclass(frozen=True, slots=True)
class CaseFile:
    case: Case
    released_at: str | None
    turns: list[dict[str, Any]]
    """Log entries, each with the customer's `words`: None if they expired or were never kept."""
    parked: list[dict[str, Any]]


class Cases:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._redis: Any = database.redis

    async def open(self) -> list[Case]:
        """The most urgent first, then the oldest."""
        key, batch = self._database.key, self._redis.pipeline(transaction=False)
        for number in await self._redis.zrange(key("cases"), 0, -1):
            batch.hget(key("case", number), "case")
        cases = [unpack(Case, stored) for stored in await batch.execute()]
        return sorted(cases, key=lambda case: (-PRIORITIES.index(case.priority), case.number))

    async def file(self, number: int) -> CaseFile:
        key = self._database.key
        stored = await self._redis.hgetall(key("case", number))
        if not stored:
            raise InputError(f"there is no case {number}")
        turns = []
        for entry_id in await self._redis.lrange(key("case", number, "turns"), 0, -1):
            words = await self._redis.get(key("words", entry_id))
            for _, fields in await self._redis.xrange(key("log"), entry_id, entry_id):
                turns.append(fields_of(fields["entry"]) | {"words": words and fields_of(words)["text"]})
        parked = [fields_of(each) for each in await self._redis.lrange(key("case", number, "parked"), 0, -1)]
        return CaseFile(unpack(Case, stored["case"]), stored.get("released_at"), turns, parked)

    async def release(self, number: int) -> Case:
        case = (await self.file(number)).case
        if not await self._database.run("release", case.person, number, datetime.now(UTC).isoformat()):
            raise InputError(f"case {number} has been released already")
        return case
