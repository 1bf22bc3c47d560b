"""A yes may be long and polite, and nothing that is nearly a yes commits. The lists are model-labelled."""

from pathlib import Path

import pytest

from bot.messages import Message
from bot.reading.commands import Confirm
from bot.reading.shortcuts import settle
from tests.talking import do, shipped, start

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
async def me(scripted):
    me = scripted("airline")
    await me.write("refund CXL777", start("refund", "r1"))
    return me


@pytest.mark.parametrize(("file", "expected"), [("yeses.txt", True), ("near_yeses.txt", False)])
async def test_code_tells_a_yes_from_what_is_nearly_one(me, file, expected):
    conversation = me.turn.conversation

    def confirms(text):
        message = Message(id="m", person=me.person, text=text, sent_at=me.now)
        commands, _ = settle(shipped("airline"), conversation, message, conversation.agenda.question.token)
        return any(isinstance(each, Confirm) for each in commands)

    texts = (FIXTURES / file).read_text("utf-8").splitlines()
    assert [each for each in texts if confirms(each) != expected] == []


@pytest.mark.parametrize(
    ("text", "requested"),
    [
        ("That all looks right to me.", ["refund CXL777"]),
        ("Yes, please proceed with the refund. Thanks for your help!", ["refund CXL777"]),
        ("The refund looks right.", []),
        ("Yes, please proceed with the credit. Thanks for your help!", []),
    ],
)
async def test_a_wordy_yes_may_name_the_offered_act_if_it_is_firm(me, text, requested):
    await me.write(text, do("small_talk", remark="yes"))
    assert await me.requested() == requested


async def test_after_take_your_time_a_wordy_yes_must_be_firm(me):
    await me.write("one sec")
    await me.write("That works, thanks for your patience", do("small_talk", remark="thanks"))
    assert await me.requested() == []
    await me.write("one sec")
    await me.write("Yes, that all looks right")
    assert await me.requested() == ["refund CXL777"]
