"""Serves the playground and the chat, as a rehearsal whatever the settings say."""

import secrets
from contextlib import aclosing
from datetime import datetime
from socket import socket

from aiohttp import web
from pydantic import SecretStr

from adapters.app.assembly import assemble
from adapters.settings import Settings
from adapters.tools.playground.customers import Customer
from adapters.tools.playground.loopback import guarded_app
from adapters.tools.playground.open_book import OpenBook
from adapters.tools.playground.rehearsal import Setup
from adapters.tools.playground.routes import Routes
from adapters.tools.playground.visitors import Visitors


async def serve_playground(
    listener: socket,
    settings: Settings,
    open_book: OpenBook,
    customer: Customer,
    started: datetime,
    *,
    is_clock_fixed: bool,
) -> None:
    """Until cancelled."""
    async with (
        assemble(_for_a_rehearsal(settings)) as parts,
        aclosing(Visitors(Setup(parts, open_book, customer, started, is_clock_fixed))) as visitors,
    ):
        app = guarded_app(listener.getsockname()[1])
        app.add_routes([*Routes(visitors).all(), *visitors.routes()])
        # Every open page has requests that wait for news, and none is worth waiting for.
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            await open_book.watch(visitors.changed)
        finally:
            await runner.cleanup()


def _for_a_rehearsal(settings: Settings) -> Settings:
    """Nothing here starts a webhook, a mailer or a platform. No real chat would take its tokens."""
    return settings.model_copy(
        update={
            "owed_redis_url": None,
            "owed_web_origins": frozenset(),
            "owed_web_secret": SecretStr(secrets.token_hex()),
            "owed_link_secret": settings.owed_link_secret or SecretStr(secrets.token_hex()),
        }
    )
