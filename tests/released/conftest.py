"""What the first release stored, in a real Redis. That release's own code wrote tests/fixtures/released."""

import pytest
from redis import Redis
from typer.testing import CliRunner

from adapters.cli import app
from adapters.redis.database import open_database
from adapters.settings import Settings
from policy import load_book
from tests.fakes.redis_server import RedisServer
from tests.released.stored import BOOKS, STORED, Installation, rows_of


@pytest.fixture(scope="module")
def server():
    with RedisServer(durable=True) as server:
        yield server


@pytest.fixture
def restore(server, monkeypatch):
    """Loads one book's dump, and points the commands at it."""

    def restored(name):
        with Redis.from_url(server.url) as redis, redis.pipeline() as pipeline:
            pipeline.flushall()
            for command in rows_of(STORED / name / "redis.jsonl"):
                pipeline.execute_command(*command)
            pipeline.execute()
        monkeypatch.setenv("OWED_REDIS_URL", server.url)
        monkeypatch.setenv("OWED_REDIS_PREFIX", name)

    return restored


@pytest.fixture(params=["own book", "shipped book"])
def shelf(request):
    """Whoever copied a book keeps it as it was. Whoever ran a shipped one gets today's."""
    return lambda name: load_book(BOOKS / name if request.param == "own book" else name)


def installation(name):
    @pytest.fixture(name=name)
    async def upgraded(restore, shelf):
        restore(name)
        async with open_database(Settings()) as database:
            yield Installation(database, shelf(name))

    return upgraded


airline, carrier, subscription = map(installation, ("airline", "carrier", "subscription"))


@pytest.fixture
def owed():
    """In this process, since starting another takes longer than any of these commands."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout

    return run
