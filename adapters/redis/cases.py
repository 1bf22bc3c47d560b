"""Cases and commitments: the desk's `CaseStore`."""

from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any, Literal, cast

from adapters.redis.changes import encoded
from adapters.redis.codec import fields_of, pack, unpack
from adapters.redis.conversations import conversation_of
from adapters.redis.database import Database
from adapters.redis.webhook import WebhookState
from adapters.redis.words import Filer, with_words
from bot.case import Case
from bot.change import Change, View
from bot.commitments.commitment import Commitment
from bot.commitments.lag import Lag
from bot.commitments.ledger import Ledger
from bot.desk.actions import OWED, Subject
from bot.desk.refusal import Refusal
from bot.messages import Post, platform_of
from bot.records import spellings
from policy.mistakes import quoted

Stored = Literal["done", "stale", "repeated"]

_INDEXED_AT_ONCE = 500

_ARCHIVED: dict[str, Any] = {
    "action": "archive",
    "at": "",
    "case": None,
    "agent": asdict(OWED),
    "summary": "An entry has been archived.",
    "text": "",
}


class Cases:
    def __init__(
        self, database: Database, words_kept: timedelta = timedelta(days=30), *, even_if_full: bool = False
    ) -> None:
        """`even_if_full` is for an operator, who may have to close cases before Redis can be freed."""
        self._even_if_full = even_if_full
        self._database = database
        self._redis: Any = database.redis
        self._key = database.key
        self._words_kept = int(words_kept.total_seconds())
        self._filer = Filer(database)

    async def store(self, change: Change, **conditions: object) -> Stored:
        document, keys = encoded(
            change, self._words_kept, **{"even_if_full": self._even_if_full} | conditions
        )
        stored, *unfiled = await self._database.run("commit", change.person, document, keys=keys)
        await self._filer.file(unfiled)
        return cast(Stored, stored)

    async def apply(self, change: Change, view: View, action: str) -> Stored:
        takes_over = change.conversation and change.conversation.case and change.conversation.case.agent
        unsent = len(view.unsent) if takes_over else None
        return await self.store(change, once=action, revision=view.revision, unsent=unsent)

    async def is_done(self, action: str) -> bool:
        return bool(await self._redis.exists(self._key("seen", action)))

    async def view(self, person: str) -> View:
        revision, stored, case, outbox = await self._database.run("view", person)
        posts = [unpack(Post, each) for each in outbox]
        return View(
            conversation_of(stored, case), revision, [each for each in posts if each.kind == "answer"]
        )

    async def next_case(self) -> int:
        return int(await self._redis.incr(self._key("last-case")))

    async def case(self, number: str) -> Case:
        if stored := number.isdecimal() and await self._redis.hget(self._key("case", number), "case"):
            return unpack(Case, stored)
        raise Refusal(f"There is no case {quoted(number)}.")

    async def open(self) -> list[Case]:
        numbers = await self._redis.zrange(self._key("cases"), 0, -1)
        stored = await self._database.run("open_cases", "", *numbers, keys=(f"case:{n}" for n in numbers))
        return sorted(
            (unpack(Case, each) for each in stored.splitlines()), key=lambda case: case.place_in_queue
        )

    async def cases_of(self, person: str) -> list[Case]:
        await self._index_by_person()
        return await self._cases(await self._redis.zrange(self._key("cases-of", person), 0, -1, desc=True))

    async def _index_by_person(self) -> None:
        """The first release kept no such index. Each case is read for it once, a batch at a time."""
        marker = self._key("cases-indexed")
        indexed, last = [int(await self._redis.get(each) or 0) for each in (marker, self._key("last-case"))]
        for first in range(indexed + 1, last + 1, _INDEXED_AT_ONCE):
            numbers = range(first, min(first + _INDEXED_AT_ONCE, last + 1))
            batch = self._redis.pipeline(transaction=False)
            for case in await self._cases(numbers):
                batch.zadd(self._key("cases-of", case.person), {case.number: case.number})
            batch.set(marker, numbers[-1])
            await batch.execute()

    async def _cases(self, numbers: Iterable[int | str]) -> list[Case]:
        """A number may have been drawn for a case that was never stored."""
        batch = self._redis.pipeline(transaction=False)
        for number in numbers:
            batch.hget(self._key("case", number), "case")
        return [unpack(Case, stored) for stored in await batch.execute() if stored]

    async def logged(self, since: datetime, until: datetime) -> AsyncIterator[dict[str, Any]]:
        first, last = (str(int(each.timestamp() * 1000)) for each in (since, until))
        while page := await self._redis.xrange(self._key("log"), first, last, 500):
            for entry_id, fields in page:
                yield {"id": entry_id, **fields_of(fields["entry"])}
            first = f"({page[-1][0]}"

    async def ledger(self, reference: str) -> Ledger:
        """The one that is stored under this very spelling."""
        names = [reference, *spellings(reference)[1:]]
        found, others = await self._database.run("ledger", "", *names, keys=(f"ledger:{n}" for n in names))
        stored = dict(zip(found[::2], found[1::2], strict=True))
        commitments = (unpack(Commitment, each) for name, each in stored.items() if name[0].isdigit())
        return Ledger(
            reference,
            int(stored.get("revision", 0)),
            tuple(sorted(commitments, key=lambda each: each.position)),
            unpack(Lag, stored["lag"]) if "lag" in stored else Lag(),
            tuple(name.removeprefix("taken:") for name in stored if name.startswith("taken:")),
            other_spellings=tuple(others),
        )

    async def commitments_on(self, reference: str) -> list[Commitment]:
        """With no source to ask: those under this spelling, or else those under its others."""
        ledger = await self.ledger(reference.strip().upper())
        others = () if ledger.commitments else ledger.other_spellings
        return [
            *ledger.commitments,
            *[each for one in others for each in (await self.ledger(one)).commitments],
        ]

    async def commitment(self, number: str) -> Commitment:
        if found := await self._commitments([number]):
            return found[0]
        raise Refusal(f"There is no commitment {quoted(number)}.")

    async def open_commitments(self, *, for_agents: bool = False) -> list[Commitment]:
        """The oldest first."""
        key = self._key("commitments-for-agents" if for_agents else "commitments")
        return await self._commitments(await self._redis.zrange(key, 0, -1))

    async def errands(self, at: datetime, most: int) -> list[Commitment]:
        """Those of which the fulfilment system is due to be told."""
        due = await self._redis.zrangebyscore(self._key("errands"), "-inf", at.timestamp(), 0, most)
        return await self._commitments(due)

    async def latest_errands(self, at: datetime, most: int) -> list[Commitment]:
        """As `errands`, from those that fell due last."""
        due = await self._redis.zrange(
            self._key("errands"), at.timestamp(), "-inf", desc=True, byscore=True, offset=0, num=most
        )
        return await self._commitments(due)

    def webhook(self, url: str) -> WebhookState:
        return WebhookState(self._database, url)

    async def _commitments(self, numbers: Sequence[str]) -> list[Commitment]:
        batch = self._redis.pipeline(transaction=False)
        for number in numbers:
            batch.hget(self._key("commitment", number), "reference")
        for number, reference in zip(numbers, await batch.execute(), strict=True):
            batch.hget(self._key("ledger", reference), number)
        return [unpack(Commitment, stored) for stored in await batch.execute() if stored]

    async def entries(self, subject: Subject) -> list[dict[str, Any]]:
        """Of the log, each with its words."""
        ids = await self._redis.lrange(self._key(subject, "turns"), 0, -1)
        batch = self._redis.pipeline(transaction=False)
        for each in ids:
            batch.xrange(self._key("log"), each, each)
        # One that is gone keeps its place, since the desk counts how many it has shown.
        entries = [
            {"id": logged[0][0], **fields_of(logged[0][1]["entry"])} if logged else _ARCHIVED
            for logged in await batch.execute()
        ]
        return await with_words(self._database, entries, ids)

    async def parked(self, subject: Subject) -> list[dict[str, Any]]:
        return [fields_of(each) for each in await self._redis.lrange(self._key(subject, "parked"), 0, -1)]

    async def pause(self, paused: bool) -> None:
        people = [] if paused else await self._redis.zrange(self._key("paused-for"), 0, -1)
        while True:
            keys = {f"{kind}:{each}" for each in people for kind in ("conversation", "waiting", "inbox")}
            keys |= {f"work:inbox:{platform_of(each)}" for each in people}
            people = await self._database.run("pause", "", pack({}) if paused else "", *people, keys=keys)
            if not people:
                return

    async def is_paused(self) -> bool:
        return bool(await self._redis.exists(self._key("paused")))
