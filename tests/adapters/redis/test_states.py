"""A real Redis in each state in which it answers and is of no use."""

import asyncio
import re
import socket
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from pathlib import Path

import aiohttp
import pytest
from redis import Redis
from redis.exceptions import RedisError
from structlog.testing import capture_logs

from adapters.app.preflight import Preflight
from adapters.http.server import health_routes, listening
from adapters.reasons import reason_of
from adapters.redis.books import Books
from adapters.redis.database import open_database
from adapters.redis.dispatch import GROUP, Dispatcher
from adapters.settings import Settings
from adapters.tools.audit.history import Archive, Query, Stored
from bot.change import Change
from bot.messages import Post
from bot.ports import Ticket
from bot.worker import MAX_TURN_TRIES, Answerer
from tests.customer import AIRLINE, NOW, Customer, everything_in, message, reads
from tests.fakes.discord import until
from tests.fakes.redis_server import RedisServer
from tests.forking import FORKED
from tests.manual import ROOT


@pytest.fixture
def server():
    with RedisServer(durable=True) as server, Redis.from_url(server.url, protocol=2) as server.admin:
        server.admin.execute_command("ACL SETUSER owed on >pw ~owed:* +@all -@dangerous +config|get +keys")
        server.settings = Settings(
            owed_redis_url=server.url.replace("//", "//owed:pw@"), owed_http_port=0, owed_local_model="none"
        )
        yield server


@asynccontextmanager
async def commanded(server, into, back):
    server.admin.execute_command(*into.split())
    yield
    server.admin.execute_command(*back.split())


@asynccontextmanager
async def failing_saves(server):
    (server.folder / "dump.rdb").mkdir()
    server.admin.config_set("save", "3600 1")
    server.admin.bgsave()
    await until(lambda: server.admin.info()["rdb_last_bgsave_status"] == "err")
    yield
    (server.folder / "dump.rdb").rmdir()
    server.admin.save()


@asynccontextmanager
async def loading(server):
    server.admin.mset({f"other:{each}": f"{each:x<1100}" for each in range(5000)})
    server.admin.config_set("rdbcompression", "no", "appendonly", "no")
    server.admin.save()
    server.kill()
    slowly = "--appendonly no --key-load-delay 50000 --loading-process-events-interval-bytes 1024"
    server.start(*slowly.split(), *["--user", "owed", "on", ">pw", "~*", "+@all"], answers=b"-LOADING")
    yield
    server.kill()
    server.start(*["--user", "owed", "on", ">pw", "~*", "+@all"])


@asynccontextmanager
async def stopped(server):
    server.kill()
    yield
    server.start(*["--user", "owed", "on", ">pw", "~*", "+@all"])


@asynccontextmanager
async def replica(server):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        async with commanded(server, f"REPLICAOF 127.0.0.1 {silent.getsockname()[1]}", "REPLICAOF NO ONE"):
            yield


def by(into, back):
    return lambda server: commanded(server, into, back)


STATES = {
    "full": by("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0"),
    "read-only": replica,
    "too few replicas": by("CONFIG SET min-replicas-to-write 1", "CONFIG SET min-replicas-to-write 0"),
    "cannot save": failing_saves,
    "loading": loading,
    "could not be reached": stopped,
    "ACL": by("ACL SETUSER owed -@scripting", "ACL SETUSER owed +@scripting"),
    "XADD": by("ACL SETUSER owed -xadd", "ACL SETUSER owed +xadd"),
    "XREADGROUP": by("ACL SETUSER owed -xreadgroup", "ACL SETUSER owed +xreadgroup"),
    "refuses Owed's user": by("ACL SETUSER owed resetkeys ~other:*", "ACL SETUSER owed ~owed:*"),
}


async def findings(settings):
    preflight = Preflight(settings, ["http"])
    await preflight.run("airline", print)
    return preflight, [each for check, each in preflight.findings if check == "redis"]


async def get(port, path):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/{path}") as response:
        return response.status, await (response.text() if path == "metrics" else response.json())


@pytest.mark.parametrize("cause", STATES)
async def test_readiness_and_doctor_give_the_cause_until_it_is_mended(server, cause):
    async with open_database(server.settings) as database, AsyncExitStack() as stack:
        async with STATES[cause](server):
            preflight, found = await findings(server.settings)
            assert any(each.status == "failed" and cause in each.found for each in found), found
            routes = health_routes(database, preflight.reloader, [])
            port = await stack.enter_async_context(listening(server.settings, routes))
            for path in ("ready", "health"):
                status, body = await get(port, path)
                assert (status, cause in body["redis"]["cause"]) == (503, True)
            assert (await get(port, "live"))[0] == 200
            assert 'owed_ready{part="redis"} 0.0' in (await get(port, "metrics"))[1]
        # A connection to a Redis that has been replaced is dropped as the loop turns.
        await get(port, "live")
        assert (await get(port, "ready"))[0] == 200


