"""Which messages are meant for the bot or the desk. One that is given twice takes effect once."""

import asyncio
from weakref import WeakValueDictionary

from adapters.channels.slack.bookmarks import SlackBookmarks
from adapters.channels.slack.client import Client
from adapters.channels.slack.files import with_files_described
from adapters.channels.slack.incoming import Arrival
from adapters.channels.slack.people import Bots
from adapters.channels.slack.staff import Staff
from bot.messages import Message
from bot.ports import Inbox


class Router:
    def __init__(
        self,
        client: Client,
        channels: frozenset[str],
        inbox: Inbox,
        bookmarks: SlackBookmarks,
        staff: Staff | None,
    ) -> None:
        self._client = client
        self._bots = Bots(client)
        self._channels = channels
        self._inbox = inbox
        self._bookmarks = bookmarks
        self._staff = staff
        self._posts: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def is_at_desk(self, message: Message) -> bool:
        return self._staff is not None and message.place["channel"] == self._staff.channel

    async def route(self, arrival: Arrival) -> None:
        message = arrival.message
        if self._staff and self.is_at_desk(message):
            if not await self._is_from_a_bot(arrival):
                await self._at_desk(self._staff, arrival)
            return
        is_heard = (
            message.private or message.place["channel"] in self._channels or await self._follow(arrival)
        )
        if is_heard and not await self._is_from_a_bot(arrival):
            await self._bookmarks.note_conversation(message)
            await self._inbox.accept(await with_files_described(self._client, message))

    async def _is_from_a_bot(self, arrival: Arrival) -> bool:
        return arrival.through_app and await self._bots.include(arrival.message.person)

    async def _at_desk(self, staff: Staff, arrival: Arrival) -> None:
        message = arrival.message
        if message.button is not None:
            await staff.hear(arrival)
            return
        # The desk knows only what it has carried out. A command that it refused might pass a second time.
        async with self._posts.setdefault(arrival.changes or message.id, asyncio.Lock()):
            if arrival.changes:
                await staff.hear_change(arrival)
            elif not await self._bookmarks.is_desk_post_heard(message):
                await staff.hear(arrival)
                await self._bookmarks.note_desk_post(message)

    async def _follow(self, arrival: Arrival) -> bool:
        """Whether this person was talking to the bot in this thread by then. If so, remember it."""
        message, ts = arrival.message, arrival.message.place["ts"]
        if not (arrival.addressed or message.is_edit) and message.place["thread"] == ts:
            return False
        since = await self._bookmarks.followed_since(message)
        if since and float(since) <= float(ts):
            await self._bookmarks.follow(message, since)
            return True
        if arrival.addressed:
            await self._bookmarks.follow(message, ts)
        return arrival.addressed
