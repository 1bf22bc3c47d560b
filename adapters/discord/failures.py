"""Sorts failures into those worth another attempt and the rest.

A reason holds a status, a code or a class name. An exception's own message may quote a token or a
customer, so it is never passed on.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from http import HTTPStatus

import aiohttp
import discord

from bot.platform import Check, SendLater, Undeliverable, unchecked

DEADLINE = 20
# A refused token is the operator's to replace, and posts should outlast that.
PASSING = {HTTPStatus.UNAUTHORIZED, HTTPStatus.REQUEST_TIMEOUT}
# Discord documents these as rate limits or as temporary, and promises no status for them.
PASSING_CODES = {
    20016,  # slow mode
    20022,  # edits to announcements
    20028,  # writes to a channel
    20029,  # writes to a server
    30046,  # edits to old messages
    40003,  # DMs opened too fast
    40004,  # sending is switched off for now
    40006,  # a feature is switched off for now
    40062,  # a service's own limit
    130000,  # overloaded
}

_check: ContextVar[Check] = ContextVar("check", default=unchecked)


@asynccontextmanager
async def calling_discord(seconds: float | None = None) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds or DEADLINE):
            yield
    except discord.HTTPException as error:
        reason = f"Discord answered {error.status} with code {error.code}"
        if error.status in PASSING or error.code in PASSING_CODES:
            raise SendLater(reason) from None
        raise Undeliverable(reason) from None
    except (aiohttp.ClientError, OSError, json.JSONDecodeError) as error:
        raise SendLater(f"Discord could not be reached ({type(error).__name__})") from None


@contextmanager
def calling_store() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise SendLater(f"the store failed ({type(error).__name__})") from None


@contextmanager
def checking(check: Check) -> Iterator[None]:
    """Runs `check` as each request leaves, since discord.py may first queue it behind a rate limit (G9)."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def without_retries() -> aiohttp.TraceConfig:
    """Turns a 429, a 5xx or a page that is not JSON into `SendLater` before discord.py sees it.

    The library has no switch for its own retries. They could post long after an agent has taken
    over, and cancelling one during a global rate limit blocks every later request for good.
    """
    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(lambda *_: _check.get()())
    trace.on_request_end.append(_raise_if_busy)
    return trace


async def _raise_if_busy(_session: object, _context: object, request: aiohttp.TraceRequestEndParams) -> None:
    response = request.response
    busy = response.status == HTTPStatus.TOO_MANY_REQUESTS or response.status >= 500
    # Such as a proxy's page, which the library would take apart as if it were an answer.
    is_strange = response.status == HTTPStatus.OK and response.content_type != "application/json"
    # The gateway's handshake shares this session, and is left to the library.
    if (busy or is_strange) and aiohttp.hdrs.UPGRADE not in request.headers:
        after = None
        with suppress(KeyError, ValueError):
            after = float(response.headers[aiohttp.hdrs.RETRY_AFTER])
        response.close()
        raise SendLater(f"Discord answered {response.status}{' with no JSON' * is_strange}", after)
