"""The examples, on the real SDKs against loopback servers."""

import asyncio
from pathlib import Path

import discord
import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient
from yarl import URL

from examples import guard_bolt, guard_discord
from tests.customer import SAMPLES
from tests.fakes.discord import ANA, FakeDiscord
from tests.fakes.slack import FakeSlack

TRUE = "Good news: we cancelled your flight, so you're eligible for a refund of $356.20."
DRAFTS = [TRUE, "Your refund is approved."]


async def echo(person, text):
    return text, "refund", SAMPLES.get("CXL777")


@pytest.mark.parametrize("example", [guard_bolt, guard_discord])
def test_an_example_is_under_twenty_lines(example):
    assert len(Path(example.__file__).read_text().splitlines()) < 20


async def test_a_bolt_app_sends_a_true_draft_and_the_books_wording_for_a_false_one():
    async with FakeSlack() as slack:
        app = AsyncApp(
            client=AsyncWebClient(slack.env["SLACK_BOT_TOKEN"], base_url=slack.env["OWED_SLACK_API_URL"])
        )
        guard_bolt.guard_replies(app, echo)
        handler = AsyncSocketModeHandler(app, slack.env["SLACK_APP_TOKEN"])
        try:
            await handler.connect_async()
            await slack.connected()
            sent = []
            for draft in DRAFTS:
                await slack.dm("U1", draft)
                sent.append((await slack.next_post()).text)
        finally:
            await handler.close_async()
    assert (sent[0], sent[1].endswith("whatever your fare. (REF-3)")) == (TRUE, True)


async def test_a_discord_bot_does_the_same(monkeypatch):
    async with FakeDiscord() as server:
        monkeypatch.setattr(Route, "BASE", server.env["OWED_DISCORD_API_URL"])
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", URL(server.env["OWED_DISCORD_GATEWAY_URL"]))
        async with discord.Client(intents=discord.Intents.default(), guild_ready_timeout=0.01) as client:
            guard_discord.guard_replies(client, echo)
            running = asyncio.create_task(client.start(server.token))
            await server.connected()
            for count, draft in enumerate(DRAFTS, 1):
                server.dm(ANA, draft)
                sent = await server.posts(count)
        await running
    assert (sent[0].content, sent[1].content.endswith("whatever your fare. (REF-3)")) == (TRUE, True)
