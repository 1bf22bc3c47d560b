"""Finds what was written while the bot had no session."""

import asyncio
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

import discord
import structlog
from discord.utils import time_snowflake, utcnow

from adapters.discord.failures import calling_discord
from adapters.discord.hearing import from_a_person
from adapters.discord.notes import Notes
from adapters.discord.patience import Patience

log = structlog.get_logger()

# The inbox knows an id for seven days. The hour allows for clocks and for the backfill itself.
REACH = timedelta(days=7, hours=-1)
PAGE = 100
# Few enough to leave most of Discord's 50 requests a second to replies.
READERS = 4

Gap = tuple[discord.PartialMessageable, int]
"""A channel, and the id after which it is unread."""


class Backfill:
    def __init__(
        self,
        client: discord.Client,
        notes: Notes,
        listened: frozenset[int],
        patiently: Patience,
        desk: int | None,
    ) -> None:
        self._client = client
        self._notes = notes
        self._listened = listened
        self._patiently = patiently
        self._desk = desk
        self._started = time_snowflake(utcnow(), high=True)

    async def missed(self) -> list[discord.Message]:
        gaps = iter(await self._patiently(self._gaps) or ())
        found = await asyncio.gather(*(self._read(gaps) for _ in range(READERS)))
        return [message for messages in found for message in messages]

    async def keep_cursors(self) -> None:
        """Start a newly listed channel at the present, and keep a quiet one's cursor from expiring."""
        for channel in self._listened:
            await self._notes.guild_cursors.keep(channel, self._started)
        if self._desk:
            await self._notes.desk_cursors.keep(self._desk, self._started)

    async def _gaps(self) -> list[Gap]:
        await self.keep_cursors()
        cursors = await self._notes.guild_cursors.all()
        questions = await self._notes.askers.all()
        for guild in self._client.guilds:
            # A thread may have been started during the gap, and have no cursor yet.
            for thread in guild.threads:
                if thread.parent_id in self._listened:
                    cursors.setdefault(thread.id, cursors[thread.parent_id])
                elif thread.id in questions:
                    cursors.setdefault(thread.id, thread.id)
        for listed in self._listened:
            channel = self._client.get_channel(listed)
            if channel is None:
                log.warning("discord.channel_not_found", setting="OWED_DISCORD_CHANNELS", channel=listed)
            elif not isinstance(channel, discord.abc.Messageable):
                # A forum has threads, and no history of its own.
                del cursors[listed]
        if self._desk and (cursor := await self._notes.desk_cursors.get(self._desk)):
            # A desk may have a thousand threads, so only those that have moved are read.
            threads = [thread for guild in self._client.guilds for thread in guild.threads]
            moved = [
                each
                for each in threads
                if each.parent_id == self._desk and (each.last_message_id or 0) > cursor
            ]
            cursors |= dict.fromkeys([self._desk, *(each.id for each in moved)], cursor)
        kinds = {
            discord.ChannelType.text: cursors,
            discord.ChannelType.private: await self._notes.dm_cursors.all(),
        }
        horizon = time_snowflake(utcnow() - REACH)
        return [
            (self._client.get_partial_messageable(channel, type=kind), max(cursor, horizon))
            for kind, marks in kinds.items()
            for channel, cursor in marks.items()
        ]

    async def _read(self, gaps: Iterator[Gap]) -> list[discord.Message]:
        found: list[discord.Message] = []
        for channel, cursor in gaps:
            while page := await self._patiently(partial(_page, channel, cursor), channel=channel.id):
                found += filter(from_a_person, page)
                if len(page) < PAGE:
                    break
                cursor = page[-1].id
        return found


async def _page(channel: discord.PartialMessageable, after: int) -> list[discord.Message]:
    async with calling_discord():
        return [message async for message in channel.history(limit=PAGE, after=discord.Object(after))]
