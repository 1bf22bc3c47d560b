"""A customer who talks to the production turn, through the store, with a scripted model."""

import itertools
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from adapters.channels.terminal import Terminal
from adapters.models.local import LocalReader
from adapters.models.remote import RemoteReader
from adapters.models.scripted import ScriptedChat
from adapters.records import RecordFile, open_records
from adapters.redis.memory import RedisMemory
from adapters.redis.store import Store
from adapters.tools.replay.script import commands_in
from bot.case import Agent
from bot.desk.actions import Action, subject_of
from bot.desk.commands import from_post
from bot.desk.desk import Desk
from bot.desk.inquiries import spelled_out
from bot.messages import Message
from bot.oversight import Oversight
from bot.ports import Ticket
from bot.turn import Bot
from bot.worker import Answerer
from policy import load_book, parse_book, read_record

NOW = datetime(2026, 12, 10, 15, tzinfo=UTC)
AIRLINE = load_book("airline")
SAMPLES = open_records(AIRLINE)
_ids = itertools.count()


@lru_cache(maxsize=32)
def by_keywords(book):
    """The local reader with no embedding model. It keeps nothing of a customer, and takes long to build."""
    return LocalReader(book, None)


def booking(reference, **changes):
    return read_record(AIRLINE, SAMPLES.get(reference) | changes)


def samples_with(reference, /, **changes):
    records = SAMPLES.by_reference.values()
    return RecordFile([each | changes if each["reference"] == reference else each for each in records])


def airline_with(old, new):
    assert AIRLINE.source.count(old) == 1
    return parse_book(AIRLINE.source.replace(old, new))


def reads(*requests, after=(), before=(), promises=(), **rest):
    """What a model answers."""
    events = [{"event": each, "asks": "after"} for each in after]
    events += [{"event": each, "asks": "before"} for each in before]
    promised = [{"act": act, "moment": moment} for act, moment in promises]
    commands = [*commands_in({"requests": requests, "events": events, **rest}), *rest.get("commands", ())]
    return {"commands": commands, "promises": promised, "language": rest.get("language")}


def message(text, person="terminal:me", at=NOW, **fields):
    return Message(f"test:{next(_ids)}", person, text, at, **fields)


class Customer:
    def __init__(
        self,
        database,
        book=AIRLINE,
        records=None,
        name="me",
        local=None,
        model_wording=None,
        link_key=None,
        mailer=None,
        articles=None,
        **oversight,
    ):
        self.person = f"terminal:{name}"
        self.database = database
        self.now = NOW
        self.model = ScriptedChat()
        self.store = Store(database)
        self.records = records or (open_records(book, now=NOW) if book.folder else SAMPLES)
        self.heard = []
        """The text of each post that has reached them."""
        self.bot = Bot(
            book,
            self.records,
            RedisMemory(database),
            local or by_keywords(book),
            None if local else RemoteReader(book, self.model, has_articles=bool(articles)),
            lambda: self.now,
            model_wording,
            Oversight(**oversight),
            link_key,
            mailer,
            articles,
        )
        self.desk = Desk(self.store.cases, lambda: (book, self.records), self.bot.oversight, lambda: self.now)
        self._terminal = Terminal(
            self.store, self.bot, name, lambda: self.now, lambda post: self.heard.append(post.text)
        )

    async def say(self, text, *answers, waited=timedelta(), deliver=True, is_read=True, **fields):
        self.model.answers.extend(answers)
        await self.store.accept(message(text, self.person, self.now - waited, **fields))
        turn = await self._answer_all()
        assert not (is_read and self.model.answers), "the model was not asked"
        self.model.answers.clear()
        if deliver:
            await self.deliver()
        return turn

    async def _answer_all(self):
        last = None
        while turn := await Answerer(self.store, self.bot, {})(Ticket("inbox", self.person)):
            last = turn
        return last

    async def deliver(self):
        """Returns what was waiting for them."""
        before = len(self.heard)
        await self._terminal.deliver()
        return self.heard[before:]

    async def agent(self, text, on=1, name="Ana", is_lead=False):
        """Has an agent write in the thread of a case or a commitment. Returns the log entry."""
        blank = Action(
            f"test:{next(_ids)}", Agent(f"terminal:{name}", name, is_lead), "", subject_of(str(on))
        )
        return (await self.desk.act(await spelled_out(self.desk, from_post(blank, text)))).entry

    async def catch_up(self, *answers):
        """The bot answers what a resume or a hand-back has left in the inbox. Returns what they hear."""
        self.model.answers.extend(answers)
        await self._answer_all()
        assert not self.model.answers, "the model was not asked"
        return await self.deliver()

    async def ledger(self, reference):
        return (await self.store.cases.ledger(reference)).commitments

    async def case(self, number=1):
        return await self.store.cases.case(str(number))

    async def press(self, turn, label):
        (value,) = [button.value for button in turn.posts[-1].buttons if button.label == label]
        return await self.say(label, button=value)


async def everything_in(database):
    """All of a Redis, as text."""
    redis, values = database.redis, []
    readers = {
        "string": redis.get,
        "hash": redis.hgetall,
        "stream": redis.xrange,
        "list": lambda key: redis.lrange(key, 0, -1),
        "zset": lambda key: redis.zrange(key, 0, -1),
    }
    for key in await redis.keys(database.key("*")):
        values.append((key, await readers[await redis.type(key)](key)))
    return repr(sorted(values, key=lambda each: each[0]))
