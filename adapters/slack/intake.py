"""Which messages are meant for the bot, and their way into the inbox."""

import asyncio
from weakref import WeakValueDictionary

from adapters.slack.api import Account, Json
from adapters.slack.incoming import from_event, from_press
from adapters.slack.markup import mentions
from bot.messages import Message
from bot.platform import Bookmarks, Inbox

_THREADS = "slack-threads"


class Intake:
    def __init__(
        self, account: Account, channels: frozenset[str], inbox: Inbox, bookmarks: Bookmarks
    ) -> None:
        self._account = account
        self._channels = channels
        self._inbox = inbox
        self._bookmarks = bookmarks
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def event(self, event: Json) -> None:
        if message := from_event(event, self._account):
            named = event["type"] == "app_mention" or mentions(event.get("text") or "", self._account.user)
            await self._take(message, addressed=named)

    async def press(self, payload: Json) -> None:
        await self._take(from_press(payload, self._account), addressed=True)

    async def _take(self, message: Message, *, addressed: bool) -> None:
        # Deliveries run side by side, and a person's second message must not overtake the first.
        async with self._queues.setdefault(message.person, asyncio.Lock()):
            everything_heard = message.private or message.place["channel"] in self._channels
            if everything_heard or await self._follow(message, addressed=addressed):
                await self._inbox.accept(message)

    async def _follow(self, message: Message, *, addressed: bool) -> bool:
        """Whether this person is talking to the bot in this thread. If so, remember it."""
        place = message.place
        name = f"{place['channel']}:{place['thread']}:{message.person}"
        is_reply = place["thread"] != place["ts"]
        if addressed or (is_reply and await self._bookmarks.marked(_THREADS, name)):
            await self._bookmarks.mark(_THREADS, name, place["ts"])
            return True
        return False
