"""G8: once and in order, however many workers there are and however they fail."""

import asyncio
from collections import defaultdict, deque
from contextlib import nullcontext
from datetime import timedelta

import pytest

from adapters.redis.cases import Cases
from adapters.redis.dispatch import Dispatcher
from bot.ports import SendLater, Ticket, Undeliverable
from bot.worker import MAX_SEND_TRIES, Answerer, Sender
from tests.customer import Customer, message
from tests.fakes.discord import until


class Platform:
    def __init__(self):
        self.heard = defaultdict(list)
        self.attempts = []
        self.failures = deque()

    async def send(self, post, *, again, check):
        self.attempts.append(again)
        if self.failures:
            raise self.failures.popleft()
        self.heard[post.person].append(post.text.split()[0])

    def typing(self, message):
        return nullcontext()


class Fleet:
    def __init__(self, database):
        self.database = database
        self.platform = Platform()
        self.customer = customer = Customer(database, messages_per_minute=100)
        self.store = customer.store
        self.answer = Answerer(self.store, customer.bot, {})
        self.send = Sender(self.store, {"slack": self.platform}, first_wait=0.0001)
        self.tasks = []

    def start(self, kind, work, lease=10):
        dispatcher = Dispatcher(self.database, kind, ["slack"], work, lease=lease, grace=0)
        self.tasks.append(asyncio.create_task(dispatcher.run()))
        return self.tasks[-1]

    def start_both(self, lease=10):
        self.start("inbox", self.answer, lease)
        self.start("outbox", self.send, lease)

    async def write(self, person, *texts):
        for text in texts:
            await self.store.accept(message(text, person))


@pytest.fixture
async def fleet(database):
    fleet = Fleet(database)
    yield fleet
    for task in fleet.tasks:
        task.cancel()
    await asyncio.gather(*fleet.tasks, return_exceptions=True)


async def test_three_workers_answer_each_message_once_and_in_order(fleet):
    for _ in range(3):
        fleet.start_both()
    people = [f"slack:T:{number}" for number in range(10)]
    await asyncio.gather(*(fleet.write(person, "hello", "thanks", "bye") for person in people))
    await until(lambda: len(fleet.platform.attempts) >= 30)
    assert fleet.platform.heard == {person: ["Hello!", "You", "Goodbye!"] for person in people}


@pytest.mark.parametrize("kind", ["inbox", "outbox"])
async def test_a_dead_workers_share_is_claimed(fleet, kind):
    taken = []

    async def hang(ticket):
        taken.append(await fleet.store.take(ticket))
        await asyncio.Event().wait()

    if kind == "outbox":
        fleet.start("inbox", fleet.answer)
    dying = fleet.start(kind, hang)
    await fleet.write("slack:T:1", "hello", "bye")
    await until(lambda: taken)
    dying.cancel()
    fleet.start_both(lease=0.2)
    await until(lambda: len(fleet.platform.attempts) >= 2)
    assert fleet.platform.heard == {"slack:T:1": ["Hello!", "Goodbye!"]}
    assert fleet.platform.attempts == [kind == "outbox", False]


async def test_a_sender_whose_ticket_was_claimed_makes_no_attempt(fleet):
    redis, stream = fleet.database.redis, fleet.database.key("work", "outbox", "slack")
    await redis.xgroup_create(stream, "owed", "0", mkstream=True)
    fleet.start("inbox", fleet.answer)
    await fleet.write("slack:T:1", "hello")
    ((_, ((ticket, _),)),) = await redis.xreadgroup("owed", "frozen", {stream: ">"}, block=4000)
    await redis.xclaim(stream, "owed", "rival", 0, [ticket])
    assert not await fleet.send(Ticket("outbox", "slack:T:1", ticket, "frozen"))
    assert await fleet.send(Ticket("outbox", "slack:T:1", ticket, "rival"))
    assert fleet.platform.attempts == [False]


