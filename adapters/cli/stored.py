"""For the commands that work on a running bot's Redis."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from adapters.redis.cases import Cases
    from adapters.redis.database import Database
    from adapters.settings import Settings

T = TypeVar("T")


def with_cases(action: Callable[["Cases"], Awaitable[T]]) -> T:
    from adapters.redis.cases import Cases

    return with_redis("cases", lambda database: action(Cases(database)))


def with_redis(what: str, action: Callable[["Database"], Awaitable[T]]) -> T:
    from adapters.redis.database import open_database

    async def run(settings: "Settings") -> T:
        async with open_database(settings) as database:
            return await action(database)

    return with_redis_settings(what, run)


def with_redis_settings(what: str, action: Callable[["Settings"], Coroutine[Any, Any, T]]) -> T:
    """For an action that opens Redis itself."""
    import asyncio

    from adapters.redis.database import naming_outages
    from adapters.settings import SettingError, read_settings

    settings = read_settings()
    if settings.owed_redis_url is None:
        raise SettingError(f"OWED_REDIS_URL is not set; {what} are kept in the Redis that the bot uses")
    with naming_outages():
        return asyncio.run(action(settings))
