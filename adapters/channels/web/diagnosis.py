"""What `owed doctor` says of the web chat. It opens no connection."""

from collections.abc import AsyncIterator

from yarl import URL

from adapters.finding import Finding, failed, fine, warned
from adapters.settings import Settings, reveal

_LOOPBACK = ("localhost", "127.0.0.1")


async def diagnose(settings: Settings) -> AsyncIterator[Finding]:
    host, port, origins = settings.owed_web_host, settings.owed_web_port, sorted(settings.owed_web_origins)
    if port and port == settings.owed_http_port:
        yield failed(
            f"the chat and /metrics both want port {port}",
            "Give OWED_WEB_PORT a port of its own, as it is public.",
        )
    else:
        yield fine(f"the chat listens on {host}:{port}, which serves nothing else")
    if reveal(settings.owed_web_secret) == reveal(settings.owed_link_secret):
        yield warned(
            "OWED_WEB_SECRET is also OWED_LINK_SECRET, so your site could open any visitor's chat",
            "Give it a value of its own.",
        )
    if origins:
        yield fine(f"it may be embedded by {', '.join(origins)}")
    else:
        yield warned("no site may embed it, so only /chat works", "List your sites in OWED_WEB_ORIGINS.")
    for each in origins:
        if URL(each).scheme == "http" and URL(each).host not in _LOOPBACK:
            yield warned(f"{each} has no TLS, so a visitor's token can be stolen there", "Serve it by https.")
    if settings.owed_web_proxies:
        yield fine(f"X-Forwarded-For is believed from {', '.join(map(str, settings.owed_web_proxies))}")
    else:
        yield warned(
            "no proxy is listed, so all visitors who come through one share one address's limits",
            "List the proxy that ends TLS in OWED_WEB_PROXIES.",
        )
