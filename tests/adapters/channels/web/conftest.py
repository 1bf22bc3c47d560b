"""`serve` with the web chat and a desk on Slack, a company's site, and a browser."""

import asyncio
import hmac
import time
import uuid
from html import escape
from pathlib import Path

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from adapters.redis.database import open_database
from adapters.redis.store import Store
from policy.load.book_file import book_file
from tests.browser import chromium
from tests.fakes.slack import FakeSlack
from tests.office import Office, OnSlack
from tests.ports import free_port

LINK_SECRET = "a secret that the site and the bot share"
CUSTOMERS_TOKEN = "JSON.parse(Object.values(localStorage)[0]).customer?.token"
HOSTILE_CSS = """
* { display: block !important; color: lime !important; font-size: 40px !important; }
head, script { display: none !important; }
owed-chat, button, iframe { visibility: hidden !important; opacity: 0 !important; scale: 0 !important; }
"""


class Site:
    """Another origin's page, under a strict policy and a hostile style sheet. `code` is what it passes."""

    def __init__(self, chat):
        self.chat, self.code, self.port = chat, None, free_port()
        self.url = f"http://localhost:{self.port}"
        self.app = web.Application()
        self.app.add_routes(
            [web.get("/", self._page), web.get("/site.css", self._style), web.get("/framing", self._framing)]
        )

    def sign_in(self, account, life=3600):
        signed = f"link-{account.encode().hex()}-{int(time.time()) + life}"
        self.code = f"{signed}-{hmac.new(LINK_SECRET.encode(), signed.encode(), 'sha256').hexdigest()[:32]}"
        return self.code

    async def _page(self, request):
        code = "" if self.code is None else f'data-link-code="{escape(self.code)}"'
        policy = (
            f"default-src 'none'; style-src 'self'; script-src {self.chat}; frame-src {self.chat}; "
            "require-trusted-types-for 'script'"
        )
        page = (
            '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
            '<link rel="stylesheet" href="/site.css"><h1>Shop</h1>'
            f'<script src="{self.chat}/widget.js" {code}></script>'
        )
        return web.Response(text=page, content_type="text/html", headers={"Content-Security-Policy": policy})

    async def _style(self, request):
        return web.Response(text=HOSTILE_CSS, content_type="text/css")

    async def _framing(self, request):
        return web.Response(text=f'<iframe src="{self.chat}/chat"></iframe>', content_type="text/html")


class Shop(Office):
    def __init__(self, desk, env):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.site = Site(self.url)
        super().__init__(desk, None, env | {"OWED_WEB_PORT": str(port), "OWED_WEB_ORIGINS": self.site.url})

    async def start(self, book="retail", **env):
        await super().start(book, **env)

    async def take_over(self):
        card = await self.card()
        await self.desk.press(self.desk.agent, card, "Take over")
        return card

    async def agent_writes(self, card, text, *files):
        desk = self.desk
        shared = (
            {"subtype": "file_share", "files": [desk.fake.file(*each) for each in files]} if files else {}
        )
        await desk.fake.say(desk.agent, text, channel=desk.channel, thread=card.ts, **shared)

    async def stored(self):
        """All that Redis holds, as one text."""
        redis, found = self.database.redis, []
        reads = {"string": ["GET"], "hash": ["HGETALL"], "list": ["LRANGE", 0, -1], "zset": ["ZRANGE", 0, -1]}
        async for key in redis.scan_iter(self.database.key("*")):
            command, *more = reads.get(await redis.type(key), ["XRANGE", "-", "+"])
            found += [key, await redis.execute_command(command, key, *more)]
        return str(found)


@pytest.fixture
async def shop(durable_redis, monkeypatch):
    """It is not yet started, so that a test can add settings."""
    for name in ("records", "accounts", "products", "variants"):
        Path(f"{name}.json").write_text(book_file("retail").with_name(f"{name}.json").read_text() + "\n")
    env = {
        "OWED_REDIS_URL": durable_redis.url,
        "OWED_REDIS_PREFIX": uuid.uuid4().hex,
        "OWED_RECORDS": "records.json",
        "OWED_ACCOUNTS": "accounts.json",
        "OWED_LOOKUP_PRODUCTS": "products.json",
        "OWED_LOOKUP_VARIANTS": "variants.json",
        "OWED_HTTP_PORT": str(free_port()),
        "OWED_LOCAL_MODEL": "none",
        "OWED_LINK_SECRET": LINK_SECRET,
        "OWED_WEB_SECRET": "a secret that only the web chat knows",
        "OWED_WEB_NAME": "Alder & Oak",
    }
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    async with FakeSlack() as slack:
        desk = OnSlack(slack)
        shop = Shop(desk, env | slack.env | desk.env)
        async with open_database(shop.settings()) as database, TestServer(shop.site.app, port=shop.site.port):
            shop.database, shop.store = database, Store(database)
            yield shop
            await shop.stop()


