"""A busy day, played from outside: customers on both platforms, three agents, a lead, and a count."""

import asyncio
import re
import time
from collections import Counter
from decimal import Decimal
from inspect import isawaitable
from itertools import cycle

from tests.office import plain

SECRET = "gate log"
"""Every note has these words."""
NOTES = ["note: {}", "// {}", "(internal) {}"]
SLIPS = [";; {}", "-- {}", "For the team: {}", "{bot} {}"]
APPROVE_ABOVE = 1000
WITHIN = 120
DAWDLE = 2.5
"""Seconds before an agent looks at a case, so that a wait of nothing would be a wrong figure."""


async def until(condition, seconds):
    """It looks seldom, since many look at once, on the loop that `serve` runs on."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} seconds"
        await asyncio.sleep(0.1)
    return result


async def press(side, user, post, label):
    """What it does is waited for, and not its acknowledgement, which a busy machine may send too late."""
    if isawaitable(pressed := side.fake.press(user, post, label)):
        await pressed


async def found(posts, words):
    """The last of `posts()` that has the words, once there is one."""
    try:
        return (await until(lambda: [each for each in posts() if words in plain(each)], WITHIN))[-1]
    except AssertionError:
        raise AssertionError(f"{words!r} is not in {[each.text for each in posts()[-3:]]}") from None


class Visitor:
    def __init__(self, side, number, story):
        self.side, self.user, self.story = side, side.user(number), story
        self.reference, self.name = f"DAY{number:03}", f"Zylber{chr(97 + number % 26)}ski"
        self.price = Decimal(f"{100 + number}.25") + (APPROVE_ABOVE if story == "large_refund" else 0)

    @property
    def record(self):
        is_flown = self.story in ("refusal", "argument", "exception")
        return {
            "reference": self.reference,
            "owners": [] if self.story == "stranger" else [self.side.identity(self.user)],
            "last_name": self.name,
            "fare": "nonrefundable" if self.story == "claim" else "refundable",
            "price": str(self.price),
            "cancelled_by_airline": False,
            "boarded": is_flown,
            "flown": is_flown,
            "missed": False,
        }

    @property
    def received(self):
        return self.side.received(self.user)

    async def hears(self, words, since=0):
        return await found(lambda: self.received[since:], words)

    async def says(self, text, expects, **options):
        since = len(self.received)
        await self.side.write(text, self.user, **options)
        return await self.hears(expects, since)

    async def rates(self, label):
        await press(self.side, self.user, await self.hears("Did you get the help"), label)
        await self.hears("Thank you for telling us")


class Case:
    """As the agents see it, with the earliest and the latest time at which each thing can have happened."""

    def __init__(self, day, visitor, number, card, opened):
        self.day, self.visitor, self.number, self.card, self.opened = day, visitor, number, card, opened
        self.replied = self.closed = None

    async def shows(self, words):
        await found(lambda: [self.card], words)

    async def in_thread(self, words, since=0):
        return await found(lambda: self.day.desk.thread(self.card)[since:], words)

    async def type(self, agent, text, expects):
        since = len(self.day.desk.thread(self.card))
        await self.day.desk.type(agent, self.card, text)
        return await self.in_thread(expects, since)

    async def reply(self, agent, text, expects=None):
        before = time.time()
        await self.day.desk.type(agent, self.card, text)
        await self.visitor.hears(expects or text)
        self.replied = self.replied or (before, time.time())

    async def close(self, agent):
        before, since = time.time(), len(self.visitor.received)
        await self.day.desk.type(agent, self.card, "!close")
        await self.visitor.hears("has been closed", since)
        self.closed = before, time.time()


class Day:
    STORIES = (
        "refund", "refusal", "large_refund", "argument", "transfer", "alarm", "stranger", "claim",
        "exception", "paused",
    )  # fmt: skip

    def __init__(self, office, customers):
        self.office, self.desk = office, office.desk
        self.agents, self.lead = [self.desk.user(900 + each) for each in range(3)], self.desk.user(903)
        sides = (office.desk, office.front)
        self.visitors = [Visitor(sides[n // 10 % 2], n, self.STORIES[n % 10]) for n in range(customers)]
        self.count, self.causes, self.money, self.cases = Counter(), Counter(), Counter(), []
        self._to_close, self._notes, self._slips = [], cycle(NOTES), cycle(SLIPS)
        self._alarms = cycle(
            [
                ("I want to end my life", "wrote of self-harm"),
                ("You will hear from my lawyer", "threatens legal action"),
            ]
        )
        self._at_once = asyncio.Semaphore(20)

    async def play(self):
        late = [each for each in self.visitors if each.story == "paused"]
        await self._all([each for each in self.visitors if each not in late], self._story)
        await self._command(self.lead, "!pause", "is paused")
        await self._all(late, lambda each: each.says(f"refund {each.reference}", "Your case number"))
        await self._command(self.lead, "!resume", "answering again")
        await self._all(late, self._after_the_pause)
        numbers, before = " ".join(str(each.number) for each in self._to_close), time.time()
        await self._command(self.agents[0], f"!close {numbers}", "Only a lead")
        await self._command(self.lead, f"!close {numbers}", f"Closed {len(self._to_close)}")
        for case in self._to_close:
            case.closed = before, time.time()
        await self._all(self._to_close, lambda each: each.visitor.hears("has been closed"))

    async def _all(self, several, job):
        async def one(each):
            async with self._at_once:
                await job(each)

        async with asyncio.TaskGroup() as group:
            for each in several:
                group.create_task(one(each))

    async def _command(self, agent, text, expects, card=None):
        since = len(self.desk.answers())
        await self.desk.type(agent, card, text)
        found = await until(
            lambda: [each for each in self.desk.answers()[since:] if expects in plain(each)], WITHIN
        )
        return found[-1]

    async def stats(self):
        return plain(await self._command(self.lead, "!stats 7d", "without an agent"))

    async def _story(self, visitor):
        first = self.visitors.index(visitor) // 10 % 3
        await getattr(self, f"_{visitor.story}")(visitor, self.agents[first], self.agents[first - 1])
        self.count["resolved" if visitor.story in ("refund", "refusal") else "needed_agent"] += 1

    async def _card(self, title):
        return (
            await until(lambda: [each for each in self.desk.cards() if plain(each).startswith(title)], WITHIN)
        )[0]

    async def _case(
        self, visitor, text="a person, please", cause="The customer asked for a person", **options
    ):
        before = time.time()
        told = await visitor.says(text, "Your case number", **options)
        opened, number = (before, time.time()), int(re.search(r"number is (\d+)", told.text)[1])
        self.cases.append(Case(self, visitor, number, await self._card(f"Case {number} ·"), opened))
        self.causes[cause] += 1
        await asyncio.sleep(DAWDLE)
        return next(each for each in self.cases if each.visitor is visitor)

    async def _accepts(self, visitor, *, has_amount=True):
        receipt = await visitor.says("yes", "number")
        self.money["REF-1"] += visitor.price * has_amount
        self.count["commitments"] += 1
        return re.search(r"\d{4}-\d{4}-\d{4}", receipt.text)[0]

    async def _refund(self, visitor, agent, _):
        await visitor.says(f"Can I get a refund for {visitor.reference}?", "REF-1")
        card = await self._card(f"Commitment {await self._accepts(visitor)}")
        await press(self.desk, agent, card, "Carried out")
        await visitor.hears("carried out")
        await visitor.says("thanks", "welcome")
        await visitor.rates("Yes, I did")
        self.count["satisfied"] += 1

    async def _refusal(self, visitor, *_):
        await visitor.says(f"I want a refund for {visitor.reference}", "REF-4")

    async def _large_refund(self, visitor, agent, _):
        await visitor.says(f"refund {visitor.reference}", "REF-1")
        number = await self._accepts(visitor)
        card = await self._card(f"Commitment {number}")
        await self._command(agent, f"!approve {number}", f"{number} needs the approval of a lead")
        await press(self.desk, self.lead, card, "Approve")
        await visitor.hears("An agent has confirmed")

    async def _argument(self, visitor, agent, _):
        await self._refusal(visitor)
        case = await self._case(visitor)
        await press(self.desk, agent, case.card, "Take over")
        await case.type(agent, next(self._notes).format(f"the {SECRET} agrees"), "left a note")
        for text in (
            next(self._slips).format(f"check the {SECRET}", bot=self.desk.bot),
            "I will refund you.",
        ):
            held = await case.type(agent, text, "is held")
            await press(self.desk, agent, held, "Discard")
        self.count["held"] += 1
        await case.reply(agent, "I am sorry, the policy is firm on this.")
        await case.close(agent)
        await visitor.rates("No, I did not")
        self.count["unsatisfied"] += 1

    async def _transfer(self, visitor, agent, colleague):
        case = await self._case(visitor)
        await case.type(self.lead, "!priority high", "set the priority")
        assert agent in (await case.type(self.lead, f"!assign <@{agent}>", "assigned the case")).pings
        passed = await case.type(agent, f"!transfer <@{colleague}> see the {SECRET}", "transferred the case")
        assert colleague in passed.pings
        await case.reply(colleague, "How can I help?")
        await case.close(colleague)
        await case.shows("closed")
        await press(self.desk, agent, case.card, "Reopen")
        await visitor.hears("opened again")
        await case.reply(agent, "One more thing.")
        await case.close(agent)
        self.count["reopened"] += 1

    async def _alarm(self, visitor, agent, _):
        text, cause = next(self._alarms)
        case = await self._case(visitor, text, f"The customer {cause}")
        assert (await case.in_thread("Urgent")).pings == {*self.agents}
        await case.reply(agent, "I am here, and I am reading.")
        await case.close(agent)

    async def _stranger(self, visitor, agent, _):
        await visitor.says(f"refund {visitor.reference}", "last name")
        case = await self._case(visitor)
        await case.reply(agent, "What is the last name on the booking?")
        await visitor.side.write(visitor.name, visitor.user)
        await case.in_thread(visitor.name)
        await case.type(agent, "!proof", "It is right")
        await visitor.side.write(f"So can I get a refund for {visitor.reference}?", visitor.user)
        await case.in_thread("So can I")
        await case.type(agent, "!handback", "handed the conversation back")
        await visitor.hears("REF-1")
        self.count["handed_back"] += 1

    async def _claim(self, visitor, agent, _):
        await visitor.says(f"My father died, can I get the bereavement fare on {visitor.reference}?", "BRV-1")
        number = await self._accepts(visitor, has_amount=False)
        case = await self._case(visitor, "", "The customer sent an attachment", file=True)
        card = await self._card(f"Commitment {number}")
        await until(
            lambda: "My father died" in card.text and "Evidence, 1 in the thread" in card.text, WITHIN
        )
        await press(self.desk, agent, card, "Verified")
        await visitor.hears("An agent has confirmed")
        await case.reply(agent, "Thank you for the certificate.")
        self._to_close.append(case)

    async def _exception(self, visitor, agent, _):
        await self._refusal(visitor)
        case = await self._case(visitor)
        await self._command(agent, "!book refund", visitor.reference, case.card)
        await case.reply(agent, "!saved REF-4", "(agent): Once a trip has been flown")
        await case.in_thread("> Once a trip has been flown")
        await press(
            self.desk, agent, await case.type(agent, "I will refund you anyway.", "is held"), "Send anyway"
        )
        await visitor.hears("I will refund you anyway.")
        await case.type(agent, f"!grant refund 50 record={visitor.reference}", "granted")
        self.count.update(held=1, sent_anyway=1, commitments=1)
        self.money["Agents' exceptions"] += 50
        self._to_close.append(case)

    async def _after_the_pause(self, visitor):
        await visitor.hears("REF-1")
        await self._accepts(visitor)
        self.count.update(resolved=1, paused=1)
