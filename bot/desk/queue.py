"""The queue as agents see it, and the alert when something in it has waited too long."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from math import ceil

from bot.case import Agent, Case
from bot.change import token_for
from bot.commitments.commitment import Commitment
from bot.desk.actions import Subject
from bot.desk.cards import called, case_status, commitment_status
from bot.desk.commands import button
from bot.desk.desk import Desk
from bot.desk.pages import Line, Page, split
from bot.desk.refusal import Refusal
from bot.desk.topic import asked_in, in_brief
from bot.ports import Board, CardStore, Undeliverable

PAGE = 10
"""Of the agent's own cases, of those that wait and of the commitments, a page has this many each."""
BRIEF = 80


class DeskQueue:
    def __init__(self, desk: Desk, cards: CardStore) -> None:
        self._desk = desk
        self._cases = desk.store
        self._cards = cards

    async def page(self, agent: Agent | None, wanted: str = "") -> Page:
        """A page past the end is the last, since the queue shrinks while it is read."""
        cases, commitments = await self._cases.open(), await self._cases.open_commitments(for_agents=True)
        own = [each for each in cases if agent and each.agent and each.agent.id == agent.id]
        own.sort(key=lambda each: not each.waiting_since)
        waiting = [each for each in cases if each.is_queued]
        last = max(ceil(max(len(own), len(waiting), len(commitments)) / PAGE), 1)
        number = min(_number_in(wanted), last)
        shown = slice((number - 1) * PAGE, number * PAGE)

        rows = [await self._row(each, is_own=bool(each.agent)) for each in (*own[shown], *waiting[shown])]
        rows += map(_commitment_row, commitments[shown])
        addresses = await self._cards.addresses([subject for subject, _ in rows])
        lines = [replace(line, link=address) for (_, line), address in zip(rows, addresses, strict=True)]
        lines += [Line("", f"Page {number} of {last}")] if last > 1 else []

        buttons = [button("next"), button("queue")]
        buttons += [button("queue", text=str(number - 1), label="Previous page")] if number > 1 else []
        buttons += [button("queue", text=str(number + 1), label="Next page")] if number < last else []
        return Page(
            tuple(lines), tuple(buttons), _title(cases, commitments, paused=await self._cases.is_paused())
        )

    async def _row(self, case: Case, *, is_own: bool) -> tuple[Subject, Line]:
        subject = Subject("case", str(case.number))
        about = case.reason[:BRIEF] if case.awaits_agent else case_status(case)
        if is_own:
            about = "yours, and they await your reply" if case.waiting_since else "yours"
        asked = in_brief(asked_in(await self._cases.entries(subject), case.number), BRIEF)
        parts = (case.priority, about, case.reference and called(case.reference), asked and f"“{asked}”")
        return subject, Line(f"Case {case.number}", " · ".join(filter(None, parts)), at=case.opened_at)

    async def subjects(self) -> list[Subject]:
        """All that should have a card."""
        cases = [Subject("case", str(each.number)) for each in await self._cases.open()]
        commitments = await self._cases.open_commitments(for_agents=True)
        return cases + [Subject("commitment", each.number) for each in commitments]

    async def addresses(self) -> list[str]:
        """Of those cards that have been posted."""
        return [*filter(None, await self._cards.addresses(await self.subjects()))]

    async def alert(self, board: Board) -> None:
        """One post for all that have waited too long, and one such post in each period."""
        desk, last = self._desk, await self._cards.alerted_at()
        now, period = desk.clock(), desk.oversight.alert_after
        is_closed = desk.oversight.hours.reopens(now, desk.loaded()[0].conventions)
        if is_closed or now.timestamp() - last < period.total_seconds():
            return
        if await self._has_waited_since(now - period):
            whole = replace(await self.page(None), alerts=True)
            page = replace(next(split(whole, board.fits)), buttons=whole.buttons)
            try:
                await board.post(page, token_for(f"alert {last}"))
            except Undeliverable:
                # A server's filter may refuse a customer's word.
                await board.post(replace(page, lines=()), token_for(f"bare alert {last}"))
            await self._cards.alerted(now)

    async def _has_waited_since(self, then: datetime) -> bool:
        waits = [each.waiting_since or each.opened_at for each in await self._cases.open() if each.is_queued]
        waits += [each.made_at for each in await self._cases.open_commitments(for_agents=True)]
        return any(each <= then for each in waits)


def _number_in(text: str) -> int:
    if not (found := re.fullmatch(r"(?:page ?)?([1-9][0-9]{0,8})?", text.lower())):
        raise Refusal("The queue takes the number of a page, as in: !queue 2")
    return int(found[1] or 1)


def _commitment_row(commitment: Commitment) -> tuple[Subject, Line]:
    about = f"{commitment_status(commitment)} · {commitment.offer.what[:BRIEF]}"
    return Subject("commitment", commitment.number), Line(commitment.number, about, at=commitment.made_at)


def _title(cases: Sequence[Case], commitments: Sequence[Commitment], *, paused: bool) -> str:
    waiting, taken = sum(each.is_queued for each in cases), sum(bool(each.agent) for each in cases)
    counts = (
        f"{waiting:,} waiting, {taken:,} with agents, {len(commitments):,} to verify, approve or carry out"
    )
    return f"Queue: {counts}{'. The bot is paused' if paused else ''}"
