"""Fetches what a message's commands need: records, the account, their ledgers, and the tries at a proof."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.commitments.ledger import Ledger
from bot.commitments.spellings import ledger_of
from bot.conversation import Conversation
from bot.dialogue.scene import Fetched
from bot.identity.proof import MAX_TRIES, may_hear, proves
from bot.messages import Message
from bot.ports import Memory, Records
from bot.reading import commands as c
from bot.reading.message import Heard
from bot.reading.own_records import OwnRecords
from bot.reading.pointers import meant_exactly
from bot.reading.reading import of_kind
from bot.records import Fields, RecordsDown, key_of
from policy import Book, InputError, read_record
from policy.book import Request
from policy.data import DATA, Data, RowSource
from policy.record import account_fields, owners_of

MAX_OWN = 30
"""Of a customer's records, the last this many are described in a menu, and searched for a row."""

_ABOUT_COMMITMENTS = c.AskedStatus | c.Withdraw | c.Drop | c.Decline | c.Confirm | c.Why | c.Repeat
_NEED_NOTHING = (
    c.SmallTalk
    | c.Hold
    | c.TurnPage
    | c.Unreadable
    | c.NotUnderstood
    | c.Relay
    | c.Ignore
    | c.Escalate
    | c.Rate
)


@dataclass(frozen=True, slots=True)
class Fetcher:
    book: Book
    records: Records
    memory: Memory

    async def fetch(
        self, conversation: Conversation, message: Message, heard: Heard, own: OwnRecords, lookups: RowSource
    ) -> Fetched:
        commands = [*heard.commands, *(heard.reading.commands if heard.reading else ())]
        if self._needs_nothing(conversation, heard, commands):
            return Fetched()
        for link in of_kind(c.LinkAccount, commands):
            conversation = replace(conversation, account=link.account)
        proved, tries = None, 0
        for proof in of_kind(c.Prove, commands):
            proved, tries = await self._check(conversation, message, proof, own)
            conversation = replace(conversation, proven=(*conversation.proven, *filter(None, [proved])))
        owned = await own.owned(conversation)
        found = await own.find(conversation, self._named(conversation, heard, commands, [*owned]))
        if self._shows_their_own(commands):
            found = dict([*owned.items()][-MAX_OWN:]) | found
        theirs = {
            spelling: fields
            for reference, fields in found.items()
            if fields and may_hear(conversation, fields, message.person)
            for spelling in (reference, key_of(fields))
        }
        account, down = await own.account(conversation), dict(own.down)
        try:
            ledgers = await self._ledgers([*theirs.values()])
        except RecordsDown as error:
            ledgers, down = {}, down | dict.fromkeys(["", *theirs], error)
        as_record = None
        if account is not None and conversation.account:
            as_record = account_fields(conversation.account, account) | {DATA: Data(account, lookups)}
            ledger = (await self.memory.ledger(key_of(as_record))).seeing(self.book, as_record)
            ledgers[key_of(as_record)] = ledger
            with suppress(InputError):
                account = ledger.applied(self.book, read_record(self.book, as_record)).data.account
        identities = conversation.identities(message.person)
        data = {True: Data(account, lookups), False: Data(None, lookups, by_proof=True)}
        theirs = {
            key: {**each, DATA: data[not owners_of(each).isdisjoint(identities)]}
            for key, each in theirs.items()
        }
        if heard.reading or of_kind(_ABOUT_COMMITMENTS | c.Prove, commands):
            for number, reference in conversation.commitments.items():
                if reference not in ledgers and not any(each.get(number) for each in ledgers.values()):
                    ledgers[reference] = await self.memory.ledger(reference)
        label = self.book.record.label or "reference"
        labels = {key: str(each.get(label) or each["reference"]).strip() for key, each in owned.items()}
        return Fetched(
            theirs, labels, ledgers, down, proved, tries, Data(None, lookups), conversation.account, as_record
        )

    def _shows_their_own(self, commands: Sequence[c.Command]) -> bool:
        """Whether all of their records may be needed: for a menu, or to find one by a row."""
        if self.book.record.summary:
            return True
        return bool(self.book.row_lists) and any(not each.records for each in of_kind(c.Start, commands))

    def _needs_nothing(self, conversation: Conversation, heard: Heard, commands: Sequence[c.Command]) -> bool:
        """So that a slow source does not hold up small talk, or an answer that no record bears on."""
        agenda, question = conversation.agenda, conversation.agenda.question
        if agenda.tasks and (heard.reading or question is None or question.kind in ("agent", "withdraw")):
            return False
        # What a reader made nothing of may still name a record, a row or a commitment.
        if heard.reading and not all(map(self._is_general, commands or [c.NotUnderstood()])):
            return False
        is_plain = all(isinstance(each, _NEED_NOTHING) or self._is_general(each) for each in commands)
        return bool(commands) and is_plain and not (heard.pointers.candidates or heard.pointers.slips)

    def _is_general(self, command: c.Command) -> bool:
        request = self.book.requests.get(command.request or "") if isinstance(command, c.Start) else None
        return request is not None and not request.needs_record and not self._needs_data(request)

    def _needs_data(self, request: Request) -> bool:
        return request.needs_account or not request.uses.isdisjoint(self.book.lookups)

    def _named(
        self, conversation: Conversation, heard: Heard, commands: Sequence[c.Command], owned: list[str]
    ) -> list[str]:
        agenda, pointers = conversation.agenda, heard.pointers
        named = [*pointers.candidates, *pointers.excluded, *meant_exactly(pointers.slips, owned)]
        for command in commands:
            named += command.records if isinstance(command, c.Start | c.Use) else ()
        offers = [each.terms.reference for task in agenda.tasks for each in task.offers]
        spoken_of = [agenda.reference, *(each.reference for each in (*agenda.tasks, *agenda.last)), *offers]
        # Of two, "the other one" is clear. Records that are found by identity go by their labels.
        few = owned if len(owned) <= 2 or self.book.record.reference is None else []
        return [*filter(None, (*named, *spoken_of, *few))]

    async def _check(
        self, conversation: Conversation, message: Message, proof: c.Prove, own: OwnRecords
    ) -> tuple[str | None, int]:
        """A try is counted before it is compared, so that none is free."""
        found = await own.find(conversation, [proof.reference])
        if proof.reference not in found:
            return None, 0
        fields, tries = found[proof.reference], await self.memory.count_try(proof.reference, message)
        if tries > MAX_TRIES or not fields or not proves(self.book, fields, proof.text):
            return None, tries
        await self.memory.forget_try(proof.reference, message)
        return key_of(fields), tries

    async def _ledgers(self, records: Sequence[Fields]) -> dict[str, Ledger]:
        return {
            key: (await ledger_of(key, self.book, self.records, self.memory.ledger)).seeing(self.book, fields)
            for key, fields in {key_of(each): each for each in records}.items()
        }
