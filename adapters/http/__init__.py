"""The HTTP service: health, and the routes on which a platform calls us."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from aiohttp import web
from redis.exceptions import RedisError

from adapters.gateway import Gateway
from adapters.redis.database import Database
from adapters.settings import SettingError, Settings


@asynccontextmanager
async def listening(
    settings: Settings, database: Database, gateways: Sequence[Gateway], routes: Sequence[web.RouteDef]
) -> AsyncIterator[int]:
    """Yields the port."""

    async def health(request: web.Request) -> web.Response:
        parts = {gateway.name: gateway.health() for gateway in gateways}
        try:
            parts["redis"] = {"ok": bool(await database.redis.ping())}
        except RedisError:
            parts["redis"] = {"ok": False}
        ok = all(part["ok"] for part in parts.values())
        return web.json_response({"ok": ok, **parts}, status=200 if ok else 503)

    app = web.Application()
    app.add_routes([web.get("/health", health), *routes])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=5)
    await runner.setup()
    try:
        host, port = settings.owed_http_host, settings.owed_http_port
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise SettingError(
                f"OWED_HTTP_HOST, OWED_HTTP_PORT: cannot listen on {host}:{port}: {error.strerror}"
            ) from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
