"""The gateway connection: hands its events to the intake, and knows why it is not well."""

import asyncio
import time
from datetime import timedelta

import discord
import structlog

from adapters.channels.discord.client import Client, grants_content
from adapters.channels.discord.failures import calling_discord
from adapters.channels.discord.incoming import from_a_person
from adapters.channels.discord.intake import Deletion, Edit, Intake
from adapters.channels.discord.sessions import Sessions
from adapters.reasons import reason_of

log = structlog.get_logger()

# Discord answers a heartbeat about every 41 seconds. The library hangs up after 60 of silence.
LONGEST_SILENCE = 60
CHECK_EVERY = 60
"""Seconds between looks at the token and the intent, which cost no session."""
FRESH_EDIT = timedelta(hours=1)
"""Discord does not say what changed in a message. If its last edit is older than this, something else did."""


class Connection:
    def __init__(self, client: Client, intake: Intake) -> None:
        self._client = client
        self._intake = intake
        self._sessions = Sessions(client)
        self._last_frame: float | None = None
        self._unavailable: set[int] = set()
        # Each event gets a task of its own. They keep their order because no handler awaits.
        self._handlers = (
            self.on_socket_raw_receive,
            self.on_connect,
            self.on_resumed,
            self.on_guild_available,
            self.on_guild_unavailable,
            self.on_guild_remove,
            self.on_ready,
            self.on_message,
            self.on_raw_message_edit,
            self.on_raw_message_delete,
            self.on_interaction,
        )

    @property
    def last_frame_age(self) -> float | None:
        return None if self._last_frame is None else time.monotonic() - self._last_frame

    @property
    def cause(self) -> str | None:
        """Why a customer might not be heard, if there is any reason."""
        faults = {
            "silent": (self.last_frame_age or 0) > LONGEST_SILENCE,
            "catching_up": not self._intake.caught_up.is_set(),
            "intake_stalled": self._intake.stalled,
            "intent_refused": self._sessions.lacks_content,
        }
        return self._sessions.cause or next((cause for cause, is_so in faults.items() if is_so), None)

    async def run(self) -> None:
        """Until cancelled, whatever Discord refuses: a restart would mend nothing, and cost a session."""
        for handler in self._handlers:
            self._client.event(handler)
        try:
            async with asyncio.TaskGroup() as tasks:
                for job in (self._intake.run, self._sessions.run, self._keep_checking):
                    tasks.create_task(job())
        finally:
            # The library's wait for servers outlives the socket, and fails if a closed client has a handler.
            for handler in self._handlers:
                delattr(self._client, handler.__name__)

    async def _keep_checking(self) -> None:
        while True:
            await asyncio.sleep(CHECK_EVERY)
            try:
                async with calling_discord():
                    application = await self._client.application_info()
            except Exception as error:
                log.warning("discord.check_failed", reason=reason_of(error))
            else:
                await self._sessions.follow_the_intent(is_granted=grants_content(application.flags))

    async def on_socket_raw_receive(self, _frame: str) -> None:
        self._last_frame = time.monotonic()

    async def on_connect(self) -> None:
        """READY, which starts a session. A resumed one replays its own gap."""
        log.info("discord.connected")
        self._sessions.went_live()
        self._unavailable.clear()
        self._intake.session_began(lacks_content=self._sessions.lacks_content)
        self._count_guilds()

    async def on_resumed(self) -> None:
        log.info("discord.resumed")
        self._sessions.went_live()

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if guild.id in self._unavailable:
            self._unavailable.remove(guild.id)
            self._intake.fell_behind()
            self._intake.guilds_arrived()
        self._count_guilds()

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        log.warning("discord.server_unavailable", guild=guild.id)
        self._unavailable.add(guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        log.warning("discord.removed_from_server", guild=guild.id)

    async def on_ready(self) -> None:
        """Comes two seconds after the last server, so it matters only when one stays unavailable."""
        for guild in self._client.guilds:
            if guild.unavailable:
                await self.on_guild_unavailable(guild)
        self._intake.guilds_arrived()

    async def on_message(self, message: discord.Message) -> None:
        if from_a_person(message) or self._intake.is_at_desk(message.channel):
            self._intake.add(message)

    async def on_raw_message_edit(self, update: discord.RawMessageUpdateEvent) -> None:
        message, at = update.message, update.message.edited_at
        if at and discord.utils.utcnow() - at < FRESH_EDIT and from_a_person(message):
            self._intake.add_change(Edit(message), at)

    async def on_raw_message_delete(self, deleted: discord.RawMessageDeleteEvent) -> None:
        channel = self._client.get_partial_messageable(deleted.channel_id, guild_id=deleted.guild_id)
        post = channel.get_partial_message(deleted.message_id)
        self._intake.add_change(Deletion(post), discord.utils.utcnow())

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        self._intake.add(interaction)

    def _count_guilds(self) -> None:
        if not any(guild.unavailable for guild in self._client.guilds):
            self._intake.guilds_arrived()
