"""Carries events to the inbox, oldest first, and holds them for as long as it is down."""

import asyncio
import heapq
from datetime import datetime, timedelta
from functools import partial
from itertools import count
from typing import NamedTuple

import discord
import structlog

from adapters.channels.discord.backfill import Backfill
from adapters.channels.discord.bookmarks import CURSOR, DiscordBookmarks
from adapters.channels.discord.failures import calling_discord, calling_store
from adapters.channels.discord.incoming import (
    from_a_person,
    from_edit,
    from_event,
    from_press,
    is_addressed,
    is_withheld,
)
from adapters.channels.discord.places import person_of
from adapters.channels.discord.rate_limits import Retries
from adapters.channels.discord.routing import Room, Router
from adapters.channels.discord.staff import Staff
from adapters.reasons import reason_of
from bot.messages import Message
from bot.ports import Inbox

log = structlog.get_logger()

Event = discord.Message | discord.Interaction
RENEWAL = timedelta(days=1)


class Edit(NamedTuple):
    message: discord.Message


class Deletion(NamedTuple):
    """Discord does not say whose the message was."""

    message: discord.PartialMessage


class _Position(NamedTuple):
    id: int
    change: int = 0
    """An edit or a deletion has no id of its own, so it takes the last before its time, and a number."""


