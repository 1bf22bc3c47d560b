"""Whoever can reach the playground can be any customer or agent, so only its own pages may."""

import os
import socket

from aiohttp import web
from aiohttp.typedefs import Handler

from policy import InputError

HOST = "127.0.0.1"
_NAMES = (HOST, "localhost")
_PAGES = ("/", "/chat")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)


def bound(port: int) -> socket.socket:
    """It listens from now on, so a browser that comes early waits and is not turned away."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise InputError(f"cannot listen on {HOST}:{port}: {reason}; name another with --port") from None


def guarded_app(port: int) -> web.Application:
    hosts = {f"{name}:{port}" for name in _NAMES} | set(_NAMES if port == 80 else ())

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.headers.get("Host", "").lower() not in hosts:
            raise web.HTTPForbidden(text=f"The playground answers only at http://{HOST}:{port}/\n")
        if _is_from_elsewhere(request):
            raise web.HTTPForbidden(text="The playground takes no request from another site's page.\n")
        return await handler(request)

    app = web.Application(middlewares=[guard])
    app.on_response_prepare.append(_protect)
    return app


def _is_from_elsewhere(request: web.Request) -> bool:
    headers, own = request.headers, f"http://{request.host.lower()}"
    if headers.get("Origin", own).lower() != own:
        return True
    is_link = (
        request.method == "GET"
        and request.path in _PAGES
        and (headers.get("Sec-Fetch-Mode"), headers.get("Sec-Fetch-Dest")) == ("navigate", "document")
    )
    return headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin") and not is_link


async def _protect(request: web.Request, response: web.StreamResponse) -> None:
    """The chat's routes bring a policy of their own."""
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["X-Frame-Options"] = "SAMEORIGIN"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
