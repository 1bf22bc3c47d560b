"""Puts what a visitor sends in the inbox. A request is answered only once it is there (G8)."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime

from adapters.channels.menu import as_one
from adapters.channels.web.failures import Refused
from adapters.channels.web.files import keep
from adapters.channels.web.incoming import Upload, Visitor, Written
from adapters.channels.web.rate_limits import RateLimits
from adapters.redis import places
from adapters.redis.cases import Cases
from adapters.redis.history import History
from adapters.redis.memory import spending
from bot.change import token_for
from bot.identity.linking import link_in
from bot.messages import MAX_FILE, Button, Message
from bot.ports import Inbox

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
        link_key: bytes,
    ) -> None:
        self._link_key = link_key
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

    async def link(self, visitor: Visitor, code: str) -> None:
        """A site passes a code with each page. The visitor did not send it, so is not told of a bad one."""
        if (await self._cases.view(visitor.person)).conversation.account:
            return
        message = await self._counted(visitor, f"link:{token_for(code)}", {})
        link = link_in(code, self._link_key or None, message.sent_at)
        if link is None or await self._cases.is_done(spending(link)):
            raise Refused(400, "the link code has expired, was used, or is not signed with OWED_LINK_SECRET")
        await self._inbox.accept(replace(message, text=code))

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
