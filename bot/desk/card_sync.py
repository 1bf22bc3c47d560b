"""Brings one card and its thread up to date, from wherever the last attempt stopped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

import structlog

from bot.change import Entry, token_for
from bot.commitments.commitment import Commitment
from bot.desk.actions import Subject
from bot.desk.cards import as_demo, case_card, commitment_card, follow_up_lines
from bot.desk.desk import Desk, person_of
from bot.desk.evidence import evidence_lines
from bot.desk.follow_up import follow_up_of
from bot.desk.pages import Line, Page, shortened, split
from bot.desk.posting import put_card, put_page
from bot.desk.thread import thread_of
from bot.messages import Attachment, platform_of
from bot.ports import Board, CardGone, CardStore, CustomerPlatform, SendLater, Undeliverable

FILE_WAIT = timedelta(minutes=1)
"""For so long, a file that cannot be had may hold up its thread."""

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class CardState:
    desk: str = ""
    address: str | None = None
    posted_at: datetime | None = None
    reposts: int = 0
    customer: str = ""
    digest: str = ""
    """Of the card as it was last shown."""
    shown: int = 0
    """How many log entries the thread has."""
    showing: int = 0
    part: int = 0
    """Of the entries up to `showing`, this many messages are posted."""
    trying: datetime | None = None
    """When a call began that may have arrived unnoticed."""
    lacks_thread: bool = False
    pinged_for: str = ""
    """The reason of the urgent case, as it was when agents were last called to it."""


class CardSync:
    def __init__(
        self, desk: Desk, cards: CardStore, board: Board, platforms: Mapping[str, CustomerPlatform]
    ) -> None:
        self._desk = desk
        self._cases = desk.store
        self._cards = cards
        self._board = board
        self._platforms = platforms

    async def show(self, subject: Subject) -> None:
        state, changes = await self._cards.read(subject)
        if state.desk != self._board.name:
            state = CardState(self._board.name)
        entries = await self._cases.entries(subject)
        try:
            state = await self._show_card(subject, state, entries)
            no_thread = await self._open_thread(subject, state)
            if state.lacks_thread and not no_thread:
                state = await self._cards.write(subject, replace(state, lacks_thread=False))
            state = await self._call_if_urgent(subject, state, no_thread)
            while state.address and state.shown < len(entries):
                state = await self._show_thread(subject, state, entries, no_thread)
        except CardGone:
            await self._cards.write(subject, CardState(state.desk, reposts=state.reposts + 1))
        else:
            await self._cards.caught_up(subject, changes)

    async def _show_card(self, subject: Subject, state: CardState, entries: Sequence[Entry]) -> CardState:
        board, is_demo = self._board, self._desk.oversight.demo
        if subject.kind == "case":
            case = await self._cases.case(subject.number)
            if not state.address and case.status == "closed":
                return state
            customer = state.customer or await self._named(case.person)
            card = case_card(
                case,
                customer,
                entries,
                self._desk.loaded()[0],
                await self._desk.record_of(case.person, case.reference),
            )
        else:
            commitment = await self._cases.commitment(subject.number)
            if not state.address and not commitment.needs_agent:
                return state
            customer = state.customer or await self._named(commitment.person)
            later = [*evidence_lines(commitment, entries), *await self._later(commitment, entries)]
            card = commitment_card(commitment, customer, later, has_leads=self._desk.oversight.has_leads)
            is_demo = commitment.demo
        card = shortened(as_demo(card) if is_demo else card, board.fits)
        digest = token_for(repr(card))
        if state.address is None:
            since = await self._begin(subject, state)
            key = token_for(f"{subject} {entries[0]['at'] if entries else ''} {state.reposts}")
            address = await put_card(board, subject, card, partial(board.post, key=key, since=since))
            # A card that an earlier attempt left may show an earlier state.
            posted = replace(
                state, address=address, posted_at=self._desk.clock(), customer=customer, trying=None
            )
            posted = replace(posted, digest="" if since else digest, lacks_thread=True)
            state = await self._cards.write(subject, posted)
        if state.address and state.digest != digest:
            await put_card(board, subject, card, partial(board.update, state.address))
            state = await self._cards.write(subject, replace(state, digest=digest))
        return state

    async def _open_thread(self, subject: Subject, state: CardState) -> str:
        """Returns why the card can have none for now, if it cannot. Its next change tries again."""
        try:
            if state.address and state.lacks_thread:
                await self._board.open_thread(state.address, f"{subject.kind.capitalize()} {subject.number}")
        except CardGone:
            raise
        except Undeliverable as error:
            log.warning("desk.no_thread", card=str(subject), reason=str(error))
            return str(error)
        return ""

    async def _call_if_urgent(self, subject: Subject, state: CardState, no_thread: str) -> CardState:
        """At any hour, and again for each new cause: its agent, or else everyone."""
        if subject.kind != "case" or not state.address:
            return state
        case = await self._cases.case(subject.number)
        reason = case.reason if case.priority == "urgent" and (case.awaits_agent or case.agent) else ""
        if reason == state.pinged_for:
            return state
        if reason:
            page = Page(
                (Line("Urgent", reason, ping=case.agent.id if case.agent else None),), alerts=not case.agent
            )
            key = token_for(f"{state.address} urgent {state.shown} {reason}")
            await put_page(self._board, subject, page, key, None if no_thread else state.address, None)
        return await self._cards.write(subject, replace(state, pinged_for=reason))

    async def _show_thread(
        self, subject: Subject, state: CardState, entries: Sequence[Entry], no_thread: str
    ) -> CardState:
        """All that is new goes out together, so a busy thread costs fewer posts and not more."""
        assert state.address
        address = state.address
        state = replace(state, showing=state.showing if state.showing > state.shown else len(entries))
        batch = [self._marked(each, subject, state) for each in entries[state.shown : state.showing]]
        parts: list[Page | Attachment] = []
        for each in thread_of(subject, batch, is_new=not state.shown, is_repost=bool(state.reposts)):
            parts += split(each, self._board.fits) if isinstance(each, Page) else [each]
        for part in parts[state.part :]:
            key, since = token_for(f"{address} {state.shown} {state.part}"), await self._begin(subject, state)
            if isinstance(part, Page):
                page: Page | None = part
            elif no_thread:
                page = _not_copied(subject, part, f"the card has no thread ({no_thread})")
            else:
                page = await self._relay(subject, part, address, key, since)
            if page:
                await put_page(self._board, subject, page, key, None if no_thread else address, since)
            state = await self._cards.write(subject, replace(state, part=state.part + 1, trying=None))
        return await self._cards.write(subject, replace(state, shown=state.showing, part=0, trying=None))

    async def _begin(self, subject: Subject, state: CardState) -> datetime | None:
        """Returns when the first attempt at this call began, unless this is the first."""
        await self._cards.write(subject, replace(state, trying=state.trying or self._desk.clock()))
        return state.trying

    def _marked(self, entry: Entry, subject: Subject, state: CardState) -> Entry:
        platform = self._board.name.partition(":")[0]
        is_typed_here = entry.get("on") == str(subject) and entry["agent"]["id"].startswith(f"{platform}:")
        is_later = (
            is_typed_here and state.posted_at and datetime.fromisoformat(entry["at"]) >= state.posted_at
        )
        return {**entry, "is_shown": is_later and not entry.get("saved")}

    async def _relay(
        self, subject: Subject, file: Attachment, address: str, key: str, since: datetime | None
    ) -> Page | None:
        """Copies it, since agents cannot open a link into a DM. Returns what to say if that fails."""
        person = await person_of(self._cases, subject)
        try:
            if (platform := self._platforms.get(platform_of(person))) is None:
                raise Undeliverable("the desk's process has no token for the customer's platform")
            await self._board.upload(address, key, file.name, await platform.download(file))
        except CardGone:
            raise
        except (SendLater, Undeliverable) as error:
            if isinstance(error, SendLater) and (not since or self._desk.clock() - since < FILE_WAIT):
                raise
            return _not_copied(subject, file, str(error))
        return None

    async def _named(self, person: str) -> str:
        platform = self._platforms.get(platform_of(person))
        try:
            return f"{await platform.name_of(person)} ({person})" if platform else person
        except (SendLater, Undeliverable) as error:
            log.warning("desk.no_name", person=person, reason=str(error))
            return person

    async def _later(self, commitment: Commitment, entries: Sequence[Entry]) -> list[Line]:
        follow_up = await follow_up_of(commitment, entries, self._cases)
        about = [Subject("case", str(follow_up.case.number))] if follow_up.case else []
        return follow_up_lines(follow_up, *await self._cards.addresses(about))


def _not_copied(subject: Subject, file: Attachment, reason: str) -> Page:
    log.warning("desk.file_not_copied", card=str(subject), reason=reason)
    return Page((Line(f"An attachment was not copied, because {reason}", file.name, quoted=True),))
