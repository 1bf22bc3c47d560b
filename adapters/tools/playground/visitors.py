"""Each browser has a rehearsal of its own, with its own copy of the web channel."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial

from aiohttp import web

from adapters.channels.web.gateway import Web
from adapters.redis.database import memory_database
from adapters.tools.playground.rehearsal import NO_LIMITS, Rehearsal, Setup

MAX_VISITORS = 50
"""Past this many, the rehearsal that has been left alone the longest is dropped."""


class Visitors:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._door = Web(setup.parts.settings, setup.parts.store, setup.parts.database, limits=NO_LIMITS)
        """It serves the chat's page and gives out tokens, which every copy then knows."""
        self._open: dict[str, tuple[Rehearsal, AsyncExitStack]] = {}
        self._lock = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.route(each.method, each.path, partial(self._chat, place))
            for place, each in enumerate(self._door.routes())
        ]

    async def behind(self, request: web.Request) -> Rehearsal:
        if (person := await self._door.person_of(request)) is None:
            raise web.HTTPUnauthorized(text="the chat has not started yet, or has started again")
        async with self._lock:
            self._open[person] = found = self._open.pop(person, None) or await self._begin(person)
            if len(self._open) > MAX_VISITORS:
                await self._open.pop(next(iter(self._open)))[1].aclose()
        return found[0]

    def changed(self) -> None:
        for rehearsal, _ in self._open.values():
            rehearsal.changed()

    async def aclose(self) -> None:
        while self._open:
            await self._open.popitem()[1][1].aclose()

    async def _begin(self, person: str) -> tuple[Rehearsal, AsyncExitStack]:
        stack = AsyncExitStack()
        rehearsal = Rehearsal(self._setup, person, await stack.enter_async_context(memory_database()))
        stack.push_async_callback(rehearsal.aclose)
        await rehearsal.start(self._setup.customer)
        return rehearsal, stack

    async def _chat(self, place: int, request: web.Request) -> web.StreamResponse:
        chat = (await self.behind(request)).chat if await self._door.person_of(request) else self._door
        return await chat.routes()[place].handler(request)
