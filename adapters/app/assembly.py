"""Puts the bot together from the settings, the same way for the terminal and for the platforms."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from adapters.articles.opening import open_articles, passages_beside
from adapters.models.author import RemoteAuthor
from adapters.models.budget import Budget, BudgetedChat
from adapters.models.chat import Chat
from adapters.models.judge import RemoteJudge
from adapters.models.local import LocalReader
from adapters.models.opening import open_chat
from adapters.models.remote import RemoteReader
from adapters.redis.books import Books
from adapters.redis.database import Database, open_database
from adapters.redis.gate import GateLedger
from adapters.redis.memory import RedisMemory
from adapters.redis.meter import RedisMeter
from adapters.redis.store import Store
from adapters.redis.wordings import Wordings
from adapters.settings import SettingError, Settings, reveal
from bot.gate import TIMEOUT, Gate
from bot.oversight import Oversight
from bot.ports import Judge, Mailer, Records
from bot.replies.model_wording import ModelWording
from bot.turn import Bot
from policy import Book


@dataclass(frozen=True, slots=True)
class Assembly:
    """All that outlasts a change of book."""

    settings: Settings
    database: Database
    store: Store
    chat: Chat | None
    judge: Judge | None
    demo: bool = False
    mailer: Mailer | None = None

    @property
    def oversight(self) -> Oversight:
        return replace(self.settings.oversight, demo=self.demo)

    async def bind(self, book: Book) -> None:
        """For a command that is starting, which is the only time that a book can be renamed."""
        await Books(self.database).bind(book, self.settings.owed_renamed_from)

    def model_wording(self, book: Book) -> ModelWording | None:
        mode = self.settings.owed_wording
        if self.chat is None or mode == "strict":
            return None
        shelf = Wordings(self.database, lease=2 * self.settings.owed_model_deadline + 5)
        return ModelWording(
            RemoteAuthor(book, self.chat, self.settings.owed_wording_notes),
            shelf,
            self.judge,
            approved_only=mode == "approved",
        )

    async def bot(
        self,
        book: Book,
        records: Records,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        *,
        warm: bool = False,
        for_terminal: bool = False,
    ) -> Bot:
        """Unless `warm`, the local reader loads its model when it is first needed."""
        local = local_reader(self.settings, book)
        if warm:
            await local.warm()
        secret = self.settings.owed_link_secret
        key = reveal(secret).encode() if secret else None
        if book.record.link and not key:
            raise SettingError("the book asks for linked accounts, so set OWED_LINK_SECRET")
        articles = await open_articles(book, await asyncio.to_thread(passages_beside, book), local)
        # After all that can refuse the book, since `owed cases` takes it up from here.
        await Books(self.database).put_in_force(book, for_terminal=for_terminal, demo=self.demo)
        # Lines that are piped in come faster than anyone types.
        oversight = replace(self.oversight, messages_per_minute=None) if for_terminal else self.oversight
        remote = RemoteReader(book, self.chat, has_articles=bool(articles)) if self.chat else None
        return Bot(
            book,
            records,
            RedisMemory(self.database),
            local,
            remote,
            clock,
            self.model_wording(book),
            oversight,
            key,
            self.mailer,
            articles,
        )

    async def gate(
        self,
        book: Book,
        records: Records,
        *,
        watch_only: bool = False,
        timeout: timedelta = TIMEOUT,  # noqa: ASYNC109
    ) -> Gate:
        """With no Redis it has no store, since a ledger in this process would forget what has been paid."""
        store = GateLedger(self.store.cases) if self.settings.owed_redis_url else None
        if store:
            # As a terminal's, so that `owed cases` has a book and the service's stays as it is.
            await Books(self.database).put_in_force(book, for_terminal=True, demo=self.demo)
        return Gate(book, records, store, self.oversight, watch_only=watch_only, timeout=timeout)


def local_reader(settings: Settings, book: Book) -> LocalReader:
    model = settings.owed_local_model
    return LocalReader(book, None if model == "none" else model)


@asynccontextmanager
async def assemble(
    settings: Settings, *, demo: bool = False, mailer: Mailer | None = None
) -> AsyncIterator[Assembly]:
    async with (
        open_chat(settings) as reading,
        open_chat(settings, for_judge=True) as judging,
        open_database(settings) as database,
    ):
        budget = Budget(
            settings.owed_model_calls_at_once, settings.owed_model_deadline, settings.owed_daily_tokens
        )
        chat, judge = (
            each and BudgetedChat(each, budget, RedisMeter(database)) for each in (reading, judging)
        )
        store = Store(database, timedelta(days=settings.owed_words_days))
        yield Assembly(settings, database, store, chat, RemoteJudge(judge) if judge else None, demo, mailer)
