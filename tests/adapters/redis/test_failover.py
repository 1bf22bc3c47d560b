"""The primary is replaced while Owed works, and what was acknowledged is answered once."""

import asyncio
import itertools
import socket
from contextlib import asynccontextmanager, suppress

import pytest
from redis.exceptions import RedisError

from adapters.redis.database import naming_outages, open_database
from adapters.redis.diagnosis import diagnose
from adapters.settings import SettingError, Settings
from tests.adapters.cli.conftest import owed  # noqa: F401
from tests.adapters.redis.test_workers import Fleet
from tests.customer import message
from tests.fakes.redis_server import Replicated

LOGINS = {"password": "hunter2", "sentinel_password": "hunter3"}


@pytest.fixture(scope="module")
def watched():
    with Replicated(down_after=2, **LOGINS) as watched:
        yield watched


@pytest.fixture
def settings(watched, request):
    watched.settle()
    return Settings(
        owed_redis_url=f"{watched.url}/3",
        owed_redis_sentinel_password="hunter3",
        owed_redis_prefix=request.node.name,
    )


async def until(is_so):
    async with asyncio.timeout(60):
        while not is_so():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@asynccontextmanager
async def traffic(settings):
    """Each customer writes once, and never again if that is not acknowledged. Yields those for whom it is."""
    acknowledged = []

    async def write():
        for number in itertools.count():
            with suppress(RedisError):
                await fleet.store.accept(message("hello", f"slack:T:{number}"))
                acknowledged.append(f"slack:T:{number}")
            await asyncio.sleep(0.02)

    async with open_database(settings) as database:
        fleet = Fleet(database)
        send = fleet.platform.send

        async def send_once(post, *, again, check):
            """As the real ones, it looks for an earlier attempt's post only if it is told of that attempt."""
            if not (again and post.person in fleet.platform.heard):
                await check()
                await send(post, again=again, check=check)

        fleet.platform.send = send_once
        fleet.start_both(lease=2)
        fleet.tasks.append(writing := asyncio.create_task(write()))
        try:
            await until(lambda: len(acknowledged) > 5)
            yield acknowledged
            before = len(acknowledged)
            await until(lambda: len(acknowledged) > before + 5)
            writing.cancel()
            seen = await database.redis.keys(database.key("conversation", "*"))
            assert {database.key("conversation", each) for each in acknowledged} - {*seen} == set()
            await until(lambda: fleet.platform.heard.keys() >= {*acknowledged})
            assert {len(each) for each in fleet.platform.heard.values()} == {1}
        finally:
            for task in fleet.tasks:
                task.cancel()
            await asyncio.gather(*fleet.tasks, return_exceptions=True)


async def test_a_primary_that_dies_ahead_of_its_replicas_takes_nothing_with_it(watched, settings):
    async with traffic(settings):
        replicas = watched.replicas
        for each in replicas:
            each.cut()
        await asyncio.sleep(0.5)
        old = watched.kill_primary()
        for each in replicas:
            each.mend()
        await asyncio.to_thread(watched.settle)
        await asyncio.to_thread(old.start)


async def test_a_manual_failover_loses_nothing_to_the_replica_that_still_follows_the_old(watched, settings):
    async with traffic(settings):
        await asyncio.to_thread(watched.fail_over)


async def test_work_goes_on_without_a_spare_replica_and_a_sentinel(watched, settings):
    gone = [watched.replicas[0], watched.sentinels[0]]
    try:
        async with traffic(settings):
            for each in gone:
                each.kill()
    finally:
        for each in gone:
            each.start()


@asynccontextmanager
async def name_that_leads_to(ports):
    """As a host's name does: a new connection goes to the first port, and an open one stays where it is."""

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def connect(reader, writer):
        upstream = await asyncio.open_connection("127.0.0.1", ports[0])
        await asyncio.gather(copy(reader, upstream[1]), copy(upstream[0], writer))

    async with await asyncio.start_server(connect, "127.0.0.1", 0) as server:
        yield f"redis://127.0.0.1:{server.sockets[0].getsockname()[1]}"


def swap(pair, ports):
    old, new = pair.nodes
    ports[0] = new.port
    # It pauses writes until the replica has caught up, and closes no client's connection.
    old.client.execute_command("FAILOVER")


@pytest.mark.parametrize("replicas", [0, 1])
async def test_a_demoted_primary_is_left_for_where_its_name_now_leads(replicas):
    with Replicated(replicas=1, sentinels=0) as pair:
        async with (
            name_that_leads_to(ports := [pair.primary.port]) as url,
            traffic(Settings(owed_redis_url=url, owed_redis_replicas=replicas)),
        ):
            swap(pair, ports)
            await until(lambda: pair.nodes[0].client.info().get("master_failover_state") == "no-failover")


