"""The two ways in which a client reaches the proxy."""

import socket
from contextlib import suppress
from ipaddress import ip_address

import structlog
import uvicorn
from mcp.server import Server
from mcp.server.auth.settings import AuthSettings
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import AnyHttpUrl

from adapters.mcp.tokens import Tokens
from adapters.reasons import reason_of
from adapters.settings import SettingError, Settings, reveal

MAX_BODY = 1 << 20
LOOPBACK = ("127.0.0.1", "localhost", "[::1]")

log = structlog.get_logger()


async def over_stdio(server: Server) -> None:
    """Until the client closes its end. Meanwhile the SDK sends anything else that is printed to stderr."""
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def is_local(settings: Settings) -> bool:
    """Whether only this machine is meant to reach the port."""
    with suppress(ValueError):
        return not settings.owed_mcp_names and ip_address(settings.owed_mcp_host).is_loopback
    return not settings.owed_mcp_names and settings.owed_mcp_host == "localhost"


async def over_http(server: Server, settings: Settings, port: int, grace: float) -> None:
    """Until a signal, after which calls have `grace` seconds to end."""
    names = [*LOOPBACK, *settings.owed_mcp_names]
    # No origin is allowed, so no web page can call it: not even one that is served from this machine.
    security = TransportSecuritySettings(allowed_hosts=[*names, *(f"{each}:*" for each in names)])
    secret = reveal(settings.owed_mcp_secret)
    # The SDK wants an issuer, but shows it only to those who run an OAuth server.
    auth = AuthSettings(issuer_url=AnyHttpUrl("http://localhost"), resource_server_url=None)
    app = server.streamable_http_app(
        max_request_body_size=MAX_BODY,
        transport_security=security,
        auth=auth if secret else None,
        token_verifier=Tokens(secret) if secret else None,
    )
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=int(grace) + 1)
    with _listening(settings.owed_mcp_host, port) as listener:
        log.info("mcp.listening", host=settings.owed_mcp_host, port=listener.getsockname()[1])
        await uvicorn.Server(config).serve([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SettingError(f"cannot listen on port {port} of {host}: {reason_of(error)}") from None
