"""What a turn looks up and counts before it commits: the bot's `Memory`."""

from collections.abc import Sequence
from contextvars import ContextVar

from adapters.redis import places
from adapters.redis.cases import Cases
from adapters.redis.codec import unpack
from adapters.redis.database import Database
from bot.change import Words, token_for
from bot.commitments.ledger import Ledger
from bot.identity.linking import Link
from bot.messages import Message
from bot.ports import Tally
from bot.records import loosely

last_read: ContextVar[Sequence[str]] = ContextVar("last_read", default=())
"""The log ids that `earlier` will ask for, as this task's `take` saw them. Wrong ones cost a round trip."""


class RedisMemory:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._cases = Cases(database)

    async def ledger(self, reference: str) -> Ledger:
        return await self._cases.ledger(reference)

    async def earlier(self, person: str) -> list[str]:
        stored = await self._database.run("earlier", person, keys=(f"words:{n}" for n in last_read.get()))
        return [*filter(None, (unpack(Words, each).for_reader for each in stored))]

    async def is_spent(self, link: Link) -> bool:
        return await self._cases.is_done(spending(link))

    async def next_case(self) -> int:
        return await self._cases.next_case()

    async def count_try(self, reference: str, message: Message) -> int:
        reference, at = loosely(reference), int(message.sent_at.timestamp())
        counted = (reference, _try(reference, message), at, _address(message))
        return int(await self._database.run("count_try", message.person, *counted))

    async def forget_try(self, reference: str, message: Message) -> None:
        reference = loosely(reference)
        for key in (("tries", message.person), ("tries-on", reference), ("tries-from", _address(message))):
            await self._database.redis.zrem(self._database.key(*key), _try(reference, message))

    async def count_code(self, tally: Tally, subject: str, message: Message, limit: int) -> int:
        subject, at = loosely(subject), int(message.sent_at.timestamp())
        counted = (tally, subject, _try(subject, message), at, limit, _address(message))
        return int(await self._database.run("count_code", message.person, *counted))


def spending(link: Link) -> str:
    """The name of an action that a commit does only once."""
    return f"link:{token_for(link.signature)}"


def _address(message: Message) -> str:
    return message.place.get(places.ADDRESS, "")


def _try(reference: str, message: Message) -> str:
    return f"{reference}\n{message.id}"
