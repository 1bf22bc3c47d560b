"""What holds for one address, however many identities it makes."""

import asyncio
from functools import partial
from ipaddress import ip_network
from unittest.mock import Mock

import pytest
from aiohttp.test_utils import make_mocked_request

from adapters.channels.web import gateway
from adapters.channels.web.addresses import Addresses
from adapters.channels.web.rate_limits import DAY, Limits, Rate
from bot.identity.mailed_code import MAX_CODES
from bot.identity.proof import MAX_TRIES
from bot.messages import MAX_FILE
from tests.fakes.discord import until
from tests.fakes.smtp import FakeSmtp

HERE, THERE = "203.0.113.9", "198.51.100.7"


@pytest.fixture
def limited(shop, monkeypatch):
    async def start(env=None, **limits):
        monkeypatch.setattr(gateway, "Web", partial(gateway.Web, limits=Limits(**limits)))
        await shop.start(OWED_WEB_PROXIES="127.0.0.1", **env or {})

    return start


def upload(visitor, name, size):
    return visitor.call("POST", f"files/{name}", {"File-Name": "a.png"}, data=b"x" * size)


async def test_wrong_proofs_are_counted_across_identities_and_references_and_right_ones_are_not(
    shop, limited, callers
):
    await limited()

    async def proves(address, reference, proof):
        guest = await callers(address)
        await guest.ask(f"I want to return {reference}")
        await guest.ask(proof)
        return bool((await shop.store.cases.view(guest.person)).conversation.proven)

    for number in range(MAX_TRIES - 1):
        assert not await proves(HERE, f"W300000{number}", "99999")
    assert await proves(HERE, "W1000002", "05401")
    assert await proves(HERE, "W1000002", "05401")
    assert not await proves(HERE, "W3000009", "99999")
    assert not await proves(HERE, "W1000002", "05401")
    assert await proves(THERE, "W1000002", "05401")


async def test_mailed_codes_are_counted_across_identities_and_references(limited, callers):
    async def asks_for_a_code(address, reference):
        guest = await callers(address)
        asked = await guest.ask(f"I want to return {reference}")
        await guest.ask(post=asked["id"], picks=[asked["buttons"][0]["value"]])
        return guest

    async with FakeSmtp() as smtp:
        await limited(smtp.env)
        for number in range(MAX_CODES):
            await asks_for_a_code(HERE, f"W300000{number}")
        await asks_for_a_code(HERE, "W1000002")
        omar = await asks_for_a_code(THERE, "W2000001")
        await until(lambda: "omar@example.com" in smtp.recipients)
        assert smtp.recipients == ["omar@example.com"]
        await omar.ask(smtp.code)
        assert (await omar.news())["entries"][-2]["text"] is None


@pytest.mark.parametrize(
    "limit",
    [
        {"messages": Rate(2, 60)},
        {"daily_messages": Rate(2, DAY)},
        {"written_bytes": Rate(12, DAY)},
        {"requests": Rate(5, 60)},
    ],
)
async def test_a_new_identity_does_not_start_a_rate_afresh(limited, callers, limit):
    await limited(**limit)
    answers = [await (await callers(each)).write("hello") for each in (HERE, HERE, HERE, THERE)]
    assert [each.status for each in answers] == [200, 200, 429, 200]
    assert int(answers[2].headers["Retry-After"]) > 0


async def test_new_identities_are_limited_and_another_sites_request_uses_none_up(shop, limited, callers):
    await limited(visitors=Rate(1, 60))
    assert (await callers.session.post(f"{shop.url}/chat/visitor")).status == 401
    visitor = await callers(arrives=False)
    assert [(await visitor.call("POST", "visitor")).status for _ in range(2)] == [200, 429]


async def test_open_connections_are_limited_and_a_closed_one_is_given_back(shop, limited, callers):
    await limited(connections=2)
    one, other, elsewhere = await callers(HERE), await callers(HERE), await callers(THERE)
    waiting = [asyncio.create_task(one.news(wait="true")) for _ in range(3)]
    [refused], waiting = await asyncio.wait(waiting, return_when="FIRST_COMPLETED")
    assert "open connections" in refused.result()["error"]
    assert [(await each.write("hello")).status for each in (other, elsewhere)] == [429, 200]
    for each in waiting:
        each.cancel()
    async with asyncio.timeout(10):
        while (await other.call("GET", "messages")).status != 200:  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def test_files_are_limited_for_an_address_and_for_all_together(limited, callers):
    await limited({"OWED_WEB_FILES_MB": "1"}, uploaded_bytes=Rate(700_000, DAY))
    tries = [(HERE, 600_000), (HERE, 200_000), (HERE, 50_000), (THERE, 600_000), (THERE, 50_000)]
    statuses = [(await upload(await callers(address), "1", size)).status for address, size in tries]
    assert statuses == [200, 429, 200, 507, 200]


@pytest.mark.filterwarnings("ignore:Sending a large body")
async def test_what_is_too_large_or_malformed_is_refused_with_its_cause_and_not_stored(limited, callers):
    await limited()
    visitor = await callers()
    refusals = {
        "text: String should have at most 4000": await visitor.write("x" * 4001),
        "32,768 bytes at most": await visitor.write("hello", padding="x" * 40_000),
        "10,485,760 bytes": await upload(visitor, "1", MAX_FILE + 1),
        "Invalid JSON": await visitor.call("POST", "messages", data=b"\xff{"),
        "empty": await visitor.write(" "),
        "id:": await visitor.write("hello", id="a:b"),
        "name:": await visitor.call("POST", "files/1", data=b"x"),
        "code:": await visitor.call("POST", "link", json={"code": "yes"}),
        "after:": await visitor.call("GET", "messages?after=soon"),
    }
    for cause, refusal in refusals.items():
        assert refusal.status in (400, 413)
        assert cause in (await refusal.json())["error"]
    news = await visitor.news()
    assert news["entries"] == news["unanswered"] == []


def digest(peer, forwarded=None):
    transport = Mock(get_extra_info=lambda name, *_: (peer, 1) if name == "peername" else None)
    request = make_mocked_request(
        "GET", "/", {"X-Forwarded-For": forwarded} if forwarded else {}, transport=transport
    )
    return Addresses(b"key", [ip_network("10.0.0.0/8")]).digest_of(request)


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        (HERE, THERE, HERE),
        ("10.0.0.1", HERE, HERE),
        ("10.0.0.1", f"{THERE}, {HERE}, 10.0.0.2", HERE),
        ("10.0.0.1", f"{HERE}:4711", HERE),
        ("10.0.0.1", f"{THERE}, unknown", "10.0.0.1"),
        ("::ffff:10.0.0.1", f"::ffff:{HERE}", HERE),
        ("10.0.0.1", "[2001:db8:0:1::5]:443", "2001:db8:0:1:ffff::1"),
    ],
)
def test_the_address_is_the_last_that_a_listed_proxy_saw(peer, forwarded, client):
    assert digest(peer, forwarded) == digest(client)
    assert digest(client) not in (digest(THERE), digest("2001:db8:0:2::5"))
