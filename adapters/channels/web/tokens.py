"""Who a visitor is: a random name, signed. It travels in a header, so it needs no cookie."""

import hmac
import re
import secrets
import time
from datetime import timedelta

from aiohttp import web

from adapters.redis.database import Database

RENEWED_AFTER = 3600
"""Seconds. A visitor who keeps coming back keeps their conversation."""

_BEARER = re.compile(r"Bearer ([0-9a-f]{20})\.([0-9]{1,11})\.([0-9a-f]{64})")


class Tokens:
    def __init__(self, key: bytes, life: timedelta, database: Database) -> None:
        self._key = key
        self._life = life
        self._database = database

    def new(self) -> str:
        return self._token(secrets.token_hex(10))

    async def person_of(self, request: web.Request) -> str | None:
        if not (found := _BEARER.fullmatch(request.headers.get("Authorization", ""))):
            return None
        name, issued, signature = found.groups()
        is_good = hmac.compare_digest(signature, self._signature(name, issued))
        if not is_good or time.time() - int(issued) > self._life.total_seconds():
            return None
        return None if await self.has_left(f"web:{name}") else f"web:{name}"

    def renewed(self, request: web.Request) -> str | None:
        """For a request whose token is good: its successor, if it is time for one."""
        found = _BEARER.fullmatch(request.headers["Authorization"])
        return self._token(found[1]) if found and time.time() - int(found[2]) > RENEWED_AFTER else None

    async def revoke(self, person: str) -> None:
        await self._database.redis.set(self._database.key("left", person), 1, ex=self._life)

    async def has_left(self, person: str) -> bool:
        return bool(await self._database.redis.exists(self._database.key("left", person)))

    def _token(self, name: str) -> str:
        issued = str(int(time.time()))
        return f"{name}.{issued}.{self._signature(name, issued)}"

    def _signature(self, name: str, issued: str) -> str:
        return hmac.new(self._key, f"token {name} {issued}".encode(), "sha256").hexdigest()
