"""Who a visitor is: a name, signed. It travels in a header, so it needs no cookie.

A guest's name is random. A customer's is a keyed digest of their account, a hyphen, and a random part for
the browser, so that each browser is signed out by itself.
"""

import hmac
import re
import secrets
import time
from datetime import timedelta

from aiohttp import web

from adapters.redis.database import Database

RENEWED_AFTER = 3600
"""Seconds. A visitor who keeps coming back keeps their conversation."""

_BEARER = re.compile(r"Bearer ((?:[0-9a-f]{32}-)?[0-9a-f]{20})\.([0-9]{1,11})\.([0-9a-f]{64})")


def is_customer(person: str) -> bool:
    return bool(re.fullmatch(r"web:[0-9a-f]{32}", person))


class Tokens:
    def __init__(self, key: bytes, life: timedelta, database: Database) -> None:
        self._key = key
        self._life = life
        self._database = database

    def new(self) -> str:
        return self._token(secrets.token_hex(10))

    def new_for(self, account: str) -> str:
        return self._token(f"{self._digest(account)}-{secrets.token_hex(10)}")

    def person_for(self, account: str) -> str:
        return f"web:{self._digest(account)}"

    async def person_of(self, request: web.Request) -> str | None:
        if not (found := _BEARER.fullmatch(request.headers.get("Authorization", ""))):
            return None
        name, issued, signature = found.groups()
        is_good = hmac.compare_digest(signature, self._signature(name, issued))
        if not is_good or time.time() - int(issued) > self._life.total_seconds():
            return None
        return None if await self.has_left(f"web:{name}") else f"web:{name.partition('-')[0]}"

    def renewed(self, request: web.Request) -> str | None:
        """For a request whose token is good: its successor, if it is time for one."""
        found = _BEARER.fullmatch(request.headers["Authorization"])
        return self._token(found[1]) if found and time.time() - int(found[2]) > RENEWED_AFTER else None

    async def revoke(self, request: web.Request) -> None:
        """For a request whose token is good: that token, and those that it renewed or is renewed by."""
        if found := _BEARER.fullmatch(request.headers["Authorization"]):
            await self._database.redis.set(self._database.key("left", f"web:{found[1]}"), 1, ex=self._life)

    async def has_left(self, person: str) -> bool:
        """Never true of a customer, who can sign in again."""
        return bool(await self._database.redis.exists(self._database.key("left", person)))

    def _digest(self, account: str) -> str:
        return hmac.new(self._key, f"account {account}".encode(), "sha256").hexdigest()[:32]

    def _token(self, name: str) -> str:
        issued = str(int(time.time()))
        return f"{name}.{issued}.{self._signature(name, issued)}"

    def _signature(self, name: str, issued: str) -> str:
        return hmac.new(self._key, f"token {name} {issued}".encode(), "sha256").hexdigest()
