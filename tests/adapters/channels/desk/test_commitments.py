import asyncio
import re

from tests.fakes.discord import until
from tests.fakes.fulfilment import FakeFulfilment


async def made(office, reference="RFD512"):
    return (await office.store.cases.ledger(reference)).commitments


async def test_a_double_click_makes_one_commitment_which_an_agent_carries_out(office):
    front, desk = office.front, office.desk
    await office.start()
    offer = await office.ask("refund RFD512")
    await asyncio.gather(*(front.press(front.customer, offer, "Yes") for _ in range(2)))
    await until(lambda: len(front.received()) == 3)
    (commitment,) = await made(office)
    assert all(commitment.number in each.text for each in front.received()[1:])

    card = await office.card(f"Commitment {commitment.number} · to carry out")
    await office.in_thread(card, "refund RFD512")
    await desk.press(desk.agent, card, "Carried out")
    await office.told("has been carried out")
    await office.card("carried out")


async def test_two_owners_who_say_yes_together_make_one_commitment(office):
    front = office.front
    async with FakeFulfilment() as system:
        await office.start(**system.env)
        users = (front.customer, front.other)
        for user in users:
            await office.ask("refund RFD512", user=user)
        replies = await asyncio.gather(*(office.ask("yes", user=user) for user in users))
        await until(lambda: system.received)
        await asyncio.sleep(0.6)
    (commitment,) = await made(office)
    assert {re.search(r"[\d-]{14}", each.text)[0] for each in replies} == {commitment.number}
    assert ([key for key, _ in system.received], office.desk.cards()) == ([commitment.number], [])


async def test_a_cases_card_follows_the_commitment_that_an_agent_granted_in_it(office):
    await office.start()
    card = await office.flag()
    await office.desk.type(office.desk.agent, card, "!grant refund 50")
    await office.card("(CAD 50.00 to you): to carry out")


async def test_a_stale_button_makes_no_commitment(office):
    await office.start()
    first = await office.ask("refund RFD512")
    await office.ask("refund CXL777")
    await office.front.press(office.front.customer, first, "Yes")
    await office.told("That question has been closed")
    assert (await made(office), await made(office, "CXL777")) == ((), ())


async def test_a_conditional_commitment_reaches_the_webhook_once_an_agent_has_verified_it(office):
    desk = office.desk
    async with FakeFulfilment() as system:
        await office.start(**system.env)
        await office.ask("my father died, bereavement fare for FUT315")
        await office.ask("yes")
        card = await office.card("to verify")
        await desk.press(desk.agent, card, "Talk to the customer")
        await desk.type(desk.agent, await office.card("Case 1"), "Could you send the certificate?")
        await office.told("certificate")
        await asyncio.sleep(0.6)
        assert system.received == []
        await desk.press(desk.agent, card, "Verified")
        ((_, event),) = await until(lambda: system.received)
    assert event["data"]["verified_by"].endswith(str(desk.agent))
    assert len(office.front.received()) == 3
    await desk.type(desk.agent, await office.card("Case 1"), "!close")
    await office.told("An agent has confirmed")


async def test_a_card_to_carry_out_shows_later_messages_and_a_case_about_it(office):
    await office.start()
    await office.ask("refund RFD512")
    await office.ask("yes")
    card = await office.card("to carry out")
    await office.ask("hello again")
    await office.in_thread(card, "hello again")
    assert "They wrote afterwards" in (await office.card("hello again")).text
    (commitment,) = await made(office)
    await office.ask(f"withdraw {commitment.number}")
    for _ in range(5):
        await office.ask(f"{office.desk.everyone} {'*stop* ' * 80}")
    full = await office.card("These are the last 5")
    assert (full.text.count("They wrote afterwards"), "urgent · waiting" in full.text) == (5, True)
    pinged = [each for each in office.desk.posts() if each.pings]
    assert [("Urgent" in each.text, each.pings) for each in pinged] == [(True, office.desk.agents)]


async def test_a_held_card_shows_that_its_customer_withdrew_it(office):
    await office.start(OWED_APPROVE_ABOVE="1")
    await office.ask("refund RFD512")
    await office.ask("yes")
    card = await office.card("to approve")
    assert "Shall I withdraw" in (await office.ask("Wait, I need it after all")).text
    await office.ask("yes")
    assert "I need it after all" in (await office.card("withdrawn by the customer")).text
    await office.in_thread(card, "I need it after all")
