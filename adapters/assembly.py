"""Puts the bot together from the settings, the same way for the terminal and for the platforms."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from adapters.models.local import LocalReader
from adapters.models.remote import RemoteReader
from adapters.redis.database import Database, open_database
from adapters.redis.store import Store
from adapters.settings import Settings
from bot.records import Records
from bot.turn import Bot
from policy import Book


@dataclass(frozen=True, slots=True)
class Assembly:
    database: Database
    store: Store
    local: LocalReader
    bot: Bot


@asynccontextmanager
async def assemble(
    book: Book,
    records: Records,
    settings: Settings,
    clock: Callable[[], datetime] = lambda: datetime.now(UTC),
) -> AsyncIterator[Assembly]:
    async with AsyncExitStack() as stack:
        remote = None
        if settings.owed_model:
            from adapters.models.openai_chat import OpenAIChat

            chat = OpenAIChat(settings)
            stack.push_async_callback(chat.close)
            remote = RemoteReader(book, chat)
        database = await stack.enter_async_context(open_database(settings))
        store = Store(database, timedelta(days=settings.owed_words_days))
        await store.keep(book)
        local = LocalReader(book, None if settings.owed_local_model == "none" else settings.owed_local_model)
        yield Assembly(database, store, local, Bot(book, records, store, local, remote, clock))
