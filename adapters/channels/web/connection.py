"""A browser's request for news, which is held open until there is some.

Another process may have written that news, so one loop asks Redis about all who wait here.
"""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from redis.exceptions import RedisError

from adapters.channels.web.incoming import Poll
from adapters.redis.cases import Cases
from adapters.redis.history import History, State
from bot.dialogue.machine import is_silent

HELD_FOR = 25
"""Seconds, which is less than proxies commonly allow."""
LOOK_EVERY = 0.15


@dataclass(frozen=True, slots=True)
class _Waiter:
    person: str
    poll: Poll
    until: float
    is_gone: Callable[[], bool]

    def is_due(self, state: State) -> bool:
        poll = self.poll
        has_news = state.latest > poll.after or (state.is_typing, state.revision) != (
            poll.typing,
            poll.revision,
        )
        return has_news or self.is_gone() or time.monotonic() > self.until


class Connections:
    def __init__(self, history: History, cases: Cases) -> None:
        self._history = history
        self._cases = cases
        self._waiting: dict[asyncio.Event, _Waiter] = {}
        self._watching: asyncio.Task[None] | None = None
        self._is_closed = False

    async def wait(self, person: str, poll: Poll, is_gone: Callable[[], bool]) -> None:
        if self._is_closed:
            return
        woken = asyncio.Event()
        self._waiting[woken] = _Waiter(person, poll, time.monotonic() + HELD_FOR, is_gone)
        if self._watching is None or self._watching.done():
            self._watching = asyncio.create_task(self._watch())
        try:
            await woken.wait()
        finally:
            del self._waiting[woken]

    async def news(self, person: str, after: int) -> dict[str, Any]:
        [state] = await self._history.states([person])
        # In this order, a message whose turn ends meanwhile is in both, and not in neither.
        unanswered = await self._history.unanswered(person)
        entries, after = await self._history.after(person, after)
        conversation = (await self._cases.view(person)).conversation
        question, survey = conversation.agenda.question, conversation.survey
        return {
            "entries": entries,
            "after": after,
            "unanswered": unanswered,
            "typing": state.is_typing,
            "revision": state.revision,
            "open": [
                *([question.token, *question.drafted] if question else []),
                *([survey.token] if survey else []),
            ],
            "agent": is_silent(conversation),
        }

    def close(self) -> None:
        self._is_closed = True
        if self._watching:
            self._watching.cancel()
        self._wake_all()

    async def _watch(self) -> None:
        while waiting := [*self._waiting.items()]:
            try:
                states = await self._history.states([waiter.person for _, waiter in waiting])
            except RedisError:
                # Each then meets the outage itself, and says so.
                self._wake_all()
            else:
                for (woken, waiter), state in zip(waiting, states, strict=True):
                    if waiter.is_due(state):
                        woken.set()
            await asyncio.sleep(LOOK_EVERY)

    def _wake_all(self) -> None:
        for woken in self._waiting:
            woken.set()
