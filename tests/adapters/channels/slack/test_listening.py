import asyncio
import logging
from datetime import UTC, datetime

import pytest
from structlog.testing import capture_logs

from tests.fakes.slack import APP_TOKEN, BOT_ID, BOT_TOKEN, BOT_USER, SIGNING_SECRET, Written


async def test_slacks_notice_of_dropped_events_is_acknowledged_and_logged(slack, either_way):
    with capture_logs() as logs:
        assert await slack.drop_events()
    assert "slack is dropping events" in [each["event"] for each in logs]


async def test_a_dm_is_in_the_inbox_when_it_is_acknowledged(slack, inbox, either_way):
    written = await slack.dm("U1", "refund *RFD512* &amp; zażółć")

    [message] = inbox.messages
    assert written.acked
    assert (message.person, message.text, message.private) == ("slack:T1:U1", "refund RFD512 & zażółć", True)
    assert message.id == f"slack:T1:DU1:{written.ts}"
    assert message.sent_at == datetime.fromtimestamp(float(written.ts), UTC)


@pytest.mark.parametrize("channel", ["C1", "G1", "M1"])
async def test_a_mention_that_arrives_as_two_events_is_one_message(slack, inbox, either_way, channel):
    assert (await slack.mention("U1", "hello", channel=channel)).acked
    assert [(each.text, each.private) for each in inbox.messages] == [("hello", False)]


@pytest.mark.parametrize("kind", ["message", "app_mention"])
async def test_either_event_of_a_mention_is_enough(slack, inbox, adapter, kind):
    await slack.publish(
        "C1", {"type": kind, "user": "U1", "text": f"<@{BOT_USER}> hi", "ts": "1800000000.000100"}
    )
    assert inbox.texts == ["hi"]


@pytest.mark.parametrize("way", ["env", "http_env"])
async def test_an_event_that_arrives_only_as_a_retry_is_accepted(slack, inbox, start, way):
    assert not (await slack.dm("U1", "anyone there?")).acked
    await start(getattr(slack, way))

    assert await slack.retry()
    assert inbox.texts == ["anyone there?"]


async def test_a_message_that_the_inbox_fails_to_store_is_not_acknowledged(slack, inbox, either_way):
    inbox.failure, slack.ack_timeout = ConnectionError(), 0.1
    assert not (await slack.dm("U1", "hello")).acked

    inbox.failure, slack.ack_timeout = None, 3
    assert await slack.retry()
    assert inbox.texts == ["hello"]


async def test_the_first_event_does_not_depend_on_another_sign_in(slack, inbox, either_way):
    slack.fail("auth.test", "internal_error")
    await slack.dm("U1", "hello")
    assert inbox.texts == ["hello"]


async def test_a_link_preview_is_no_message_and_an_edit_is_no_new_one(slack, inbox, either_way):
    asked = await slack.dm("U1", "see <https://air.example>")
    aside = await slack.say("U1", "lunch?")

    assert await slack.unfurl(asked)
    assert await slack.edit(asked, "see this")
    assert await slack.edit(aside, f"lunch, <@{BOT_USER}>?")
    assert inbox.texts == ["see https://air.example", "see this"]


@pytest.mark.parametrize(
    ("user", "fields"),
    [
        ("U9", {"bot_id": "B9", "app_id": "A9"}),
        (BOT_USER, {"bot_id": BOT_ID}),
        ("U9", {"subtype": "bot_message"}),
        ("USLACK", {}),
        ("USLACKBOT", {}),
        (BOT_USER, {}),
        ("U1", {"subtype": "channel_join"}),
    ],
)
async def test_bots_and_notices_are_acknowledged_and_ignored(slack, inbox, adapter, user, fields):
    slack.bots.add("U9")
    assert (await slack.mention(user, "hello", **fields)).acked
    assert inbox.messages == []


@pytest.mark.parametrize("fields", [{"bot_id": "B9"}, {"bot_id": BOT_ID}, {"subtype": "me_message"}])
async def test_what_a_person_writes_through_an_app_or_with_me_is_theirs(slack, inbox, either_way, fields):
    await slack.dm("U1", "hello", **fields)
    await slack.mention("U1", "again", **fields)
    assert inbox.texts == ["hello", "again"]
    assert {each.person for each in inbox.messages} == {"slack:T1:U1"}
    assert slack.calls.count("users.info") == ("bot_id" in fields)


