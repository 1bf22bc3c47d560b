"""A process that serves both platforms, while Slack refuses it."""

import asyncio

import pytest

from tests.fakes.slack import APP_TOKEN, BOT_TOKEN


@pytest.mark.parametrize("token", [BOT_TOKEN, APP_TOKEN])
async def test_discord_is_served_from_a_start_at_which_slack_refuses_a_token(offices, monkeypatch, token):
    monkeypatch.setattr("adapters.channels.desk.writer.REST", 0.5)  # The card may be refused twice meanwhile.
    monkeypatch.setattr("adapters.channels.slack.tokens._FIRST_RETRY", 0.01, raising=False)
    office = offices("slack", "discord")
    office.desk.fake.refused[token] = "token_revoked"
    starting = asyncio.create_task(office.start())
    await office.front.fake.connected()
    assert "CAD 412.50" in (await office.ask("refund RFD512")).text
    await office.ask("a person, please")
    office.desk.fake.refused.clear()
    await starting
    await office.card()
