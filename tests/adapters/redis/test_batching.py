"""Commands that share a write keep their own replies and errors."""

import asyncio

import pytest
from redis.exceptions import RedisError, ResponseError
from redis.exceptions import TimeoutError as RedisTimeout

from adapters.redis.database import open_database
from adapters.settings import Settings
from tests.fakes.redis_server import RedisServer


@pytest.fixture
def server():
    with RedisServer() as server:
        yield server


async def test_each_gets_its_own_reply_and_one_error_spoils_no_other(database):
    call, key = database.batcher.call, database.key("count")
    asked = [call("HGET", key, "x") if n == 40 else call("INCR", key) for n in range(100)]
    replies = await asyncio.gather(*asked, return_exceptions=True)
    assert isinstance(replies.pop(40), ResponseError)
    assert replies == [*range(1, 100)]


async def test_a_command_that_is_cancelled_before_it_goes_out_never_runs(database):
    call, key = database.batcher.call, database.key("count")
    call("INCRBY", key, 100).cancel()
    assert await call("INCR", key) == 1


async def test_a_reply_that_nobody_awaits_any_more_goes_to_nobody_else(server):
    async with open_database(Settings(owed_redis_url=server.url)) as database:
        abandoned = database.batcher.call("BLPOP", "list", 0)
        while not (await database.redis.info("clients"))["blocked_clients"]:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        abandoned.cancel()
        mine = database.batcher.call("ECHO", "mine")
        await database.redis.rpush("list", "theirs")
        assert await mine == "mine"


async def test_concurrent_commands_share_their_round_trips(server):
    async with open_database(Settings(owed_redis_url=server.url)) as database:
        before = (await database.redis.info("stats"))["total_reads_processed"]
        await asyncio.gather(*(database.batcher.call("INCR", "count") for _ in range(200)))
        assert (await database.redis.info("stats"))["total_reads_processed"] - before < 20


async def test_an_outage_fails_all_that_wait_and_scripts_run_again_after_it(server):
    async with open_database(Settings(owed_redis_url=server.url)) as database:
        assert await database.run("accept", "terminal:me", "1", "hello") == 1
        waiting = [database.batcher.call("BLPOP", "list", 0) for _ in range(40)]
        await asyncio.sleep(0.05)
        server.kill()
        assert all(
            isinstance(each, RedisError) for each in await asyncio.gather(*waiting, return_exceptions=True)
        )
        server.start()
        assert await database.run("accept", "terminal:me", "2", "hello") == 1


async def test_a_connection_that_was_dropped_while_idle_fails_no_command(server):
    async with open_database(Settings(owed_redis_url=server.url)) as database:
        await database.redis.client_kill_filter(_id=await database.batcher.call("CLIENT", "ID"))
        await asyncio.sleep(0.05)
        assert await database.batcher.call("ECHO", "mine") == "mine"


async def test_a_redis_that_hangs_is_given_up_and_its_late_reply_is_never_read(server):
    async with open_database(Settings(owed_redis_url=f"{server.url}?socket_timeout=0.5")) as database:
        with pytest.raises(RedisTimeout):
            await database.batcher.call("BLPOP", "list", 0)
        await database.redis.rpush("list", "late")
        assert await database.batcher.call("ECHO", "mine") == "mine"
