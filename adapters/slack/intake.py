"""Which messages are meant for the bot, and their way into the inbox."""

import asyncio
from weakref import WeakValueDictionary

from adapters.slack.api import Account, Json
from adapters.slack.incoming import from_event, from_press
from adapters.slack.markup import mentions
from adapters.slack.staff import Staff
from bot.messages import Message
from bot.platform import Bookmarks, Inbox

_THREADS = "slack-threads"


class Intake:
    def __init__(
        self,
        account: Account,
        channels: frozenset[str],
        inbox: Inbox,
        bookmarks: Bookmarks,
        staff: Staff | None,
    ) -> None:
        self._account = account
        self._channels = channels
        self._inbox = inbox
        self._bookmarks = bookmarks
        self._staff = staff
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def event(self, event: Json) -> None:
        # A mention in the staff channel comes as a message as well.
        is_twin = (
            event.get("type") == "app_mention" and self._staff and event.get("channel") == self._staff.channel
        )
        if not is_twin and (message := from_event(event, self._account)):
            named = event["type"] == "app_mention" or mentions(event.get("text") or "", self._account.user)
            await self._take(message, addressed=named)

    async def press(self, payload: Json) -> None:
        await self._take(from_press(payload, self._account), addressed=True)

    async def _take(self, message: Message, *, addressed: bool) -> None:
        if self._staff and message.place["channel"] == self._staff.channel:
            await self._staff.hear(message)
            return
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