class Intake:
    def __init__(
        self,
        client: discord.Client,
        inbox: Inbox,
        bookmarks: DiscordBookmarks,
        listened: frozenset[int],
        staff: Staff | None,
    ) -> None:
        self._staff = staff
        self._inbox = inbox
        self._bookmarks = bookmarks
        self._retrying = Retries()
        self._client = client
        self._router = Router(client, bookmarks, listened)
        self._backfill = Backfill(
            client, bookmarks, listened, self._retrying, staff.channel if staff else None
        )
        self._events: dict[_Position, Event | Edit | Deletion] = {}
        # Ids grow with time, so a heap of them merges a backfill with what arrives meanwhile.
        self._order: list[_Position] = []
        self._changes = count(1)
        self._behind = False
        self._guilds_known = asyncio.Event()
        self._work = asyncio.Event()
        self._passed_at: datetime | None = None
        self._last_missed = 0
        self.caught_up = asyncio.Event()
        """Set while all that was written before this session is stored."""
        self._lacks_content = False
        """While set, no server's cursor moves, so that what is withheld is read once it can be."""

    @property
    def stalled(self) -> bool:
        return self._retrying.stalled

    def add(self, event: Event) -> None:
        self._queue(_Position(event.id), event)

    def add_change(self, change: Edit | Deletion, at: datetime) -> None:
        after = max(discord.utils.time_snowflake(at) - 1, change.message.id)
        self._queue(_Position(after, next(self._changes)), change)

    def _queue(self, position: _Position, event: Event | Edit | Deletion) -> None:
        if position not in self._events:
            self._events[position] = event
            heapq.heappush(self._order, position)
            self._work.set()

    def is_at_desk(self, channel: object) -> bool:
        ids = getattr(channel, "id", None), getattr(channel, "parent_id", None)
        return self._staff is not None and self._staff.channel in ids

    def session_began(self, *, lacks_content: bool) -> None:
        if self._lacks_content and not lacks_content:
            # The backfill brings those that were withheld, now with their text.
            self._events = {
                position: each
                for position, each in self._events.items()
                if not (isinstance(each, discord.Message) and each.guild and is_withheld(each))
            }
            self._order = sorted(self._events)
        self._lacks_content = lacks_content
        self.fell_behind()

    def fell_behind(self) -> None:
        """Hold everything until the gap is read, or a new message would move a cursor past it."""
        self._behind = True
        self._guilds_known.clear()
        self.caught_up.clear()
        self._work.set()

    def guilds_arrived(self) -> None:
        self._guilds_known.set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._renew_cursors())
            while True:
                if self._behind:
                    await self._guilds_known.wait()
                    self._behind = False
                    for message in await self._backfill.missed():
                        self.add(message)
                        self._last_missed = max(self._last_missed, message.id)
                elif self._order:
                    event = self._events.pop(heapq.heappop(self._order))
                    if isinstance(event, Edit | Deletion):
                        await self._retrying(partial(self._store_change, event, tasks), id=event.message.id)
                    else:
                        await self._retrying(partial(self._store, event, tasks), id=event.id)
                else:
                    self._work.clear()
                    await self._work.wait()
                    continue
                if not self._behind and not (self._order and self._order[0].id <= self._last_missed):
                    self.caught_up.set()

    async def _store(self, event: Event, tasks: asyncio.TaskGroup) -> None:
        user = event.author if isinstance(event, discord.Message) else event.user
        room = await self._router.room(event.channel, user.id)
        if (
            self._staff
            and room.guild
            and self._staff.channel in (getattr(event.channel, "id", None), room.parent)
        ):
            await self._at_desk(self._staff, event, room.guild, tasks)
        elif isinstance(event, discord.Message):
            await self._store_message(event, room)
        elif message := from_press(event, room):
            await self._accept(message)
            tasks.create_task(_acknowledge(event))

    async def _store_change(self, change: Edit | Deletion, tasks: asyncio.TaskGroup) -> None:
        """It moves no cursor, since history does not list it."""
        if isinstance(change, Edit):
            room = await self._router.room(change.message.channel, change.message.author.id)
            if not (self._staff and self._staff.channel in (change.message.channel.id, room.parent)):
                await self._store_edit(change.message, room)
                return
        elif not self.is_at_desk(self._client.get_channel(change.message.channel.id)):
            await self._store_deletion(change.message)
            return
        if self._staff and (answer := await self._staff.change(change.message)):
            tasks.create_task(self._staff.answer(change.message, answer))

    async def _store_edit(self, edited: discord.Message, room: Room) -> None:
        author, bot = edited.author.id, self._client.user
        if room.hears(author):
            was_heard = True
        elif room.parent is None:
            was_heard = await self._bookmarks.askers.get(edited.id) == author
        else:
            # A question within another's thread leaves no bookmark.
            was_heard = is_addressed(edited, room, bot)
        if was_heard and (message := from_edit(edited, room, bot)):
            await self._accept(message)

    async def _store_deletion(self, deleted: discord.PartialMessage) -> None:
        """Only where its writer is known: in a DM, in their private thread, or of a public question."""
        channel = deleted.channel
        assert isinstance(channel, discord.PartialMessageable)
        writer = await self._bookmarks.readers.get(channel.id) or await self._bookmarks.askers.get(deleted.id)
        if channel.guild_id is None:
            async with calling_discord():
                dm = await self._client.fetch_channel(channel.id)
            writer = dm.recipient.id if isinstance(dm, discord.DMChannel) and dm.recipient else None
        if writer:
            at = discord.utils.utcnow()
            await self._accept(
                Message(f"discord:{deleted.id}:deleted", person_of(writer), "", at, is_edit=True)
            )

    async def _at_desk(
        self, staff: Staff, event: Event, guild: discord.Guild, tasks: asyncio.TaskGroup
    ) -> None:
        if isinstance(event, discord.Message):
            answer = await staff.post(event, guild) if from_a_person(event) else None
            await self._bookmarks.desk_cursors.put(staff.channel, event.id)
        elif not (answer := await staff.press(event, guild)):
            tasks.create_task(_acknowledge(event))
        if answer:
            tasks.create_task(staff.answer(event, answer))

    async def _store_message(self, event: discord.Message, room: Room) -> None:
        channel, author = event.channel.id, event.author.id
        if message := from_event(event, room, self._client.user):
            if room.guild and room.parent is None:
                await self._bookmarks.askers.put(event.id, author)
            elif room.guild and room.reader == author:
                # Written again so that the thread stays theirs for as long as they use it.
                await self._bookmarks.readers.put(channel, author)
            elif room.asker == author:
                await self._bookmarks.askers.put(channel, author)
            await self._accept(message)
        if self._lacks_content:
            if not room.guild:
                await self._bookmarks.dm_cursors.put(channel, event.id)
            return
        if room.watched:
            cursors = self._bookmarks.guild_cursors if room.guild else self._bookmarks.dm_cursors
            await cursors.put(channel, event.id)
        # Once a minute, rather than a write for every message in every server.
        if self._passed_at is None or event.created_at - self._passed_at > timedelta(minutes=1):
            await self._bookmarks.elsewhere.put(CURSOR, event.id)
            self._passed_at = event.created_at

    async def _accept(self, message: Message) -> None:
        with calling_store():
            await self._inbox.accept(message)

    async def _renew_cursors(self) -> None:
        while True:
            await asyncio.sleep(RENEWAL.total_seconds())
            await self._retrying(self._backfill.keep_cursors)


async def _acknowledge(press: discord.Interaction) -> None:
    try:
        async with calling_discord():
            await press.response.defer()
    except Exception as error:
        # The press is stored and will be answered, whatever Discord shows under the button.
        log.warning("discord.press_not_acknowledged", reason=reason_of(error), press=press.id)
