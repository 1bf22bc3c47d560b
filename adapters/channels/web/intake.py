"""Puts what a visitor sends in the inbox. A request is answered only once it is there (G8)."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime

from adapters.channels.menu import as_one
from adapters.channels.web.failures import Refused
from adapters.channels.web.files import keep
from adapters.channels.web.incoming import Upload, Visitor, Written
from adapters.channels.web.rate_limits import RateLimits
from adapters.channels.web.tokens import is_customer
from adapters.redis import places
from adapters.redis.cases import Cases
from adapters.redis.history import History
from adapters.text import clean
from bot.identity.linking import has_code
from bot.messages import MAX_FILE, Button, Message
from bot.ports import Inbox
from bot.reading.codes import without_code
from bot.reading.commands import LinkAccount
from bot.reading.plain_talk import shortcut

LEAST_FILE = 4096
"""Bytes that even a tiny file counts for, since its keys take room too."""


class Intake:
    def __init__(
        self,
        inbox: Inbox,
        history: History,
        cases: Cases,
        rates: RateLimits,
        clock: Callable[[], datetime],
    ) -> None:
        self._inbox = inbox
        self._history = history
        self._cases = cases
        self._rates = rates
        self._clock = clock

    async def message(self, visitor: Visitor, written: Written) -> None:
        message = await self._counted(
            visitor, written.id, {places.HISTORY: written.id, places.SEEN: written.seen}
        )
        if written.post:
            press = await self._press(visitor.person, written.post, written.picks)
            await self._inbox.accept(replace(message, text=press.label, button=press.value))
        elif is_customer(visitor.person) and await self._changes_account(message, clean(written.text)):
            raise Refused(409, "this chat is one account's, and only the site signs a customer in or out")
        elif written.text.strip():
            await self._rates.count("written_bytes", visitor.address, len(written.text.encode()))
            await self._inbox.accept(replace(message, text=written.text))
        else:
            raise Refused(400, "the message is empty")

    async def file(
        self, visitor: Visitor, upload: Upload, size: int | None, read: Callable[[int], Awaitable[bytes]]
    ) -> None:
        """It is counted before it is read."""
        if not size or size > MAX_FILE:
            raise Refused(413, f"a file needs a Content-Length, of 1 to {MAX_FILE:,} bytes")
        message = await self._counted(visitor, upload.id, {places.HISTORY: upload.id})
        await self._rates.count("uploaded_bytes", visitor.address, max(size, LEAST_FILE))
        data = await read(size)
        if not await self._cases.is_done(message.id):
            await self._rates.make_room(max(size, LEAST_FILE))
            file = await keep(self._history, visitor.person, upload, data)
            await self._inbox.accept(replace(message, attachments=1, files=(file,)))

    async def _changes_account(self, message: Message, text: str) -> bool:
        """All who sign in to an account see its chat, so that must never hold another's records."""
        found, conversation = shortcut(text), (await self._cases.view(message.person)).conversation
        has_mailed_code = without_code(conversation, replace(message, text=text)) != text
        return has_code(text) or has_mailed_code or (found is not None and found.command == LinkAccount(None))

    async def _counted(self, visitor: Visitor, name: str, place: dict[str, str]) -> Message:
        """An empty message from them, if their address may send another."""
        person, address = visitor
        await self._rates.count("messages", address)
        await self._rates.count("daily_messages", address)
        return Message(
            f"{person}:{name}", person, "", self._clock(), place={places.ADDRESS: address, **place}
        )

    async def _press(self, person: str, post_id: str, picks: list[str]) -> Button:
        """Its words are the post's own, so that no agent is shown a "Yes" that was a press on "No"."""
        post = await self._history.post(person, post_id) or {}
        picked = [each for each in post.get("buttons", ()) if each["value"] in picks]
        press = as_one([Button(each["label"], each["value"]) for each in picked])
        if press is None or len(picked) != len(picks):
            raise Refused(400, "that post has no such button")
        return press
