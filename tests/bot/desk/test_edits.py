from bot.desk.actions import Subject
from bot.desk.thread import lines_of
from tests.customer import Customer, everything_in, reads


async def test_an_edit_is_shown_to_agents_and_gets_no_reply(database):
    me = Customer(database)
    await me.say("agent")
    turn = await me.say("I meant the booking RFD512", is_edit=True)
    assert (turn.posts, turn.calls) == ((), [])
    line = lines_of((await me.store.cases.entries(Subject("case", "1")))[-1])[0]
    assert (line.label, line.text) == ("Customer, editing an earlier message", "I meant the booking RFD512")


async def test_an_edit_is_no_yes_and_leaves_the_offer_open(database):
    me = Customer(database)
    await me.say("refund RFD512", reads("refund"))
    await me.say("yes", is_edit=True)
    assert await me.ledger("RFD512") == ()
    assert (await me.say("yes")).commitments


async def test_an_edit_that_may_be_a_proof_is_no_try_and_is_not_kept(database):
    me = Customer(database)
    await me.say("refund OTH900", reads("refund"))
    await me.say("never mind")
    assert (await me.say("Nowak", is_edit=True)).conversation.proven == ()
    assert "Nowak" not in await everything_in(database)


async def test_a_short_edit_in_common_words_is_kept(database):
    assert (await Customer(database).say("it is for my bag", is_edit=True)).words == "it is for my bag"
