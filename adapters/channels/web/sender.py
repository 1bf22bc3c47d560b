"""A post is sent once it is in the history, from which the visitor's browser takes it, now or later."""

from collections.abc import Callable
from datetime import datetime

from adapters.channels.web.failures import calling_redis
from adapters.channels.web.markup import entry_for
from adapters.channels.web.tokens import Tokens
from adapters.redis.cases import Cases
from adapters.redis.history import History
from bot.messages import Post
from bot.ports import Check, Fetch, Undeliverable


class Sender:
    def __init__(self, history: History, cases: Cases, tokens: Tokens, clock: Callable[[], datetime]) -> None:
        self._history = history
        self._cases = cases
        self._tokens = tokens
        self._clock = clock

    async def send(self, post: Post, check: Check, fetch: Fetch | None = None) -> None:
        with calling_redis():
            if post.kind == "agent" and await self._tokens.has_left(post.person):
                raise Undeliverable("the visitor has ended the chat, and cannot come back to it")
            asked = (
                (await self._cases.view(post.person)).conversation.agenda.question if post.buttons else None
            )
            if fetch:
                await self._history.add_file(post.person, post.id, await fetch())
            await check()
            await self._history.add_post(post.person, entry_for(post, asked, self._clock()))
