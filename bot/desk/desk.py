"""Carries out an agent's action at once, ahead of the inbox, and again if something came between."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from bot.change import Change, View, case_move
from bot.commitments.commitment import UNHEARD, Commitment
from bot.conversation import Conversation
from bot.desk import agent_replies, assignment, commitment_actions, draft_edits, grants, proofs
from bot.desk.actions import OWED, Action, ActionContext, CaseRecord, Subject
from bot.desk.cards import called
from bot.desk.case_records import CaseRecords
from bot.desk.events import RaisedOnCommitment, TimedOut
from bot.desk.handover import handed, reachable
from bot.desk.machine import held_reply, is_outdated, is_overdue, needs_number, step
from bot.desk.refusal import Refusal
from bot.lookups import Lookups
from bot.messages import Post, has_chat
from bot.oversight import Oversight
from bot.ports import CaseStore, Records
from bot.reading.references import spot
from bot.records import RecordsDown
from policy import Book
from policy.data import NO_DATA, RowSource
from policy.record import account_in

ON_CASES = {
    "take": assignment.take,
    "assign": assignment.assign,
    "priority": assignment.prioritise,
    "handback": assignment.hand_back,
    "requeue": assignment.requeue,
    "close": assignment.close,
    "timeout": assignment.time_out,
    "reply": agent_replies.reply,
    "note": agent_replies.note,
    "edit": draft_edits.edit,
    "send": agent_replies.send,
    "discard": agent_replies.discard,
    "proof": proofs.check,
    "grant": grants.grant,
}
ON_COMMITMENTS = {
    "verify": commitment_actions.verify,
    "approve": commitment_actions.approve,
    "done": commitment_actions.fulfil,
    "reject": commitment_actions.reject,
    "void": commitment_actions.void,
    "retry": commitment_actions.retry,
}
NEED_A_COMMITMENT = (*ON_COMMITMENTS, "contact")
_NEED_RECORDS = ("reply", "edit", "send", "proof", "grant")


class Repeated(Refusal):
    """This very press, post or callback has been carried out before."""


async def person_of(store: CaseStore, subject: Subject) -> str:
    if subject.kind == "case":
        return (await store.case(subject.number)).person
    return (await store.commitment(subject.number)).person


class Desk:
    def __init__(
        self,
        store: CaseStore,
        loaded: Callable[[], tuple[Book, Records]],
        oversight: Oversight,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        """`loaded` gives the book and the records that are in force."""
        self.store = store
        self.loaded = loaded
        self.oversight = oversight
        self.clock = clock

    async def act(self, action: Action) -> Change:
        """Raises `Refusal`, having changed nothing, or nothing but the takeover that a reply begins with."""
        if await self.store.is_done(action.id):
            raise Repeated("That has been done already.")
        if action.verb == "next":
            return await self._take_next(action)
        if action.verb in ("verify", "approve") and action.subject and action.subject.kind == "case":
            action = replace(action, subject=await self._only_held(action.subject))
        person = await self._person(action)
        if action.verb in ("contact", "reply") and not has_chat(person):
            raise Refusal(
                "This customer came through the gate, so there is no chat in which to write to them."
            )
        if action.verb == "proof" and action.subject:
            text = proofs.with_their_words(action.text, await self.store.entries(action.subject))
            action = replace(action, text=text)
        if action.verb == "reply":
            if not (action.text or action.files):
                raise Refusal("Nothing was sent: only text and files reach the customer.")
            # The bot falls silent now, and not once the records have been fetched for the review.
            with suppress(Refusal):
                await self._until_stored(replace(action, id=f"{action.id}:take", verb="take"), person)
        return await self._until_stored(action, person)

    async def sweep(self) -> None:
        """Deals with each case whose time has run out. Any number of processes may do so at once."""
        now = self.clock()
        for case in await self.store.open():
            if is_overdue(case, TimedOut(now, self.oversight.abandoned_after)):
                subject = Subject("case", str(case.number))
                with suppress(Refusal):
                    await self.act(Action(f"timeout:{subject}:{now}", OWED, "timeout", subject))

    def records_of(self, person: str, conversation: Conversation, lookups: RowSource) -> CaseRecords:
        return CaseRecords(*self.loaded(), self.store, person, conversation, lookups)

    async def record_of(self, person: str, reference: str | None) -> CaseRecord | str:
        """As it is now, or why there is none to show."""
        if reference is None:
            return "none named"
        conversation = (await self.store.view(person)).conversation
        records, name = self.records_of(person, conversation, NO_DATA.source), called(reference)
        try:
            if account := account_in(reference):
                found = [await records.account()] if account == conversation.account else []
            else:
                found = [*await records.named([reference], None)]
        except RecordsDown:
            return f"{name} (the record source is down)"
        return next(filter(None, found), f"{name} (not found, or not readable)")

    async def _person(self, action: Action) -> str:
        subject = action.subject
        kind = "commitment" if action.verb in NEED_A_COMMITMENT else "case"
        if subject is None or (subject.kind != kind and action.verb != "note"):
            raise Refusal(f"That needs a {kind}: use its thread, or give its number.")
        return await person_of(self.store, subject)

    async def _only_held(self, subject: Subject) -> Subject:
        """A case's one held commitment, since the evidence for it is in the case's thread."""
        case = await self.store.case(subject.number)
        on_record = await self.store.commitments_on(case.reference) if case.reference else ()
        held = [each for each in on_record if each.is_held and each.person == case.person]
        return Subject("commitment", held[0].number) if len(held) == 1 else subject

    async def _take_next(self, action: Action) -> Change:
        for case in await self.store.open():
            if case.awaits_agent:
                with suppress(Refusal):
                    subject = Subject("case", str(case.number))
                    return await self._until_stored(
                        replace(action, verb="take", subject=subject), case.person
                    )
        raise Refusal("No case is waiting.")

    async def _until_stored(self, action: Action, person: str) -> Change:
        while True:
            view = await self.store.view(person)
            change = await self._change(action, person, view)
            posts = tuple(each for each in change.posts if has_chat(each.person))
            change = replace(change, posts=posts, subject=str(action.subject))
            stored = await self.store.apply(change, view, action.id)
            if stored == "repeated":
                raise Repeated("That has been done already.")
            if stored == "done":
                return change

    async def _change(self, action: Action, person: str, view: View) -> Change:
        book, conversation = self.loaded()[0], view.conversation
        context = ActionContext(action, self.clock(), book, self.oversight, person, conversation, view.unsent)
        lookups = Lookups(self.loaded()[1])
        if action.moves is not None and action.subject:
            # An agent presses again when nothing happens, and the first press may still arrive, much later.
            case = await self.store.case(action.subject.number)
            if is_outdated(case, action.verb, action.moves):
                raise Refusal(f"Case {case.number} has moved on since that press. Look at its card again.")
        if action.verb in _NEED_RECORDS:
            try:
                found = await self._in_question(context, self.records_of(person, conversation, lookups))
                return await lookups.settle(
                    partial(ON_CASES[action.verb], replace(context, case_records=found))
                )
            except RecordsDown as error:
                if undone := {"grant": "granted", "proof": "checked"}.get(action.verb):
                    raise Refusal(f"Nothing was {undone}, since a source is down: {error}") from None
                # With no record nothing is owed, so ordinary talk passes and a promise is held (G6).
        if action.verb in ON_CASES:
            return ON_CASES[action.verb](context)
        assert action.subject
        if action.verb == "reopen":
            return assignment.reopen(context, await self.store.case(action.subject.number))
        ledger = await self.store.ledger((await self.store.commitment(action.subject.number)).terms.reference)
        commitment = ledger.get(action.subject.number)
        assert commitment
        if commitment.is_overdue(context.at):
            commitment = commitment.in_doubt(UNHEARD)
        elif commitment.is_running:
            raise Refusal(
                f"The gate is carrying out {commitment.number} at this moment. Wait for its result."
            )
        conversation = reachable(conversation, commitment)
        context = replace(context, conversation=conversation)
        if action.verb == "contact":
            conversation, _ = await self._raise(
                context, f"About {commitment.number}", ledger.reference, "normal"
            )
            taken = assignment.take(replace(context, conversation=conversation))
            return _moved_from(context, taken)
        try:
            if action.verb in ("verify", "approve"):
                context = replace(context, case_records=await self._behind(commitment, context, lookups))
            change = await lookups.settle(partial(ON_COMMITMENTS[action.verb], context, commitment, ledger))
        except RecordsDown as error:
            raise Refusal(f"The record cannot be checked, since its source is down: {error}") from None
        if trouble := commitment_actions.trouble_with(change, commitment, context):
            # Nobody is refused what the book grants without a person looking at it.
            conversation, told = await self._raise(context, trouble, ledger.reference, "high")
            change = replace(change, conversation=conversation, posts=(*change.posts, *told))
            return _moved_from(context, change)
        return change

    async def _raise(
        self, context: ActionContext, reason: str, reference: str, priority: str
    ) -> tuple[Conversation, list[Post]]:
        event = RaisedOnCommitment(reason, priority, reference, context.at, person=context.person)
        if needs_number(context.conversation.case, event):
            event = replace(event, number=await self.store.next_case())
        case, effects = step(context.conversation.case, event)
        return handed(context.conversation, case, effects), context.notices(case, effects)

    async def _behind(self, made: Commitment, context: ActionContext, lookups: Lookups) -> list[CaseRecord]:
        """With the account that was linked when it was made, which they may have left since."""
        book, reference = context.book, made.terms.reference
        as_it_was = replace(context.conversation, account=made.account or context.conversation.account)
        records = self.records_of(context.person, as_it_was, lookups)
        if account_in(reference):
            return [*filter(None, [await records.account()] if made.holds_money else [])]
        request = book.requests.get(made.offer.request)
        is_needed = made.holds_money and request and request.uses_account
        found = await records.named([reference], None)
        return await records.named([reference], await records.account()) if found and is_needed else found

    async def _in_question(self, context: ActionContext, records: CaseRecords) -> list[CaseRecord]:
        action, conversation, case = context.action, context.conversation, context.case
        references = [case.reference, conversation.agenda.reference, *case.mentioned]
        if action.verb == "grant":
            references.append(grants.read_grant(context.book, action.text).reference)
        elif action.verb == "proof":
            references.append(proofs.record_in(action.text))
        elif action.verb == "send":
            held = held_reply(case, action.text)
            offers = (*held.offers, *(each.offer for each in held.reports))
            references += [each.terms.reference for each in offers]
        else:
            kind = context.book.record
            references += spot(kind.reference, action.text, "", kind.called.values()).references
        account = await records.account()
        return [*await records.named(references, account), *filter(None, [account])]


def _moved_from(context: ActionContext, change: Change) -> Change:
    """For an action that has raised a case on its way, which its entry does not show yet."""
    assert change.entry
    assert change.conversation
    case = change.conversation.case
    moved = {"case": case and case.number, "move": case_move(context.conversation.case, case)}
    return replace(change, entry={**change.entry, **moved})
