"""Discord's part of `owed doctor`: token, intent, allowance and channels. It opens no session."""

from collections.abc import AsyncIterator, Iterator

import discord

from adapters.channels.discord.allowance import allowance_of
from adapters.channels.discord.client import Client, grants_content, listened_channels, sign_in
from adapters.channels.discord.failures import calling_discord
from adapters.channels.discord.private_places import hosts_among
from adapters.finding import Finding, failed, fine, warned
from adapters.settings import Settings
from bot.ports import SendLater, Undeliverable

PERMISSIONS = {
    "view_channel": "View Channel",
    "read_message_history": "Read Message History",
    "send_messages_in_threads": "Send Messages in Threads",
    "send_messages": "Send Messages",
    "create_private_threads": "Create Private Threads",
    "create_public_threads": "Create Public Threads",
    "attach_files": "Attach Files",
}
"""All that the bot uses, with the names that Discord's settings show."""

_IN_THREADS = ("view_channel", "read_message_history", "send_messages_in_threads")
_AT_THE_DESK = (*_IN_THREADS, "send_messages", "create_public_threads", "attach_files")
_TO_ANSWER = {
    discord.ChannelType.text: (*_IN_THREADS, "send_messages", "create_private_threads"),
    discord.ChannelType.news: (*_IN_THREADS, "send_messages"),
    discord.ChannelType.voice: ("view_channel", "read_message_history", "send_messages"),
}
"""Any other kind is a thread, or a forum, which holds nothing else."""


async def diagnose(settings: Settings) -> AsyncIterator[Finding]:
    desk = settings.desk_on("discord")
    async with Client(settings) as client:
        await sign_in(client, settings)
        if client.intents.message_content and not grants_content(client.application_flags):
            yield failed(
                "the Message Content intent is off",
                "Switch it on in the Developer Portal, on the Bot page. A large app must apply for it there.",
            )
        else:
            yield fine(f"signed in as {client.user}, with every intent that is needed")
        if client.application and client.application.interactions_endpoint_url:
            yield failed(
                "button presses go to a URL", "Empty the Interactions Endpoint URL, in the Developer Portal."
            )
        if finding := await _sessions_left(client):
            yield finding
        for channel in (*([int(desk)] if desk else []), *sorted(listened_channels(settings))):
            try:
                async with calling_discord():
                    kind, guild, granted = await _look_up(client, channel)
                    is_private = str(channel) == desk or kind is discord.ChannelType.text
                    is_private = is_private or await _has_a_host(client, guild, desk)
            except (SendLater, Undeliverable) as error:
                yield failed(
                    f"channel {channel} cannot be seen ({error})", "Check its id, and let the bot view it."
                )
                continue
            if str(channel) == desk:
                findings = _at_the_desk(channel, kind, granted, _unpinged(guild, granted, settings))
            else:
                findings = _lacking(channel, _TO_ANSWER.get(kind, _IN_THREADS), granted)
            for finding in findings:
                yield finding
            has_private_threads = kind is discord.ChannelType.text and str(channel) != desk
            if has_private_threads and granted.send_messages and not granted.attach_files:
                yield warned(
                    f"in channel {channel}, a customer whose DMs are closed can get no file from an agent",
                    "Allow the bot Attach Files in the channel's permissions.",
                )
            if not is_private:
                yield warned(
                    f"in channel {channel}, a customer whose DMs are closed can get no private answer",
                    "Allow the bot Create Private Threads in a text channel that customers can see.",
                )


async def _sessions_left(client: discord.Client) -> Finding | None:
    try:
        allowance = await allowance_of(client)
    except (SendLater, Undeliverable) as error:
        return warned(f"the day's gateway sessions could not be counted ({error})", "Try again.")
    if not allowance.is_low:
        return None
    return warned(
        f"only {allowance.left} of the day's {allowance.total} gateway sessions are left",
        "Look for a process with this token that keeps restarting.",
    )


async def _has_a_host(client: discord.Client, guild: discord.Guild, desk: str | None) -> bool:
    """Whether there is a channel for private threads that every member can see."""
    assert client.user
    hosts = hosts_among(await guild.fetch_channels(), await guild.fetch_member(client.user.id), desk)
    return any(each.permissions_for(guild.default_role).view_channel for each in hosts)


async def _look_up(
    client: discord.Client, channel_id: int
) -> tuple[discord.ChannelType, discord.Guild, discord.Permissions]:
    """A channel's kind, its server, and what the bot may do there. With no session, nothing is cached."""
    assert client.user
    channel = await client.fetch_channel(channel_id)
    if isinstance(channel, discord.abc.PrivateChannel):
        raise Undeliverable("it is not in a server")
    guild = await client.fetch_guild(channel.guild.id)
    # A thread has its parent's permissions. Fetched from the server, that knows the roles.
    holder = await guild.fetch_channel(
        channel.parent_id if isinstance(channel, discord.Thread) else channel_id
    )
    return channel.type, guild, holder.permissions_for(await guild.fetch_member(client.user.id))


def _lacking(channel: int, needed: tuple[str, ...], granted: discord.Permissions) -> Iterator[Finding]:
    if missing := ", ".join(PERMISSIONS[each] for each in needed if not getattr(granted, each)):
        yield failed(
            f"in channel {channel}, the bot lacks {missing}", "Allow that in the channel's permissions."
        )


def _at_the_desk(
    channel: int, kind: discord.ChannelType, granted: discord.Permissions, unpinged: list[int]
) -> Iterator[Finding]:
    if kind not in (discord.ChannelType.text, discord.ChannelType.news):
        yield failed(f"channel {channel} cannot hold cards with threads", "Set OWED_DESK to a text channel.")
    yield from _lacking(channel, _AT_THE_DESK, granted)
    for role in unpinged:
        yield warned(f"alerts notify nobody in role {role}", "Let anyone mention it, in the role's settings.")


def _unpinged(guild: discord.Guild, granted: discord.Permissions, settings: Settings) -> list[int]:
    """The agents' roles that the bot may not mention."""
    listed = (role for role in guild.roles if str(role.id) in settings.owed_agents)
    return [role.id for role in listed if not (role.mentionable or granted.mention_everyone)]
