"""One attempt to deliver a post."""

from functools import partial

import structlog
from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.api import Account, call
from adapters.slack.layout import parts
from bot.messages import Place, Post
from bot.platform import SendLater, Undeliverable

# Slack drops metadata whose type has a dot in it.
_METADATA_TYPE = "owed_post"
_PAGES_SEARCHED = 5

log = structlog.get_logger()


class Sender:
    def __init__(self, client: AsyncWebClient, account: Account) -> None:
        self._client = client
        self._account = account

    async def send(self, post: Post, *, again: bool) -> None:
        place = post.place
        if place and (not post.private or "direct" in place):
            await self._post(post, place["channel"], place.get("thread"), again=again)
            return
        user = post.person.rpartition(":")[2]
        try:
            opened = await call(self._client.conversations_open(users=user))
            await self._post(post, opened["channel"]["id"], None, again=again)
        except Undeliverable as error:
            if not place:
                raise
            log.info("slack DM refused", post=post.id, reason=str(error))
            await self._whisper(post, user)

    async def _post(self, post: Post, channel: str, thread: str | None, *, again: bool) -> None:
        arrived = await self._arrived(post, channel, thread) if again else set()
        for number, part in enumerate(parts(post)):
            if (key := f"{post.id}-{number}") not in arrived:
                await call(
                    self._client.chat_postMessage(
                        channel=channel,
                        thread_ts=thread,
                        metadata={"event_type": _METADATA_TYPE, "event_payload": {"part": key}},
                        unfurl_links=False,
                        unfurl_media=False,
                        **part,
                    )
                )

    async def _arrived(self, post: Post, channel: str, thread: str | None) -> set[str]:
        """The parts known to be there. One that cannot be found is posted again: better twice than never."""
        client = self._client
        read = partial(client.conversations_replies, ts=thread) if thread else client.conversations_history
        oldest, cursor = post.place.get("ts"), None
        keys: set[str] = set()
        for _ in range(_PAGES_SEARCHED):
            try:
                page = await call(
                    read(channel=channel, oldest=oldest, cursor=cursor, limit=200, include_all_metadata=True)
                )
            except (SendLater, Undeliverable) as error:
                log.warning("slack post may be repeated", post=post.id, reason=str(error))
                break
            for message in page.get("messages") or ():
                metadata = message.get("metadata", {})
                if (
                    message.get("bot_id") == self._account.bot
                    and metadata.get("event_type") == _METADATA_TYPE
                ):
                    keys.add(metadata.get("event_payload", {}).get("part"))
            if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
                break
        return keys

    async def _whisper(self, post: Post, user: str) -> None:
        channel, thread = post.place["channel"], await self._started_thread(post.place)
        for part in parts(post):
            await call(self._client.chat_postEphemeral(channel=channel, user=user, thread_ts=thread, **part))

    async def _started_thread(self, place: Place) -> str | None:
        """Slack accepts an ephemeral message for a thread with no replies yet, and never shows it."""
        thread = place["thread"]
        if thread != place["ts"]:
            return thread
        try:
            page = await call(
                self._client.conversations_replies(channel=place["channel"], ts=thread, limit=2)
            )
        except (SendLater, Undeliverable):
            return None
        return thread if len(page.get("messages") or ()) > 1 else None
