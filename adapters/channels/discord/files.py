"""A message's files. Their URLs are signed for a time, and may be wanted long after."""

import discord
from discord.http import Route
from yarl import URL

from adapters.channels.desk.board import fetch
from adapters.channels.discord.failures import calling_discord
from adapters.channels.discord.forwards import with_forwards
from adapters.proxies import proxy_for
from bot.messages import Attachment
from bot.ports import Undeliverable

_ORIGINS = (URL("https://cdn.discordapp.com"), URL("https://media.discordapp.net"))


def files_in(message: discord.Message) -> tuple[Attachment, ...]:
    return tuple(
        Attachment(each.filename, each.url, each.size, f"{message.channel.id}/{message.id}/{each.id}")
        for holder in with_forwards(message)
        for each in holder.attachments
    )


async def download(client: discord.Client, file: Attachment) -> bytes:
    try:
        return await _fetch(file)
    except Undeliverable as refusal:
        if not file.source:
            raise
        try:
            renewed = await _renewed(client, file)
        except Undeliverable as error:
            raise Undeliverable(f"{refusal}, and no new link could be had ({error})") from None
    return await _fetch(renewed)


async def _fetch(file: Attachment) -> bytes:
    return await fetch(file, {*_ORIGINS, URL(Route.BASE).origin()}, {}, proxy_for(file.url))


async def _renewed(client: discord.Client, file: Attachment) -> Attachment:
    """Discord signs a message's links anew each time that it gives the message."""
    channel, message, _ = map(int, file.source.split("/"))
    async with calling_discord():
        holder = await client.get_partial_messageable(channel).fetch_message(message)
    for each in files_in(holder):
        if each.source == file.source:
            return each
    raise Undeliverable("the file was removed from its message")
