"""One visitor's own world: a store in memory, a chat, a customer, a clock, edited records and a desk."""

import asyncio
import secrets
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from adapters.app.assembly import Assembly
from adapters.channels.web.gateway import Web
from adapters.channels.web.rate_limits import Limits, Rate
from adapters.models.remote import RemoteReader
from adapters.redis.database import Database
from adapters.redis.dispatch import Dispatcher
from adapters.redis.linking import link
from adapters.redis.memory import RedisMemory
from adapters.redis.store import Store
from adapters.settings import reveal
from adapters.tools.playground.customers import Customer
from adapters.tools.playground.edits import EditedRecords
from adapters.tools.playground.open_book import OpenBook
from adapters.tools.playground.script import Script
from adapters.tools.playground.why import why
from bot.desk.desk import Desk
from bot.messages import Mail
from bot.ports import Ticket
from bot.records import key_of
from bot.turn import Bot
from bot.worker import Answerer
from policy import Book

_ANY = Rate(10**6, 1)
NO_LIMITS = Limits(requests=_ANY, visitors=_ANY, messages=_ANY, daily_messages=_ANY, connections=_ANY.most)
"""Every request comes from the author's own machine."""


@dataclass(frozen=True, slots=True)
class Setup:
    """What all visitors share."""

    parts: Assembly
    open_book: OpenBook
    customer: Customer
    """Who each is at first."""
    started: datetime
    is_clock_fixed: bool


class Mailbox:
    """The `Mailer` of the playground, which shows each mail and sends none."""

    def __init__(self) -> None:
        self.key = secrets.token_bytes(32)
        self.mails: list[Mail] = []

    def submit(self, mail: Mail) -> None:
        self.mails.append(mail)


class Rehearsal:
    def __init__(self, setup: Setup, person: str, database: Database) -> None:
        self.setup, self.person, self.database, self.customer = setup, person, database, setup.customer
        self.lock = asyncio.Lock()
        """Held for each turn or action, so that the script has them in the order in which they happened."""
        self.revision, self.news = 1, asyncio.Event()
        self.moved_to: datetime | None = None
        self.records = EditedRecords(lambda: setup.open_book.current.records, person)
        self.store = Store(database)
        self.chat = Web(setup.parts.settings, self.store, database, self.clock, limits=NO_LIMITS)
        self.oversight = replace(setup.parts.oversight, messages_per_minute=None, has_leads=False)
        self.desk = Desk(self.store.cases, lambda: (self.book, self.records), self.oversight, self.clock)
        self.mailbox, self.script, self.whys = Mailbox(), Script(setup.started, {}), list[dict[str, Any]]()
        self._answering: asyncio.Task[None] | None = None

    @property
    def book(self) -> Book:
        return self.setup.open_book.current.book

    def clock(self) -> datetime:
        return self.moved_to or (self.setup.started if self.setup.is_clock_fixed else datetime.now(UTC))

    def changed(self) -> None:
        self.news.set()
        self.revision, self.news = self.revision + 1, asyncio.Event()

    async def start(self, customer: Customer) -> None:
        """With no conversation, case or commitment. The clock and the edits stay."""
        await self._stop_answering()
        await self.database.redis.flushall()
        self.customer, self.mailbox, self.whys = customer, Mailbox(), []
        self.records.stands_for = customer.person
        self.script = Script(self.setup.started, self.records.edits)
        if self.moved_to:
            self.script.clock_moved()
        if customer.account:
            await link(self.store, self.person, customer.account, self.clock())
        dispatcher = Dispatcher(self.database, "inbox", [self.chat.name], self._answer, grace=0)
        self._answering = asyncio.create_task(dispatcher.run())

    async def move_clock(self, to: datetime | None) -> None:
        """It stands still there. With None, it goes back to the time that it began with."""
        self.moved_to = to and to.astimezone(UTC).replace(microsecond=0)
        self.script.clock_moved()
        await self.desk.sweep()
        await self.deliver()

    async def edit(self, reference: str, facts: dict[str, Any]) -> None:
        changed = await self.records.edit(self.book, reference, facts)
        self.script.record_edited(key_of({"reference": reference}), changed)

    async def deliver(self) -> None:
        for post in await self.store.deliver(self.person):
            self.script.sent(post)
            await self.chat.send(post, again=False)

    async def aclose(self) -> None:
        await self._stop_answering()
        await self.chat.close()

    async def _stop_answering(self) -> None:
        if self._answering:
            self._answering.cancel()
            await asyncio.wait([self._answering])

    async def _answer(self, ticket: Ticket) -> None:
        async with self.lock:
            await self.desk.sweep()
            turn = await Answerer(self.store, await self._bot(), {self.chat.name: self.chat})(ticket)
            await self.deliver()
            if turn:
                self.script.bot_answered(turn)
                self.whys.append(why(turn, self.script.said(turn.message)))
        self.changed()

    async def _bot(self) -> Bot:
        articles = await self.setup.open_book.articles()
        parts, book = self.setup.parts, self.book
        return Bot(
            book,
            self.records,
            RedisMemory(self.database),
            self.setup.open_book.current.reader,
            RemoteReader(book, parts.chat, has_articles=bool(articles)) if parts.chat else None,
            self.clock,
            parts.model_wording(book),
            self.oversight,
            reveal(parts.settings.owed_link_secret).encode(),
            self.mailbox,
            articles,
        )
