"""One call to a webhook, and what its answer means."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from aiohttp import ClientError, ClientResponse, ClientSession, ClientTimeout

from adapters.certificates import tls_context
from adapters.reasons import reason_of
from adapters.retry_after import retry_after
from adapters.webhook.signing import Signer

TIMEOUT = 15

_HINTS = {
    **dict.fromkeys(range(300, 400), "a redirect, which is not followed: check {}_URL"),
    **dict.fromkeys([401, 403], "check {}_SECRET and both clocks"),
    407: "the proxy wants a login",
}


@dataclass(frozen=True, slots=True)
class Trouble:
    said: str
    """It never quotes the URL, which may hold a secret."""
    cause: str
    """Short, for a metric's label."""
    status: int | None = None
    retry_after: float | None = None

    @property
    def is_gone(self) -> bool:
        return self.status == 410

    @property
    def is_overload(self) -> bool:
        """It speaks of the whole endpoint, and not of this one call."""
        return self.status in (429, 502, 504) or (self.status == 503 and self.retry_after is not None)


@dataclass(frozen=True, slots=True)
class Endpoint:
    session: ClientSession
    url: str
    signer: Signer

    async def post(self, key: str, kind: str, at: datetime, data: Mapping[str, Any]) -> Trouble | None:
        """`key` and `at` are the event's own, and the same at each attempt."""
        body, now = json.dumps({"type": kind, "timestamp": at.isoformat(), "data": data}), datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "idempotency-key": key,
            "webhook-id": key,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self.signer.sign(key, now, body),
        }
        try:
            async with self.session.post(
                self.url,
                data=body,
                headers=headers,
                allow_redirects=False,
                timeout=ClientTimeout(TIMEOUT),
                ssl=tls_context(),
            ) as response:
                return None if 200 <= response.status < 300 else _trouble(response, self.signer.setting)
        except (ClientError, OSError) as error:
            return Trouble(f"it could not be reached ({reason_of(error)})", reason_of(error))


def _trouble(response: ClientResponse, setting: str) -> Trouble:
    status = response.status
    hint = f" ({_HINTS[status].format(setting)})" if status in _HINTS else ""
    return Trouble(f"it answered {status}{hint}", f"HTTP {status}", status, retry_after(response.headers))
