"""The log, read a page at a time, and what may be taken out of it."""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from typing import Any

from adapters.redis.cases import Cases
from adapters.redis.codec import fields_of
from adapters.redis.database import Database
from adapters.redis.history import History
from adapters.redis.typed_text import Erasure, TypedText
from adapters.redis.words import erase_words, with_words
from bot.change import Change
from bot.desk.events import WordsErased
from bot.desk.handover import handed
from bot.desk.machine import step

PAGE = 500

Entry = dict[str, Any]
"""With its `id`."""


def _entries(page: Sequence[tuple[str, dict[str, str]]]) -> list[Entry]:
    return [{"id": entry_id, **fields_of(fields["entry"])} for entry_id, fields in page]


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._redis: Any = database.redis
        self._key = database.key

    async def pages(self, first: str = "-", last: str = "+") -> AsyncIterator[list[Entry]]:
        while page := await self._redis.xrange(self._key("log"), first, last, PAGE):
            yield _entries(page)
            first = f"({page[-1][0]}"
            if page[-1][0] == last:
                return

    async def latest(self, since: datetime, most: int) -> list[Entry]:
        first = int(since.timestamp() * 1000)
        return _entries(await self._redis.xrevrange(self._key("log"), "+", first, most))

    async def with_words(self, entries: Sequence[Entry]) -> list[Entry]:
        return await with_words(self._database, entries, [each["id"] for each in entries])

    async def in_use(self) -> set[str]:
        """The ids that the thread of an open case or commitment shows."""
        cases, ids = Cases(self._database), set[str]()
        subjects = [f"case:{each.number}" for each in await cases.open()]
        for subject in [*subjects, *(f"commitment:{each.number}" for each in await cases.open_commitments())]:
            ids.update(await self._redis.lrange(self._key(subject, "turns"), 0, -1))
        return ids

    async def remove(self, ids: Sequence[str]) -> None:
        if ids:
            await self._redis.xdel(self._key("log"), *ids)
            await erase_words(self._database, ids)

    async def erase(self, person: str) -> Erasure | None:
        """None if the person is not known. The decisions stay."""
        # First, so that no turn meanwhile reads it back into new words.
        erased, needed = await TypedText(self._database).erase(person, datetime.now(UTC))
        erased += await History(self._database).erase(person)
        is_known = bool(erased or needed)
        async for page in self.pages():
            if theirs := [each for each in page if each["conversation"] == person]:
                is_known = True
                parked = {self._key("case", each["case"], "parked") for each in theirs if each["case"]}
                erased += await erase_words(self._database, [each["id"] for each in theirs])
                erased += await self._redis.delete(*parked) if parked else 0
        erased += await self._redis.delete(self._key("waiting", person))
        cases = Cases(self._database, even_if_full=True)
        while (case := (view := await cases.view(person)).conversation.case) and any(
            each.has_agents_words for each in case.held
        ):
            conversation = handed(view.conversation, *step(case, WordsErased()))
            change = Change(person, datetime.now(UTC), conversation=conversation)
            await cases.store(change, revision=view.revision)
        return Erasure(erased, needed) if is_known else None
