"""Discord, through discord.py."""

from adapters.discord.gateway import Discord

__all__ = ["Discord"]
