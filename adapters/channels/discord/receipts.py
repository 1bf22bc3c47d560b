"""Tells how much of a post has arrived, once Discord has forgotten its nonces.

History does not show nonces, and the bot often says the same thing twice. So the last message sent
to each person is noted, and only a later one can be taken for a part of the post in hand.
"""

from collections.abc import Sequence

import discord
import structlog

from adapters.channels.discord.failures import calling_discord, calling_store
from adapters.channels.discord.places import Origin
from bot.messages import Post
from bot.ports import Bookmarks, SendLater, Undeliverable

log = structlog.get_logger()

SHELF = "discord:receipts"


class Receipts:
    def __init__(self, client: discord.Client, bookmarks: Bookmarks) -> None:
        self._client = client
        self._bookmarks = bookmarks

    async def note(self, post: Post, parts: int, last: discord.Message) -> None:
        with calling_store():
            await self._bookmarks.mark(SHELF, post.person, f"{post.id} {last.channel.id} {parts} {last.id}")

    async def arrived(
        self, post: Post, parts: Sequence[str], channel: discord.PartialMessageable, *, shared: bool
    ) -> int:
        """How many of `parts` are certainly in `channel`, which other customers use too if `shared`."""
        origin = Origin.at(post.place)
        count, after = 0, origin.press or origin.message
        with calling_store():
            receipt = await self._bookmarks.marked(SHELF, post.person)
        if receipt:
            noted_post, noted_channel, noted_parts, last = receipt.split()
            after = max(after, int(last))
            if (noted_post, int(noted_channel)) == (post.id, channel.id):
                count = int(noted_parts)
        # Answers to different people's presses all reply to one message, and cannot be told apart.
        if count >= len(parts) or (shared and origin.press):
            return count
        for message in await self._sent_since(after, channel):
            answers = message.reference.message_id if message.reference else None
            is_alike = message.content == parts[count] and bool(message.attachments) == bool(post.file)
            if is_alike and (answers == origin.message or not shared):
                # Each part is noted before the next is sent, so no second one can have gone unnoted.
                await self.note(post, count + 1, message)
                return count + 1
        return count

    async def _sent_since(self, after: int, channel: discord.PartialMessageable) -> list[discord.Message]:
        try:
            async with calling_discord():
                history = channel.history(after=discord.Object(after))
                return [message async for message in history if message.author == self._client.user]
        except (SendLater, Undeliverable) as error:
            # Not knowing means sending again.
            log.warning("discord.history_unread", channel=channel.id, reason=str(error))
            return []
