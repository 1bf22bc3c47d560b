"""One attempt to deliver a post."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import structlog
from slack_sdk.web.async_client import AsyncWebClient

from adapters.channels.desk.pace import Pace
from adapters.channels.slack.blocks import parts
from adapters.channels.slack.client import POST_GAP, Account
from adapters.channels.slack.failures import RateLimited, call
from adapters.channels.slack.file_sender import FileSender
from adapters.channels.slack.places import user_of
from adapters.channels.slack.receipts import marked, marks_since
from bot.messages import Place, Post
from bot.ports import Check, Fetch, SendLater, Undeliverable

_DMS_KEPT = 10_000

log = structlog.get_logger()


@dataclass(slots=True)
class _Attempt:
    """How far a post has come."""

    post: Post
    is_unsure: bool
    """Whether more may have arrived than is noted here."""
    arrived: set[str] = field(default_factory=set)
    whispered: int = 0


class Sender:
    def __init__(self, client: AsyncWebClient, account: Account, pace: Pace, files: FileSender) -> None:
        self._files = files
        self._client = client
        self._account = account
        self._pace = pace
        self._dms: dict[str, str] = {}
        # After a 429 it is certain what has arrived, and a search would meet a lower limit than posts have.
        # That holds for the task that got the 429, since no other sends the post while it keeps the ticket.
        self._limited: WeakKeyDictionary[asyncio.Task[object], _Attempt] = WeakKeyDictionary()

    async def send(self, post: Post, *, again: bool, check: Check) -> None:
        task = asyncio.current_task()
        assert task
        attempt = self._limited.pop(task, None)
        if attempt is None or attempt.post.id != post.id:
            attempt = _Attempt(post, again)
        try:
            await self._send(attempt, check)
        except RateLimited:
            self._limited[task] = attempt
            raise

    async def send_file(self, post: Post, fetch: Fetch, *, again: bool, check: Check) -> None:
        """By DM or not at all: an ephemeral message holds no file, and one in a channel is everyone's."""
        if "direct" in post.place:
            channel, thread = post.place["channel"], post.place.get("thread")
        else:
            channel, thread = await self._dm(user_of(post.person)), None
        await self._files.send(post, fetch, channel, thread, again=again, check=check)

    async def _send(self, attempt: _Attempt, check: Check) -> None:
        post, place = attempt.post, attempt.post.place
        if place and (not post.private or "direct" in place):
            await self._post(attempt, place["channel"], place.get("thread"), check)
            return
        user = user_of(post.person)
        try:
            await self._post(attempt, await self._dm(user), None, check)
        except Undeliverable as error:
            self._dms.pop(user, None)
            if not place:
                raise
            log.warning("slack DM refused", post=post.id, reason=str(error))
            await self._whisper(attempt, user, check)

    async def _dm(self, user: str) -> str:
        if user not in self._dms:
            opened = await call(self._client.conversations_open(users=user))
            if len(self._dms) >= _DMS_KEPT:
                self._dms.clear()
            self._dms[user] = opened["channel"]["id"]
        return self._dms[user]

    async def _post(self, attempt: _Attempt, channel: str, thread: str | None, check: Check) -> None:
        client, post = self._client, attempt.post
        if attempt.is_unsure:
            attempt.arrived.update(
                await marks_since(client, self._account, channel, thread, post.place.get("ts"))
            )
            attempt.is_unsure = False
        for number, part in enumerate(parts(post)):
            if (key := f"{post.id}-{number}") not in attempt.arrived:
                async with self._pace.lane(f"slack:{channel}", POST_GAP):
                    await check()
                    await call(
                        client.chat_postMessage(channel=channel, thread_ts=thread, **marked(key), **part)
                    )
                attempt.arrived.add(key)

    async def _whisper(self, attempt: _Attempt, user: str, check: Check) -> None:
        post = attempt.post
        channel, thread = post.place["channel"], await self._started_thread(post.place)
        for part in parts(post)[attempt.whispered :]:
            await check()
            await call(self._client.chat_postEphemeral(channel=channel, user=user, thread_ts=thread, **part))
            attempt.whispered += 1

    async def _started_thread(self, place: Place) -> str | None:
        """Slack accepts an ephemeral message for a thread with no replies yet, and never shows it."""
        thread = place["thread"]
        if thread != place["ts"]:
            return thread
        try:
            page = await call(
                self._client.conversations_replies(channel=place["channel"], ts=thread, limit=2)
            )
        except (SendLater, Undeliverable) as error:
            log.warning("slack thread not read", channel=place["channel"], reason=str(error))
            return None
        return thread if len(page.get("messages") or ()) > 1 else None
