"""The records of one turn. Each is fetched once, and only the customer's own are handed on (G5)."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from bot.conversation import Conversation
from bot.identity.proof import may_hear
from bot.ports import Records
from bot.reading.references import MAX_REFERENCES
from bot.records import Fields, RecordsDown, key_of, meant_by, owned
from policy import Book
from policy.record import account_reference, owners_of


@dataclass(frozen=True, slots=True)
class Loaded:
    references: tuple[str, ...]
    """Those that the message names, then the conversation's, then the rest of their own."""
    theirs: Mapping[str, Fields] = field(repr=False)
    found: tuple[Fields, ...] = field(repr=False)
    """Whoever's they are, so that no proof of theirs is stored."""
    is_down: bool


class OwnRecords:
    def __init__(self, book: Book, records: Records, person: str) -> None:
        self._book, self._records, self._person = book, records, person
        self._found: dict[str, Fields | None] = {}
        self._owned: dict[tuple[str, ...], dict[str, Fields]] = {}
        self._accounts: dict[str, Fields | None] = {}
        self.down: dict[str, RecordsDown] = {}
        """By the reference that got no answer. Their own list is under the empty one."""

    async def load(self, conversation: Conversation, named: Sequence[str], *, fetches: bool) -> Loaded:
        """What a reader may be told of. Unless it `fetches`, only the list of their own is asked for."""
        agenda = conversation.agenda
        spoken_of = (agenda.reference, *(each.reference for each in (*agenda.tasks, *agenda.last)))
        shown = reversed((*conversation.proven, *conversation.owns))
        recent = [*dict.fromkeys(filter(None, (*named, *spoken_of, *shown)))]
        recent = recent[: 2 * MAX_REFERENCES]
        own = await self.owned(conversation)
        found = await self.find(conversation, recent) if fetches else {each: own.get(each) for each in recent}
        theirs = {
            reference: each
            for reference, each in found.items()
            if each and may_hear(conversation, each, self._person)
        }
        rest = {key: each for key, each in own.items() if not meant_by(key, theirs)}
        return Loaded((*recent, *rest), theirs | rest, tuple(filter(None, found.values())), bool(self.down))

    async def owned(self, conversation: Conversation) -> dict[str, Fields]:
        identities = conversation.identities(self._person)
        if identities not in self._owned:
            try:
                self._owned[identities] = await owned(self._records, identities)
            except RecordsDown as error:
                self._owned[identities], self.down[""] = {}, error
        return self._owned[identities]

    async def account(self, conversation: Conversation) -> Fields | None:
        """The linked one. If its source gives no answer, `down` has the account's reference."""
        account = conversation.account if self._book.account else None
        if account and account not in self._accounts:
            try:
                self._accounts[account] = await self._records.account(account)
            except RecordsDown as error:
                self._accounts[account], self.down[account_reference(account)] = None, error
        return self._accounts.get(account or "")

    async def find(self, conversation: Conversation, references: Iterable[str]) -> dict[str, Fields | None]:
        """Whoever's they are. One that got no answer is left out."""
        wanted = [*dict.fromkeys(references)]
        if self._book.record.reference is None:
            own = await self.owned(conversation)
            return {} if "" in self.down else {each: own.get(meant_by(each, own) or "") for each in wanted}
        await asyncio.gather(
            *(self._fetch(each) for each in wanted if each not in {*self._found, *self.down})
        )
        return {
            each: self._as_owned(conversation, self._found[each]) for each in wanted if each in self._found
        }

    def _as_owned(self, conversation: Conversation, record: Fields | None) -> Fields | None:
        """With them among its owners, if a mailed code has shown that it is theirs."""
        if record and key_of(record) in conversation.owns:
            return {**record, "owners": [*owners_of(record), self._person]}
        return record

    async def _fetch(self, reference: str) -> None:
        try:
            self._found[reference] = await self._records.find(reference)
        except RecordsDown as error:
            self.down[reference] = error
