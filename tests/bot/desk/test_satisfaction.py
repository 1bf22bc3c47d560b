import pytest

from adapters.redis.log import Log
from tests.customer import Customer, reads

QUESTION = "Did you get the help that you needed?"


@pytest.fixture
def me(database):
    return Customer(database, asks_satisfaction=True)


async def ratings(database):
    return [each["rating"] async for page in Log(database).pages() for each in page if each.get("rating")]


async def leaves(me):
    await me.say("refund RFD512", reads("refund"))
    await me.say("yes")
    return await me.say("thanks")


async def test_one_who_leaves_is_asked_once_and_a_press_is_logged(me, database):
    parting = await leaves(me)
    await me.say("bye")
    assert me.heard.count(QUESTION) == 1
    assert (await me.press(parting, "Yes, I did")).text == "Thank you for telling us."
    assert await ratings(database) == [{"of": parting.scene.token, "case": None, "is_satisfied": True}]


async def test_nobody_is_asked_by_default(database):
    await leaves(me := Customer(database))
    assert QUESTION not in me.heard


async def test_nobody_is_asked_before_an_answer_or_while_an_offer_is_open(me):
    await me.say("thanks")
    await me.say("refund RFD512", reads("refund"))
    await me.say("thanks")
    assert QUESTION not in me.heard


async def test_a_closed_case_ends_with_the_question(me, database):
    await me.say("agent")
    await me.agent("!close")
    assert (await me.deliver())[-1] == QUESTION
    assert "ask for a person" in (await me.say("No, I did not")).text
    assert [(each["case"], each["is_satisfied"]) for each in await ratings(database)] == [(1, False)]


async def test_a_late_yes_to_it_is_no_yes_to_an_offer(me):
    parting = await leaves(me)
    await me.say("FUT315, my father died", reads("bereavement_fare", say={"bereavement": True}))
    assert (await me.press(parting, "Yes, I did")).commitments == ()
    assert (await me.say("yes")).commitments
