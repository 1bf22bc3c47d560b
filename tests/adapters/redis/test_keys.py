"""Every script declares its keys. `tests/declared_keys.py` holds all the other tests to that."""

import asyncio
import re
from datetime import UTC, datetime, timedelta

import pytest
from redis import Redis
from redis.exceptions import ConnectionError as RedisDown
from redis.exceptions import ResponseError

from adapters.redis.database import Database
from adapters.redis.log import Log
from adapters.redis.memory import RedisMemory
from adapters.redis.typed_text import TypedText
from bot.change import Change
from bot.desk.actions import Subject
from bot.messages import Post
from tests.customer import NOW, Customer, everything_in, reads
from tests.manual import ROOT


@pytest.fixture
def me(database):
    return Customer(database)


async def test_the_check_stops_a_script_whose_caller_leaves_a_key_out(database):
    with pytest.raises(ResponseError, match="undeclared key"):
        await database.run("ledger", "", "A", "B", keys=["ledger:A"])
    assert await database.run("ledger", "", "A", "B", keys=["ledger:A", "ledger:B"]) == [[], []]


def test_the_check_knows_where_each_command_has_its_keys(redis_server):
    scripts = "".join(each.read_text() for each in (ROOT / "adapters/redis/lua").glob("*.lua"))
    assert "redis.pcall" not in scripts
    with Redis.from_url(redis_server.url, protocol=2, decode_responses=True) as redis:
        commands = redis.command()
    called = {each.lower() for each in re.findall(r"redis\.call\('?(\w+)", scripts)}
    spans = {each: (commands[each]["first_key_pos"], commands[each]["last_key_pos"]) for each in called}
    others = {each: span for each, span in spans.items() if span != (1, 1)}
    assert others == {"del": (1, -1), "exists": (1, -1), "lmove": (1, 2)}


async def test_a_change_that_names_no_card_still_reaches_the_open_case_and_a_followed_commitment(me):
    await me.say("refund CXL777", reads("refund"))
    (made,) = (await me.say("yes")).commitments
    await me.say("I want a person", is_read=False)
    before = len(await me.store.cases.entries(Subject("case", "1")))
    await me.database.redis.delete(turns := me.database.key("commitment", made.number, "turns"))
    await me.store.cases.store(Change(me.person, NOW, entry={"at": "now"}))
    assert len(await me.store.cases.entries(Subject("case", "1"))) == before + 1
    assert await me.database.redis.llen(turns) > 0


async def test_an_ordinary_turn_declares_its_keys_at_the_first_attempt(me, database):
    def noting(name, script):
        async def run(*arguments):
            ran.append(name)
            return await script(*arguments)

        return run

    await me.say("I want a refund", reads("refund"))
    ran = []
    database._scripts = {name: noting(name, each) for name, each in database._scripts.items()}
    await me.say("what about my refund for CXL777?", reads("refund"), deliver=False)
    assert [ran.count(each) for each in ("accept", "earlier", "commit")] == [1, 1, 1]


async def test_a_post_for_someone_on_another_platform_gets_its_ticket(me, database):
    await me.store.cases.store(Change(me.person, NOW, posts=(Post("1", "slack:T:U", {}, "Done."),)))
    assert await database.redis.xlen(database.key("work", "outbox", "slack")) == 1


async def test_a_prefix_and_a_name_may_hold_braces_and_spaces(database):
    me = Customer(Database(database.redis, f"{{{database.prefix}}} 0"), name="{me} too")
    await me.say("I want a person", is_read=False)
    assert [each.person for each in await me.store.cases.open()] == [me.person]


async def test_someone_who_writes_just_as_a_pause_ends_is_answered_too(me, database, monkeypatch):
    late, zrange = Customer(database, name="late"), database.redis.zrange

    async def overtaken(*arguments):
        found = await zrange(*arguments)
        monkeypatch.undo()
        await late.say("hello")
        return found

    await me.store.cases.pause(True)
    await me.say("hello")
    monkeypatch.setattr(database.redis, "zrange", overtaken)
    await me.store.cases.pause(False)
    assert ["Hello!" in "".join(await each.catch_up()) for each in (me, late)] == [True, True]


@pytest.fixture
async def unfiled(me, database, monkeypatch):
    """The log's id for a turn after whose commit Redis went away."""
    run = database.run

    async def failing(script, *arguments, **options):
        if script == "file_words":
            raise RedisDown
        return await run(script, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(database, "run", failing)
        await me.say("my aunt wants a refund", reads("refund"))
    assert await database.redis.keys(database.key("words", "*")) == []
    return (await database.redis.xrange(database.key("log")))[0][0]


async def test_words_that_were_not_filed_are_read_and_in_time_filed(me, database, unfiled):
    assert await RedisMemory(database).earlier(me.person) == ["my aunt wants a refund"]
    assert await database.redis.ttl(database.key("unfiled-words")) > 0
    await TypedText(database).expire(datetime.now(UTC))
    assert not await database.redis.exists(database.key("unfiled-words"))
    assert await RedisMemory(database).earlier(me.person) == ["my aunt wants a refund"]
    left = timedelta(seconds=await database.redis.ttl(database.key("words", unfiled)))
    assert timedelta(days=29) < left <= timedelta(days=30)


async def test_words_that_were_not_filed_are_erased(me, database, unfiled):
    assert "aunt" in await everything_in(database)
    await Log(database).erase(me.person)
    assert "aunt" not in await everything_in(database)


async def test_turns_that_end_together_all_have_their_words_filed(me, database):
    people = [Customer(database, name=str(each)) for each in range(8)]
    for each in people:
        each.store = me.store
    await asyncio.gather(*(each.say("hello", deliver=False) for each in people))
    assert len(await database.redis.keys(database.key("words", "*"))) == 8
