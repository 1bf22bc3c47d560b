"""Slack, Discord and the visitors' browsers: each carries messages, and notes what comes back."""

import asyncio
import hmac
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from aiohttp import ClientError, ClientSession, ClientTimeout, TCPConnector, web

from benchmarks.chaos.weather import Weather, until
from tests.fakes.discord import FakeDiscord, Said
from tests.fakes.slack import BotPost, FakeSlack

DESK = "G5"
SECRET = "a loopback secret of over thirty-two characters"


class Arrival(NamedTuple):
    post: str
    """The id that the bot gave it: Slack's metadata, Discord's nonce, or the web entry's id."""
    text: str
    at: float


def link_code(account: str) -> str:
    body = f"link-{account.encode().hex()}-{int(time.time()) + 3600}"
    return f"{body}-{hmac.new(SECRET.encode(), body.encode(), 'sha256').hexdigest()[:32]}"


class Channel:
    def __init__(self, weather: Weather) -> None:
        super().__init__()
        self.arrivals: dict[str, list[Arrival]] = defaultdict(list)
        self._weather = weather

    def identity(self, user: str) -> str:
        raise NotImplementedError

    async def write(self, user: str, text: str) -> str:
        """Returns the id that Owed gives the message."""
        raise NotImplementedError

    async def sign_in(self, user: str, account: str) -> str:
        """Returns what they write first."""
        return link_code(account)

    async def watch(self, user: str, condition: Callable[[], object], seconds: float) -> None:
        await until(condition, seconds)


class Slack(Channel, FakeSlack):
    RETRIES = (1, 15, 45)
    """Slack's are three too, and further apart, which is kinder."""

    def __init__(self, weather: Weather) -> None:
        super().__init__(weather)
        self.cards: list[BotPost] = []
        """Each shows its latest update."""
        self.threads: dict[str, list[str]] = defaultdict(list)

    def identity(self, user: str) -> str:
        return f"slack:T1:U{user}"

    async def write(self, user: str, text: str) -> str:
        return await self.type(f"U{user}", text, channel=f"DU{user}")

    async def type(self, user: str, text: str, **place: str) -> str:
        """Slack gives up after three retries, and sometimes delivers twice."""
        written = await self.say(user, text, **place)
        for wait in () if written.acked else self.RETRIES:
            await asyncio.sleep(wait)
            if await self.publish(written.channel, written.event):
                break
        if self._weather.repeats():
            await self.publish(written.channel, written.event)
        self._missed.clear()
        return f"slack:T1:{written.channel}:{written.ts}"

    async def _deliver(self, delivery: Any) -> bool:
        self._weather.random.shuffle(self._sockets)
        return await super()._deliver(delivery)

    async def _api(self, request: web.Request) -> web.StreamResponse:
        return await self._weather.spoil(request, super()._api)

    def _chat_postmessage(self, arguments: dict[str, Any]) -> dict[str, Any]:
        answer, post = super()._chat_postmessage(arguments), self.posts[-1]
        if post.channel != DESK:
            key = arguments["metadata"]["event_payload"]["part"]
            self.arrivals[post.channel.removeprefix("DU")].append(Arrival(key, post.text, time.monotonic()))
        elif post.thread:
            self.threads[post.thread].append(post.text)
        else:
            self.cards.append(post)
        return answer


class Discord(Channel, FakeDiscord):
    def identity(self, user: str) -> str:
        return f"discord:{user}"

    async def write(self, user: str, text: str) -> str:
        said = self.dm(int(user), text)
        if self._weather.repeats():
            self._announce("MESSAGE_CREATE", said)
        return f"discord:{said.id}"

    @web.middleware
    async def _front_door(self, request: web.Request, handler: Any) -> web.StreamResponse:
        front_door = super()._front_door

        async def serve(request: web.Request) -> web.StreamResponse:
            return await front_door(request, handler)

        return await (serve(request) if request.path == "/gateway" else self._weather.spoil(request, serve))

    def _posted(self, message: Said, nonce: str) -> None:
        for user in message.channel.members:
            self.arrivals[str(user)].append(Arrival(nonce, message.text, time.monotonic()))


class Browsers(Channel):
    """They call the chat's API as its page does, each from an address of its own behind a proxy."""

    def __init__(self, weather: Weather, port: int) -> None:
        super().__init__(weather)
        self.env = {"OWED_WEB_SECRET": SECRET, "OWED_WEB_PORT": str(port), "OWED_WEB_PROXIES": "127.0.0.1"}
        self._url = f"http://127.0.0.1:{port}/chat/"
        self._ids = count()
        self._tokens: dict[str, str] = defaultdict(str)
        self._seen: dict[str, str] = defaultdict(str)
        self._polls: dict[str, dict[str, int]] = defaultdict(Counter)

    async def __aenter__(self) -> "Browsers":
        self._http = ClientSession(connector=TCPConnector(limit=0), timeout=ClientTimeout(30))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.close()

    def identity(self, user: str) -> str:
        return f"web:{self._tokens[user].partition('-')[0]}"

    async def sign_in(self, user: str, account: str) -> str:
        linked = await self._call(user, "POST", "link", json={"code": link_code(account)})
        self._tokens[user] = linked["token"]
        return "hello"

    async def write(self, user: str, text: str) -> str:
        message = {"id": str(next(self._ids)), "text": text, "seen": self._seen[user]}
        for _ in range(1 + self._weather.repeats()):
            await self._call(user, "POST", "messages", json=message)
        return f"{self.identity(user)}:{message['id']}"

    async def watch(self, user: str, condition: Callable[[], object], seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self.look(user, wait=True)

    async def look(self, user: str, *, wait: bool = False) -> None:
        poll = self._polls[user]
        after = poll["after"]
        news = await self._call(user, "GET", "messages", params={**poll, "wait": int(wait)})
        # Another look of theirs has had these meanwhile.
        if poll["after"] != after:
            return
        for name in ("after", "typing", "revision"):
            poll[name] = int(news[name])
        for entry in (each for each in news["entries"] if each["by"] != "visitor"):
            text = "".join(piece for piece, _ in entry["pieces"])
            self.arrivals[user].append(Arrival(entry["id"], f"{text}\n{entry['summary']}", time.monotonic()))
            self._seen[user] = entry["question"] or self._seen[user]

    async def _call(self, user: str, method: str, path: str, **request: Any) -> Any:
        """Until it succeeds."""
        headers = {
            "Authorization": f"Bearer {self._tokens[user]}".strip(),
            "X-Forwarded-For": "198.18.{}.{}".format(*divmod(int(user) % 2**16, 256)),
        }
        while True:
            with suppress(ClientError, TimeoutError):
                async with self._http.request(method, self._url + path, headers=headers, **request) as answer:
                    if answer.ok:
                        return await answer.json()
            await asyncio.sleep(1)