class Chat:
    """The chat as a visitor meets it: on its own page, or in the widget."""

    def __init__(self, page, *, in_widget):
        self.page = page
        self.frame = page.frame_locator("owed-chat iframe") if in_widget else page
        self.launcher = page.get_by_role("button", name="Chat with support")
        self.box = self.frame.get_by_role("textbox", name="Write a message")
        self.log = self.frame.get_by_role("log")
        self.replies = self.log.locator(".bot, .agent")

    def button(self, name):
        return self.replies.last.get_by_role("button", name=name)

    async def write(self, text):
        await self.box.fill(text)
        await self.box.press("Enter")

    async def ask(self, text):
        return await self._reply_to(self.write(text))

    async def press(self, name):
        return await self._reply_to(self.button(name).click())

    async def pick(self, *names):
        for name in names:
            await self.replies.last.get_by_role("checkbox", name=name).check()
        return await self.press("Done")

    async def shows(self, text):
        await expect(self.log).to_contain_text(text)

    async def is_signed_in(self):
        async with asyncio.timeout(60):
            while "-" not in (await self.page.evaluate(CUSTOMERS_TOKEN) or ""):
                await self.page.wait_for_timeout(50)

    async def _reply_to(self, doing):
        before = await self.replies.count()
        await doing
        await expect(self.replies).to_have_count(before + 1)
        return await self.replies.last.inner_text()


class Browser:
    def __init__(self, browser, shop):
        self._browser, self._shop = browser, shop
        self.faults, self.urls = [], []

    async def page(self, **options):
        """Each in a profile of its own."""
        context = await self._browser.new_context(**options)
        context.on("request", lambda request: self.urls.append(request.url))
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))
        return await context.new_page()

    async def chat(self, **options):
        page = await self.page(**options)
        await page.goto(f"{self._shop.url}/chat")
        return Chat(page, in_widget=False)

    async def widget(self, page=None, *, opened=True, **options):
        chat = Chat(page or await self.page(**options), in_widget=True)
        await chat.page.goto(self._shop.site.url)
        if opened:
            await chat.launcher.click()
            await expect(chat.box).to_be_focused()
        return chat

    async def signed_in(self, account="maya", page=None, **options):
        self._shop.site.sign_in(account)
        chat = await self.widget(page, **options)
        await chat.is_signed_in()
        return chat


@pytest.fixture
async def browser(shop):
    """No page may throw, or break its content security policy."""
    async with chromium("--test-third-party-cookie-phaseout") as launched:
        yield (browser := Browser(launched, shop))
    assert browser.faults == []


class Caller:
    """A visitor who calls the API as the page does."""

    def __init__(self, session, url, address):
        self.url, self.token, self._session = url, "", session
        self._headers = {"X-Forwarded-For": address} if address else {}

    @property
    def person(self):
        return f"web:{self.token.partition('.')[0].partition('-')[0]}"

    async def call(self, method, path, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.token}", **self._headers, **(headers or {})}
        async with self._session.request(
            method, f"{self.url}/chat/{path}", headers=headers, **options
        ) as got:
            got.body = await got.read()
            return got

    async def write(self, text="", **fields):
        return await self.call("POST", "messages", json={"id": uuid.uuid4().hex, "text": text, **fields})

    async def news(self, **query):
        return await (await self.call("GET", "messages", params=query)).json()

    async def reply(self, after):
        """The first post after that position."""
        async with asyncio.timeout(60):
            news = {"revision": 0}
            while True:
                news = await self.news(after=after, revision=news["revision"], wait="true")
                after = news["after"]
                if posts := [each for each in news["entries"] if each["by"] != "visitor"]:
                    text = "".join(piece for piece, _ in posts[0].get("pieces", ()))
                    return posts[0] | {"text": text + posts[0].get("summary", "")}

    async def ask(self, text="", **fields):
        after = (await self.news())["after"]
        assert (await self.write(text, **fields)).status == 200
        return await self.reply(after)

    async def link(self, code):
        """Whether it was given a new token."""
        token = (await (await self.call("POST", "link", json={"code": code})).json()).get("token")
        self.token = token or self.token
        return bool(token)


@pytest.fixture
async def callers(shop):
    async with aiohttp.ClientSession() as session:

        async def caller(address=None, *, arrives=True):
            made = Caller(session, shop.url, address)
            if arrives:
                made.token = (await (await made.call("POST", "visitor")).json())["token"]
            return made

        caller.session = session
        yield caller
