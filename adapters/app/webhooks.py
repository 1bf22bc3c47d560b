"""The senders that tell a company's own systems what has happened.

Each gives a round, which sends what is due, and is to be called again and again.
"""

from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from functools import partial
from typing import Any

from aiohttp import ClientSession, TCPConnector
from pydantic import SecretStr

from adapters.app.assembly import Assembly
from adapters.http import metrics
from adapters.proxies import proxy_for
from adapters.redis.case_events import CaseEvents
from adapters.settings import reveal
from adapters.webhook.case_sender import CaseEventSender
from adapters.webhook.endpoint import Endpoint
from adapters.webhook.pacing import AT_ONCE
from adapters.webhook.sender import WebhookSender
from adapters.webhook.signing import Signer, case_signer_of, signer_of
from bot.desk.desk import Desk
from bot.desk.helpdesk import describe

Round = Callable[[], Coroutine[Any, Any, None]]


async def webhook_rounds(stack: AsyncExitStack, parts: Assembly) -> list[Round]:
    settings = parts.settings
    endpoint = await _endpoint(stack, settings.owed_webhook_url, signer_of(settings))
    return [WebhookSender(parts.store.cases, endpoint, count=metrics.count_webhook_call).round]


async def case_event_round(stack: AsyncExitStack, parts: Assembly, desk: Desk) -> Round:
    settings, events = parts.settings, CaseEvents(parts.database)
    sender = CaseEventSender(
        events,
        await _endpoint(stack, settings.owed_case_events_url, case_signer_of(settings)),
        partial(describe, desk=desk, with_words=settings.owed_case_events_words),
        desk.clock,
        metrics.count_case_event_call,
        metrics.CASE_EVENTS_LOST.inc,
    )
    await sender.start()
    if parts.demo:
        await events.stop_queueing()
    return sender.round


async def _endpoint(stack: AsyncExitStack, url: SecretStr | None, signer: Signer | None) -> Endpoint | None:
    """Each has its own connections, so one that hangs holds up no other."""
    if not (url and signer):
        return None
    session = ClientSession(connector=TCPConnector(limit=AT_ONCE), proxy=proxy_for(reveal(url)))
    return Endpoint(await stack.enter_async_context(session), reveal(url), signer)
