"""Who can reach the playground, and what it reaches."""

import socket

import aiohttp
import pytest
from yarl import URL

from tests.adapters.tools.playground.author import owed, playground

ROUTES = [
    ("GET", "/"),
    ("GET", "/chat"),
    ("GET", "/widget.js"),
    ("GET", "/playground/main.js"),
    ("GET", "/playground/view"),
    ("POST", "/playground/transcript"),
    ("POST", "/chat/visitor"),
    ("GET", "/chat/messages"),
]
FOREIGN = [
    {"Host": "shop.example"},
    {"Host": "127.0.0.1:1"},
    {"Origin": "https://shop.example"},
    {"Origin": "http://127.0.0.1:1"},
    {"Origin": "null"},
    {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors", "Sec-Fetch-Dest": "script"},
    {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "iframe"},
]
LINK = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "document"}


async def arrive(client):
    token = (await (await client.post("/chat/visitor", headers={"Authorization": "Bearer"})).json())["token"]
    client.headers["Authorization"] = f"Bearer {token}"


async def test_every_route_refuses_another_host_or_site_and_a_plain_link_opens():
    async with playground("airline") as address, aiohttp.ClientSession(address) as client:
        await arrive(client)
        for method, path in ROUTES:
            assert (await client.request(method, path, headers={"Origin": address})).status != 403
            for headers in FOREIGN:
                assert (await client.request(method, path, headers=headers)).status == 403, (path, headers)
        page = await client.get("/", headers=LINK | {"Host": f"localhost:{URL(address).port}"})
        assert page.status == 200
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
        assert (await client.get("/playground/view", headers=LINK)).status == 403


async def test_it_is_a_rehearsal_on_loopback_whatever_is_set():
    with socket.create_server(("127.0.0.1", 0)) as real:
        real.setblocking(False)
        where = f"127.0.0.1:{real.getsockname()[1]}"
        env = {
            "OWED_REDIS_URL": f"redis://{where}",
            "OWED_WEBHOOK_URL": f"http://{where}",
            "OWED_CASE_EVENTS_URL": f"http://{where}",
            "OWED_ACCEPT": "live_terminal",
            "OWED_HTTP_HOST": "127.0.0.2",
            "OWED_WEB_HOST": "127.0.0.2",
        }
        async with playground("airline", **env) as address, aiohttp.ClientSession(address) as client:
            await arrive(client)
            view = await (await client.get("/playground/view")).json()
            for count, text in enumerate(["Refund CXL777", "yes", "I want a person"], 1):
                await client.post("/chat/messages", json={"id": str(count), "text": text, "seen": seen(view)})
                while len(view["turns"]) < count:
                    view = await (await client.get(f"/playground/view?after={view['revision']}")).json()
            assert [each["kind"] for each in view["desk"]["cards"]] == ["case", "commitment"]
        with pytest.raises(BlockingIOError):
            real.accept()


def seen(view):
    return view["turns"][-1]["id"] if view["turns"] else ""


async def test_bad_input_is_refused_with_its_cause():
    refusals = [
        ("record", {"reference": "RFD512", "facts": {"price": "a lot"}}, "price: expected an amount"),
        ("record", {"reference": "RFD512", "facts": {"prise": "1"}}, 'did you mean "price"'),
        ("record", {"reference": "NOP000", "facts": {}}, "there is no record"),
        ("clock", {"to": "teatime"}, "is not a time"),
        ("afresh", {"person": "terminal:me", "account": "nobody"}, "there is no customer"),
        ("desk", {"text": "!help"}, "agent Field required"),
        ("transcript", {}, "there is nothing to save"),
    ]
    async with playground("airline") as address, aiohttp.ClientSession(address) as client:
        assert (await client.get("/playground/view")).status == 401
        await arrive(client)
        for action, body, cause in refusals:
            response = await client.post(f"/playground/{action}", json=body)
            assert response.status in (400, 422)
            assert cause in await response.text()


async def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, said = await owed("chat", "airline", "--web", "--port", str(port))
    assert status == 2
    assert f"cannot listen on 127.0.0.1:{port}" in said


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--web --json", "--json is for the terminal"),
        ("--web --save chat.yaml", "--save is for the terminal"),
        ("--port 8080", "--port needs --web"),
        ("--web --port 0 --account nobody", 'there is no account "nobody"'),
    ],
)
async def test_flags_that_make_no_sense_are_refused(flags, cause):
    status, said = await owed("chat", "retail", *flags.split())
    assert status == 2
    assert cause in said
