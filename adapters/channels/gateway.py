"""What `owed serve` and `owed doctor` need of a channel."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Protocol

from aiohttp import web

from adapters.channels.desk.pace import Pace
from adapters.finding import Finding
from adapters.redis.database import Database
from adapters.settings import Settings
from bot.desk.command_handler import CommandHandler
from bot.desk.second_thoughts import SecondThoughts
from bot.ports import Board, Bookmarks, CustomerPlatform, Inbox, Platform

BACKFILL_REACH = timedelta(days=7, hours=-1)
"""The inbox knows an id for seven days. The hour allows for clocks and for the backfill itself."""


class Gateway(Platform, CustomerPlatform, Protocol):
    name: str
    """Its channel's."""
    board: Board | None
    """The staff channel, if it is on this platform. It is there once `open` has returned."""

    async def open(self) -> None:
        """Sign in, so that it can send. Raises `SettingError` if a token is missing or refused."""

    async def close(self) -> None:
        """Release everything, whether or not `open` succeeded."""

    async def listen(self) -> None:
        """Feed the inbox until cancelled, reconnecting as needed."""

    def routes(self) -> Sequence[web.RouteDef]:
        """The HTTP routes on which the platform calls us, if any."""

    def health(self) -> Mapping[str, bool | float | str | None]:
        """`ok`, and `last_frame_age`: seconds since the socket last delivered anything, if there is one."""


@dataclass(frozen=True, slots=True)
class Wiring:
    """What a gateway is made with."""

    settings: Settings
    inbox: Inbox
    bookmarks: Bookmarks
    handler: CommandHandler
    pace: Pace
    database: Database
    """For a channel that has no platform to keep its conversations."""
    is_alone: bool = True
    """Whether the process has no other platform. If it has, a failure to sign in must not end it."""
    second_thoughts: SecondThoughts | None = None


@dataclass(frozen=True, slots=True)
class Channel:
    """A channel's folder gives one as `CHANNEL`. Only `gateway` and `diagnose` import the platform's SDK."""

    name: str
    """Its role in `--only`, and the first part of its people's identities."""
    tokens: tuple[str, ...]
    """The settings that a newcomer is told to set. It cannot run without the first."""
    is_set_up: Callable[[Settings], bool]
    """Any one of its tokens counts, so that a missing one is named and not passed over."""
    gateway: Callable[[Wiring], Gateway]
    diagnose: Callable[[Settings], AsyncIterator[Finding]]
    is_public: bool = False
    """Anyone may call its routes, so they get a port of their own, from `OWED_<NAME>_HOST` and `_PORT`."""