async def test_one_refusal_has_every_connection_made_again_and_only_once():
    with Replicated(replicas=1, sentinels=0) as pair:
        async with (
            name_that_leads_to(ports := [pair.primary.port]) as url,
            open_database(Settings(owed_redis_url=url)) as database,
        ):
            redis = database.redis
            await asyncio.gather(*(redis.blpop("list", 0.05) for _ in range(5)))
            reading = asyncio.create_task(redis.blpop("list"))
            await until(lambda: pair.primary.client.info()["blocked_clients"])
            swap(pair, ports)
            with pytest.raises(RedisError, match="UNBLOCKED"):
                await reading
            await until(lambda: pair.nodes[1].client.info()["role"] == "master")
            assert sorted(await asyncio.gather(*(redis.incr("count") for _ in range(5)))) == [1, 2, 3, 4, 5]
            assert await redis.client_id() == await redis.client_id()


async def test_doctor_looks_at_each_replica(watched, settings):
    async def said(**changes):
        changed = settings.model_copy(update=changes)
        async with open_database(changed) as database:
            found = [each async for each in diagnose(database, changed)]
        return " ".join(f"{each.status}: {each.found}" for each in found if each.status != "ok")

    assert await said() == ""
    assert "warning: a failover can lose" in await said(owed_redis_replicas=0)
    assert "none is spare" in await said(owed_redis_replicas=2)
    assert "failed: Redis failed: 2 of its replicas" in await said(owed_redis_replicas=3)
    replica, sentinel = watched.replicas[0], watched.sentinels[0].client
    replica.client.config_set("appendfsync", "no", "replica-priority", 50)
    try:
        await until(lambda: 50 in [each["slave-priority"] for each in sentinel.sentinel_slaves(watched.NAME)])
        found = await said()
        assert f"failed: the replica 127.0.0.1:{replica.port} can lose" in found
        assert "failed: the replicas differ in replica-priority" in found
        assert "failed" not in await said(owed_accept={"volatile_redis"})
    finally:
        replica.client.config_set("appendfsync", "always", "replica-priority", 100)


def test_the_commands_work_through_sentinel(owed, watched):  # noqa: F811
    env = {"OWED_REDIS_URL": f"{watched.url}/3", "OWED_REDIS_SENTINEL_PASSWORD": "hunter3"}
    owed("chat", "airline", stdin="I want a person\n", OWED_ACCEPT="live_terminal", **env)
    assert "person" in owed("cases", **env).stdout
    assert (watched.primary.client.dbsize(), "db3" in watched.primary.client.info("keyspace")) == (0, True)


@pytest.mark.parametrize(
    ("url", "password", "cause"),
    [
        ("redis+sentinel://:hunter2@{hosts}", "hunter3", "not a Sentinel URL such as"),
        ("sentinel://:hunter2@{hosts}/Owed", "hunter3", "not a Sentinel URL such as"),
        ("redis+sentinel://:hunter2@{hosts},/Owed", "hunter3", "not a Sentinel URL such as"),
        ("redis+sentinel://:hunter2/Owed", "hunter3", "not a Sentinel URL such as"),
        ("redis+sentinel://:hunter2@{hosts}/Owed/first", "hunter3", "not a Sentinel URL such as"),
        ("redis+sentinel://:hunter2@{hosts}/Owed?hunter=2", "hunter3", "an option after its"),
        ("redis+sentinel://:hunter2@{hosts}/Owed?ssl_ca_certs=ca.pem", "hunter3", "an option after its"),
        ("redis+sentinel://:hunter2@{hosts}/owed", "hunter3", "no primary of the name"),
        ("redis+sentinel://:hunter2@{hosts}/Owed", "hunter4", "OWED_REDIS_SENTINEL_PASSWORD"),
        ("redis+sentinel://:hunter2@{hosts}/Owed", None, "OWED_REDIS_SENTINEL_PASSWORD"),
        ("redis+sentinel://:hunter4@{hosts}/Owed", "hunter3", "Redis wants a password"),
        ("redis+sentinel://:hunter2@{closed}/Owed", "hunter3", "no sentinel answered.*refused"),
    ],
)
async def test_a_mistake_is_named_and_no_password_is_shown(watched, url, password, cause):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hosts = ",".join(f"127.0.0.1:{each.port}" for each in watched.sentinels)
        url = url.format(hosts=hosts, closed=f"127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(SettingError, match=cause) as refusal, naming_outages():
            async with open_database(Settings(owed_redis_url=url, owed_redis_sentinel_password=password)):
                pass
    assert "hunter" not in str(refusal.value)
