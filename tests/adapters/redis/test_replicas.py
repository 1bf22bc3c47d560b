"""Nothing leaves Owed, and nothing is acknowledged, while a failover could still undo its cause."""

import asyncio
import uuid
from contextlib import asynccontextmanager

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from redis.exceptions import ResponseError

from adapters.channels.web.gateway import Web
from adapters.records import open_records
from adapters.redis.cards import Cards
from adapters.redis.case_events import CaseEvents
from adapters.redis.cases import Cases
from adapters.redis.database import open_database
from adapters.redis.diagnosis import refusal_of
from adapters.redis.gate import GateLedger
from adapters.redis.history import History
from adapters.redis.replicas import Unconfirmed
from adapters.redis.store import Store
from adapters.settings import Settings
from adapters.webhook.case_sender import CaseEventSender
from adapters.webhook.pacing import LEASE
from adapters.webhook.sender import WebhookSender
from bot.desk.actions import Subject
from bot.desk.card_sync import CardSync
from bot.gate import Gate
from bot.ports import Ticket
from tests.bot.test_gate import CANCEL, RETAIL, Tool, Webhook
from tests.customer import Customer, message, reads
from tests.fakes.redis_server import Replicated


@pytest.fixture(scope="module")
def pair():
    with Replicated(replicas=1, sentinels=0) as pair:
        yield pair


@pytest.fixture
async def database(pair):
    settings = Settings(
        owed_redis_url=pair.primary.url, owed_redis_prefix=uuid.uuid4().hex, owed_redis_replicas=1
    )
    async with open_database(settings) as database:
        yield database


@pytest.fixture
def lagging(pair, database):
    @asynccontextmanager
    async def lagging():
        # Owed has no warning: its last wait went well.
        await database.redis.ping()
        pair.replicas[0].freeze()
        try:
            yield
        finally:
            pair.replicas[0].thaw()

    return lagging


@pytest.fixture
def me(database):
    return Customer(database)


@pytest.fixture
def elsewhere(database):
    """Me, as served by a process whose own wait has not ended."""
    return Customer(database.direct)


async def test_a_message_is_not_acknowledged_though_it_is_stored_and_sent_again(me, database, lagging):
    hello, inbox = message("hello"), database.key("inbox", me.person)
    await me.store.accept(message("so that the script is loaded", "terminal:other"))
    async with lagging():
        for _ in range(2):
            with pytest.raises(Unconfirmed):
                await me.store.accept(hello)
            assert await database.direct.redis.llen(inbox) == 1
    assert (await me.store.accept(hello), await database.redis.llen(inbox)) == (False, 1)


async def test_a_repeat_that_writes_nothing_waits_for_the_write_of_another_connection(me, pair, lagging):
    hello = message("hello")
    settings = Settings(owed_redis_url=pair.primary.url, owed_redis_prefix=me.database.prefix)
    async with open_database(settings) as other, lagging():
        assert await Store(other).accept(hello)
        with pytest.raises(Unconfirmed):
            await me.store.accept(hello)


async def test_a_reply_is_held_back_and_an_outage_uses_up_none_of_its_tries(me, elsewhere, lagging):
    async with lagging():
        await elsewhere.say("hello", deliver=False)
        for _ in range(3):
            with pytest.raises(Unconfirmed):
                await me.deliver()
        assert me.heard == []
    assert (await me.store.take(Ticket("outbox", me.person))).tries == 2
    assert [each.split()[0] for each in await me.deliver()] == ["Hello!"]


async def test_a_commitment_is_held_back_from_the_webhook(me, elsewhere, lagging):
    sender = WebhookSender(me.store.cases, webhook := Webhook(), lambda: me.now)
    async with lagging():
        await elsewhere.say("refund CXL777", reads("refund"))
        await elsewhere.say("yes")
        with pytest.raises(Unconfirmed):
            await sender.round()
        assert webhook.received == []
    await sender.round()
    assert webhook.received == [each.number for each in await me.ledger("CXL777")] != []


