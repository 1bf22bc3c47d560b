"""The connection, the keys' prefix, and the scripts in `lua/`."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import RedisError

from adapters.reasons import reason_of
from adapters.redis.codec import FORMAT
from adapters.redis.pool import OPTIONS, Pool
from adapters.redis.replicas import Replicas, ReplicatedRedis
from adapters.redis.sentinel import SentinelPool, names_sentinels, sentinel_pool
from adapters.settings import SettingError, Settings, reveal

_LUA = Path(__file__).with_name("lua")


class Database:
    def __init__(self, redis: Redis, prefix: str, direct: "Database | None" = None) -> None:
        self.redis = redis
        self.direct = direct or self
        """The same, but it never waits for replicas. It is for what a failover may undo with no harm."""
        self.prefix = prefix
        sources = {path.stem: path.read_text("utf-8") for path in _LUA.glob("*.lua")}
        prelude = sources.pop("prelude")
        self._scripts = {name: redis.register_script(prelude + source) for name, source in sources.items()}
        self._keys = {
            name: " ".join(re.findall(r"^-- KEYS (.*)", source, re.MULTILINE)).split()
            for name, source in sources.items()
        }

    def key(self, *parts: object) -> str:
        return ":".join(map(str, (self.prefix, *parts)))

    async def run(self, script: str, person: str, *arguments: str | int, keys: Iterable[str] = ()) -> Any:
        """`keys` have no prefix, and add to those that the script lists. See `lua/prelude.lua`."""
        # The store in this process answers without waiting, so a busy task would starve the others.
        await asyncio.sleep(0)
        argv, lane = (self.prefix, person, *arguments), person.partition(":")[0]
        listed = [each.format(None, *argv, person=person, lane=lane) for each in self._keys[script]]
        declared = [f"{self.prefix}:{each}" for each in (*listed, *keys)]
        while True:
            reply = await self._scripts[script](declared, argv)
            if not (isinstance(reply, list) and reply[:1] == ["UNDECLARED"]):
                return reply
            declared += reply[1:]


def open_database(settings: Settings) -> AbstractAsyncContextManager[Database]:
    """With no URL, an empty one in this process."""
    return _opened(_database(settings))


def inspect_database(settings: Settings) -> AbstractAsyncContextManager[Database]:
    """As `open_database`, but opening it leaves no mark."""
    return _opened(_database(settings), marks_format=False)


def memory_database() -> AbstractAsyncContextManager[Database]:
    """An empty one in this process, whatever the settings say."""
    return _opened(Database(_in_memory(), "owed"))


@asynccontextmanager
async def _opened(database: Database, *, marks_format: bool = True) -> AsyncIterator[Database]:
    try:
        await _check(database.direct, marks_format)
        yield database
    finally:
        await database.redis.aclose(close_connection_pool=True)


@contextmanager
def naming_outages() -> Iterator[None]:
    """For a command that cannot wait for Redis to come back."""
    try:
        yield
    except RedisError as error:
        raise SettingError(cannot_use(error)) from None


def cannot_use(error: RedisError) -> str:
    return f"OWED_REDIS_URL: cannot use Redis ({reason_of(error)})"


def _in_memory() -> Redis:
    from fakeredis import FakeAsyncRedis, FakeServer

    return FakeAsyncRedis(server=FakeServer(), socket_timeout=None, **OPTIONS)


def _database(settings: Settings) -> Database:
    prefix = settings.owed_redis_prefix
    if settings.owed_redis_url is None:
        return Database(_in_memory(), prefix)
    pool = _pool(settings)
    direct, wanted = Database(Redis(connection_pool=pool), prefix), settings.owed_redis_replicas
    if wanted is None:
        wanted = 1 if isinstance(pool, SentinelPool) else 0
    if not wanted:
        return direct
    return Database(ReplicatedRedis(pool, Replicas(pool, wanted, direct.key("replicas"))), prefix, direct)


def _pool(settings: Settings) -> Pool:
    url = reveal(settings.owed_redis_url)
    try:
        pool = sentinel_pool(settings) if names_sentinels(url) else Pool.from_url(url)
        # It is not connected. This only tries the options.
        pool.make_connection()
    except SettingError:
        raise
    except ValueError:
        raise SettingError("OWED_REDIS_URL is not a URL such as redis://localhost:6379/0") from None
    except (TypeError, RedisError):
        raise SettingError("OWED_REDIS_URL has an option after its ? that is unknown or wrong") from None
    return pool


async def _check(database: Database, marks_format: bool) -> None:
    redis, key = database.redis, database.key("format")
    # It reads first, so that a Redis that takes no writes can still be opened.
    if (stored := await redis.get(key)) is None and marks_format:
        await redis.set(key, FORMAT, nx=True)
        stored = await redis.get(key)
    if stored not in (None, str(FORMAT)):
        raise SettingError(
            f"OWED_REDIS_URL: the data has format {stored!s}, and this release reads {FORMAT}; upgrade Owed"
        )
