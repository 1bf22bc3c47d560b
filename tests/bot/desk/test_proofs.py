import pytest

from bot.desk.refusal import Refusal
from tests.customer import Customer, everything_in, reads


@pytest.fixture
async def me(database):
    """The bot has stopped checking their proofs, and an agent has the case."""
    me = Customer(database)
    await me.say("refund OTH900", reads("refund"))
    for name in ("Adams", "Baker", "Clark", "Davis", "Evans"):
        await me.say(name)
    await me.agent("What is the last name on the booking?")
    return me


async def is_theirs(me):
    return (await me.desk.record_of(me.person, "OTH900")).is_theirs


async def test_their_last_message_is_checked_and_the_bot_then_knows_them(me):
    await me.say("It is Nowak")
    assert not await is_theirs(me)
    assert "It is right" in (await me.agent("!proof"))["summary"]
    assert await is_theirs(me)
    await me.agent("!handback")
    assert "518.75" in (await me.catch_up())[-1]


async def test_a_proof_that_the_agent_types_is_kept_nowhere(me, database):
    await me.agent("!proof record=oth900 nowak")
    assert await is_theirs(me)
    assert "nowak" not in (await everything_in(database)).lower()


async def test_after_five_wrong_ones_not_even_the_right_one_is_checked(me):
    for count in range(1, 6):
        assert f"wrong ({count} of 5)" in (await me.agent("!proof Nowak Smith"))["summary"]
    with pytest.raises(Refusal, match="no more are checked"):
        await me.agent("!proof Nowak")
    assert not await is_theirs(me)


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("!proof", "not written to an agent"),
        ("!proof record=ZZZ999 Nowak", "There is no record"),
        ("!proof record=RFD512 Nowak", "already"),
    ],
)
async def test_what_cannot_be_checked_costs_no_try(me, text, refusal):
    with pytest.raises(Refusal, match=refusal):
        await me.agent(text)
    assert (await me.case()).wrong_proofs == 0
