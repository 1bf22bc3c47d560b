"""Behind a proxy, in a container, and where there is no uvloop."""

import asyncio
import json
import os
import re
import socket
import sys
from contextlib import AsyncExitStack, aclosing
from pathlib import Path

import aiohttp
import pytest
import yaml
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from packaging.requirements import Requirement
from redis import Redis

from adapters.records.remote.notices import MAX_NOTICES, Notices
from adapters.records.source import Source
from adapters.redis.database import open_database
from adapters.settings import Settings, read_settings
from bot.records import RecordsDown
from policy import InputError
from policy.record import DOUBTS
from tests.adapters.test_serve import log_until
from tests.customer import AIRLINE, SAMPLES, Customer, reads
from tests.fakes.fulfilment import SECRET, FakeFulfilment
from tests.fakes.proxy import FakeProxy
from tests.fakes.redis_server import RedisServer
from tests.forking import FORKED
from tests.manual import text_of

COMPOSE = yaml.safe_load(text_of("compose.yaml"))["services"]
LIKE_WINDOWS = """
import asyncio, sys
sys.modules["uvloop"] = None
def missing(*_): raise NotImplementedError
asyncio.SelectorEventLoop.add_signal_handler = missing
"""


@pytest.fixture(autouse=True)
def netrc_and_no_other_proxy(monkeypatch):
    for name in [each for each in os.environ if each.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    Path("netrc").write_text("default login me password from-netrc\n")
    monkeypatch.setenv("NETRC", str(Path("netrc").resolve()))


@pytest.fixture
async def start():
    processes = []

    async def start(*arguments, first="", **env):
        env = os.environ | {"OWED_HTTP_PORT": "0", "OWED_LOCAL_MODEL": "none", **env}
        code = f"{first}\nfrom adapters.cli import main; main()"
        command = [*([sys.executable, "-c", code] if first else FORKED), *arguments]
        processes.append(await asyncio.create_subprocess_exec(*command, env=env, stderr=-1))
        return processes[-1]

    yield start
    for each in processes:
        if each.returncode is None:
            each.kill()
        await each.communicate()


@pytest.fixture
async def shop():
    async def answer(request):
        server.asked.append(request.headers)
        return web.json_response(SAMPLES.get("RFD512"))

    async with RawTestServer(answer, host="127.0.0.1") as server:
        server.asked, server.warnings = [], []
        yield server


async def look_up(shop, url, times=1, **more):
    settings = read_settings().model_copy(update=more)
    settings = Settings(
        **dict(settings) | {"owed_records": f"{url}/{{reference}}", "owed_records_retries": 0}
    )
    async with aclosing(Source(settings, shop.warnings.append)) as source:
        records = source.for_book(AIRLINE)
        *_, last = await asyncio.gather(
            *(records.find("RFD512") for _ in range(times)), return_exceptions=True
        )
        return last


async def test_the_record_service_is_asked_through_the_proxy_of_dot_env_unless_it_is_spared(shop):
    async with FakeProxy(login="me:pw") as proxy:
        Path(".env").write_text(f"HTTP_PROXY={proxy.url}\n")
        direct = f"http://127.0.0.1:{shop.port}"
        for url in (proxy.route(direct, "localhost"), direct):
            assert (await look_up(shop, url))["reference"] == "RFD512"
    assert [each.host for each in proxy.asked] == ["localhost"]
    assert [each.get("Authorization") for each in shop.asked] == [None, None]


async def test_the_proxy_of_an_https_service_is_not_shown_its_header_and_its_refusal_is_named(shop):
    async with FakeProxy() as proxy:
        Path(".env").write_text(f"HTTPS_PROXY={proxy.url}\n")
        down = await look_up(shop, f"https://localhost:{shop.port}", owed_records_header="X-Key: hunter2")
    ((method, _, _, headers),) = proxy.asked
    assert (method, "hunter2" in str(headers), "the proxy answered 502" in str(down)) == (
        "CONNECT",
        False,
        True,
    )


@pytest.mark.parametrize(("scheme", "cause"), [("http", "connection refused"), ("https", "TLS failed")])
async def test_a_service_that_is_down_is_logged_once_with_its_cause(shop, scheme, cause):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1] if scheme == "http" else shop.port
        down = await look_up(shop, f"{scheme}://127.0.0.1:{port}/hunter2", times=3)
    (warning,) = shop.warnings
    assert (isinstance(down, RecordsDown), cause in warning, "hunter2" in warning) == (True, True, False)


def test_no_number_of_faulty_records_hides_an_outage():
    told = []
    notices = Notices(told.append)
    notices.note({DOUBTS: {f"fact_{each}": "it is unclear" for each in range(MAX_NOTICES + 1)}})
    notices.down("it answered 503")
    assert (len(told), "503" in told[-1]) == (MAX_NOTICES + 1, True)


