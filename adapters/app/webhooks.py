"""The senders that tell a company's own systems what has happened."""

from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from typing import Any

from aiohttp import ClientSession, TCPConnector

from adapters.app.assembly import Assembly
from adapters.http import metrics
from adapters.proxies import proxy_for
from adapters.settings import reveal
from adapters.webhook.endpoint import Endpoint
from adapters.webhook.sender import AT_ONCE, WebhookSender
from adapters.webhook.signing import signer_of


async def webhook_rounds(
    stack: AsyncExitStack, parts: Assembly
) -> list[Callable[[], Coroutine[Any, Any, None]]]:
    """Each sends what is due, and is to be called again and again."""
    url, signer, endpoint = parts.settings.owed_webhook_url, signer_of(parts.settings), None
    if url and signer:
        session = await stack.enter_async_context(
            ClientSession(connector=TCPConnector(limit=AT_ONCE), proxy=proxy_for(reveal(url)))
        )
        endpoint = Endpoint(session, reveal(url), signer)
    return [WebhookSender(parts.store.cases, endpoint, count=metrics.count_webhook_call).round]
