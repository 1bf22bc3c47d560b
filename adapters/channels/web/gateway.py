"""The adapter as `owed serve` and the playground see it.

A page of the same origin that frames `/chat` gets these by `postMessage`:

    {owed: "token", token}    the visitor's token, at the start and whenever it changes
    {owed: "changed"}         the conversation has something new

and can post `{owed: "restart"}` to the frame, which then starts afresh as a new visitor.
`person_of` knows a request that has the token as `Authorization: Bearer TOKEN`.
"""

import asyncio
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from datetime import UTC, datetime, timedelta

from aiohttp import web

from adapters.channels.web.accounts import Accounts
from adapters.channels.web.addresses import Addresses
from adapters.channels.web.connection import Connections
from adapters.channels.web.files import download
from adapters.channels.web.intake import Intake
from adapters.channels.web.pages import Pages
from adapters.channels.web.rate_limits import Limits, RateLimits
from adapters.channels.web.routing import Api
from adapters.channels.web.sender import Sender
from adapters.channels.web.tokens import Tokens
from adapters.channels.web.typing import typing_to
from adapters.redis.cases import Cases
from adapters.redis.database import Database
from adapters.redis.history import History
from adapters.settings import Settings, reveal
from bot.messages import Attachment, Message, Post
from bot.ports import Board, Check, Fetch, Inbox, unchecked


class Web:
    name = "web"
    board: Board | None = None

    def __init__(
        self,
        settings: Settings,
        inbox: Inbox,
        database: Database,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        *,
        limits: Limits | None = None,
    ) -> None:
        """`clock` only dates messages and posts. With no OWED_WEB_SECRET, tokens die with this object."""
        key = (reveal(settings.owed_web_secret) or secrets.token_hex()).encode()
        kept, cases = timedelta(days=settings.owed_words_days), Cases(database)
        rates = RateLimits(database, limits or Limits(), settings.owed_web_files_mb * 2**20, kept)
        self._history = history = History(database, kept)
        self._tokens = tokens = Tokens(key, kept, database)
        self._connections = Connections(history, cases)
        self._sender = Sender(history, cases, tokens, clock)
        self._pages = Pages(settings)
        intake = Intake(inbox, history, cases, rates, clock)
        accounts = Accounts(tokens, cases, clock, reveal(settings.owed_link_secret).encode())
        addresses = Addresses(key, settings.owed_web_proxies)
        self._api = Api(tokens, accounts, addresses, rates, intake, self._connections, history)

    async def open(self) -> None:
        """There is nobody to sign in to."""

    async def close(self) -> None:
        self._connections.close()

    async def listen(self) -> None:
        """Its routes feed the inbox."""
        try:
            await asyncio.Event().wait()
        finally:
            # Or the server would wait for every browser's request to run out.
            self._connections.close()

    def routes(self) -> Sequence[web.RouteDef]:
        return [*self._pages.routes(), *self._api.routes()]

    def health(self) -> Mapping[str, bool | float | str | None]:
        return {"ok": True}

    async def person_of(self, request: web.Request) -> str | None:
        """None unless the request carries a token that is good."""
        return await self._tokens.person_of(request)

    async def send(self, post: Post, *, again: bool, check: Check = unchecked) -> None:
        await self._sender.send(post, check)

    async def send_file(self, post: Post, fetch: Fetch, *, again: bool, check: Check = unchecked) -> None:
        await self._sender.send(post, check, fetch)

    async def name_of(self, person: str) -> str:
        return "Web visitor"

    async def download(self, file: Attachment) -> bytes:
        return await download(self._history, file)

    def typing(self, message: Message) -> AbstractAsyncContextManager[None]:
        return typing_to(self._history, message.person)
