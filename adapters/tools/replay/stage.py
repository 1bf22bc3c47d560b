"""Plays a transcript through the production store, turn and desk, on a Redis in this process."""

import re
import time
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from adapters.redis.cases import Cases, Stored
from adapters.redis.database import Database, memory_database
from adapters.redis.linking import link
from adapters.redis.memory import RedisMemory
from adapters.redis.store import Store
from adapters.tools.replay.articles import ReplayedArticles
from adapters.tools.replay.given import with_given
from adapters.tools.replay.sources import Outages, changed
from adapters.tools.replay.transcript import Cue, Transcript
from bot.case import Agent
from bot.change import Change
from bot.commitments.commitment import Commitment
from bot.desk.actions import FULFILMENT, Action, Subject
from bot.desk.commands import INQUIRIES, from_post
from bot.desk.desk import NEED_A_COMMITMENT, Desk
from bot.desk.inquiries import spelled_out
from bot.desk.refusal import Refusal
from bot.messages import Attachment, Button, Message
from bot.ports import Reader, Ticket
from bot.records import key_of
from bot.replies.model_wording import ModelWording
from bot.turn import Bot, Turn
from bot.worker import Answerer
from policy import Book, InputError
from policy.mistakes import unknown

_NUMBER = re.compile(r"\b\d{4}-\d{4}-\d{4}\b")


class Models(NamedTuple):
    local: Reader
    remote: Reader | None
    model_wording: ModelWording | None
    faults: Callable[[], list[str]]
    """Asked once the turn is over."""


Casting = Callable[[Book, Cue, Database], Models]


@dataclass(slots=True)
class Played:
    cue: Cue
    state: str = "idle"
    text: str = ""
    """All that any customer was sent, with NUMBER for each commitment's."""
    entry: Mapping[str, Any] = field(default_factory=dict)
    grants: frozenset[str] = frozenset()
    """The acts that were said to be owed, offered or committed."""
    commitments: Sequence[Commitment] = ()
    refusal: str = ""
    faults: list[str] = field(default_factory=list)
    seconds: float = 0


def without_numbers(text: str) -> str:
    return _NUMBER.sub("NUMBER", text)


async def play(transcript: Transcript, casting: Casting) -> list[Played]:
    return [each async for each in playing(transcript, casting)]


async def playing(transcript: Transcript, casting: Casting) -> AsyncGenerator[Played]:
    async with memory_database() as database:
        stage = _Stage(transcript, database, casting)
        await stage.set_up()
        for number, cue in enumerate(transcript.cues):
            yield await stage.play(number, cue)


class _Witness(Cases):
    """Keeps the last entry that was logged, which is what a turn's expectations are held to."""

    entry: Mapping[str, Any] | None = None

    async def store(self, change: Change, **conditions: object) -> Stored:
        self.entry = change.entry
        return await super().store(change, **conditions)


