"""A benchmark's Redis: that of OWED_REDIS_URL under a prefix of its own, or else one in this process."""

import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from adapters.redis.database import Database, open_database
from adapters.settings import read_settings


@asynccontextmanager
async def scratch_database() -> AsyncIterator[tuple[Database, str]]:
    """With the name of its kind."""
    settings = read_settings().model_copy(update={"owed_redis_prefix": f"owed-bench-{uuid.uuid4().hex}"})
    async with open_database(settings) as database:
        try:
            yield database, "redis-server" if settings.owed_redis_url else "fakeredis"
        finally:
            await database.redis.delete(*await database.redis.keys(database.key("*")))
