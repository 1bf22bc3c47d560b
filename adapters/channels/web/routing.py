"""The API under `/chat/`, which only the chat's own page can call."""

from collections.abc import Awaitable, Callable
from functools import partial
from urllib.parse import unquote

from aiohttp import web
from aiohttp.typedefs import Handler
from redis.exceptions import RedisError

from adapters.channels.web.accounts import Accounts
from adapters.channels.web.addresses import Addresses
from adapters.channels.web.connection import Connections
from adapters.channels.web.failures import Refused
from adapters.channels.web.files import as_download
from adapters.channels.web.incoming import Poll, SignIn, Upload, Visitor, Written, body_of, checked
from adapters.channels.web.intake import Intake
from adapters.channels.web.rate_limits import RateLimits
from adapters.channels.web.tokens import Tokens
from adapters.redis.history import History

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_BAD_TOKEN = "the token is wrong, has expired, or was signed out"

Route = Callable[[web.Request, str], Awaitable[web.Response]]
"""It is given the digest of the caller's address."""


class Api:
    def __init__(
        self,
        tokens: Tokens,
        accounts: Accounts,
        addresses: Addresses,
        rates: RateLimits,
        intake: Intake,
        connections: Connections,
        history: History,
    ) -> None:
        self._tokens = tokens
        self._accounts = accounts
        self._addresses = addresses
        self._rates = rates
        self._intake = intake
        self._connections = connections
        self._history = history

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/chat/visitor", self._guarded(self._arrive)),
            web.delete("/chat/visitor", self._guarded(self._leave)),
            web.post("/chat/link", self._guarded(self._link)),
            web.post("/chat/messages", self._guarded(self._write)),
            web.get("/chat/messages", self._guarded(self._read)),
            web.post("/chat/files/{id}", self._guarded(self._upload)),
            web.get("/chat/files/{id:[A-Za-z0-9]+}", self._guarded(self._download)),
        ]

    def _guarded(self, route: Route) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            try:
                response = await self._within_limits(request, route)
            except Refused as refusal:
                wait = {"Retry-After": str(refusal.after)} if refusal.after else {}
                response = web.json_response({"error": str(refusal)}, status=refusal.status, headers=wait)
            except RedisError:
                response = web.json_response({"error": "the chat is unavailable for now"}, status=503)
            response.headers.update(_HEADERS)
            return response

        return handle

    async def _within_limits(self, request: web.Request, route: Route) -> web.Response:
        # No other site's page can set this header, since nothing here answers a CORS preflight.
        # It comes first, or such a page could use up the limits of whoever looks at it.
        if "Authorization" not in request.headers:
            raise Refused(401, "give a token as Authorization: Bearer TOKEN, or just Bearer to get one")
        address = self._addresses.digest_of(request)
        await self._rates.count("requests", address)
        async with self._rates.connection(address):
            return await route(request, address)

    async def _visitor(self, request: web.Request, address: str) -> Visitor:
        person = await self._tokens.person_of(request)
        if person is None or await self._accounts.is_astray(person):
            raise Refused(401, _BAD_TOKEN)
        return Visitor(person, address)

    async def _arrive(self, request: web.Request, address: str) -> web.Response:
        await self._rates.count("visitors", address)
        return web.json_response({"token": self._tokens.new()})

    async def _leave(self, request: web.Request, address: str) -> web.Response:
        # Even one whose conversation is astray, or the account's next sign-in would make it good again.
        if await self._tokens.person_of(request) is None:
            raise Refused(401, _BAD_TOKEN)
        await self._tokens.revoke(request)
        return web.json_response({})

    async def _link(self, request: web.Request, address: str) -> web.Response:
        code = checked(SignIn, await body_of(request)).code
        token = await self._accounts.sign_in(await self._tokens.person_of(request), code)
        return web.json_response({"token": token})

    async def _write(self, request: web.Request, address: str) -> web.Response:
        visitor = await self._visitor(request, address)
        await self._intake.message(visitor, checked(Written, await body_of(request)))
        return web.json_response({})

    async def _read(self, request: web.Request, address: str) -> web.Response:
        person, poll = (await self._visitor(request, address)).person, checked(Poll, dict(request.query))
        if poll.wait:
            await self._connections.wait(person, poll, lambda: request.transport is None)
            # They may have signed out meanwhile.
            await self._visitor(request, address)
        news = await self._connections.news(person, poll.after)
        return web.json_response(news | {"token": self._tokens.renewed(request)})

    async def _upload(self, request: web.Request, address: str) -> web.Response:
        visitor = await self._visitor(request, address)
        name = unquote(request.headers.get("File-Name", ""))
        upload = checked(Upload, {"id": request.match_info["id"], "name": name})
        await self._intake.file(visitor, upload, request.content_length, partial(body_of, request))
        return web.json_response({})

    async def _download(self, request: web.Request, address: str) -> web.Response:
        person = (await self._visitor(request, address)).person
        response = await as_download(self._history, person, request.match_info["id"])
        await self._rates.count("downloaded_bytes", address, response.content_length or 0)
        return response
