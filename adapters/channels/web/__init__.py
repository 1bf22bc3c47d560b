"""A chat on the company's own site. There is no platform: Owed serves the page and keeps the history."""

from collections.abc import AsyncIterator

from adapters.channels.gateway import Channel, Gateway, Wiring
from adapters.finding import Finding
from adapters.settings import Settings


def _is_set_up(settings: Settings) -> bool:
    return bool(settings.owed_web_secret)


def _gateway(wiring: Wiring) -> Gateway:
    from adapters.channels.web.gateway import Web

    return Web(wiring.settings, wiring.inbox, wiring.database)


def _diagnose(settings: Settings) -> AsyncIterator[Finding]:
    from adapters.channels.web.diagnosis import diagnose

    return diagnose(settings)


CHANNEL = Channel("web", ("OWED_WEB_SECRET",), _is_set_up, _gateway, _diagnose, is_public=True)
