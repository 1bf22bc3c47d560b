"""One attempt to put an agent's file in a customer's DM.

Slack accepts a file at once and shows it some seconds later, if it does at all. So an attempt ends only
when the file is seen there, which also keeps the next post behind it.
"""

import structlog

from adapters.channels.desk.pace import Pace
from adapters.channels.slack.client import POST_GAP, Client
from adapters.channels.slack.failures import call
from adapters.channels.slack.files import share, stage
from bot.messages import Post
from bot.ports import Bookmarks, Check, Fetch, Undeliverable

_SHELF = "slack-files"
_WAITS = (0, 1, 1, 2, 2, 4, 5, 15, 30)
"""Seconds before each look for a file."""

log = structlog.get_logger()


class FileSender:
    def __init__(self, client: Client, bookmarks: Bookmarks, pace: Pace) -> None:
        self._client = client
        self._bookmarks = bookmarks
        self._pace = pace

    async def send(
        self, post: Post, fetch: Fetch, channel: str, thread: str | None, *, again: bool, check: Check
    ) -> None:
        if again and await self._has_arrived(post):
            return
        file = await stage(self._client, post.text, await fetch())
        async with self._pace.lane(f"slack:{channel}", POST_GAP):
            await check()
            # A file carries no key of ours, so it is by Slack's that the next attempt finds it.
            await self._bookmarks.mark(_SHELF, post.person, f"{post.id} {file}")
            await share(self._client, file, post.text, channel, thread)
        if await self._appears(file) is False:
            raise Undeliverable("Slack took it, and has not shown it to the customer after a minute")

    async def _has_arrived(self, post: Post) -> bool:
        noted, _, file = (await self._bookmarks.marked(_SHELF, post.person) or "").partition(" ")
        return noted == post.id and bool(await self._appears(file))

    async def _appears(self, file: str) -> bool | None:
        """None if Slack will not say."""
        for wait in _WAITS:
            await self._pace.sleep(wait)
            try:
                found = (await call(self._client.files_info(file=file)))["file"]
            except Undeliverable as error:
                log.warning("slack file not looked up", reason=str(error))
                return None
            if found.get("shares") or found.get("ims"):
                return True
        return False
