"""`owed serve --wait`: where it would exit for what a restart cannot mend, it stays and says why."""

import asyncio
import os
from collections.abc import Collection
from contextlib import AsyncExitStack
from pathlib import Path

import structlog

from adapters.app.preflight import NotStarted
from adapters.app.serve import serve
from adapters.http.server import listening, waiting_routes
from adapters.redis.database import naming_outages
from adapters.settings import SettingError, Settings, read_settings
from policy import InputError

LONGEST_WAIT = 30
SIGN_IN_WAIT = 300
"""Seconds after a refusal that may have come from a platform, which counts failed attempts against a bot."""

log = structlog.get_logger()


async def serve_when_able(book_name: str, only: Collection[str], data: Path | None = None) -> None:
    """Until cancelled. Each attempt reads `.env`, the book and the records afresh."""
    wait, told, cause = 1, "", ""
    port: int | None = None
    environment = dict(os.environ)
    async with AsyncExitStack() as stand_in:

        async def give_way() -> None:
            nonlocal port, told
            port, told = None, ""
            await stand_in.aclose()

        while True:
            settings: Settings | None = None
            try:
                settings = read_settings()
                with naming_outages():
                    return await serve(book_name, settings, only, data=data, before_listening=give_way)
            except NotStarted as error:
                reason, cause, pause = str(error), error.cause, wait
            except InputError as error:
                reason, cause = str(error), "the log says why"
                pause = SIGN_IN_WAIT if settings else wait
            if settings and port is None:
                try:
                    routes = waiting_routes(lambda: cause)  # noqa: B023 (the latest is meant)
                    port = await stand_in.enter_async_context(listening(settings, routes))
                except SettingError as error:
                    log.warning("http.unavailable", reason=str(error))
            if reason != told:
                log.error("start.refused", reason=reason, port=port)
            told, wait = reason, min(2 * wait, LONGEST_WAIT)
            await asyncio.sleep(pause)
            # What `read_settings` exported would win over the mended file.
            for name in os.environ.keys() - environment.keys():
                del os.environ[name]
            os.environ.update(environment)
