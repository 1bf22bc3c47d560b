"""`owed serve`: the platforms, the workers and the HTTP service, in one process or in several."""

import asyncio
from collections.abc import Collection
from contextlib import AsyncExitStack

import structlog

from adapters.assembly import Assembly, assemble
from adapters.gateway import Gateway
from adapters.http import listening
from adapters.redis.bookmarks import RedisBookmarks
from adapters.redis.dispatch import Dispatcher
from adapters.redis.workers import Answerer, Sender
from adapters.settings import SettingError, Settings
from bot.records import Records
from policy import Book

PLATFORMS = ("slack", "discord")
ROLES = (*PLATFORMS, "workers", "http")

log = structlog.get_logger()


async def serve(book: Book, records: Records, settings: Settings, only: Collection[str] = ()) -> None:
    """Until cancelled. A platform's role both listens and sends; `workers` answers."""
    if settings.owed_redis_url is None:
        raise SettingError(
            "OWED_REDIS_URL is not set; serve needs a real Redis, such as redis://localhost:6379"
        )
    roles = only or [*_configured(settings), "workers", "http"]
    if not only and not _configured(settings):
        raise SettingError("no platform is set up: set SLACK_BOT_TOKEN and SLACK_APP_TOKEN, or DISCORD_TOKEN")
    async with AsyncExitStack() as stack:
        parts = await stack.enter_async_context(assemble(book, records, settings))
        gateways = {}
        for name in PLATFORMS:
            # A worker signs in only to show typing.
            if name in roles or ("workers" in roles and name in _configured(settings)):
                gateways[name] = gateway = _gateway(name, settings, parts)
                stack.push_async_callback(gateway.close)
                await gateway.open()
        listeners = [gateway for name, gateway in gateways.items() if name in roles]
        routes = [route for gateway in listeners for route in gateway.routes()]
        port = None
        if routes or "http" in roles:
            port = await stack.enter_async_context(listening(settings, parts.database, listeners, routes))
        jobs = [gateway.listen for gateway in listeners]
        if listeners:
            lanes = [gateway.name for gateway in listeners]
            jobs.append(Dispatcher(parts.database, "outbox", lanes, Sender(parts.store, gateways)).run)
        if "workers" in roles:
            answerer = Answerer(parts.store, parts.bot, gateways)
            jobs.append(Dispatcher(parts.database, "inbox", PLATFORMS, answerer).run)
        try:
            async with asyncio.TaskGroup() as group:
                for job in jobs:
                    group.create_task(job())
                log.info("serving", book=book.name, version=book.version, roles=sorted(roles), port=port)
                if "workers" in roles:
                    await parts.local.warm()
                await asyncio.Event().wait()
        except* SettingError as errors:
            raise errors.exceptions[0] from None


def _configured(settings: Settings) -> list[str]:
    """Any one of a platform's tokens counts, so that a missing one is named and not passed over."""
    tokens = {
        "slack": settings.slack_bot_token or settings.slack_app_token or settings.slack_signing_secret,
        "discord": settings.discord_token,
    }
    return [name for name, token in tokens.items() if token]


def _gateway(name: str, settings: Settings, parts: Assembly) -> Gateway:
    bookmarks = RedisBookmarks(parts.database)
    if name == "slack":
        from adapters.slack import Slack

        return Slack(settings, parts.store, bookmarks)
    from adapters.discord import Discord

    return Discord(settings, parts.store, bookmarks)