class _Stage:
    def __init__(self, transcript: Transcript, database: Database, casting: Casting) -> None:
        self._transcript, self._database, self._casting = transcript, database, casting
        self._store = Store(database)
        self._store.cases = self._witness = _Witness(database)
        self._records = transcript.records
        self._articles = ReplayedArticles(transcript.book)
        self._now = transcript.cues[0].at
        self._person = (
            f"terminal:{next((each.name for each in transcript.cues if each.deed != 'agent'), 'me')}"
        )
        self._people = {self._person}
        self._numbers: list[str] = []
        self._case = "1"
        self._buttons: dict[str, dict[str, Button]] = {}

    async def set_up(self) -> None:
        for node in self._transcript.commitments:
            known = self._records.get(node["record"].text)
            ledger = await self._store.cases.ledger(key_of(known) if known else node["record"].text.upper())
            ledger = with_given(self._transcript, node, ledger, self._person)
            await self._store.cases.store(Change(self._person, self._now, ledgers=(ledger,)))
            self._numbers += ledger.written
        await self._link(self._transcript.customer)

    async def _link(self, name: str) -> None:
        if (account := self._transcript.account) and name == self._transcript.customer:
            await link(self._store, f"terminal:{name}", account, self._now)

    async def play(self, number: int, cue: Cue) -> Played:
        transcript, played, started = self._transcript, Played(cue), time.perf_counter()
        has_time_passed = cue.at != self._now
        self._now = cue.at + cue.waited
        models = self._casting(transcript.book, cue, self._database)
        try:
            self._records = changed(transcript.book, self._records, cue.node)
            records = Outages(self._records, cue.node)
            desk = Desk(
                self._store.cases, lambda: (transcript.book, records), transcript.oversight, lambda: self._now
            )
            if has_time_passed:
                await desk.sweep()
            is_customers = cue.deed in ("customer", "press")
            bot = partial(
                Bot,
                transcript.book,
                records,
                RedisMemory(self._database),
                models.local,
                models.remote if is_customers or cue.node["reads"] else None,
                desk.clock,
                models.model_wording,
                transcript.oversight,
                articles=self._articles.for_turn(cue.node["finds"]),
            )
            if is_customers:
                await self._by_customer(f"replay:{number}", bot(), played)
            else:
                await self._by_desk(f"replay:{number}", desk, played)
                for person in sorted(self._people) if cue.deed == "agent" else ():
                    await self._answer(person, bot(), played)
        except Refusal as error:
            played.refusal = without_numbers(str(error))
        except InputError as error:
            played.faults.append(str(error))
        if not cue.is_new or cue.expect:
            await self._observe(played)
        played.faults += models.faults()
        played.seconds = time.perf_counter() - started
        return played

    async def _by_customer(self, event: str, bot: Bot, played: Played) -> None:
        cue = played.cue
        self._people.add(person := f"terminal:{cue.name}")
        self._person = person
        if cue.is_new:
            await self._store.forget(person)
            await self._link(cue.name)
            return
        files = tuple(Attachment(each.text, "") for each in cue.node["attachment"])
        message = Message(event, person, cue.text, cue.at, attachments=len(files), files=files)
        if cue.deed == "press":
            shown = self._buttons.get(person, {})
            if cue.text.lower() not in shown:
                raise InputError(unknown("button", cue.text, [each.label for each in shown.values()]))
            message = replace(message, button=shown[cue.text.lower()].value)
        await self._store.accept(message)
        await self._answer(person, bot, played)

    async def _answer(self, person: str, bot: Bot, played: Played) -> None:
        """After a resume or a hand-back, the inbox has all that was waiting."""
        while turn := await Answerer(self._store, bot, {})(Ticket("inbox", person)):
            assert self._witness.entry
            played.entry, played.grants = self._witness.entry, played.grants | _grants(turn)
            self._numbers += [each.number for each in turn.commitments]

    async def _by_desk(self, event: str, desk: Desk, played: Played) -> None:
        cue, case = played.cue, Subject("case", self._case)
        if cue.deed == "fulfilment":
            action = Action(event, FULFILMENT, "done" if cue.text == "fulfilled" else "reject")
        else:
            action = from_post(Action(event, Agent(f"terminal:{cue.name}", cue.name), "", case), cue.text)
        if action.verb in ("pause", "resume"):
            await self._store.cases.pause(action.verb == "pause")
            return
        if action.verb in INQUIRIES:
            raise InputError(f"!{action.verb} changes nothing, so it has no place in a transcript")
        if action.verb in NEED_A_COMMITMENT:
            by_place = {str(place): each for place, each in enumerate(self._numbers, 1)}
            if (wanted := cue.node["on"].text or str(len(by_place))) not in by_place:
                raise InputError(f"there are {len(by_place)} commitments, so none is number {wanted}")
            action = replace(action, subject=Subject("commitment", by_place[wanted]))
        change = await desk.act(await spelled_out(desk, action))
        played.entry = change.entry or {}
        self._numbers += [each.number for each in change.commitments if each.number not in self._numbers]

    async def _observe(self, played: Played) -> None:
        sent = [post for person in sorted(self._people) for post in await self._store.deliver(person)]
        for post in sent:
            self._buttons.setdefault(post.person, {}).update(
                {each.label.lower(): each for each in post.buttons}
            )
        played.text = without_numbers("\n\n".join(post.text for post in sent))
        self._case = str(played.entry.get("case") or self._case)
        played.state = (
            played.entry.get("state") or (await self._store.cases.view(self._person)).conversation.state
        )
        played.commitments = [await self._store.cases.commitment(each) for each in self._numbers]


def _grants(turn: Turn) -> frozenset[str]:
    question = turn.conversation.agenda.question
    asked = question.offers if question and question.token == turn.scene.token else ()
    offers = [*asked, *(each.offer for each in turn.commitments)]
    told = (act for say in turn.said if say.decision for act in say.decision.owed)
    return frozenset([*told, *(each.terms.act for each in offers)])