async def test_a_case_reaches_neither_the_desk_nor_the_helpdesk(me, elsewhere, database, lagging):
    class Board:
        name, fits = "slack:G1", staticmethod(lambda page: True)

        async def post(self, page, key, **where):
            posted.append(key)
            return key

        async def open_thread(self, address, name): ...

    async def describe(event):
        return {}

    posted, helpdesk = [], Webhook()
    cards = CardSync(me.desk, Cards(database), Board(), {})
    events = CaseEventSender(CaseEvents(database), helpdesk, describe, lambda: me.now + LEASE)
    await events.start()
    async with lagging():
        await elsewhere.say("I want a person", is_read=False)
        outcomes = await asyncio.gather(
            cards.show(Subject("case", "1")), events.round(), return_exceptions=True
        )
        assert ([*map(type, outcomes)], posted, helpdesk.received) == ([Unconfirmed] * 2, [], [])
    await cards.show(Subject("case", "1"))
    await events.round()
    assert (bool(posted), len(helpdesk.received)) == (True, 1)


async def test_a_tool_is_not_run_if_the_replica_goes_just_before_its_commitment(database, lagging):
    gate, tool = Gate(RETAIL, open_records(RETAIL), GateLedger(Cases(database))), Tool()
    outage = lagging()

    async def confirm(question):
        await outage.__aenter__()
        return True

    try:
        report = await gate.run(CANCEL, tool, confirm)
    finally:
        await outage.__aexit__(None, None, None)
    assert (report.status, "Redis" in report.text, tool.runs) == ("stopped", True, 0)


async def test_a_web_visitor_is_neither_acknowledged_nor_shown_a_post(database, lagging):
    app = web.Application()
    app.add_routes(Web(Settings(), Store(database), database).routes())
    async with TestServer(app) as server, aiohttp.ClientSession(headers={"Authorization": "Bearer"}) as page:
        token = (await (await page.post(server.make_url("/chat/visitor"))).json())["token"]
        page.headers["Authorization"], url = f"Bearer {token}", server.make_url("/chat/messages")
        written = {"id": uuid.uuid4().hex, "text": "hello"}
        async with lagging():
            await History(database.direct).add_post(f"web:{token.partition('.')[0]}", {"id": "1"})
            answers = await asyncio.gather(page.get(url), page.post(url, json=written))
            assert [each.status for each in answers] == [503, 503]
        assert (await page.post(url, json=written)).status == 200
        news = await (await page.get(url)).json()
    assert (news["entries"], len(news["unanswered"])) == ([{"id": "1"}], 1)


async def test_readiness_names_the_missing_replica_until_it_is_back(database, pair):
    pair.replicas[0].cut()
    refusal = await refusal_of(database)
    pair.replicas[0].mend()
    await asyncio.to_thread(pair.settle)
    assert "0 of its replicas answered in time, and Owed needs 1" in refusal.found
    assert ("OWED_REDIS_REPLICAS" in refusal.fix, await refusal_of(database)) == (True, None)


async def test_a_full_redis_can_still_be_read(database, pair):
    await database.redis.set("kept", "this")
    pair.primary.client.config_set("maxmemory", 1)
    try:
        assert await database.redis.get("kept") == "this"
    finally:
        pair.primary.client.config_set("maxmemory", 0)


@pytest.mark.parametrize("transaction", [False, True])
async def test_replies_and_errors_are_those_of_a_client_that_does_not_wait(database, transaction):
    async def replies(redis, key):
        batch = redis.pipeline(transaction).hset(key, "a", 1).hgetall(key).hexists(key, "a")
        found = await batch.zadd(f"{key}:z", {"a": 1}).zrange(f"{key}:z", 0, -1, withscores=True).execute()
        with pytest.raises(ResponseError, match="WRONGTYPE"):
            await batch.incr(key).execute()
        return found, await batch.execute()

    waited = await replies(database.redis, database.key("one"))
    assert waited == await replies(database.direct.redis, database.key("other"))
    history = History(database)
    await history.add_file("web:1", "name", b"\xff\x00")
    assert await history.file("web:1", "name") == b"\xff\x00"


async def test_with_no_replicas_asked_for_nothing_waits(pair):
    pair.primary.client.config_resetstat()
    async with open_database(Settings(owed_redis_url=pair.primary.url)) as database:
        await Customer(database).say("hello")
    assert {"cmdstat_wait", "cmdstat_publish"}.isdisjoint(pair.primary.client.info("commandstats"))
