"""Discord, through discord.py."""

from collections.abc import AsyncIterator

from adapters.channels.gateway import Channel, Gateway, Wiring
from adapters.finding import Finding
from adapters.settings import Settings


def _is_set_up(settings: Settings) -> bool:
    return bool(settings.discord_token)


def _gateway(wiring: Wiring) -> Gateway:
    from adapters.channels.discord.gateway import Discord

    return Discord(
        wiring.settings,
        wiring.inbox,
        wiring.bookmarks,
        wiring.handler,
        pace=wiring.pace,
        is_alone=wiring.is_alone,
        second_thoughts=wiring.second_thoughts,
    )


def _diagnose(settings: Settings) -> AsyncIterator[Finding]:
    from adapters.channels.discord.diagnosis import diagnose

    return diagnose(settings)


CHANNEL = Channel("discord", ("DISCORD_TOKEN",), _is_set_up, _gateway, _diagnose)