async def test_asking_whether_redis_takes_writes_writes_nothing(server):
    await findings(server.settings)
    assert (server.admin.dbsize(), server.admin.info()["rdb_changes_since_last_save"]) == (0, 0)


@pytest.mark.parametrize(("hidden", "status"), [("INFO", "warning"), ("LMOVE", "failed")])
async def test_a_renamed_command_is_named_and_fails_only_if_owed_needs_it(hidden, status):
    with RedisServer("--rename-command", hidden, "", durable=True) as server:
        found = (await findings(Settings(owed_redis_url=server.url)))[1]
    assert [(each.status, hidden in each.found) for each in found if each.status != "ok"] == [(status, True)]


def test_the_probe_asks_after_every_command_of_the_scripts():
    scripts = {each.stem: each.read_text() for each in (ROOT / "adapters/redis/lua").glob("*.lua")}
    called = set(re.findall(r"redis\.call\('(\w+)'", "".join(scripts.values())))
    assert called <= set(re.findall(r"[A-Z]+", scripts["prelude"].partition("SCRIPTED")[2]))


async def test_doctor_warns_of_a_redis_that_is_nearly_full_or_whose_saves_fail_in_silence(server):
    server.admin.set("other", "x" * 20_000_000)
    server.admin.config_set("stop-writes-on-bgsave-error", "no")
    async with failing_saves(server):
        server.admin.config_set("maxmemory", int(server.admin.info()["used_memory"] * 1.15))
        found = (await findings(Settings(owed_redis_url=server.url)))[1]
    full, saves = (each for each in found if each.status == "warning")
    assert ("owed audit archive" in full.fix, "snapshot" in saves.found) == (True, True)


async def test_a_reason_never_quotes_what_was_being_stored(server):
    async with open_database(server.settings) as database:
        with pytest.raises(RedisError) as unknown:
            await database.redis.execute_command("RENAMED", "my name is Zofia")
        with pytest.raises(RedisError) as piped:
            await database.redis.pipeline().set("owed:a", 1).rpush("owed:a", "my name is Zofia").execute()
    assert reason_of(unknown.value) == "Redis failed: unknown command 'RENAMED'"
    assert ("WRONGTYPE" in reason_of(piped.value), "Zofia" in reason_of(piped.value)) == (True, False)


@pytest.mark.parametrize("event", ["redis.unavailable", "work.failed"])
async def test_a_worker_that_a_full_redis_stops_says_so(server, event):
    async with open_database(server.settings) as database:

        async def work(ticket):
            await database.redis.set(database.key("more"), 1)

        if event == "work.failed":
            stream = database.key("work", "inbox", "slack")
            server.admin.xgroup_create(stream, GROUP, "0", mkstream=True)
            server.admin.xadd(stream, {"person": "slack:T1:U1"})
        server.admin.config_set("maxmemory", 1)
        with capture_logs() as logs:
            running = asyncio.create_task(Dispatcher(database, "inbox", ["slack"], work).run())
            await until(lambda: any(each["event"] == event for each in logs))
            running.cancel()
            await asyncio.wait([running])
    assert next(each["reason"] for each in logs if each["event"] == event) == "Redis is full (maxmemory)"


async def test_a_message_that_waits_out_a_full_redis_loses_no_tries_and_is_answered(server):
    async with open_database(server.settings) as database:
        me, stream = Customer(database), database.key("work", "inbox", "slack")
        await me.store.accept(message("hello", "slack:T1:U1"))
        server.admin.xgroup_create(stream, GROUP, "0")
        ((_, ((ticket_id, _),)),) = server.admin.xreadgroup(GROUP, "worker", {stream: ">"})
        ticket, answer = (
            Ticket("inbox", "slack:T1:U1", ticket_id.decode(), "worker"),
            Answerer(me.store, me.bot, {}),
        )
        server.admin.config_set("maxmemory", 1)
        for _ in range(MAX_TURN_TRIES + 1):
            with pytest.raises(RedisError, match="maxmemory"):
                await answer(ticket)
        server.admin.config_set("maxmemory", 0)
        assert (await answer(ticket)).text.startswith("Hello")


async def owed(server, *arguments):
    Path(".env").write_text(f"OWED_REDIS_URL={server.url}\n")
    command = [*FORKED, *arguments]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


