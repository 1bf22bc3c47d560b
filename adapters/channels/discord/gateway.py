"""The adapter as `owed serve` sees it."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager

import structlog
from aiohttp import web

from adapters.channels.desk.pace import Pace
from adapters.channels.discord.board import DiscordBoard
from adapters.channels.discord.bookmarks import DiscordBookmarks
from adapters.channels.discord.client import Client, NotSignedIn, listened_channels, sign_in
from adapters.channels.discord.connection import Connection
from adapters.channels.discord.failures import calling_discord
from adapters.channels.discord.files import download
from adapters.channels.discord.intake import Intake
from adapters.channels.discord.places import user_of
from adapters.channels.discord.private_places import PrivatePlaces
from adapters.channels.discord.receipts import Receipts
from adapters.channels.discord.sender import Sender
from adapters.channels.discord.staff import Staff
from adapters.channels.discord.typing import typing_at
from adapters.settings import Settings
from adapters.text import clean
from bot.desk.command_handler import CommandHandler
from bot.desk.second_thoughts import SecondThoughts
from bot.messages import Attachment, Message, Post
from bot.ports import Board, Bookmarks, Check, Fetch, Inbox, SendLater, unchecked

log = structlog.get_logger()

QUESTION_WAIT = 20
"""Seconds for which one attempt at a question waits for the intake."""


class Discord:
    name = "discord"

    def __init__(
        self,
        settings: Settings,
        inbox: Inbox,
        bookmarks: Bookmarks,
        handler: CommandHandler | None = None,
        *,
        pace: Pace | None = None,
        is_alone: bool = True,
        second_thoughts: SecondThoughts | None = None,
    ) -> None:
        self._settings = settings
        self._inbox = inbox
        self._bookmarks = DiscordBookmarks(bookmarks)
        self._client = client = Client(settings)
        self._is_alone = is_alone
        desk = settings.desk_on(self.name)
        private = PrivatePlaces(client, self._bookmarks, settings.owed_discord_channels, desk)
        self._sender = Sender(client, private, Receipts(client, bookmarks))
        self._listened: frozenset[int] = frozenset()
        self._connection: Connection | None = None
        self._intake: Intake | None = None
        self.board: Board | None = None
        self._staff: Staff | None = None
        if handler and desk:
            agents = [*map(int, settings.owed_agents)]
            self.board = board = DiscordBoard(client, int(desk), agents, pace or Pace())
            self._staff = Staff(board, handler, agents, [*map(int, settings.desk_leads)], second_thoughts)

    async def open(self) -> None:
        self._listened = listened_channels(self._settings)
        try:
            await sign_in(self._client, self._settings)
        except NotSignedIn as error:
            if self._is_alone:
                raise
            log.error("discord.not_signed_in", reason=str(error))
        if self._client.application and self._client.application.interactions_endpoint_url:
            log.error("discord.presses_go_elsewhere", fix="Empty the Interactions Endpoint URL.")

    async def close(self) -> None:
        await self._client.close()
        # The library closes it only if it got as far as signing in.
        await self._client.http.connector.close()

    async def listen(self) -> None:
        self._intake = intake = Intake(
            self._client, self._inbox, self._bookmarks, self._listened, self._staff
        )
        self._connection = Connection(self._client, intake)
        await self._connection.run()

    def routes(self) -> Sequence[web.RouteDef]:
        return ()

    def health(self) -> Mapping[str, bool | float | str | None]:
        connection = self._connection
        cause, age = (connection.cause, connection.last_frame_age) if connection else ("connecting", None)
        cause = "token_refused" if self._client.hooks.is_token_refused else cause
        return {"ok": cause is None, **({"cause": cause} if cause else {}), "last_frame_age": age}

    async def send(self, post: Post, *, again: bool, check: Check = unchecked) -> None:
        if post.question and self._intake:
            # Or a "yes" that was written before this question went out could be stored as its answer.
            try:
                async with asyncio.timeout(QUESTION_WAIT):
                    await self._intake.caught_up.wait()
            except TimeoutError:
                raise SendLater("what the bot missed on Discord has not been read yet") from None
        await self._sender.send(post, again=again, check=check)

    async def send_file(self, post: Post, fetch: Fetch, *, again: bool, check: Check = unchecked) -> None:
        await self._sender.send_file(post, fetch, again=again, check=check)

    async def name_of(self, person: str) -> str:
        async with calling_discord():
            return clean((await self._client.fetch_user(user_of(person))).display_name)

    async def download(self, file: Attachment) -> bytes:
        return await download(self._client, file)

    def typing(self, message: Message) -> AbstractAsyncContextManager[None]:
        return typing_at(self._client, message.place)
