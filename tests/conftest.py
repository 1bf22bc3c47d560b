import gc
import os
import uuid
from contextlib import suppress
from unittest.mock import patch

import pytest
import structlog
from hypothesis import HealthCheck, settings

from adapters import book_reloader
from adapters.models.local import LocalReader
from adapters.models.local.files import model_files
from adapters.redis.database import open_database
from adapters.settings import Settings
from policy.load.book_file import SHELF
from tests.customer import AIRLINE, Customer
from tests.declared_keys import only_declared_keys  # noqa: F401
from tests.fakes.openai import FakeOpenAI
from tests.fakes.redis_server import RedisServer, need
from tests.forking import FORKED
from tests.scheduling import ByFile, longest_first

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

LOCAL_MODEL = os.environ.get("OWED_LOCAL_MODEL") or Settings.model_fields["owed_local_model"].default


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    # Before any worker needs it, so that no two fetch it at once.
    with suppress(OSError):
        model_files(LOCAL_MODEL)
    return ByFile(config, log)


def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):
        items.sort(key=longest_first)


def pytest_collection_finish():
    """The modules and the tests are never garbage, so no collection need go through them."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Python 3.11 cannot parse a failed test's source while a dead task logs its traceback."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.enable()


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch, tmp_path):
    """No test can reach a developer's own Slack, Discord, model or Redis."""
    for name in os.environ:
        if name.upper().startswith(("OWED_", "OPENAI_", "SLACK_", "DISCORD_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")])))
    monkeypatch.chdir(tmp_path)
    # Reading `.env` adds to the environment.
    with patch.dict(os.environ):
        yield


@pytest.fixture(autouse=True)
def default_logging():
    """A command that runs in this process sets the log's level, which would hide a later test's lines."""
    yield
    structlog.reset_defaults()


@pytest.fixture(scope="session")
def shipped_reports():
    return {}


@pytest.fixture(autouse=True)
def quick_checks(monkeypatch, shipped_reports):
    """Each start of `serve` runs `owed check`. That process is forked, and a shipped book is proved once."""
    check = book_reloader.check_report

    async def check_once(book):
        reports = shipped_reports if book.folder and book.folder.parent == SHELF else {}
        if book.digest not in reports:
            reports[book.digest] = await check(book)
        return reports[book.digest]

    monkeypatch.setattr(book_reloader, "OWED", FORKED)
    monkeypatch.setattr(book_reloader, "check_report", check_once)


@pytest.fixture(scope="session")
def redis_server():
    with RedisServer() as server:
        yield server


@pytest.fixture(scope="session")
def durable_redis():
    """One that `serve` accepts."""
    with RedisServer(durable=True) as server:
        yield server


@pytest.fixture(params=["fakeredis", "redis-server"])
async def database(request):
    url = request.getfixturevalue("redis_server").url if request.param == "redis-server" else None
    async with open_database(Settings(owed_redis_url=url, owed_redis_prefix=uuid.uuid4().hex)) as database:
        yield database


@pytest.fixture
async def memory():
    async with open_database(Settings()) as database:
        yield database


@pytest.fixture
def me(memory):
    return Customer(memory)


@pytest.fixture
async def openai():
    async with FakeOpenAI() as server:
        yield server


@pytest.fixture(scope="session")
def local_reader():
    """Gives a book's reader, with the real embedding model."""
    readers = {}

    async def reader_for(book=AIRLINE):
        if book.digest not in readers:
            readers[book.digest] = LocalReader(book, LOCAL_MODEL)
        need(await readers[book.digest].warm(), "the local reader's model")
        return readers[book.digest]

    return reader_for
