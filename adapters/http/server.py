"""The listening socket, health and metrics."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any, cast

import structlog
from aiohttp import web
from aiohttp.http import HttpProcessingError
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from redis.exceptions import RedisError

from adapters.book_reloader import BookReloader
from adapters.channels.gateway import Gateway
from adapters.channels.registry import channels
from adapters.http import metrics
from adapters.reasons import reason_of
from adapters.redis.database import Database
from adapters.redis.diagnosis import refusal_of
from adapters.settings import SettingError, Settings

log = structlog.get_logger()

Parts = dict[str, Mapping[str, Any]]
"""Each has `ok`, and a `cause` if that is false. The routes need no token, so a cause quotes nothing."""


def health_routes(
    database: Database | None, reloader: BookReloader, gateways: Sequence[Gateway]
) -> list[web.RouteDef]:
    async def look() -> Parts:
        parts: Parts = {gateway.name: gateway.health() for gateway in gateways}
        loaded = reloader.current
        parts["book"] = {
            "ok": bool(loaded),
            "change_rejected": bool(reloader.rejected),
            **(loaded.book.identity if loaded else {"cause": "it fails `owed check`; the log says why"}),
        }
        if database:
            refusal = await refusal_of(database)
            parts["redis"] = {"ok": False, "cause": refusal.found} if refusal else {"ok": True}
        return parts

    async def measure() -> None:
        try:
            if database:
                await metrics.measure(database, tuple(channels()))
        except RedisError as error:
            log.warning("metrics.stale", reason=reason_of(error))

    return _routes(look, measure)


def waiting_routes(cause: Callable[[], str]) -> list[web.RouteDef]:
    """For a process that cannot start yet."""

    async def look() -> Parts:
        return {"start": {"ok": False, "cause": cause()}}

    return _routes(look)


def _routes(
    look: Callable[[], Awaitable[Parts]], measure: Callable[[], Awaitable[None]] | None = None
) -> list[web.RouteDef]:
    async def health(request: web.Request) -> web.Response:
        parts = await look()
        ok = all(part["ok"] for part in parts.values())
        return web.json_response({"ok": ok, **parts}, status=200 if ok else 503)

    async def live(request: web.Request) -> web.Response:
        """Whatever is down, since a restart would not mend that."""
        return web.json_response({"ok": True})

    async def scrape(request: web.Request) -> web.Response:
        # Together, so that a Redis that hangs is waited for once.
        parts, *_ = await asyncio.gather(look(), *([measure()] if measure else []))
        metrics.READY.clear()
        for name, part in cast(Parts, parts).items():
            metrics.READY.labels(name).set(bool(part["ok"]))
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    return [
        web.get("/health", health),
        web.get("/ready", health),
        web.get("/live", live),
        web.get("/metrics", scrape),
    ]


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp would log a malformed request's address and its line at fault, which may hold a token."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


@asynccontextmanager
async def listening(
    settings: Settings, routes: Sequence[web.RouteDef], role: str = "http"
) -> AsyncIterator[int]:
    """At the host and port that the settings give that role. Yields the port."""
    app = web.Application()
    app.add_routes(routes)
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=5)
    await runner.setup()
    try:
        host, port = getattr(settings, f"owed_{role}_host"), getattr(settings, f"owed_{role}_port")
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            names = f"OWED_{role}_HOST, OWED_{role}_PORT".upper()
            raise SettingError(f"{names}: cannot listen on {host}:{port}: {error.strerror}") from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
