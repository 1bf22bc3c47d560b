"""The adapter as `owed serve` sees it."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext

import structlog
from aiohttp import ClientSession, web
from slack_bolt.async_app import AsyncApp

from adapters.channels.desk.pace import Pace
from adapters.channels.slack.backfill import Backfill
from adapters.channels.slack.board import SlackBoard
from adapters.channels.slack.bolt_app import bolt_app
from adapters.channels.slack.bookmarks import SlackBookmarks
from adapters.channels.slack.client import Account, Client, open_session, token_in
from adapters.channels.slack.connection import Connection
from adapters.channels.slack.failures import TokenRefused
from adapters.channels.slack.file_sender import FileSender
from adapters.channels.slack.files import download
from adapters.channels.slack.intake import RECHECK, Intake
from adapters.channels.slack.people import name_of
from adapters.channels.slack.routing import Router
from adapters.channels.slack.sender import Sender
from adapters.channels.slack.signed_http import signed_route
from adapters.channels.slack.staff import Staff
from adapters.channels.slack.tokens import CHECK_SECONDS, Refused, Tokens, unreachable
from adapters.channels.slack.typing import Typing
from adapters.settings import SettingError, Settings, reveal
from bot.desk.command_handler import CommandHandler
from bot.desk.second_thoughts import SecondThoughts
from bot.messages import Attachment, Message, Post
from bot.ports import Board, Bookmarks, Check, Fetch, Inbox, SendLater, Undeliverable, unchecked

log = structlog.get_logger()


class Slack:
    name = "slack"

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
        token_check: float = CHECK_SECONDS,
        silence: float = 20,
        idle: float = 600,
        recheck: float = RECHECK,
    ) -> None:
        """A socket is replaced within `silence` seconds of its last frame, or after `idle` of pongs alone."""
        self._settings = settings
        self._inbox = inbox
        self._bookmarks = SlackBookmarks(bookmarks)
        self._receipts = bookmarks
        self._handler = handler
        self._second_thoughts = second_thoughts
        self._pace = pace or Pace()
        self.board: Board | None = None
        self._is_alone = is_alone
        self._token_check = token_check
        self._client: Client | None = None
        self._tokens: Tokens | None = None
        self._silence = silence
        self._idle = idle
        self._recheck = recheck
        self._signing_secret = reveal(settings.slack_signing_secret)
        self._session: ClientSession | None = None
        self._app: AsyncApp | None = None
        self._sender: Sender | None = None
        self._typing: Typing | None = None
        self._connection: Connection | None = None
        self._intake: Intake | None = None
        self._is_listening = False

    async def open(self) -> None:
        self._session = self._session or open_session()
        self._client = client = Client(self._settings, self._session)
        self._tokens = Tokens(client, token_in("SLACK_APP_TOKEN", self._settings.slack_app_token))
        self._typing = Typing(client, self._pace)
        if self._handler and (channel := self._settings.desk_on(self.name)):
            self.board = SlackBoard(client, None, channel, self._settings.owed_agents, self._pace)
        try:
            self._act_as(await self._tokens.sign_in())
        except (Refused, SendLater) as error:
            failure = unreachable(error) if isinstance(error, SendLater) else error
            if self._is_alone:
                raise failure from None
            log.error("slack not signed in", reason=str(failure))

    def _act_as(self, account: Account) -> None:
        client, staff, listed = self._client, None, self._settings.owed_slack_channels
        assert client
        assert self._tokens
        if self._handler and isinstance(self.board, SlackBoard):
            self.board.account = account
            settings = self._settings
            staff = Staff(
                client,
                self.board,
                self._handler,
                settings.owed_agents,
                settings.desk_leads,
                self._second_thoughts,
            )
        self._intake = intake = Intake(
            Router(client, listed, self._inbox, self._bookmarks, staff),
            Backfill(client, account, self._bookmarks, listed, staff, self._pace),
            self._recheck,
        )
        self._app = bolt_app(client, account, self._signing_secret, intake, self._tokens)
        self._sender = Sender(client, account, self._pace, FileSender(client, self._receipts, self._pace))

    async def close(self) -> None:
        session, typing = self._session, self._typing
        self._session = self._app = self._sender = self._typing = None
        try:
            if typing:
                await typing.clear()
        finally:
            if session:
                await session.close()

    async def listen(self) -> None:
        client, tokens = self._client, self._tokens
        if client is None or tokens is None:
            raise RuntimeError("open() comes before listen()")
        if not (tokens.app_token or self._signing_secret):
            raise SettingError(
                "Slack cannot deliver messages: set SLACK_APP_TOKEN for Socket Mode, "
                "or SLACK_SIGNING_SECRET for HTTP"
            )
        if self._app is None:
            self._act_as(await tokens.until_signed_in(self._token_check))
        app, intake = self._app, self._intake
        assert app
        assert intake
        if tokens.app_token:
            self._connection = Connection(
                app, client, tokens, intake.deliveries_began, silence=self._silence, idle=self._idle
            )
        self._is_listening = True
        await intake.resume()
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(intake.run())
                tasks.create_task(tokens.watch(self._token_check, intake.deliveries_began))
                if self._connection:
                    tasks.create_task(self._connection.run(must_open=self._is_alone))
                else:
                    intake.deliveries_began()
        except* SettingError as errors:
            raise errors.exceptions[0] from None

    def routes(self) -> Sequence[web.RouteDef]:
        return [signed_route(self._signing_secret, lambda: self._app)] if self._signing_secret else []

    def health(self) -> Mapping[str, bool | float | str | None]:
        cause, age = self._cause(), self._connection.last_frame_age() if self._connection else None
        return {"ok": cause is None, **({"cause": cause} if cause else {}), "last_frame_age": age}

    def _cause(self) -> str | None:
        if self._tokens is None or self._app is None or self._tokens.cause:
            return (self._tokens and self._tokens.cause) or "not_signed_in"
        if self._connection:
            return self._connection.cause()
        return "connecting" if self._tokens.app_token else None

    async def send(self, post: Post, *, again: bool, check: Check = unchecked) -> None:
        with self._sending() as sender:
            if post.question and self._intake and self._is_listening:
                # Or a "yes" that was written before this question went out could be stored as its answer.
                await self._intake.caught_up(post.person)
            await sender.send(post, again=again, check=check)

    async def send_file(self, post: Post, fetch: Fetch, *, again: bool, check: Check = unchecked) -> None:
        with self._sending() as sender:
            await sender.send_file(post, fetch, again=again, check=check)

    @contextmanager
    def _sending(self) -> Iterator[Sender]:
        if self._sender is None:
            raise SendLater("Slack: not signed in")
        try:
            yield self._sender
        except TokenRefused:
            assert self._tokens
            self._tokens.doubt()
            raise

    async def name_of(self, person: str) -> str:
        assert self._client
        try:
            return await name_of(self._client, person)
        except (SendLater, Undeliverable) as error:
            log.warning("slack name not read", person=person, reason=str(error))
            raise

    async def download(self, file: Attachment) -> bytes:
        assert self._client
        return await download(self._client, file)

    def typing(self, message: Message) -> AbstractAsyncContextManager[None]:
        return self._typing.on(message.place) if self._typing and message.place else nullcontext()
