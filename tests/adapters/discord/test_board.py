import asyncio

import pytest

from adapters.desk.pace import Pace
from adapters.discord.board import DiscordBoard
from adapters.discord.client import make_client, sign_in
from adapters.settings import Settings
from bot.desk.pages import Line, Page
from bot.platform import SendLater
from tests.fakes.discord import ANA, BEN, until

AGENTS = 800000000000000001


async def test_an_alert_waits_until_roles_can_be_told_from_users(discord):
    discord.roles[AGENTS] = {ANA}
    settings = Settings(_env_file=None, **{name.lower(): value for name, value in discord.env.items()})
    alert = Page((Line("2 waiting"),), alerts=True)
    async with make_client(settings) as client:
        await sign_in(client, settings)
        board = DiscordBoard(client, discord.general.id, [AGENTS, BEN], Pace())
        with pytest.raises(SendLater):
            await board.post(alert, "alert")
        connecting = asyncio.create_task(client.connect())
        await until(lambda: client.get_channel(discord.general.id))
        await board.post(alert, "alert")
        connecting.cancel()
        await asyncio.wait([connecting])
    [post] = discord.posted
    assert f"<@&{AGENTS}> <@{BEN}>" in post.content
