"""`owed mcp`: puts the proxy together from the settings, and runs it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing
from datetime import timedelta
from pathlib import Path

import structlog

from adapters.app.assembly import assemble
from adapters.app.preflight import PROXY, Preflight
from adapters.book_reloader import LoadedBook
from adapters.finding import Finding
from adapters.mcp.diagnosis import diagnose
from adapters.mcp.proxy import Proxy
from adapters.mcp.transports import is_local, over_http, over_stdio
from adapters.mcp.upstream import Address, Upstream
from adapters.settings import SettingError, Settings, reveal
from bot.gate import Gate
from policy import Book

log = structlog.get_logger()


async def run_proxy(
    book_name: str,
    settings: Settings,
    address: Address,
    *,
    account: str | None = None,
    port: int | None = None,
    watch_only: bool = False,
    data: Path | None = None,
) -> None:
    """Over HTTP if there is a `port`, and over standard input and output if not."""
    account = (account or "").strip() or settings.owed_mcp_account
    _require_identity(settings, account, over_http=port is not None)
    preflight, timeout = Preflight(settings, [PROXY], data), settings.owed_mcp_timeout
    await preflight.run(book_name, lambda warning: log.warning("records.warning", warning=warning))
    preflight.refuse_if_failed()
    preflight.log_warnings()
    source, reloader = preflight.source, preflight.reloader
    assert source
    assert reloader
    assert reloader.current
    async with AsyncExitStack() as stack:
        stack.push_async_callback(source.aclose)
        parts = await stack.enter_async_context(assemble(settings, demo=preflight.is_demo))
        upstream = await stack.enter_async_context(aclosing(_upstream(address, settings)))

        async def gate_for(loaded: LoadedBook) -> Gate:
            return await parts.gate(
                loaded.book, loaded.records, watch_only=watch_only, timeout=timedelta(seconds=timeout)
            )

        async def adopt(loaded: LoadedBook) -> None:
            proxy.gate = await gate_for(loaded)

        await parts.bind(reloader.current.book)
        proxy = Proxy(await gate_for(reloader.current), upstream, account)
        # The server may yet come up, or be mended. Until then its calls are denied.
        async for finding in diagnose(proxy.gate.book, upstream):
            if finding.status != "ok":
                log.warning("server.warning", warning=finding.found, fix=finding.fix)
        stack.callback(asyncio.create_task(reloader.watch(adopt)).cancel)
        log.info("proxying", book=proxy.gate.book.identity, watch_only=watch_only)
        await (over_stdio(proxy.server) if port is None else over_http(proxy.server, settings, port, timeout))


async def examine_server(address: Address, settings: Settings, book: Book) -> AsyncIterator[Finding]:
    async with aclosing(_upstream(address, settings)) as upstream:
        async for finding in diagnose(book, upstream):
            yield finding


def _upstream(address: Address, settings: Settings) -> Upstream:
    return Upstream(address, reveal(settings.owed_mcp_server_token), settings.owed_mcp_timeout)


def _require_identity(settings: Settings, account: str | None, *, over_http: bool) -> None:
    if over_http and settings.owed_mcp_secret:
        if account:
            raise SettingError("with OWED_MCP_SECRET each token names its customer, so give no account")
    elif over_http and not is_local(settings):
        raise SettingError("other machines could reach the port as any customer, so set OWED_MCP_SECRET")
    elif not account:
        tokens = ", or set OWED_MCP_SECRET for tokens" * over_http
        raise SettingError(f"say who the customer is, with --account or OWED_MCP_ACCOUNT{tokens}")