def test_an_address_that_is_none_is_refused_at_the_start_and_not_shown(monkeypatch):
    with pytest.raises(InputError, match=r"^OWED_RECORDS is not a valid URL$"):
        Source(Settings(owed_records="http://127.0.0.1:hunter2/{reference}"), print)
    monkeypatch.setenv("OWED_WEBHOOK_URL", "http://127.0.0.1:hunter2/")
    with pytest.raises(InputError, match=r"^OWED_WEBHOOK_URL: it must be an http:// or https:// URL$"):
        read_settings()


async def test_the_webhook_is_called_through_the_proxy_of_dot_env(start):
    with RedisServer(durable=True) as redis:
        async with (
            FakeFulfilment() as system,
            FakeProxy() as proxy,
            open_database(Settings(owed_redis_url=redis.url)) as database,
        ):
            me = Customer(database)
            await me.say("refund RFD512", reads("refund"))
            await me.say("yes")
            Path(".env").write_text(f"HTTP_PROXY={proxy.url}\nOWED_ACCEPT=sample_records\n")
            hook = {"OWED_WEBHOOK_URL": proxy.route(system.url, "localhost"), "OWED_WEBHOOK_SECRET": SECRET}
            process = await start("serve", "airline", "--only", "workers", OWED_REDIS_URL=redis.url, **hook)
            assert (await log_until(process, "webhook"))[-1]["trouble"] == ""
    assert [(each.method, each.host) for each in proxy.asked] == [("POST", "localhost")]


async def test_serve_runs_and_stops_cleanly_with_no_uvloop_and_no_signal_handlers_on_the_loop(start):
    process = await start("serve", "airline", "--only", "http", first=LIKE_WINDOWS)
    await log_until(process, "serving")
    process.terminate()
    assert await process.wait() == 0


async def passes(check, port, **env):
    env = {name: each for name, each in os.environ.items() if name.lower() != "no_proxy"} | env
    assert check[0] == "python"
    process = await asyncio.create_subprocess_exec(
        sys.executable, *check[1:], env=env | {"OWED_HTTP_PORT": str(port)}, stderr=asyncio.subprocess.DEVNULL
    )
    return await process.wait() == 0


async def test_a_container_waits_for_a_full_redis_without_ending_and_its_checks_go_through_no_proxy(start):
    image = json.loads(re.search(r"^ +CMD (\[.*)", text_of("Dockerfile"), re.MULTILINE)[1])
    compose = COMPOSE["workers"]["healthcheck"]["test"][1:]
    command = [each.replace("${BOOK:-airline}", "airline") for each in COMPOSE["workers"]["command"]]
    async with AsyncExitStack() as stack:
        redis = stack.enter_context(RedisServer("--maxmemory", "1", durable=True))
        proxy = await stack.enter_async_context(FakeProxy())
        process = await start(*command, OWED_REDIS_URL=redis.url)
        refused = (await log_until(process, "start.refused"))[-1]
        async with aiohttp.request("GET", f"http://127.0.0.1:{refused['port']}/ready") as answer:
            assert ("full" in refused["reason"], "full" in (await answer.json())["start"]["cause"]) == (
                True,
                True,
            )
        assert [await passes(each, refused["port"], **proxy.env) for each in (image, compose)] == [
            True,
            False,
        ]

        stack.enter_context(Redis.from_url(redis.url)).config_set("maxmemory", 0)
        port = (await log_until(process, "serving"))[-1]["port"]
        assert ([await passes(each, port, **proxy.env) for each in (image, compose)], proxy.asked) == (
            [True] * 2,
            [],
        )


@pytest.mark.parametrize("wrong", ["OWED_WORDING=free", "HTTP_PROXY=socks5://127.0.0.1:1"])
async def test_a_container_with_a_wrong_setting_does_not_end_and_takes_up_the_mended_one(start, shop, wrong):
    Path(".env").write_text(wrong)
    records = f"http://localhost:{shop.port}/{{reference}}"
    process = await start("serve", "airline", "--only", "http", "--wait", OWED_RECORDS=records)
    assert wrong.partition("=")[0] in (await log_until(process, "start.refused"))[-1]["reason"]
    Path(".env").unlink()
    await log_until(process, "serving")
    process.terminate()
    assert await process.wait() == 0


@pytest.mark.parametrize("service", ["gateways", "workers"])
def test_compose_reaches_its_host_and_mounts_a_folder_of_records(service):
    assert "host.docker.internal:host-gateway" in COMPOSE[service]["extra_hosts"]
    assert "./records:/home/owed/records:ro" in COMPOSE[service]["volumes"]


@pytest.mark.parametrize(
    ("machine", "python", "runtime"),
    [("x86_64", "3.13", ["==1.23.2"]), ("x86_64", "3.14", []), ("arm64", "3.14", ["==1.32.0"])],
)
def test_a_mac_is_given_a_runtime_that_is_built_for_it(machine, python, runtime):
    mac = {"sys_platform": "darwin", "platform_machine": machine, "python_version": python}
    pins = map(Requirement, text_of("requirements.lock").splitlines())
    assert [
        str(each.specifier)
        for each in pins
        if each.name == "onnxruntime" and (not each.marker or each.marker.evaluate(mac))
    ] == runtime