async def test_a_full_redis_is_freed_by_archiving_and_nothing_is_lost(server):
    async with open_database(server.settings) as database:
        await Books(database).put_in_force(AIRLINE, for_terminal=False)
        me, other = Customer(database), Customer(database, name="other")
        await other.say("refund MOF240", reads("refund"))
        (entry,) = [each async for page in Stored(database).log.pages() for each in page]
        ((_, fields),) = server.admin.xrange("owed:log")
        batch = server.admin.pipeline()
        for _ in range(3000):
            batch.xadd("owed:log", fields)
        batch.execute()
        await me.say("refund RFD512", reads("refund"))
        await me.say("yes")
        logged = [each["id"] async for each in Stored(database).entries(Query())]
        server.admin.config_set("maxmemory", server.admin.info()["used_memory"] - 1_500_000)
        with pytest.raises(RedisError, match="maxmemory"):
            await me.say("thanks")

        await owed(server, "audit", "archive", "old.jsonl", "--before", f"{NOW + timedelta(days=1):%F}")

        kept = [each["id"] async for each in Stored(database).entries(Query())]
        moved = [each["id"] async for each in Archive(Path("old.jsonl")).entries(Query())]
        assert (moved + kept, len(kept), moved[0]) == (logged, 2, entry["id"])
        await me.say("refund CXL777", reads("refund"))
        assert len((await me.say("yes")).commitments) == 1


async def test_a_full_redis_can_be_paused_read_and_erased_from_and_its_cases_closed(server):
    async with open_database(server.settings) as database:
        await Books(database).put_in_force(AIRLINE, for_terminal=False)
        me = Customer(database)
        await me.say("refund MOF240 for Zofia", reads("refund"))
        await me.say("agent")
        await me.agent("You can have a refund, Zofia.", "1")
        server.admin.config_set("maxmemory", 1)
        await owed(server, "pause")
        assert "paused" in await owed(server, "cases")
        await owed(server, "audit", "erase", me.person)
        assert "Zofia" not in await everything_in(database)
        await owed(server, "cases", "close", "1", "--as", "Ana")
        assert await me.store.cases.open() == []


PERSON = "slack:T1:U1"


def tickets(server, kind):
    return server.admin.xlen(f"owed:work:{kind}:slack")


@pytest.mark.parametrize("denied", ["xadd", "rpush", "hset", "set", "persist"])
async def test_a_message_that_the_acl_refused_is_queued_once_when_it_comes_again(server, denied):
    async with open_database(server.settings) as database:
        store, hello = Customer(database).store, message("hello", PERSON)
        async with commanded(server, f"ACL SETUSER owed -{denied}", "ACL SETUSER owed +" + denied):
            with pytest.raises(RedisError) as refused:
                await store.accept(hello)
        assert await store.accept(hello)
    assert (server.admin.llen(f"owed:inbox:{PERSON}"), tickets(server, "inbox")) == (1, 1)
    assert denied.upper() in reason_of(refused.value)


async def test_a_message_that_was_stored_without_its_ticket_gets_one_when_it_comes_again(server):
    async with open_database(server.settings) as database:
        store, hello = Customer(database).store, message("hello", PERSON)
        async with commanded(server, "SET owed:work:inbox:slack no-stream", "DEL owed:work:inbox:slack"):
            with pytest.raises(RedisError):
                await store.accept(hello)
        assert [await store.accept(hello) for _ in range(2)] == [False, False]
    assert (server.admin.llen(f"owed:inbox:{PERSON}"), tickets(server, "inbox")) == (1, 1)


@pytest.mark.parametrize("script", ["commit", "sent", "take"])
async def test_a_script_that_the_acl_would_stop_halfway_writes_nothing(server, script):
    async with open_database(server.settings) as database:
        me = Customer(database)
        posts = tuple(Post(each, PERSON, {}, each) for each in ("one", "two"))
        await me.store.cases.store(Change(PERSON, NOW, posts=posts))
        await me.store.accept(message("hello"))
        head = server.admin.lindex(f"owed:outbox:{PERSON}", 0)
        steps = {
            "commit": lambda: me.store.cases.store(Change("slack:T1:U2", NOW, posts=posts), once="a"),
            "sent": lambda: database.run("sent", PERSON, head, ""),
            "take": lambda: me.store.take(Ticket("inbox", me.person)),
        }
        before = await everything_in(database)
        server.admin.execute_command("ACL SETUSER owed -xadd")
        with pytest.raises(RedisError):
            await steps[script]()
        assert await everything_in(database) == before


@pytest.mark.parametrize(("denied", "named"), [("@write", "RPUSH"), ("set", "SET"), ("@read", "GET")])
async def test_doctor_names_a_denied_command_with_its_fix(server, denied, named):
    server.admin.execute_command(f"ACL SETUSER owed -{denied}")
    (found,) = [each for each in (await findings(server.settings))[1] if each.status == "failed"]
    assert (named in re.findall(r"\w+", found.found.upper()), "Let Owed's user" in found.fix) == (True, True)


async def test_an_outage_is_logged_once_however_often_redis_is_tried(server):
    async with open_database(server.settings) as database, replica(server):
        dispatcher = Dispatcher(database, "inbox", ["slack", "discord"], asyncio.sleep, lease=0.1)
        with capture_logs() as logs:
            running = asyncio.create_task(dispatcher.run())
            await asyncio.sleep(0.3)
            running.cancel()
            await asyncio.wait([running])
    assert [each["reason"] for each in logs] == ["Redis is a read-only replica"]
