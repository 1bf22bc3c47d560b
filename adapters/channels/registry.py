"""The channels that `owed serve` can run. A new one is a folder, and a line here."""

from importlib import import_module

from adapters.channels.gateway import Channel
from adapters.settings import Settings

FOLDERS = [
    "adapters.channels.slack",
    "adapters.channels.discord",
    "adapters.channels.web",
]


def channels() -> dict[str, Channel]:
    found: list[Channel] = [import_module(folder).CHANNEL for folder in FOLDERS]
    return {channel.name: channel for channel in found}


def channels_set_up(settings: Settings) -> dict[str, Channel]:
    return {name: channel for name, channel in channels().items() if channel.is_set_up(settings)}


def token_choices() -> list[str]:
    """For each channel, what to set so that it runs."""
    return [" and ".join(channel.tokens) for channel in channels().values()]
