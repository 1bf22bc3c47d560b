"""Takes typed text out of conversations and commitments: when the words expire, or when they are erased."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from adapters.redis.cases import Cases
from adapters.redis.database import Database
from adapters.redis.words import Filer
from bot.change import Change
from bot.commitments.typed_text import without_text
from bot.desk.actions import subject_of
from bot.desk.handover import without_tasks
from bot.dialogue.machine import has_expired

AT_ONCE = 200
LOOK_AGAIN = timedelta(hours=1)


class Erasure(NamedTuple):
    texts: int
    needed: list[str]
    """The commitments that keep their text until they have been carried out."""


class TypedText:
    """The set `typed` has each conversation and commitment that holds any, by when it is to go."""

    def __init__(self, database: Database) -> None:
        self._cases = Cases(database, even_if_full=True)
        self._redis: Any = database.redis
        self._key = database.key("typed")
        self._filer = Filer(database)

    async def expire(self, now: datetime) -> None:
        """Any number of processes may do so at once."""
        await self._filer.file_leftovers()
        for member in await self._redis.zrangebyscore(self._key, "-inf", now.timestamp(), 0, AT_ONCE):
            kind, _, name = member.partition(":")
            try:
                await (self._of_commitment(name, now) if kind == "commitment" else self._of_person(name, now))
            finally:
                # One that is still there is needed, or cannot be read, and must not hold up the rest.
                await self._redis.zadd(self._key, {member: (now + LOOK_AGAIN).timestamp()}, xx=True, gt=True)

    async def erase(self, person: str, now: datetime) -> Erasure:
        places, needed = 0, []
        if await self._redis.zscore(self._key, f"conversation:{person}") is not None:
            places += await self._of_person(person, now, even_if_open=True)
        for member in await self._redis.zrange(self._key, 0, -1):
            number = subject_of(member).number
            if (
                not member.startswith("commitment:")
                or (await self._cases.commitment(number)).person != person
            ):
                continue
            if await self._of_commitment(number, now):
                places += 1
            else:
                needed.append(number)
                await self._redis.zadd(self._key, {member: now.timestamp()}, xx=True)
        return Erasure(places, needed)

    async def _of_person(self, person: str, now: datetime, *, even_if_open: bool = False) -> bool:
        while True:
            conversation, revision, _ = await self._cases.view(person)
            if not (even_if_open or conversation.heard_at is None or has_expired(conversation, now)):
                return False
            change = Change(person, now, conversation=without_tasks(conversation), holds_typed=False)
            # One that Redis has let expire is not brought back.
            gone = {"conversation": None} if revision == "0" else {}
            if await self._cases.store(change, revision=revision, **gone) == "done":
                return True

    async def _of_commitment(self, number: str, now: datetime) -> bool:
        while True:
            ledger = await self._cases.ledger((await self._cases.commitment(number)).terms.reference)
            commitment = ledger.get(number)
            if commitment is None or commitment.may_need_agent:
                return False
            change = Change(commitment.person, now, ledgers=(without_text(ledger, commitment),))
            if await self._cases.store(change) == "done":
                return True
