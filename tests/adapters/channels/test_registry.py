"""A channel that `serve`, `doctor` and the preflight know only by its line in the registry."""

import asyncio
import subprocess
import sys
import uuid
from datetime import UTC, datetime

import pytest

from adapters.app.doctor import examine
from adapters.app.serve import known_roles, serve
from adapters.channels import registry
from adapters.settings import SettingError, Settings
from bot.messages import Message
from tests.fakes.pager import Pager


@pytest.fixture
def settings(durable_redis, monkeypatch):
    monkeypatch.setattr(registry, "FOLDERS", [*registry.FOLDERS, "tests.fakes.pager"])
    return Settings(
        owed_redis_url=durable_redis.url,
        owed_redis_prefix=uuid.uuid4().hex,
        owed_accept="terminal_desk",
        owed_local_model="none",
        owed_http_port=0,
    )


@pytest.mark.parametrize("only", [(), ("pager", "workers")])
async def test_a_turn_is_served_through_it(settings, monkeypatch, only):
    monkeypatch.setenv("PAGER_TOKEN", "beep")
    Pager.written, Pager.sent = asyncio.Queue(), asyncio.Queue()
    Pager.written.put_nowait(Message("pager:1", "pager:ana", "I want a refund", datetime.now(UTC)))
    async with asyncio.timeout(60), asyncio.TaskGroup() as tasks:
        serving = tasks.create_task(serve("airline", settings, only))
        post = await Pager.sent.get()
        serving.cancel()
    assert post.person == "pager:ana"
    assert "booking reference" in post.text
    assert set(only) <= set(known_roles())


@pytest.mark.parametrize(
    ("only", "refusal"),
    [
        (
            (),
            "Set SLACK_BOT_TOKEN and SLACK_APP_TOKEN, DISCORD_TOKEN, .*PAGER_TOKEN, or OWED_API_TOKEN",
        ),
        (("pager",), "PAGER_TOKEN is not set"),
    ],
)
async def test_its_missing_token_is_named(settings, only, refusal):
    with pytest.raises(SettingError, match=refusal):
        await serve("airline", settings, only)


@pytest.mark.parametrize(("token", "found"), [("beep", ["the pager is on"]), ("", [])])
async def test_the_doctor_examines_it_once_it_is_set_up(settings, monkeypatch, token, found):
    monkeypatch.setenv("PAGER_TOKEN", token)
    assert [each.found async for name, each in examine("airline", settings) if name == "pager"] == found


def test_listing_the_channels_imports_no_platforms_sdk():
    code = "import sys, adapters.app.doctor, adapters.app.serve as s; s.known_roles(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    modules = set(loaded.stdout.split())
    assert {"adapters.channels.slack", "adapters.channels.discord"} <= modules
    assert not modules & {"discord", "slack_bolt", "slack_sdk"}
