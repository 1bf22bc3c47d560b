"""The life of a call: fetch, weigh, confirm, commit, run, and store the result."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

import structlog

from bot.commitments.commitment import UNHEARD, Commitment
from bot.commitments.ledger import Ledger
from bot.commitments.spellings import ledger_of
from bot.commitments.withdrawal import cascade
from bot.conversation import Conversation
from bot.desk.actions import CaseRecord
from bot.desk.case_records import CaseRecords
from bot.gate.call import Call, Confirm, Execute, Report, Status, T
from bot.gate.logged import call_change, result_change, tool_of
from bot.gate.running import GRACE, Ran, ended, run_once
from bot.gate.weighing import Weighed, fate_of, weigh, within_balances
from bot.lookups import Lookups
from bot.oversight import Oversight
from bot.ports import GateStore, Records
from bot.records import RecordsDown, key_of, meant_by, owned
from guard import Authorization, plain_wording, record_named
from guard.wording.voice import Voice, voice_for
from policy import Book, Decision, InputError
from policy.data import Data
from policy.evaluate.asking import open_question
from policy.evaluate.evaluator import decide_with
from policy.language.types import KEY, LABEL
from policy.mistakes import unknown

NO_STORE = "The gate has no Redis to keep its ledger in, so it passes no call that changes something."
STORE_DOWN = "The ledger in Redis cannot be used just now, so nothing was done. Try again later."
RECORDS_DOWN = "The records cannot be read just now, so nothing was done. Try again later."
PAUSED = "The company has paused all changes for now, so nothing was done. Try again later."
FOR_AN_AGENT = "Only a human agent can decide this, and none has been told. Hand the customer over."
BUSY = "Another call on this record is still running, so this one was not run. Try again later."
TIMEOUT = timedelta(seconds=30)
MOST_LISTED = 50
POLL = 0.05
"""Seconds between looks at a ledger on which another call is running."""

log = structlog.get_logger()


class _NoLedgers:
    async def ledger(self, reference: str) -> Ledger:
        return Ledger(reference)


@dataclass(frozen=True, slots=True)
class Gate:
    """It keeps nothing between calls, so any number of processes may share a store."""

    book: Book
    records: Records
    store: GateStore | None = None
    oversight: Oversight = field(default_factory=Oversight)
    clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    watch_only: bool = False
    timeout: timedelta = TIMEOUT
    """How long a tool may take."""

    async def decide(self, call: Call) -> Authorization:
        """As `run` would, and nothing is recorded."""
        return (await self._weigh(call)).authorization

    async def run(self, call: Call, execute: Execute[T], confirm: Confirm | None = None) -> Report[T]:
        """Awaits `execute` once at most. Unless it only watches, that is after the call has been stored."""
        if self.watch_only:
            weighed = await self._weigh(call)
            with suppress(*self._outages):
                await self._log(weighed, weighed.status)
            return await self._pass(weighed, execute)
        weighed, status = await self._admit(call, confirm)
        if status is None:
            return await (self._carry_out if weighed.new else self._pass)(weighed, execute)
        text, made = weighed.authorization.reason, weighed.first
        if status == "stopped" and weighed.authorization.decision == "agent":
            text = f"{text} {FOR_AN_AGENT}"
        if status == "held" and (made := weighed.new):
            text = f"The tool was not run, and the call need not be made again. {fate_of(made, self._voice)}"
        return Report(status, weighed.authorization, text, commitment=made)

    async def what_is_owed(
        self, request: str, reference: str | None, account: str | None, say: Mapping[str, Any] | None = None
    ) -> str:
        """The book's own wording, or what is wrong with the question. Nothing is recorded."""
        book, voice, lookups = self.book, self._voice, Lookups(self.records)
        if (asked := book.requests.get(request)) is None:
            return f"The policy has no answer for the {unknown('request', request, book.requests)}"
        if asked.needs_record and not reference:
            return f"Give the reference of the {voice.text(book.record.called)}."
        try:
            on = await self._fetch(reference if asked.needs_record else None, account, lookups)
            if asked.needs_record and not (on and on.is_theirs):
                return voice("no_record", record=voice.text(book.record.called))
            if asked.needs_account and not on:
                return voice("no_account")
            data = on.record.data if on else Data(None, lookups)
            record = on.record if on and (asked.needs_record or asked.needs_account) else None
            granted = on.ledger.granted() if on and record else ()
            at = self.clock()

            def worded() -> str:
                decision = decide_with(book, request, record, data, at=at, say=say or {}, granted=granted)
                return f"{plain_wording(decision, voice.language).text} {_how_to_answer(decision)}".strip()

            return await lookups.settle(worded)
        except InputError as error:
            return f"That cannot be decided: {error}"
        except self._outages as error:
            return _outage(error)

    @property
    def _voice(self) -> Voice:
        return voice_for(self.book)

    @property
    def _outages(self) -> tuple[type[Exception], ...]:
        return (RecordsDown, self.store.outage) if self.store else (RecordsDown,)

    async def _admit(self, call: Call, confirm: Confirm | None) -> tuple[Weighed, Status | None]:
        """Logs it, with its commitment if it makes one. Whatever moves meanwhile has it weighed again."""
        agreed: Commitment | None = None
        while True:
            weighed = await self._weigh_in_turn(call)
            if weighed.new and not self.store:
                weighed = weighed.denied(NO_STORE)
            status, new = weighed.status, weighed.new
            if new and confirm and not (agreed and agreed.offer.is_same_as(new.offer)):
                if await confirm(weighed.confirmation):
                    agreed = new
                    continue
                weighed, status = (
                    weighed.denied("The customer did not confirm, so nothing was done."),
                    "declined",
                )
            try:
                if await self._log(weighed := self._claimed(weighed), status, weighed.ledgers):
                    return weighed, status
            except self._outages as error:
                return weighed.denied(_outage(error)), "stopped"

    def _claimed(self, weighed: Weighed) -> Weighed:
        """One that is held is an ordinary commitment. One that runs now is the gate's alone."""
        if weighed.new is None or weighed.new.is_held:
            return weighed
        new = replace(
            weighed.new, called=True, errand=None, sending_until=self.clock() + self.timeout + GRACE
        )
        return replace(weighed, new=new, ledgers=(weighed.ledgers[0].amend(new), *weighed.ledgers[1:]))

    async def _weigh_in_turn(self, call: Call) -> Weighed:
        """The calls that change one record run one at a time, each on the result of the last."""
        patience = asyncio.get_running_loop().time() + self.timeout.total_seconds()
        while True:
            weighed = await self._weigh(call)
            on = weighed.on if weighed.by_book.changes and weighed.on and weighed.on.is_theirs else None
            running = next((each for each in on.ledger.commitments if each.is_running), None) if on else None
            if running is None:
                return weighed
            try:
                if running.is_overdue(self.clock()):
                    await self._store_result(running, Ran(None, UNHEARD))
                elif not await self._has_ended(running, patience):
                    return weighed if weighed.first else weighed.denied(BUSY)
            except self._outages as error:
                return weighed.denied(_outage(error))

    async def _has_ended(self, running: Commitment, patience: float) -> bool:
        assert self.store
        while asyncio.get_running_loop().time() < patience:
            await asyncio.sleep(POLL)
            now = (await self.store.ledger(running.terms.reference)).get(running.number)
            if not (now and now.is_running):
                return True
        return False

    async def _weigh(self, call: Call) -> Weighed:
        tool, lookups = self.book.tools.get(call.tool), Lookups(self.records)
        reference, changes = record_named(self.book, call.tool, call.arguments), bool(tool and tool.changes)
        try:
            is_needed = reference or (tool and changes and not tool.record)
            on = await self._fetch(reference, call.account, lookups, changes) if is_needed else None
            at = self.clock()
            weighed = await lookups.settle(lambda: weigh(call, on, self._voice, self.oversight, at))
            weighed = replace(weighed, looked_up=lookups.fetched)
            if weighed.new and self.store and await self.store.is_paused():
                return weighed.denied(PAUSED)
            if weighed.new and weighed.new.offer.draws and self.store:
                return within_balances(weighed, await self._other_ledgers(weighed, self.store), self._voice)
            return weighed
        except InputError as error:
            reason = f"The call cannot be decided: {error}"
        except self._outages as error:
            reason = _outage(error)
        denial = Authorization("deny", (), reason, changes)
        return Weighed(call, self.clock(), denial, denial, is_undecided=True)

    async def _fetch(
        self, reference: str | None, account: str | None, lookups: Lookups, with_account: bool = True
    ) -> CaseRecord | None:
        """With no reference, the account."""
        if not account:
            return None
        person, store = f"account:{account}", self.store or _NoLedgers()
        records = CaseRecords(self.book, self.records, store, person, Conversation(account=account), lookups)
        linked = await records.account() if with_account else None
        if reference is None:
            return linked
        found = {key_of(each.source): each for each in await records.named([reference], linked)}
        return found.get(meant_by(reference, found) or "")

    async def _other_ledgers(self, weighed: Weighed, store: GateStore) -> list[Ledger]:
        assert weighed.on
        keys = await owned(self.records, [f"account:{weighed.call.account}"])
        others = (each for each in keys if each != key_of(weighed.on.source))
        return [await ledger_of(each, self.book, self.records, store.ledger) for each in others]

    async def _log(self, weighed: Weighed, status: Status | None, ledgers: tuple[Ledger, ...] = ()) -> bool:
        demo, watched = self.oversight.demo, self.watch_only
        log.info("gate.call", tool=tool_of(weighed), status=status or "allowed", watched=watched)
        return not self.store or await self.store.commit(
            call_change(weighed, status, ledgers, self.book, demo=demo, watched=watched)
        )

    async def _pass(self, weighed: Weighed, execute: Execute[T]) -> Report[T]:
        ran = await run_once(execute, self.timeout)
        return Report(ran.status, weighed.authorization, ran.why, ran.result)

    async def _carry_out(self, weighed: Weighed, execute: Execute[T]) -> Report[T]:
        assert weighed.new
        ran: Ran[T] = Ran(None, "The call was cancelled while it ran")
        try:
            ran = await run_once(execute, self.timeout)
        finally:
            made = await asyncio.shield(self._finish(weighed.new, ran))
        text = ran.why if ran.outcome else f"{ran.why}. {fate_of(made, self._voice)} Do not call it again."
        return Report(ran.status, weighed.authorization, text, ran.result, made)

    async def _finish(self, running: Commitment, ran: Ran[T]) -> Commitment:
        """If the result cannot be stored, the commitment's time runs out, and an agent gets it."""
        try:
            return await self._store_result(running, ran)
        except self._outages as error:
            log.error(
                "gate.result_lost", number=running.number, status=ran.status, error=type(error).__name__
            )
            return running.in_doubt(UNHEARD)

    async def _store_result(self, running: Commitment, ran: Ran[T]) -> Commitment:
        assert self.store
        while True:
            ledger = await self.store.ledger(running.terms.reference)
            if (before := ledger.get(running.number)) is None:
                return running
            if (after := ended(before, ran)) == before:
                return after
            ledger = cascade(ledger, after).dated(ledger, self.clock())
            if await self.store.commit(result_change(after, ledger, self.book, self.clock())):
                return after


def _how_to_answer(decision: Decision) -> str:
    """A row goes by its key here, which need not be the id that a tool takes, so the keys are listed."""
    if (asks := decision.book.questions.get(decision.question or "")) is None:
        return ""
    rows = open_question(decision.moments[-1], asks.name).rows if asks.rows else ()
    listed = ", ".join(f'"{each[KEY]}" ({each[LABEL]})' for each in rows[:MOST_LISTED])
    return f'(Give the answer as "{asks.name}"{f", by these keys: {listed}" if listed else ""}.)'


def _outage(error: Exception) -> str:
    log.warning("gate.outage", error=type(error).__name__)
    return RECORDS_DOWN if isinstance(error, RecordsDown) else STORE_DOWN
