"""Chooses where a post goes, and sends it there."""

import io
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import discord
import structlog

from adapters.channels.desk.board import FILE_SECONDS
from adapters.channels.discord.buttons import view_of
from adapters.channels.discord.failures import DEADLINE, calling_discord
from adapters.channels.discord.markup import chunks
from adapters.channels.discord.places import Origin, user_of
from adapters.channels.discord.private_places import PrivatePlaces
from adapters.channels.discord.receipts import Receipts
from adapters.channels.discord.request_hooks import checking
from bot.messages import Post
from bot.ports import Check, Fetch, Undeliverable

log = structlog.get_logger()

DMS_CLOSED = {50007, 50278}
REPLY_NEEDS_HISTORY = 160002

Deliver = Callable[[int], Awaitable[None]]
"""Puts a post in the channel with this id."""


class Sender:
    def __init__(self, client: discord.Client, private: PrivatePlaces, receipts: Receipts) -> None:
        self._client = client
        self._private = private
        self._receipts = receipts

    async def send(self, post: Post, *, again: bool, check: Check) -> None:
        origin = _origin_of(post)
        async with calling_discord():
            if post.private or origin.reader == user_of(post.person):
                await self._to_them(post, origin, partial(self._deliver, post, again=again, check=check))
            else:
                await self._in_public(post, origin, again=again, check=check)

    async def send_file(self, post: Post, fetch: Fetch, *, again: bool, check: Check) -> None:
        upload = partial(self._upload, post, fetch, again=again, check=check)
        # Time to fetch it, and then to upload it.
        async with calling_discord(DEADLINE + 2 * FILE_SECONDS):
            await self._to_them(post, _origin_of(post), upload)

    async def _in_public(self, post: Post, origin: Origin, *, again: bool, check: Check) -> None:
        try:
            await self._deliver(post, origin.channel, again=again, check=check, reply_to=origin)
        except discord.HTTPException as error:
            if error.code != REPLY_NEEDS_HISTORY:
                raise
            log.warning("discord.reply_refused", channel=origin.channel, code=error.code)
            await self._deliver(post, origin.channel, again=again, check=check)

    async def _to_them(self, post: Post, origin: Origin, deliver: Deliver) -> None:
        """Where they alone can read it."""
        user = user_of(post.person)
        if origin.reader == user:
            try:
                return await deliver(origin.channel)
            except (discord.NotFound, discord.Forbidden) as error:
                if origin.guild is None:
                    raise
                # Their thread has been deleted or locked since they wrote in it.
                log.info("discord.thread_closed", thread=origin.channel, code=error.code)
        try:
            return await deliver(await self._private.dm(user, origin))
        except discord.HTTPException as error:
            if error.code not in DMS_CLOSED:
                raise
            log.info("discord.dms_closed", person=post.person, code=error.code)
        return await deliver(await self._private.thread(user, origin))

    async def _deliver(
        self, post: Post, to: int, *, again: bool, check: Check, reply_to: Origin | None = None
    ) -> None:
        channel = self._client.get_partial_messageable(to)
        parts = list(chunks(post.text, post.links)) or [""]
        arrived = await self._receipts.arrived(post, parts, channel, shared=bool(reply_to)) if again else 0
        options: dict[str, Any] = {"suppress_embeds": True}
        if reply_to:
            options["reference"] = discord.MessageReference(
                message_id=reply_to.message, channel_id=to, fail_if_not_exists=False
            )
        for number, part in enumerate(parts[arrived:], arrived + 1):
            if number == len(parts) and post.buttons:
                options["view"] = view_of(post.buttons)
            with checking(check):
                sent = await channel.send(part, nonce=f"{post.id}-{number}", **options)
            await self._receipts.note(post, number, sent)

    async def _upload(self, post: Post, fetch: Fetch, to: int, *, again: bool, check: Check) -> None:
        channel = self._client.get_partial_messageable(to)
        if again and await self._receipts.arrived(post, [""], channel, shared=False):
            return
        file = discord.File(io.BytesIO(await fetch()), post.text)
        with checking(check):
            sent = await channel.send(file=file, nonce=f"{post.id}-1")
        await self._receipts.note(post, 1, sent)


def _origin_of(post: Post) -> Origin:
    if not post.place:
        raise Undeliverable("no message of theirs is known to answer")
    return Origin.at(post.place)