async def test_one_slow_customer_delays_no_other(fleet):
    async def work(ticket):
        if ticket.person == "slack:T:slow":
            await asyncio.Event().wait()
        await fleet.answer(ticket)

    fleet.start("inbox", work)
    fleet.start("outbox", fleet.send)
    await fleet.write("slack:T:slow", "hello")
    await fleet.write("slack:T:quick", "hello")
    await until(lambda: fleet.platform.heard)
    assert list(fleet.platform.heard) == ["slack:T:quick"]


@pytest.mark.parametrize(
    ("failures", "heard", "parked"),
    [
        ([SendLater("429", 0.01), SendLater("500")], ["Hello!", "Goodbye!"], 0),
        ([Undeliverable("closed")], ["Goodbye!"], 1),
        ([SendLater("500")] * MAX_SEND_TRIES, ["Goodbye!"], 1),
    ],
)
async def test_a_failed_post_is_tried_again_or_parked_and_the_queue_moves_on(fleet, failures, heard, parked):
    await fleet.write("slack:T:1", "hello", "bye")
    fleet.platform.failures.extend(failures)
    fleet.start_both()
    await until(lambda: "Goodbye!" in fleet.platform.heard["slack:T:1"])
    cases = Cases(fleet.database)
    entries = [
        each["entry"] for case in await cases.open() for each in await cases.parked(f"case:{case.number}")
    ]
    assert (fleet.platform.heard["slack:T:1"], ["Hello!" in entry for entry in entries]) == (
        heard,
        [True] * parked,
    )


async def test_a_post_that_is_told_to_wait_without_end_is_parked_in_the_end(fleet, monkeypatch):
    monkeypatch.setattr("bot.worker.LONGEST_TRY", 0.002)
    await fleet.write("slack:T:1", "hello", "bye")
    fleet.platform.failures.extend([SendLater("429", 0.001)] * MAX_SEND_TRIES * 2)
    fleet.start_both()
    await until(lambda: fleet.platform.heard)
    assert (fleet.platform.heard, len(fleet.platform.failures)) == ({"slack:T:1": ["Goodbye!"]}, 0)


async def test_an_entry_that_cannot_be_read_is_parked_with_a_case(fleet):
    await fleet.database.redis.rpush(fleet.database.key("inbox", "slack:T:1"), '{"v": 9}')
    await fleet.write("slack:T:1", "bye")
    fleet.start_both(lease=0.05)
    await until(lambda: fleet.platform.heard)
    assert [each["entry"] for each in await Cases(fleet.database).parked("case:1")] == ['{"v": 9}']


async def test_a_deferred_message_holds_no_worker_and_is_answered_when_its_minute_comes(fleet):
    fleet.start_both(lease=0.02)
    await fleet.write("slack:T:fast", *["hello"] * 100, "a person, please")
    await until(lambda: len(fleet.platform.heard["slack:T:fast"]) == 100)
    await fleet.write("slack:T:calm", "hello")
    await until(lambda: fleet.platform.heard["slack:T:calm"])
    assert await fleet.store.cases.open() == []
    fleet.customer.now += timedelta(minutes=1)
    await until(lambda: len(fleet.platform.heard["slack:T:fast"]) == 101)
    assert [each.reason for each in await fleet.store.cases.open()] == ["The customer asked for a person"]


async def test_a_worker_leaves_for_others_what_it_has_no_room_for(fleet):
    held, enough = [], asyncio.Event()

    async def hold(ticket):
        held.append(ticket.worker)
        if len(held) == 4:
            enough.set()
        await asyncio.Event().wait()

    for number in range(6):
        await fleet.write(f"slack:T1:U{number}", "hello")
    for _ in range(2):
        dispatcher = Dispatcher(fleet.database, "inbox", ["slack"], hold, at_once=2, grace=0)
        fleet.tasks.append(asyncio.create_task(dispatcher.run()))
    await asyncio.wait_for(enough.wait(), 30)
    assert [held.count(each) for each in set(held)] == [2, 2]
