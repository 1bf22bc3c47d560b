"""Discord's events and button presses, as messages."""

from dataclasses import replace

import discord
import structlog

from adapters.channels.discord.buttons import pressed
from adapters.channels.discord.files import files_in
from adapters.channels.discord.forwards import texts_in, with_forwards
from adapters.channels.discord.markup import plain
from adapters.channels.discord.places import person_of
from adapters.channels.discord.routing import Room
from bot.messages import Message

log = structlog.get_logger()


def from_a_person(message: discord.Message) -> bool:
    written = message.type in (discord.MessageType.default, discord.MessageType.reply)
    return written and not message.author.bot and message.webhook_id is None


def from_event(message: discord.Message, room: Room, bot: discord.abc.Snowflake | None) -> Message | None:
    """None unless it is meant for the bot."""
    is_heard = room.hears(message.author.id) or is_addressed(message, room, bot)
    return _read(message, room, bot) if is_heard else None


def from_edit(message: discord.Message, room: Room, bot: discord.abc.Snowflake | None) -> Message | None:
    """A later preview or pin gives the message again with the same time of editing, and so the same id."""
    assert message.edited_at
    if (read := _read(message, room, bot)) is None:
        return None
    edit = f"{read.id}:edit:{message.edited_at.isoformat()}"
    return replace(read, id=edit, sent_at=message.edited_at, attachments=0, files=(), is_edit=True)


def is_addressed(message: discord.Message, room: Room, bot: discord.abc.Snowflake | None) -> bool:
    return bool(_own_ids(bot, room.guild) & _addressees(message))


def _read(message: discord.Message, room: Room, bot: discord.abc.Snowflake | None) -> Message | None:
    author = message.author.id
    if room.guild and is_withheld(message):
        log.info("discord.text_withheld", channel=message.channel.id, id=message.id)
        return None
    text = text_of(message, bot, room.guild)
    verbatim = text_of(message, bot, room.guild, verbatim=True)
    if room.title and message.id == message.channel.id and room.title not in text:
        text, verbatim = (f"{room.title}\n{each}".strip() for each in (text, verbatim))
    return Message(
        id=f"discord:{message.id}",
        person=person_of(author),
        text=text,
        sent_at=message.created_at,
        private=room.reader == author,
        place=room.origin(message.channel.id, message.id).place,
        attachments=attachments_in(message),
        files=files_in(message),
        verbatim="" if verbatim == text else verbatim,
    )


def from_press(interaction: discord.Interaction, room: Room) -> Message | None:
    button, carrier = pressed(interaction), interaction.message
    if button is None or carrier is None:
        return None
    return Message(
        id=f"discord:press:{interaction.id}",
        person=person_of(interaction.user.id),
        text=button.label,
        sent_at=interaction.created_at,
        private=room.reader == interaction.user.id,
        place=room.origin(carrier.channel.id, carrier.id, interaction.id).place,
        button=button.value,
    )


def is_withheld(message: discord.Message) -> bool:
    """Without the Message Content intent, a server's message comes empty."""
    return not (message.content or attachments_in(message) or any(map(texts_in, message.message_snapshots)))


def attachments_in(message: discord.Message) -> int:
    holders = with_forwards(message)
    return sum(len(each.attachments) + len(each.stickers) for each in holders) + (message.poll is not None)


def text_of(
    message: discord.Message,
    bot: discord.abc.Snowflake | None,
    guild: discord.Guild | None,
    *,
    verbatim: bool = False,
) -> str:
    """What it forwards comes last, as a quotation, which is never a yes to an offer or a desk's command."""
    names = {each.id: each.display_name for each in message.mentions}
    names |= {each.id: each.name for each in message.role_mentions}
    names |= {each.id: each.name for each in message.channel_mentions}
    own = _own_ids(bot, guild)
    forwarded = (plain(text, names, own) for each in message.message_snapshots for text in texts_in(each))
    quoted = (f"> {line}" for text in forwarded for line in text.splitlines() if line.strip())
    return "\n".join([plain(message.content, names, own, verbatim=verbatim), *quoted]).strip()


def names_the_bot(message: discord.Message, guild: discord.Guild) -> bool:
    """In its text. A reply to one of the bot's posts pings it too, and does not count."""
    return not _own_ids(guild.me, guild).isdisjoint((*message.raw_mentions, *message.raw_role_mentions))


def _own_ids(bot: discord.abc.Snowflake | None, guild: discord.Guild | None) -> set[int]:
    # The bot's managed role has its name, and people pick either from the list.
    return {each.id for each in (bot, guild.self_role if guild else None) if each}


def _addressees(message: discord.Message) -> set[int]:
    addressees = {each.id for each in message.mentions} | set(message.raw_role_mentions)
    replied = message.reference.resolved if message.reference and not message.message_snapshots else None
    if isinstance(replied, discord.Message):
        addressees.add(replied.author.id)
    return addressees
