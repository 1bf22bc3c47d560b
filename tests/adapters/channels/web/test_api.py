"""Tokens, the history and files, called as the page calls them."""

import asyncio
import time
from datetime import UTC, datetime

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer, make_mocked_request
from structlog.testing import capture_logs

from adapters.app.serve import serve
from adapters.channels.web import tokens
from adapters.channels.web.gateway import Web
from adapters.redis.history import History
from adapters.redis.log import Log
from adapters.redis.store import Store
from adapters.settings import Settings
from bot.messages import Attachment, Post
from bot.ports import Undeliverable, Withdrawn
from tests.fakes.discord import until
from tests.ports import free_port

DAY = 24 * 3600


async def test_a_message_that_is_sent_again_is_answered_once_and_an_id_is_its_senders_own(shop, callers):
    await shop.start()
    one, other = await callers(), await callers()
    await asyncio.gather(*(one.write("hello", id="same") for _ in range(3)))
    await one.reply(0)
    await one.ask("help")
    assert [each["by"] for each in (await one.news())["entries"]] == ["visitor", "bot"] * 2
    assert await other.ask("hello", id="same")


async def test_a_message_is_not_acknowledged_while_redis_takes_no_writes(shop, callers):
    await shop.start()
    visitor = await callers()
    await shop.database.redis.config_set("min-replicas-to-write", 1)
    try:
        assert (await visitor.write("hello", id="1")).status == 503
    finally:
        await shop.database.redis.config_set("min-replicas-to-write", 0)
    assert await visitor.ask("hello", id="1")


async def test_a_post_is_in_the_history_once_and_in_order_and_a_withdrawn_one_never(database):
    gateway = Web(Settings(), Store(database), database)

    async def withdrawn():
        raise Withdrawn

    for name in "bbacb":
        await gateway.send(Post(name, "web:1", {}, name), again=False)
    with pytest.raises(Withdrawn):
        await gateway.send(Post("d", "web:1", {}, "d"), again=False, check=withdrawn)
    entries, _ = await History(database).after("web:1", 0)
    assert [each["id"] for each in entries] == ["b", "a", "c"]


async def test_a_typed_yes_is_no_answer_to_a_confirmation_that_the_browser_had_not_shown(shop, callers):
    await shop.start()
    maya = await callers()
    await maya.link(shop.site.sign_in("maya"))
    earlier = await maya.ask("change the address on my account")
    assert "9 Birch Way" in (await maya.ask("9 Birch Way, Dover"))["summary"]
    again = await maya.ask("yes", seen=earlier["question"])
    assert await shop.store.cases.open_commitments() == []
    assert "has been requested" in (await maya.ask("yes", seen=again["question"]))["text"]


async def test_a_press_has_the_buttons_own_words_and_needs_a_post_of_ones_own(shop, callers):
    await shop.start()
    one, other = await callers(), await callers()
    menu = await one.ask("help")
    press = {"post": menu["id"], "picks": [menu["buttons"][0]["value"]]}
    assert (await other.write(**press)).status == 400
    await one.ask("something else", **press)
    assert (await one.news())["entries"][2]["text"] == menu["buttons"][0]["label"]


async def test_redis_keeps_no_proof_code_or_card_number_and_no_address(shop, callers):
    await shop.start(OWED_WEB_PROXIES="127.0.0.1")
    guest, code = await callers("203.0.113.9"), shop.site.sign_in("omar")
    assert "ZIP" in (await guest.ask("Can I return W1000002? I paid with 4111 1111 1111 1111"))["text"]
    await guest.ask("it is 05401")
    await guest.ask(f"here: {code}")
    said = [each["text"] for each in (await guest.news())["entries"] if each["by"] == "visitor"]
    assert said[0].startswith("Can I return W1000002?")
    assert said[1:] == [None, None]
    stored = await shop.stored()
    assert [each for each in ("4111 1111", "is 05401", code, "203.0.113.9") if each in stored] == []


