"""The terminal as a platform. It goes through the same inbox, turn, commit and outbox as the others."""

import uuid
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace
from datetime import datetime

from adapters.redis.store import Store
from adapters.text import clean
from bot.messages import Message, Post
from bot.ports import Check, Fetch, Ticket, Undeliverable, unchecked
from bot.turn import Bot, Turn
from bot.worker import Answerer, Sender


class Terminal:
    def __init__(
        self, store: Store, bot: Bot, name: str, clock: Callable[[], datetime], show: Callable[[Post], None]
    ) -> None:
        self.person = f"terminal:{clean(name)}"
        self._store = store
        self._clock = clock
        self._show = show
        self._answer = Answerer(store, bot, {})
        self._send = Sender(store, {"terminal": self})

    async def say(self, text: str) -> Turn | None:
        """Also answers whatever an earlier process left in the inbox. The turn returned is the last."""
        await self._store.accept(Message(f"terminal:{uuid.uuid4()}", self.person, text, self._clock()))
        last = None
        while turn := await self._answer(Ticket("inbox", self.person)):
            last = turn
        await self.deliver()
        return last

    async def deliver(self) -> None:
        """Shows what waits in the outbox, which agents write to as well."""
        while await self._send(Ticket("outbox", self.person)):
            pass

    async def send(self, post: Post, *, again: bool, check: Check = unchecked) -> None:
        await check()
        self._show(post)

    async def send_file(self, post: Post, fetch: Fetch, *, again: bool, check: Check = unchecked) -> None:
        await check()
        self._show(replace(post, text=f"(The agent sent a file, which a terminal cannot show: {post.text})"))
        raise Undeliverable("the customer is at a terminal, and saw only its name")

    def typing(self, message: Message) -> AbstractAsyncContextManager[None]:
        return nullcontext()
