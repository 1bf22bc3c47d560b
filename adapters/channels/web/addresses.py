"""Where a request comes from. Limits hold for that, since identities are free."""

import hmac
import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

import structlog
from aiohttp import web

Address = IPv4Address | IPv6Address

_WITH_A_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")

log = structlog.get_logger()


class Addresses:
    def __init__(self, key: bytes, proxies: Sequence[IPv4Network | IPv6Network]) -> None:
        self._key = key
        self._proxies = proxies
        self._has_warned = False

    def digest_of(self, request: web.Request) -> str:
        """The address itself is kept nowhere. One IPv6 subscriber has a whole /64."""
        client = self._client(request)
        subscriber = (
            IPv6Network((int(client), 64), strict=False) if isinstance(client, IPv6Address) else client
        )
        return hmac.new(self._key, f"address {subscriber}".encode(), "sha256").hexdigest()[:24]

    def _client(self, request: web.Request) -> Address | None:
        """Each proxy adds its caller at the end, and all that stands before that is the caller's claim."""
        client = _parsed(request.remote or "")
        hops = [hop for each in request.headers.getall("X-Forwarded-For", ()) for hop in each.split(",")]
        if hops and not self._is_proxy(client) and not self._has_warned:
            self._has_warned = True
            log.warning("web.proxy_not_listed", fix="If you use a proxy, list it in OWED_WEB_PROXIES.")
        while hops and self._is_proxy(client) and (caller := _parsed(hops.pop().strip())):
            client = caller
        return client

    def _is_proxy(self, address: Address | None) -> bool:
        return address is not None and any(address in each for each in self._proxies)


def _parsed(text: str) -> Address | None:
    found = _WITH_A_PORT.fullmatch(text)
    try:
        address = ip_address(found[1] or found[2] if found else text)
    except ValueError:
        return None
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address
