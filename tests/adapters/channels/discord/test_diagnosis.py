from pathlib import Path

import pytest
from discord import Permissions

from adapters.channels.discord.diagnosis import PERMISSIONS, diagnose
from adapters.settings import Settings
from tests.fakes.discord import ANA, FORUM, INVITED_WITH, VIEW

AGENTS = 800000000000000001


@pytest.fixture
def faults(discord):
    async def faults(*, desk=None, listened=None):
        settings = {name.lower(): value for name, value in discord.env.items()}
        settings |= {"owed_desk": f"discord:{desk.id}", "owed_agents": str(AGENTS)} if desk else {}
        settings |= {"owed_discord_channels": str(listened.id)} if listened else {}
        return [each.found async for each in diagnose(Settings(**settings)) if each.status != "ok"]

    discord.roles[AGENTS] = {ANA}
    return faults


def bits(*names):
    return Permissions(**dict.fromkeys(names, True)).value


def test_the_invitation_grants_just_what_the_doctor_looks_for():
    assert bits(*PERMISSIONS) == INVITED_WITH
    assert f"permissions={INVITED_WITH}\n" in (Path(__file__).parents[4] / "docs/discord.md").read_text(
        "utf-8"
    )


async def test_a_bot_that_has_what_it_was_invited_with_lacks_nothing(discord, faults):
    assert await faults(desk=discord.add_channel(), listened=discord.general) == []


@pytest.mark.parametrize(
    ("denied", "at_the_desk", "where_it_listens"),
    [
        ("read_message_history", ["Read Message History"], ["Read Message History"]),
        ("send_messages_in_threads", ["Send Messages in Threads"], ["Send Messages in Threads"]),
        ("send_messages", ["Send Messages, Attach Files"], ["Send Messages"]),
        ("create_public_threads", ["Create Public Threads"], []),
        ("create_private_threads", [], ["Create Private Threads"]),
    ],
)
async def test_a_permission_is_missed_where_it_is_needed(
    discord, faults, denied, at_the_desk, where_it_listens
):
    channel = discord.general
    discord.denied[channel.id] = bits(denied)
    lacks = f"in channel {channel.id}, the bot lacks "
    assert await faults(desk=channel) == [lacks + each for each in at_the_desk]
    assert await faults(listened=channel) == [lacks + each for each in where_it_listens]


async def test_attach_files_is_missed_at_the_desk_and_for_private_threads(discord, faults):
    channel = discord.general
    discord.denied[channel.id] = bits("attach_files")
    assert await faults(desk=channel) == [f"in channel {channel.id}, the bot lacks Attach Files"]
    assert await faults(listened=channel) == [
        f"in channel {channel.id}, a customer whose DMs are closed can get no file from an agent"
    ]


async def test_a_thread_is_judged_by_its_parent_and_needs_only_what_threads_do(discord, faults):
    thread = discord.start_thread(discord.general)
    discord.add_channel()
    discord.denied[discord.general.id] = bits("send_messages", "send_messages_in_threads")
    assert await faults(listened=thread) == [
        f"in channel {thread.id}, the bot lacks Send Messages in Threads"
    ]


async def test_a_forum_can_be_listened_to_and_cannot_be_the_desk(discord, faults):
    forum = discord.add_channel(FORUM)
    assert await faults(listened=forum) == []
    assert await faults(desk=forum) == [f"channel {forum.id} cannot hold cards with threads"]


async def test_a_forum_with_nowhere_to_answer_in_private_is_named(discord, faults):
    forum = discord.add_channel(FORUM)
    discord.denied_to_members[discord.general.id] = VIEW
    assert await faults(listened=forum, desk=discord.add_channel()) == [
        f"in channel {forum.id}, a customer whose DMs are closed can get no private answer"
    ]


async def test_an_allowance_of_sessions_that_is_nearly_spent_is_named(discord, faults):
    discord.sessions_left = 40
    assert await faults() == ["only 40 of the day's 1000 gateway sessions are left"]


async def test_a_role_that_alerts_cannot_reach_is_named(discord, faults):
    discord.mentionable = False
    assert await faults(desk=discord.general) == [f"alerts notify nobody in role {AGENTS}"]
