"""`serve` in this process, with the real SDKs, a real Redis, and a desk on either platform."""

import asyncio
import re
import time
from contextlib import suppress

from adapters.app import serve
from adapters.channels.desk.pace import Pace
from adapters.settings import Settings
from tests.fakes.discord import ANA, BEN, FILE, until
from tests.fakes.slack import BOT_USER, FakeSlack


class Hurry:
    """A clock on which waiting takes no time."""

    def __init__(self):
        self.ahead = 0

    def __call__(self):
        return time.monotonic() + self.ahead

    async def sleep(self, seconds):
        self.ahead += seconds
        await asyncio.sleep(0.0005 * min(seconds, 20))


class OnSlack:
    customer, other, agent, colleague, stranger = "U1", "U2", "U7", "U8", "U9"
    agent_name, person, everyone = "NameU7", "slack:T1:U1", "<!channel> <@U8> <https://a.example|label>"

    def __init__(self, fake):
        self.fake, self.channel, self.bot = fake, "G5", f"<@{BOT_USER}>"
        fake.groups["S1"] = [self.colleague]
        self.env = {"OWED_DESK": "slack:G5", "OWED_AGENTS": "U7, S1"}
        self.agents = {"U7", "S1"}

    def user(self, number):
        return f"U{1000 + number}"

    def identity(self, user):
        return f"slack:T1:{user}"

    async def write(self, text, user=None, file=False):
        files = {"subtype": "file_share", "files": [self.fake.file("ticket.png", FILE)]} if file else {}
        await self.fake.dm(user or self.customer, text, **files)

    def received(self, user=None):
        return [each for each in self.fake.posts if each.channel == f"D{user or self.customer}"]

    def posts(self):
        return [each for each in self.fake.posts if each.channel == self.channel and not each.only_for]

    def cards(self):
        return [each for each in self.posts() if not each.thread]

    def thread(self, card):
        return [each for each in self.posts() if each.thread == card.ts]

    def answers(self):
        return [each for each in self.fake.posts if each.only_for]

    async def press(self, user, post, label):
        await self.fake.press(user, post, label)

    async def pick(self, user, post, *labels):
        for label in labels:
            await self.fake.tick(user, post, label)
        await self.fake.press(user, post, "Done")

    async def type(self, user, card, text):
        await self.fake.say(user, text, channel=self.channel, thread=card and card.ts)

    def fail_posts(self, status, **options):
        self.fake.fail("chat.postMessage", status, **options)

    def lose_an_answer(self):
        self.fake.fail("chat.postMessage", "drop")

    def delete(self, card):
        self.fake.delete(card)


class OnDiscord:
    customer, other, agent, colleague, stranger = ANA, BEN, ANA + 6, ANA + 7, ANA + 8
    agent_name, person, everyone = "user7", f"discord:{ANA}", f"@everyone <@{BEN}> [label](https://a.example)"

    def __init__(self, fake):
        self.fake, self.desk, self.bot = fake, fake.add_channel(), f"<@{fake.bot}>"
        self.channel, role = self.desk.id, 800000000000000001
        fake.roles[role] = {self.colleague}
        self.env = {"OWED_DESK": f"discord:{self.channel}", "OWED_AGENTS": f"{self.agent},{role}"}
        self.agents = {self.agent, role}

    def user(self, number):
        return ANA + 1000 + number

    def identity(self, user):
        return f"discord:{user}"

    async def write(self, text, user=None, file=False):
        self.fake.dm(user or self.customer, text, files=int(file))

    def received(self, user=None):
        return [each for each in self.fake.posted if (user or self.customer) in each.channel.members]

    def posts(self):
        posted = [each for each in self.fake.posted if self.desk in (each.channel, each.channel.parent)]
        return [each for each in posted if not each.reply_to]

    def cards(self):
        return [each for each in self.posts() if each.channel is self.desk]

    def thread(self, card):
        return [each for each in self.posts() if each.channel.id == card.id]

    def answers(self):
        return sorted(
            [*self.fake.whispers, *(each for each in self.fake.posted if each.reply_to)],
            key=lambda each: each.id,
        )

    async def press(self, user, post, label):
        press = self.fake.press(user, post, label)
        await until(lambda: press.acknowledged)

    async def pick(self, user, post, *labels):
        picks = self.fake.pick(user, post, *labels)
        await until(lambda: picks.acknowledged)

    async def type(self, user, card, text):
        if card:
            await until(lambda: card.id in self.fake.channels)
        self.fake.say(user, text, self.fake.channels[card.id] if card else self.desk)

    def fail_posts(self, status, **options):
        self.fake.fail(status, **options)

    def lose_an_answer(self):
        self.fake.fail(500, arrives=True)

    def delete(self, card):
        self.fake.messages.remove(card)
        card.channel.messages.remove(card)


class Office:
    def __init__(self, desk, front, env):
        self.desk, self.front, self.env = desk, front, env
        self.clock, self._task = Hurry(), None

    def settings(self):
        return Settings(**{name.lower(): value for name, value in self.env.items()})

    async def start(self, book="airline", **env):
        self.env |= env
        pace = Pace(self.clock, self.clock.sleep)
        self._task = asyncio.create_task(serve.serve(book, self.settings(), pace=pace))
        fakes = {each.fake for each in (self.desk, self.front) if each}
        waits = [
            each.connected(each.connections + 1) if isinstance(each, FakeSlack) else each.connected()
            for each in fakes
        ]
        await asyncio.gather(*waits)

    async def stop(self):
        if self._task:
            self._task.cancel()
            with suppress(asyncio.CancelledError):
                await self._task
            self._task = None

    async def ask(self, text, **options):
        """The customer writes. Returns the reply."""
        user = options.get("user")
        before = len(self.front.received(user))
        await self.front.write(text, **options)
        return (await until(lambda: self.front.received(user)[before:]))[0]

    async def card(self, says="Case 1 ·"):
        return (await until(lambda: [each for each in self.desk.cards() if says in plain(each)]))[-1]

    async def in_thread(self, card, says):
        return (await until(lambda: [each for each in self.desk.thread(card) if says in plain(each)]))[-1]

    async def answered(self, says):
        return (await until(lambda: [each for each in self.desk.answers() if says in plain(each)]))[-1]

    async def told(self, says, user=None):
        return (await until(lambda: [each for each in self.front.received(user) if says in each.text]))[-1]

    async def flag(self):
        await self.ask("refund MOF240")
        await self.ask("a person, please")
        card = await self.card()
        await self.in_thread(card, "a person, please")
        return card


def plain(post):
    """Without the bold of Discord's labels."""
    return re.sub(r"^\*\*(.*?)\*\*", r"\1", post.text, flags=re.MULTILINE)
