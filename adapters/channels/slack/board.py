"""The staff channel on Slack. A card's address is its `channel/ts`."""

import json
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import asynccontextmanager
from datetime import datetime

from adapters.channels.desk.board import CLOCK_SKEW
from adapters.channels.desk.pace import Pace
from adapters.channels.slack.blocks import content, rich_text, section, words
from adapters.channels.slack.buttons import actions
from adapters.channels.slack.client import POST_GAP, WORKSPACE_URL, Account, Client, Json
from adapters.channels.slack.failures import call
from adapters.channels.slack.files import upload
from adapters.channels.slack.places import user_of
from adapters.channels.slack.receipts import marked, marks_since
from bot.desk.pages import Line, Page
from bot.ports import CardGone, SendLater, Undeliverable

UPDATE_GAP = 1.2
"""Slack allows 50 updates a minute."""
_MOST_JSON = 10_000
_GONE = (
    "message_not_found",
    "thread_not_found",
    "cannot_reply_to_message",
    "edit_window_closed",
    "thread_locked",
)


class SlackBoard:
    def __init__(
        self, client: Client, account: Account | None, channel: str, agents: Collection[str], pace: Pace
    ) -> None:
        self.name = f"slack:{channel}"
        self._client = client
        self.account = account
        """None until the bot has signed in."""
        self.channel = channel
        self._agents = sorted(agents)
        self._pace = pace

    def fits(self, page: Page) -> bool:
        return len(json.dumps(self.content(page)["blocks"])) <= _MOST_JSON

    async def post(
        self, page: Page, key: str, *, under: str | None = None, since: datetime | None = None
    ) -> str:
        if self.account is None:
            raise SendLater("Slack: not signed in")
        thread = under and _ts(under)
        async with self._lane("post", POST_GAP):
            if since:
                oldest = f"{(since - CLOCK_SKEW).timestamp():.6f}"
                arrived = await marks_since(self._client, self.account, self.channel, thread, oldest)
                if key in arrived:
                    return f"{self.channel}/{arrived[key]}"
            posted = await call(
                self._client.chat_postMessage(
                    channel=self.channel, thread_ts=thread, **marked(key), **self.content(page)
                )
            )
        # Slack can accept a reply to a deleted message, and put it in the channel instead.
        if thread and (message := posted.get("message")) and "thread_ts" not in message:
            raise CardGone("Slack: the reply was posted outside its thread")
        return f"{self.channel}/{posted['ts']}"

    async def open_thread(self, address: str, name: str) -> None:
        """On Slack, the first reply does that."""

    async def update(self, address: str, page: Page) -> None:
        arguments = {name: each for name, each in self.content(page).items() if name != "mrkdwn"}
        async with self._lane("update", UPDATE_GAP):
            await call(self._client.chat_update(channel=self.channel, ts=_ts(address), **arguments))

    async def upload(self, address: str, key: str, name: str, data: bytes) -> None:
        async with self._lane("post", POST_GAP):
            await upload(self._client, self.channel, _ts(address), name, data)

    def content(self, page: Page) -> Json:
        sections = [section([words(page.title, bold=True)])] if page.title else []
        if page.alerts:
            sections.append(section([part for each in self._agents for part in (_ping(each), words(" "))]))
        sections += [each for line in page.lines for each in self._sections(line)]
        blocks = [rich_text(sections), *actions(page.buttons, "desk")]
        first = page.title or " ".join(filter(None, (page.lines[0].label, page.lines[0].text[:100])))
        return content(first, blocks)

    def _sections(self, line: Line) -> Iterator[Json]:
        head = [words(f"{line.label}: ", bold=True)] if line.label else []
        if line.link:
            channel, _, ts = line.link.partition("/")
            workspace = self.account.url if self.account else WORKSPACE_URL
            url = f"{workspace}archives/{channel}/p{ts.replace('.', '')}"
            head = [{"type": "link", "url": url, "text": line.label}, words(": ")]
        # Only the desk's own notices, which have no label, may run over several lines.
        text = " ".join(line.text.split()) if line.label else line.text
        head += [words(text)] if text and not line.quoted else []
        if line.at:
            age = {"type": "date", "timestamp": int(line.at.timestamp()), "format": "{ago}"}
            head += [words(" · ")] * bool(line.text) + [age | {"fallback": f"{line.at:%Y-%m-%d %H:%M %Z}"}]
        if line.ping and line.ping.startswith("slack:"):
            # A mention makes them follow the thread.
            head += [words(" "), _ping(user_of(line.ping))]
        if head:
            yield section(head)
        if line.quoted and line.text.strip():
            yield {"type": "rich_text_quote", "elements": [words(line.text)]}

    @asynccontextmanager
    async def _lane(self, name: str, gap: float) -> AsyncIterator[None]:
        try:
            async with self._pace.lane(name, gap):
                yield
        except Undeliverable as error:
            raise (CardGone if str(error).endswith(_GONE) else Undeliverable)(str(error)) from None


def is_group(agent: str) -> bool:
    return agent.startswith("S")


def _ts(address: str) -> str:
    return address.partition("/")[2]


def _ping(agent: str) -> Json:
    if is_group(agent):
        return {"type": "usergroup", "usergroup_id": agent}
    return {"type": "user", "user_id": agent}
