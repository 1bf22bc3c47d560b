"""What is pressed or typed in the staff channel: checks who it came from, acts, and words the answer."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

import structlog

from bot.case import Agent
from bot.desk import commands, inquiries
from bot.desk.actions import Action, Subject, subject_of
from bot.desk.bulk import close_many
from bot.desk.desk import Desk, Repeated
from bot.desk.pages import Line, Page, notice
from bot.desk.queue import DeskQueue
from bot.messages import Attachment
from bot.ports import CardStore
from policy import InputError

Identify = Callable[[str], Awaitable[Agent | None]]
"""Gives None for anyone who is not a listed agent."""

log = structlog.get_logger()


class CommandHandler:
    """Its answers are for the one who asked, and none is needed where the card will show the result."""

    def __init__(self, desk: Desk, cards: CardStore) -> None:
        self.queue = DeskQueue(desk, cards)
        self._desk = desk
        self._cards = cards

    async def press(self, event: str, person: str, identify: Identify, value: str) -> Page | None:
        return await self._hear(
            event, person, identify, lambda blank: commands.from_press(blank, value), lambda _: True
        )

    async def post(
        self,
        event: str,
        person: str,
        identify: Identify,
        text: str,
        *,
        under: str | None,
        files: Sequence[Attachment] = (),
        mentioned: Sequence[str] = (),
        shares: bool = False,
        to_bot: bool = False,
    ) -> Page | None:
        """`under` is the address of the post in whose thread it was written."""
        subject, text = await self._cards.subject_at(under) if under else None, text.strip()
        if subject is None and not commands.is_command(text):
            return None
        return await self._hear(
            event,
            person,
            identify,
            lambda blank: commands.from_post(
                replace(blank, subject=subject, files=tuple(files)), text, shares=shares, to_bot=to_bot
            ),
            lambda on: on == subject,
            mentioned,
        )

    async def _hear(
        self,
        event: str,
        person: str,
        identify: Identify,
        read: Callable[[Action], Action],
        is_in_sight: Callable[[Subject], bool],
        mentioned: Sequence[str] = (),
    ) -> Page | None:
        if (agent := await identify(person)) is None:
            log.warning("desk.stranger_refused", person=person)
            return notice("Nothing was done or sent: you are not one of this desk's agents.")
        try:
            action = read(Action(event, agent, ""))
            match action.verb:
                case "help":
                    return notice(commands.HELP)
                case "queue":
                    return await self.queue.page(agent, action.text)
                case "close" if action.subject is None and commands.names_several(action.text):
                    return await close_many(self._desk, action)
                case "assign" if mentioned:
                    action = replace(action, to=await identify(mentioned[0]))
                case "pause" | "resume":
                    await self._desk.store.pause(action.verb == "pause")
                    log.warning(f"bot.{action.verb}d", agent=agent.id)
                    return notice(commands.PAUSED if action.verb == "pause" else commands.RESUMED)
            if page := await inquiries.page_for(self._desk, action):
                return replace(page, lines=tuple([await self._linked(each) for each in page.lines]))
            change = await self._desk.act(await inquiries.spelled_out(self._desk, action))
        except Repeated:
            return None
        except InputError as error:
            return notice(str(error))
        assert change.entry
        assert change.subject
        log.info("desk.action", action=change.entry["action"], agent=agent.id, on=change.subject)
        subject = subject_of(str(change.entry["case"]) if action.verb == "contact" else change.subject)
        if action.verb not in ("next", "contact") and is_in_sight(subject):
            return None
        (address,) = await self._cards.addresses([subject])
        return Page(
            (Line(f"{subject.kind.capitalize()} {subject.number}", change.entry["summary"], link=address),)
        )

    async def _linked(self, line: Line) -> Line:
        if not (found := re.fullmatch(r"Case (\d+)", line.label)):
            return line
        (address,) = await self._cards.addresses([Subject("case", found[1])])
        return replace(line, link=address)
