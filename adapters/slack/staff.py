"""What is pressed and typed in the staff channel on Slack."""

import asyncio
import time
from collections.abc import Collection
from weakref import WeakValueDictionary

import structlog
from slack_sdk.web.async_client import AsyncWebClient

from adapters.desk.reception import Reception
from adapters.slack.api import Json, call
from adapters.slack.board import SlackBoard
from bot.cases import Agent
from bot.desk.pages import Page, split
from bot.messages import Message
from bot.platform import SendLater, Undeliverable

GROUPS_KEPT = 60
"""Seconds for which someone who has left a user group may still act."""

log = structlog.get_logger()


async def name_of(client: AsyncWebClient, person: str) -> str:
    user: Json = (await call(client.users_info(user=person.rpartition(":")[2])))["user"]
    profile = user.get("profile", {})
    return str(profile.get("display_name") or profile.get("real_name") or user["name"])


class Staff:
    def __init__(
        self, client: AsyncWebClient, board: SlackBoard, reception: Reception, agents: Collection[str]
    ) -> None:
        self.channel = board.name.partition(":")[2]
        self._client = client
        self._board = board
        self._reception = reception
        self._agents = agents
        self._members: set[str] = set()
        self._names: dict[str, str] = {}
        self._fresh_until = 0.0
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def hear(self, message: Message) -> None:
        place, person = message.place, message.person
        thread = place["thread"] if place["thread"] != place["ts"] else None
        # An agent's second reply must not overtake the first.
        async with self._queues.setdefault(person, asyncio.Lock()):
            if message.button is not None:
                answer = await self._reception.press(message.id, person, self._identify, message.button)
            else:
                under, files = thread and f"{self.channel}/{thread}", len(message.files)
                answer = await self._reception.post(
                    message.id, person, self._identify, message.text, under=under, files=files
                )
        if answer:
            await self._whisper(answer, person.rpartition(":")[2], thread)

    async def _identify(self, person: str) -> Agent | None:
        user = person.rpartition(":")[2]
        if time.monotonic() > self._fresh_until:
            self._members, self._names = await self._in_groups(), {}
            self._fresh_until = time.monotonic() + GROUPS_KEPT
        if user not in self._agents and user not in self._members:
            return None
        if user not in self._names:
            self._names[user] = await name_of(self._client, person)
        return Agent(person, self._names[user])

    async def _in_groups(self) -> set[str]:
        members: set[str] = set()
        for group in (each for each in self._agents if each.startswith("S")):
            try:
                members.update((await call(self._client.usergroups_users_list(usergroup=group)))["users"])
            except Undeliverable as error:
                log.error("slack user group not read", setting="OWED_AGENTS", group=group, reason=str(error))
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
