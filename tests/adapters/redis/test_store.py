import asyncio
from datetime import timedelta

import pytest

from adapters.redis.bookmarks import RedisBookmarks
from adapters.redis.books import Books
from adapters.redis.cases import Cases
from adapters.redis.codec import fields_of, unpack
from adapters.redis.database import open_database
from adapters.settings import SettingError, Settings
from adapters.tools.audit.deriving import derived
from bot.desk.actions import Subject
from bot.messages import Message
from bot.ports import Ticket
from bot.worker import Answerer
from policy import InputError, parse_book
from tests.customer import AIRLINE, Customer, everything_in, message, reads
from tests.fakes.redis_server import RedisServer

INBOX = Ticket("inbox", "terminal:me")


@pytest.fixture
def me(database):
    return Customer(database)


async def prepared(me):
    head = await me.store.take(INBOX)
    return head, await me.bot.answer(head.conversation(), unpack(Message, head.entry))


async def test_a_message_is_accepted_once_even_after_its_answer(me):
    hello = message("hello")
    assert [await me.store.accept(hello), await me.store.accept(hello)] == [True, False]
    assert await me.store.commit(*await prepared(me))
    assert (await me.store.accept(hello), await me.store.take(INBOX)) == (False, None)


async def test_a_stale_worker_is_refused_and_writes_nothing(me, database):
    await me.store.accept(message("agent"))
    await me.store.accept(message("hello"))
    first, second = await prepared(me), await prepared(me)
    assert await me.store.commit(*first)
    before = await everything_in(database)
    assert not await me.store.commit(*second)
    assert await everything_in(database) == before


async def test_a_close_during_a_turn_is_not_undone_by_it(me, database):
    await me.say("agent")
    await me.store.accept(message("hello"))
    under_way = await prepared(me)
    await me.agent("!close")
    assert not await me.store.commit(*under_way)
    assert (await Answerer(me.store, me.bot, {})(INBOX)).text == "Hello! What can I help you with?"
    with pytest.raises(InputError, match="Case 1 is closed"):
        await me.agent("!close")


async def test_a_late_acknowledgement_does_not_take_the_next_post_with_it(me):
    await me.say("hello", deliver=False)
    await me.say("bye", deliver=False)
    head = await me.store.take(Ticket("outbox", me.person))
    await me.store.sent(head)
    await me.store.sent(head)
    assert "Goodbye" in (await me.store.take(Ticket("outbox", me.person))).entry


async def test_a_logged_decision_can_be_derived_again_from_the_log_alone(me, database):
    await Books(database).keep(AIRLINE)
    await me.say(
        "my aunt died, fare for FUT315", reads("bereavement_fare", after=["board"], say={"bereavement": True})
    )
    ((entry_id, fields),) = await database.redis.xrange(database.key("log"))
    entry = fields_of(fields["entry"])
    book = parse_book(fields_of(await database.redis.get(database.key("book", entry["book"])))["source"])
    assert [derived(book, entry["inputs"][0]).as_json()] == entry["decisions"]
    assert (entry["verdict"], entry["reading"]["requests"]) == ("owed_if", ["bereavement_fare"])
    assert "aunt" not in fields["entry"]
    assert 0 < await database.redis.ttl(database.key("words", entry_id)) <= timedelta(days=30).total_seconds()


async def test_cases_are_listed_most_urgent_first_with_the_turns_that_led_to_them(me, database):
    await me.say("refund MOF240", reads("refund"))
    await me.say("yes")
    await Customer(database, name="ana").say("I cannot go on", reads(signals=["distress"]))
    assert [(case.number, case.reference) for case in await Cases(database).open()] == [
        (2, None),
        (1, "MOF240"),
    ]
    assert [turn["words"] for turn in await Cases(database).entries(Subject("case", "1"))] == [
        "refund MOF240",
        "yes",
    ]


async def test_a_conversation_expires_only_with_no_work_and_no_case(me, database):
    async def expires():
        while head := await me.store.take(Ticket("outbox", me.person)):
            await me.store.sent(head)
        return await database.redis.ttl(database.key("conversation", me.person)) > 0

    await me.say("agent")
    assert not await expires()
    await me.agent("!close")
    assert await expires()


async def test_text_that_no_encoding_can_carry_is_still_answered(me):
    assert (await me.say("refund RFD512 \ud83d\x00", reads("refund"))).decisions


async def test_bookmarks_are_kept_by_shelf(database):
    bookmarks = RedisBookmarks(database)
    await bookmarks.mark("a", "x", "1")
    await bookmarks.mark("a", "x", "")
    await bookmarks.mark("b", "y", "2")
    assert (
        await bookmarks.marks("a"),
        await bookmarks.marked("b", "y"),
        await bookmarks.marked("b", "x"),
    ) == ({"x": ""}, "2", None)


async def test_a_pending_question_survives_redis_being_killed():
    with RedisServer(durable=True) as server:
        settings = Settings(owed_redis_url=server.url)
        async with open_database(settings) as database:
            await Customer(database).say("refund after I fly?", reads("refund", after=["fly"]))
        server.kill()
        server.start()
        async with open_database(settings) as database:
            assert (await Customer(database).say("RFD512")).decisions[0].plan == ("fly",)


async def test_data_of_a_newer_format_is_refused_and_left_alone(redis_server):
    settings = Settings(owed_redis_url=redis_server.url, owed_redis_prefix="newer")
    async with open_database(settings) as database:
        await database.redis.set("newer:format", 2)
        with pytest.raises(SettingError, match="format 2, and this release reads 1"):
            await open_database(settings).__aenter__()
        assert await database.redis.get("newer:format") == "2"


async def test_a_cancellation_is_never_lost_in_a_call(redis_server):
    async def poll():
        while True:
            await database.redis.ping()

    async with open_database(Settings(owed_redis_url=redis_server.url)) as database:
        for turns in range(40):
            await database.redis.ping()
            task = asyncio.create_task(poll())
            for _ in range(turns):
                await asyncio.sleep(0)
            task.cancel()
            await asyncio.wait([task], timeout=5)
            assert task.cancelled()
