"""For the commands that work on a running bot's Redis."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from adapters.redis.database import Database

T = TypeVar("T")


def with_redis(what: str, action: Callable[["Database"], Awaitable[T]]) -> T:
    import asyncio

    from adapters.redis.database import naming_outages, open_database
    from adapters.settings import SettingError, read_settings

    settings = read_settings()
    if settings.owed_redis_url is None:
        raise SettingError(f"OWED_REDIS_URL is not set; {what} are kept in the Redis that the bot uses")

    async def run() -> T:
        async with open_database(settings) as database:
            return await action(database)

    with naming_outages():
        return asyncio.run(run())
