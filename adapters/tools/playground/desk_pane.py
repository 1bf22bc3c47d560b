"""The agent's side of a rehearsal: the desk's own cards and threads, and its own commands."""

import uuid
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Any

from adapters.redis.cards import Cards
from adapters.tools.playground.rehearsal import Rehearsal
from bot.case import Agent
from bot.change import Change
from bot.desk.actions import Action, Subject
from bot.desk.card_sync import CardState
from bot.desk.cards import case_card, commitment_card, commitment_status, follow_up_lines
from bot.desk.command_handler import CommandHandler
from bot.desk.desk import Desk
from bot.desk.evidence import evidence_lines
from bot.desk.follow_up import follow_up_of
from bot.desk.pages import Line, Page
from bot.desk.thread import thread_of

AGENTS = ("Ana", "Ben")
"""Two, since an agent cannot approve their own grant."""


class _WatchedDesk(Desk):
    """Tells of each action that it has carried out."""

    def __init__(self, desk: Desk, acted: Callable[[Action, Change], Awaitable[None]]) -> None:
        super().__init__(desk.store, desk.loaded, desk.oversight, desk.clock)
        self._acted = acted

    async def act(self, action: Action) -> Change:
        change = await super().act(action)
        await self._acted(action, change)
        return change


class DeskPane:
    def __init__(self, rehearsal: Rehearsal) -> None:
        self._rehearsal, self._cases = rehearsal, rehearsal.store.cases
        self._cards = Cards(rehearsal.database)
        self._handler = CommandHandler(_WatchedDesk(rehearsal.desk, self._acted), self._cards)

    async def press(self, name: str, value: str) -> Page | None:
        return await self._handler.press(str(uuid.uuid4()), name, _agent, value)

    async def post(self, name: str, text: str, under: str | None) -> Page | None:
        """`under` is the address of the card in whose thread it is written."""
        event, was_paused = str(uuid.uuid4()), await self._cases.is_paused()
        await self._subjects()
        answer = await self._handler.post(event, name, _agent, text, under=under)
        if await self._cases.is_paused() != was_paused:
            await self._acted(Action(event, await _agent(name), "resume" if was_paused else "pause"), None)
        return answer

    async def shown(self) -> dict[str, Any]:
        cards = [await self._card(each) for each in await self._subjects()]
        return {"agents": AGENTS, "queue": asdict(await self._handler.queue.page(None)), "cards": cards}

    async def _acted(self, action: Action, change: Change | None) -> None:
        rehearsal = self._rehearsal
        await rehearsal.deliver()
        rehearsal.script.agent_acted(action, change, rehearsal.book, rehearsal.clock())

    async def _subjects(self) -> list[Subject]:
        """Each has its name for an address, by which the desk finds a thread and links to a card."""
        cases = await self._cases.cases_of(self._rehearsal.person)
        subjects = [Subject("case", str(each.number)) for each in cases]
        subjects += [Subject("commitment", each) for each in reversed(self._rehearsal.script.numbers)]
        for each in subjects:
            await self._cards.write(each, CardState(address=str(each)))
        return subjects

    async def _card(self, subject: Subject) -> dict[str, Any]:
        desk, person, about = self._rehearsal.desk, self._rehearsal.person, dict[str, Any]()
        entries, customer = await self._cases.entries(subject), self._rehearsal.customer.name
        if subject.kind == "case":
            case = await self._cases.case(subject.number)
            record = await desk.record_of(person, case.reference)
            card = case_card(case, customer, entries, self._rehearsal.book, record)
            is_waiting = case.is_queued or bool(case.agent and case.waiting_since)
        else:
            made = await self._cases.commitment(subject.number)
            later = follow_up_lines(await follow_up_of(made, entries, self._cases))
            card = commitment_card(made, customer, [*evidence_lines(made, entries), *later])
            is_waiting = made.needs_agent
            about = {"what": made.offer.what, "status": commitment_status(made), "rules": made.offer.rules}
        thread = [
            each if isinstance(each, Page) else Page((Line("A file", each.name, quoted=True),))
            for each in thread_of(subject, entries)
        ]
        return about | {
            "address": str(subject),
            "kind": subject.kind,
            "number": subject.number,
            "is_waiting": is_waiting,
            "card": asdict(card),
            "thread": [*map(asdict, thread)],
        }


async def _agent(name: str) -> Agent:
    return Agent(f"terminal:{name}", name)
