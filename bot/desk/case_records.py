"""The records that a case speaks of, with the account and the lookups that the bot would decide them with."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from bot.commitments.spellings import ledger_of
from bot.conversation import Conversation
from bot.desk.actions import CaseRecord
from bot.identity.proof import may_hear
from bot.ports import Ledgers, Records
from bot.records import Fields, key_of, meant_by, owned
from policy import Book, InputError, read_record
from policy.data import DATA, Data, RowSource
from policy.record import account_fields, account_in, owners_of


@dataclass(frozen=True, slots=True)
class CaseRecords:
    """Each method raises `RecordsDown`."""

    book: Book
    records: Records
    store: Ledgers
    person: str
    conversation: Conversation
    lookups: RowSource

    async def account(self) -> CaseRecord | None:
        """The linked one, as a record."""
        book, linked = self.book, self.conversation.account
        if not (book.account and linked) or (given := await self.records.account(linked)) is None:
            return None
        fields = account_fields(linked, given) | {DATA: Data(given, self.lookups)}
        ledger = (await self.store.ledger(key_of(fields))).seeing(book, fields)
        with suppress(InputError):
            record = ledger.applied(book, read_record(book, fields))
            record.data.account_facts(book)
            return CaseRecord(record, ledger, True, fields)
        return None

    async def named(self, references: Iterable[str | None], account: CaseRecord | None) -> list[CaseRecord]:
        """Those that exist and can be read."""
        book, identities = self.book, self.conversation.identities(self.person)
        found, case_records = await self._find(references), []
        for key, given in {key_of(each): each for each in found if each}.items():
            is_owner = key in self.conversation.owns or not owners_of(given).isdisjoint(identities)
            facts = account.record.data.account if account and is_owner else None
            fields = {**given, DATA: Data(facts, self.lookups, by_proof=not is_owner)}
            with suppress(InputError):
                is_theirs = is_owner or may_hear(self.conversation, fields, self.person)
                ledger = (await ledger_of(key, book, self.records, self.store.ledger)).seeing(book, fields)
                case_records.append(
                    CaseRecord(ledger.applied(book, read_record(book, fields)), ledger, is_theirs, fields)
                )
        return case_records

    async def _find(self, references: Iterable[str | None]) -> list[Fields | None]:
        wanted = [each for each in dict.fromkeys(references) if each and not account_in(each)]
        if self.book.record.reference:
            return [await self.records.find(each) for each in wanted]
        own = await owned(self.records, self.conversation.identities(self.person))
        keys = (meant_by(each, own) for each in wanted)
        return [own[each] for each in keys if each] or [*own.values()]
