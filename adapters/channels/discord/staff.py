"""What is pressed and typed in the staff channel on Discord."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import discord
import structlog
from redis.exceptions import RedisError

from adapters.channels.desk.board import cleaned
from adapters.channels.discord.board import DiscordBoard
from adapters.channels.discord.buttons import pressed
from adapters.channels.discord.failures import calling_discord
from adapters.channels.discord.files import files_in
from adapters.channels.discord.incoming import is_withheld, names_the_bot, text_of
from adapters.channels.discord.places import person_of
from adapters.reasons import reason_of
from adapters.text import clean
from bot.case import Agent
from bot.desk.command_handler import CommandHandler
from bot.desk.pages import Page, notice, split
from bot.desk.second_thoughts import SecondThoughts
from bot.ports import SendLater

log = structlog.get_logger()

_WITHHELD = (
    "Nothing was done or sent: Discord withholds that post from the bot, which lacks the Message Content "
    "intent. Write it again with a mention of the bot, and confirm it."
)


class Staff:
    def __init__(
        self,
        board: DiscordBoard,
        handler: CommandHandler,
        agents: Collection[int],
        leads: Collection[int] = (),
        second_thoughts: SecondThoughts | None = None,
    ) -> None:
        self.channel = board.channel
        self._board = board
        self._handler = handler
        self._agents = frozenset(agents)
        self._leads = frozenset(leads)
        self._second_thoughts = second_thoughts

    async def post(self, message: discord.Message, guild: discord.Guild) -> Page | None:
        author, channel = message.author, message.channel.id
        if is_withheld(message):
            return notice(_WITHHELD)
        with _retried():
            return await self._handler.post(
                f"discord:{message.id}",
                person_of(author.id),
                partial(self._identify, [author, *message.mentions], guild),
                clean(text_of(message, guild.me, guild)),
                under=None if channel == self.channel else str(channel),
                files=cleaned(files_in(message)),
                mentioned=[person_of(each.id) for each in message.mentions if not each.bot],
                shares=bool(message.message_snapshots),
                to_bot=names_the_bot(message, guild),
            )

    async def press(self, press: discord.Interaction, guild: discord.Guild) -> Page | None:
        if (button := pressed(press)) is None:
            return None
        identify = partial(self._identify, [press.user], guild)
        with _retried():
            return await self._handler.press(
                f"discord:press:{press.id}", person_of(press.user.id), identify, clean(button.value)
            )

    async def change(self, post: discord.PartialMessage) -> Page | None:
        """It has been edited or deleted."""
        if self._second_thoughts is None:
            return None
        with _retried():
            return await self._second_thoughts.about(f"discord:{post.id}", str(post.channel.id))

    async def answer(self, event: discord.PartialMessage | discord.Interaction, answer: Page) -> None:
        """Only the answer to a press can be for one person's eyes."""
        try:
            async with calling_discord():
                for page in split(answer, self._board.fits):
                    content = self._board.content(page)
                    if isinstance(event, discord.PartialMessage):
                        await event.channel.send(
                            reference=event.to_reference(fail_if_not_exists=False),
                            mention_author=False,
                            **content,
                        )
                    elif event.response.is_done():
                        await event.followup.send(ephemeral=True, **content)
                    else:
                        await event.response.send_message(ephemeral=True, **content)
        except Exception as error:
            log.warning("discord.agent_not_answered", reason=reason_of(error))

    async def _identify(
        self, known: Sequence[discord.User | discord.Member], guild: discord.Guild, person: str
    ) -> Agent | None:
        user = next(each for each in known if person_of(each.id) == person)
        if not isinstance(user, discord.Member):
            # History gives no roles.
            async with calling_discord():
                user = await guild.fetch_member(user.id)
        ids = {user.id, *(role.id for role in user.roles)}
        is_lead = bool(ids & self._leads)
        return Agent(person, clean(user.display_name), is_lead) if is_lead or ids & self._agents else None


@contextmanager
def _retried() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        raise SendLater(f"the store failed ({reason_of(error)})") from None
