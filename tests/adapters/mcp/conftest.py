import uuid
from contextlib import AsyncExitStack, aclosing
from datetime import timedelta

import pytest

from adapters.app.assembly import assemble
from adapters.mcp.proxy import Proxy
from adapters.mcp.upstream import Upstream
from adapters.records.source import Source
from adapters.settings import Settings
from policy import load_book
from tests.fakes.mcp_server import FakeMcpServer


@pytest.fixture
async def shop():
    async with FakeMcpServer() as server:
        yield server


@pytest.fixture
async def proxy_for(shop, redis_server):
    """Gives a proxy in front of the shop, with the `cases` of its ledger."""
    async with AsyncExitStack() as stack:

        async def proxy_for(
            book="retail", account="maya", *, redis=redis_server.url, seconds=30, watch=False
        ):
            settings, book = (
                Settings(owed_redis_url=redis, owed_redis_prefix=uuid.uuid4().hex),
                load_book(book),
            )
            parts = await stack.enter_async_context(assemble(settings))
            source = await stack.enter_async_context(aclosing(Source(settings, print)))
            timeout = timedelta(seconds=seconds)
            gate = await parts.gate(book, source.for_book(book), watch_only=watch, timeout=timeout)
            proxy = Proxy(gate, await stack.enter_async_context(aclosing(Upstream(shop.url))), account)
            proxy.cases = parts.store.cases
            return proxy

        yield proxy_for


@pytest.fixture
async def proxy(proxy_for):
    return await proxy_for()
