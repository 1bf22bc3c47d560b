"""What Discord refuses or withholds, and what it forwards, from the real SDK to the desk and the ledger."""

import asyncio

import pytest
from aiohttp import ClientSession
from structlog.testing import capture_logs

from tests.fakes.discord import FILE, until

LINK = "blocked.example"


@pytest.fixture
def office(offices, monkeypatch):
    async def at_once(*_, **__):
        """In place of the library's five seconds between sessions."""

    monkeypatch.setattr("discord.Client.before_identify_hook", at_once)
    return offices("discord", "discord")


async def made(office):
    return (await office.store.cases.ledger("RFD512")).commitments


async def started(office, **env):
    """Returns the address of `/ready`."""
    with capture_logs() as events:
        await office.start(**env)
        [serving] = await until(lambda: [each for each in events if each["event"] == "serving"])
    return f"http://127.0.0.1:{serving['port']}/ready"


async def ready_once(url, cause):
    """The status, once Discord's part gives that cause."""
    async with asyncio.timeout(20), ClientSession() as http:
        while True:
            async with http.get(url) as answer:
                if (await answer.json())["discord"].get("cause") == cause:
                    return answer.status
            await asyncio.sleep(0.02)


async def test_a_forward_can_name_a_booking_and_cannot_accept_its_offer(office):
    front = office.front
    await office.start(OWED_MESSAGES_PER_MINUTE="100")

    async def forward(text, **extra):
        before = len(front.received())
        front.fake.forward(front.customer, text, **extra)
        return (await until(lambda: front.received()[before:]))[0]

    for text, extra in [("yes", {}), ("1", {}), ("👍", {}), ("", {"embeds": [{"title": "Yes"}]})]:
        assert "Yes" in (await forward("Can I get a refund for RFD512?")).buttons
        await forward(text, **extra)
        assert not await made(office), text
    await office.ask("refund RFD512")
    await office.ask("yes")
    assert len(await made(office)) == 1


async def test_an_agents_forward_is_no_command_and_reaches_no_customer(office):
    desk = office.desk
    await office.start()
    card = await office.flag()
    desk.fake.forward(desk.agent, "!pause", desk.desk)
    desk.fake.forward(desk.agent, "!close", desk.fake.channels[card.id])
    await office.in_thread(card, "reply is held")
    assert len(await office.store.cases.open()) == 1
    assert (len(office.front.received()), await office.store.cases.is_paused()) == (2, False)


async def test_a_file_sent_long_before_the_case_is_copied(office):
    await office.start()
    await office.ask("", file=True)
    office.front.fake.expire_links()
    card = await office.flag()
    assert [each.file for each in office.desk.thread(card) if each.file] == [("ticket.png", FILE)]


async def test_a_refused_intent_leaves_slack_at_work_and_is_the_cause_in_ready(offices):
    office = offices("discord", "slack")
    office.desk.fake.message_content = False
    url = await started(office)
    assert "CAD 412.50" in (await office.ask("refund RFD512")).text
    assert await ready_once(url, "intent_refused") == 503


async def test_ready_waits_until_what_was_missed_on_discord_is_read(office):
    discord = office.desk.fake
    discord.history_up = False
    url = await started(office, OWED_DISCORD_CHANNELS=str(discord.general.id))
    assert await ready_once(url, "catching_up") == 503
    discord.history_up = True
    assert await ready_once(url, None) == 200


async def test_an_agent_whose_words_are_withheld_is_told_how_to_be_heard(office):
    desk = office.desk
    desk.fake.message_content = False
    await office.start()
    card = await office.flag()
    await desk.type(desk.agent, card, "Hello")
    await office.answered("Message Content")
    assert len(office.front.received()) == 2
    await desk.type(desk.agent, card, f"<@{desk.fake.bot}> Hello")
    await desk.press(desk.agent, await office.in_thread(card, "mentions the bot"), "Send anyway")
    await office.told("(agent): Hello")


async def test_a_message_that_discord_will_not_show_is_named_and_the_thread_goes_on(office):
    office.desk.fake.blocked.add(LINK)
    await office.start()
    for text in ("refund MOF240", f"it says so on {LINK}", "a person, please"):
        await office.ask(text)
    card = await office.card()
    await office.in_thread(card, "a person, please")
    await office.desk.press(office.desk.agent, card, "Take over")
    await office.front.write(f"see {LINK}")
    await office.front.write("Hello? Are you there?")
    await office.in_thread(card, "Are you there?")
    shown = "\n".join(each.text for each in office.desk.thread(card))
    assert (shown.count("could not be shown"), shown.count("refund MOF240")) == (2, 1)
    assert "240000" in shown
    assert "owed cases show 1" in shown


async def test_a_card_that_quotes_what_discord_will_not_show_is_posted_without_it(office):
    desk = office.desk
    desk.fake.blocked.add(LINK)
    await office.start()
    await office.ask(f"I want to talk to a person about {LINK}")
    await desk.press(desk.agent, await office.card(), "Take over")
    assert "could not be shown" in (await office.card(desk.agent_name)).text


async def test_with_no_room_for_a_thread_the_card_is_kept_up_and_the_channel_has_the_words(office):
    desk = office.desk
    desk.fake.threads_full = True
    await office.start()
    await office.ask("a person, please")
    card = await office.card()
    await desk.press(desk.agent, card, "Take over")
    await office.front.write("Hello? Are you there?", file=True)
    assert "Case 1" in (await office.card("Are you there?")).text
    assert "160006" in (await office.card("ticket.png")).text
    assert desk.agent_name in card.text
    desk.fake.threads_full = False
    await office.front.write("Still here")
    await office.in_thread(card, "Still here")
    assert [each for each in desk.cards() if "Take over" in each.buttons or "Close" in each.buttons] == [card]


async def test_what_a_thread_will_not_take_goes_to_the_channel(office):
    desk = office.desk
    await office.start()
    card = await office.flag()
    desk.fake.unreachable.add(card.id)
    await desk.press(desk.agent, card, "Take over")
    await office.front.write("Hello? Are you there?")
    assert "Case 1" in (await office.card("Are you there?")).text