async def test_a_message_through_an_app_waits_until_slack_says_whose_it_is(slack, inbox, adapter):
    slack.ack_timeout = 0.1
    slack.fail("users.info", 500)
    await slack.dm("U1", "first", bot_id="B9")
    await slack.dm("U1", "second")
    await slack.until(lambda: len(inbox.messages) == 2)
    assert inbox.texts == ["first", "second"]


async def test_a_writer_whom_slack_will_not_describe_is_taken_for_a_bot_and_logged(slack, inbox, adapter):
    slack.scopes.remove("users:read")
    with capture_logs() as logs:
        assert (await slack.dm("U1", "hello", bot_id="B9")).acked
    assert (inbox.messages, "missing_scope" in str(logs)) == ([], True)


async def test_an_event_of_no_interest_is_acknowledged(slack, either_way):
    assert await slack.publish("C1", {"type": "reaction_added", "user": "U1"})


async def test_a_delivery_that_nothing_handles_is_logged(slack, either_way):
    slack.ack_timeout = 0.1
    with capture_logs() as logs:
        assert not await slack.repeat(Written("C1", "1.0", None, {"type": "shortcut", "callback_id": "x"}))
        await slack.until(lambda: "Unhandled" in str(logs))


async def test_empty_and_attachment_only_messages_are_accepted(slack, inbox, adapter):
    await slack.mention("U1", "")
    await slack.dm("U1", "", subtype="file_share", files=[{"id": "F1"}, {"id": "F2"}])
    await slack.dm("U1", "", attachments=[{"is_share": True}])
    assert [(each.text, each.attachments) for each in inbox.messages] == [("", 0), ("", 2), ("", 1)]


async def test_only_the_listed_channels_are_heard_without_a_mention(slack, inbox, start):
    await start(slack.env | {"OWED_SLACK_CHANNELS": "C7,C8"})
    await slack.say("U1", "listed", channel="C8")
    await slack.say("U1", "unlisted", channel="C1")
    assert [(each.text, each.private) for each in inbox.messages] == [("listed", False)]


async def test_a_question_its_thread_and_a_dm_are_one_conversation(slack, inbox, either_way):
    asked = await slack.mention("U1", "can I have a refund?")
    await slack.reply("U1", asked, "RFD512")
    await slack.reply("U1", asked, "or FUT315", subtype="thread_broadcast")
    await slack.dm("U1", "MOF240")

    assert inbox.texts == ["can I have a refund?", "RFD512", "or FUT315", "MOF240"]
    assert {each.person for each in inbox.messages} == {"slack:T1:U1"}


async def test_a_thread_is_followed_only_for_whoever_addressed_the_bot_there(slack, inbox, adapter):
    asked = await slack.mention("U1", "question")
    await slack.reply("U2", asked, "a bystander")
    await slack.reply("U1", await slack.say("U1", "another topic"), "more on it")
    assert inbox.texts == ["question"]


async def test_a_thread_is_still_followed_by_another_process(slack, inbox, start):
    await start(slack.env)
    asked = await slack.mention("U1", "question")
    await start(slack.env)
    await slack.reply("U1", asked, "RFD512")
    assert inbox.texts == ["question", "RFD512"]


async def test_messages_in_quick_succession_keep_their_order(slack, inbox, adapter):
    await asyncio.gather(slack.mention("U1", "first"), slack.dm("U1", "second"))
    assert inbox.texts == ["first", "second"]


async def test_logs_hold_no_secret_and_nothing_that_a_customer_wrote(slack, inbox, start, caplog):
    caplog.set_level(logging.DEBUG)
    with capture_logs() as logs:
        for env in (slack.env, slack.http_env):
            await start(env)
            await slack.dm("U1", "my grandmother")
        inbox.failure = ValueError("cannot store: my grandmother")
        await slack.dm("U1", "my grandmother")

    written = f"{logs} {caplog.text}"
    assert "ValueError" in written
    assert not [each for each in ("grandmother", BOT_TOKEN, APP_TOKEN, SIGNING_SECRET) if each in written]