async def test_the_history_and_files_expire_with_the_words_and_are_erased_with_them(shop, callers):
    await shop.start(OWED_WORDS_DAYS="2")
    visitor, other, redis = await callers(), await callers(), shop.database.redis
    await other.ask("hello")
    await visitor.call("POST", "files/1", {"File-Name": "parcel.txt"}, data=b"a dented corner")
    await visitor.reply(0)
    await visitor.ask("my parrot is upset")
    lives = [await redis.ttl(each) for each in await redis.keys(shop.database.key("history", "*"))]
    assert all(DAY < each <= 2 * DAY for each in lives)
    private = ("dented", "parrot", "parcel.txt")
    stored = await shop.stored()
    assert all(each in stored for each in private)

    await Log(shop.database).erase(visitor.person)
    stored = await shop.stored()
    assert [each for each in private if each in stored] == []
    assert [len((await each.news())["entries"]) for each in (visitor, other)] == [0, 2]


async def test_an_agents_file_is_a_download_for_its_visitor_alone(shop, callers):
    await shop.start()
    visitor, other = await callers(), await callers()
    gateway, file = Web(shop.settings(), shop.store, shop.database), Attachment("a.html", "")

    async def fetch():
        return b"<script>alert(1)</script>"

    await gateway.send_file(
        Post("f", visitor.person, {}, "a.html", kind="agent", file=file), fetch, again=False
    )
    got = await visitor.call("GET", "files/f")
    assert (got.body, got.content_type) == (await fetch(), "application/octet-stream")
    assert (got.headers["Content-Disposition"], got.headers["X-Content-Type-Options"]) == (
        "attachment",
        "nosniff",
    )
    assert "sandbox" in got.headers["Content-Security-Policy"]
    assert (await other.call("GET", "files/f")).status == 404
    with pytest.raises(Undeliverable, match="expired"):
        await gateway.download(Attachment("gone.png", f"{visitor.person}/sent:1"))


async def test_an_agent_is_told_that_a_visitor_who_has_left_got_no_reply(shop, callers):
    await shop.start()
    visitor = await callers()
    await visitor.ask("a person, please")
    await visitor.call("DELETE", "visitor")
    await shop.agent_writes(await shop.card(), "Hello?")
    await until(lambda: any("ended the chat" in each.text for each in shop.desk.posts()))


async def test_a_token_is_signed_is_renewed_by_use_and_expires_in_real_time(memory, callers, monkeypatch):
    long_ago = datetime(2001, 1, 1, tzinfo=UTC)
    gateway, app = Web(Settings(), Store(memory), memory, clock=lambda: long_ago), web.Application()
    app.add_routes(gateway.routes())

    async def person_of(token, at=gateway):
        return await at.person_of(make_mocked_request("GET", "/", {"Authorization": f"Bearer {token}"}))

    async with TestServer(app) as server:
        visitor = await callers(arrives=False)
        visitor.url = str(server.make_url(""))
        visitor.token = token = (await (await visitor.call("POST", "visitor")).json())["token"]
        await visitor.write("hello")
        assert (await visitor.news())["unanswered"][0]["at"] == long_ago.isoformat()
        assert await person_of(token) == visitor.person
        assert await person_of("0" * 20 + token[20:]) is None
        assert (
            await person_of(token, Web(Settings(owed_web_secret="another" * 5), Store(memory), memory))
            is None
        )

        now = time.time()
        monkeypatch.setattr(tokens.time, "time", lambda: now + 29 * DAY)
        renewed = (await visitor.news())["token"]
        monkeypatch.setattr(tokens.time, "time", lambda: now + 31 * DAY)
        assert [await person_of(each) for each in (token, renewed)] == [None, visitor.person]


async def test_any_process_serves_any_visitor(shop, callers):
    await shop.start()
    visitor, port = await callers(), free_port()
    settings = shop.settings().model_copy(update={"owed_web_port": port})
    with capture_logs() as logs:
        async with asyncio.TaskGroup() as tasks:
            second = tasks.create_task(serve("retail", settings, ["web"]))
            await until(lambda: any(each.get("web_port") == port for each in logs), 60)
            await visitor.write("hello")
            visitor.url = f"http://127.0.0.1:{port}"
            assert await visitor.reply(0)
            second.cancel()


async def test_the_public_port_serves_only_the_chat(shop, callers):
    await shop.start(OWED_API_TOKEN="t" * 32)
    private = f"http://127.0.0.1:{shop.env['OWED_HTTP_PORT']}"
    for path in ("metrics", "health", "v1/decide", "chat", "widget.js"):
        served = [(await callers.session.get(f"{each}/{path}")).status != 404 for each in (shop.url, private)]
        assert served == ([True, False] if path in ("chat", "widget.js") else [False, True])
