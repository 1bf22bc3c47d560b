"""What is pressed and typed in the staff channel on Slack."""

import time
from collections.abc import Collection
from dataclasses import replace

import structlog
from redis.exceptions import RedisError

from adapters.channels.desk.board import cleaned
from adapters.channels.slack.board import SlackBoard, is_group
from adapters.channels.slack.client import Client
from adapters.channels.slack.failures import call
from adapters.channels.slack.files import with_files_described
from adapters.channels.slack.incoming import Arrival
from adapters.channels.slack.people import name_of
from adapters.channels.slack.places import user_of
from adapters.reasons import reason_of
from adapters.text import clean
from bot.case import Agent
from bot.desk.command_handler import CommandHandler
from bot.desk.commands import is_command
from bot.desk.pages import Page, notice, split
from bot.desk.second_thoughts import SecondThoughts
from bot.ports import SendLater, Undeliverable

KEPT = 60
"""Seconds for which a name or a user group is remembered. Someone who has left one may act for that long."""

log = structlog.get_logger()


class Staff:
    def __init__(
        self,
        client: Client,
        board: SlackBoard,
        handler: CommandHandler,
        agents: Collection[str],
        leads: Collection[str] = (),
        second_thoughts: SecondThoughts | None = None,
    ) -> None:
        self.channel = board.channel
        self._client = client
        self._board = board
        self._handler = handler
        self._agents = agents
        self._leads = leads
        self._second_thoughts = second_thoughts
        self._members: dict[str, list[str]] = {}
        self._members_until = 0.0
        self._names: dict[str, tuple[str, float]] = {}

    async def hear(self, arrival: Arrival) -> None:
        message, place = arrival.message, arrival.message.place
        thread = place["thread"] if place["thread"] != place["ts"] else None
        try:
            answer = await self._act(arrival, thread)
        except (SendLater, Undeliverable, RedisError) as error:
            if message.button is None and not isinstance(error, Undeliverable):
                raise  # A post is tried again. Whoever pressed is waiting, and is told.
            log.warning("slack agent not heard", reason=reason_of(error))
            reason = "Redis cannot be used" if isinstance(error, RedisError) else error
            answer = notice(f"That failed ({reason}). Unless the card shows it as done, try again.")
        if answer:
            await self._whisper(answer, user_of(message.person), thread)

    async def hear_change(self, arrival: Arrival) -> None:
        message, thread = arrival.message, arrival.message.place["thread"]
        if self._second_thoughts and (
            answer := await self._second_thoughts.about(arrival.changes, f"{self.channel}/{thread}")
        ):
            await self._whisper(answer, user_of(message.person), thread)

    async def cards(self) -> list[str]:
        """The addresses of those that are open."""
        addresses = await self._handler.queue.addresses()
        return [each for each in addresses if each.startswith(f"{self.channel}/")]

    async def _act(self, arrival: Arrival, thread: str | None) -> Page | None:
        message = arrival.message
        if message.button is not None:
            return await self._handler.press(message.id, message.person, self._presser, clean(message.button))
        # A command's arguments, such as a proof, count as they were typed.
        text = message.text if is_command(message.text) else arrival.with_links or message.text
        return await self._handler.post(
            message.id,
            message.person,
            self._writer,
            clean(text),
            under=thread and f"{self.channel}/{thread}",
            files=cleaned((await with_files_described(self._client, message)).files),
            mentioned=arrival.mentioned,
            shares=arrival.shares,
            to_bot=arrival.addressed,
        )

    async def _writer(self, person: str) -> Agent | None:
        agent = await self._listed(person)
        return agent and replace(agent, name=await self._name(person))

    async def _presser(self, person: str) -> Agent | None:
        """No customer sees the name behind a press, so a takeover need not fail for lack of it."""
        agent = await self._listed(person)
        try:
            return agent and replace(agent, name=await self._name(person))
        except (SendLater, Undeliverable) as error:
            log.warning("slack name not read", person=person, reason=str(error))
            return agent

    async def _listed(self, person: str) -> Agent | None:
        """Named by their id."""
        user = user_of(person)
        is_lead = await self._is_among(user, self._leads)
        return Agent(person, user, is_lead) if is_lead or await self._is_among(user, self._agents) else None

    async def _is_among(self, user: str, listed: Collection[str]) -> bool:
        if user in listed or not any(map(is_group, listed)):
            return user in listed
        if time.monotonic() > self._members_until:
            self._members = await self._in_groups()
            self._members_until = time.monotonic() + KEPT
        return any(user in self._members.get(each, ()) for each in listed)

    async def _name(self, person: str) -> str:
        name, until = self._names.get(person, ("", 0.0))
        if time.monotonic() > until:
            name = await name_of(self._client, person)
            self._names[person] = name, time.monotonic() + KEPT
        return name

    async def _in_groups(self) -> dict[str, list[str]]:
        members = {}
        for group in filter(is_group, {*self._agents, *self._leads}):
            try:
                members[group] = (await call(self._client.usergroups_users_list(usergroup=group)))["users"]
            except Undeliverable as error:
                setting = "OWED_AGENTS" if group in self._agents else "OWED_LEADS"
                log.error("slack user group not read", setting=setting, group=group, reason=str(error))
        return members

    async def _whisper(self, answer: Page, user: str, thread: str | None) -> None:
        try:
            for page in split(answer, self._board.fits):
                content = self._board.content(page)
                await call(
                    self._client.chat_postEphemeral(
                        channel=self.channel, user=user, thread_ts=thread, **content
                    )
                )
        except (SendLater, Undeliverable) as error:
            log.warning("slack agent not answered", reason=str(error))
