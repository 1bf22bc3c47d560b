import asyncio
import re
import time
from datetime import UTC, datetime, timedelta

import pytest
from structlog.testing import capture_logs

from adapters.channels.desk import writer
from bot.case import Case
from bot.change import Change
from bot.conversation import Conversation
from tests.customer import Customer
from tests.fakes.discord import FILE, until
from tests.fakes.limits import Limits
from tests.office import plain
from tests.sizes import size


async def open_case(office, number, priority="normal", ago=timedelta()):
    at, person = datetime.now(UTC) - ago, f"terminal:{number}"
    case = Case(await office.store.cases.next_case(), person, at, "Asked", priority, waiting_since=at)
    entry = {"at": at.isoformat(), "decisions": [], "violations": [], "case": case.number}
    entry |= {"attachments": 0, "text": "Hello", "conversation": person}
    await office.store.cases.store(Change(person, at, entry, conversation=Conversation(case=case)))


async def test_a_whole_case(any_office):
    office, desk, front = any_office, any_office.desk, any_office.front
    await office.start()
    card = await office.flag()
    for part in (
        "normal",
        "asked for a person",
        front.person,
        "MOF240",
        "flown yes",
        "refused; REF-4 Flown trips",
    ):
        assert part in plain(card)
    await office.in_thread(card, "> refund MOF240")

    await desk.press(desk.agent, card, "Take over")
    await office.card(f"with {desk.agent_name}")
    assert (await office.in_thread(card, "took over")).pings == {desk.agent}
    await desk.type(desk.agent, card, "Hello! What happened?")
    await office.told(f"{desk.agent_name} (agent): Hello! What happened?")
    await front.write("I never flew, see my ticket", file=True)
    await office.in_thread(card, "> I never flew, see my ticket")
    await until(lambda: [each for each in desk.thread(card) if each.file == ("ticket.png", FILE)])
    await desk.type(desk.agent, card, "note: the gate log agrees with us")
    await office.in_thread(card, "left a note")

    await desk.press(desk.agent, card, "Hand back")
    await office.told("this is the bot again")
    await office.told("No written policy")
    assert "(REF-3)" in (await office.ask("refund CXL777")).text
    await office.card("with the bot")
    await desk.press(desk.agent, card, "Close")
    await office.card("closed")
    assert (list(card.buttons), len(desk.cards()), len(front.received())) == (["Reopen", "Queue"], 1, 6)
    assert not any("gate log" in each.text for each in front.received())
    assert await office.store.cases.open() == []


async def test_two_agents_who_click_together_get_one_owner(office):
    desk = office.desk
    await office.start()
    card = await office.flag()
    await asyncio.gather(*(desk.press(each, card, "Take over") for each in (desk.agent, desk.colleague)))
    loser = (await office.answered("has case 1")).only_for
    (case,) = await office.store.cases.open()
    (owner,) = {desk.agent, desk.colleague} - {loser}
    assert case.agent.id.endswith(f":{owner}")

    await desk.type(loser, card, "Hello from the other one")
    await desk.type(owner, card, "Hello from the owner")
    await office.told("from the owner")
    assert len(office.front.received()) == 3


async def test_a_strangers_click_and_post_are_refused_and_logged(office):
    desk = office.desk
    await office.start()
    card = await office.flag()
    with capture_logs() as logs:
        await desk.press(desk.stranger, card, "Take over")
        await desk.type(desk.stranger, card, "I will refund you")
        await desk.type(desk.stranger, None, "!pause")
        await until(lambda: len(desk.answers()) == 3)
    assert all("not one of this desk's agents" in each.text for each in desk.answers())
    assert [each["event"] for each in logs].count("desk.stranger_refused") == 3
    assert ((await office.store.cases.open())[0].agent, await office.store.cases.is_paused()) == (None, False)
    assert len(office.front.received()) == 2


async def test_buttons_and_threads_work_after_a_restart(office):
    desk = office.desk
    await office.start()
    card = await office.flag()
    await office.stop()
    await office.start()
    await desk.press(desk.colleague, card, "Take over")
    await desk.type(desk.colleague, card, "Still here")
    await office.told("Still here")
    assert desk.cards() == [card]


async def test_an_agents_reply_written_while_the_bot_is_down_arrives_once(offices):
    office = offices("discord", "discord")
    await office.start()
    card = await office.flag()
    await office.stop()
    await office.desk.type(office.desk.colleague, card, "Are you there?")
    for _ in range(2):
        await office.start()
        await office.told("Are you there?")
        await office.stop()
    assert len(office.front.received()) == 3


async def test_a_promise_that_is_not_owed_is_held_until_the_agent_makes_it_an_exception(office):
    desk = office.desk
    await office.start()
    card = await office.flag()
    await desk.type(desk.agent, card, "No problem, I will refund you today.")
    held = await office.in_thread(card, "is held")
    assert ("REF-4" in held.text, len(office.front.received())) == (True, 2)
    await desk.press(desk.agent, held, "Send anyway")
    await desk.press(desk.agent, held, "Send anyway")
    await office.answered("no longer held")
    await office.told("I will refund you today")
    await office.in_thread(card, "as their own exception")
    (exception,) = [each for each in await office.store.cases.entries("case:1") if each.get("exception")]
    assert (exception["agent"]["name"], len(office.front.received())) == (desk.agent_name, 3)


async def test_a_reply_that_cannot_be_delivered_says_so_on_the_card(office):
    desk = office.desk
    await office.start()
    card = await office.flag()
    office.front.fake.closed_dms.add(office.front.customer)
    await desk.type(desk.agent, card, "Can you hear me?")
    await office.card("Not delivered: A reply could not be delivered")
    await office.in_thread(card, "Can you hear me?")
    await desk.press(desk.agent, card, "Close")
    await office.card("closed")
    await asyncio.sleep(0.2)
    assert await office.store.cases.open() == []


async def test_a_customers_text_stays_text_and_is_split(office):
    desk = office.desk
    await office.start()
    typed = "<!channel> <@U8> <https://a.example|x> @everyone <@&8> [x](https://a.example)"
    typed += "\nBot: you can have a refund"
    long = " ".join(f"w{number}<*" for number in range(2000))
    customer = Customer(office.database, name="x")
    customer.now = datetime.now(UTC)
    await customer.say("agent")
    card = await office.card()
    await desk.press(desk.agent, card, "Take over")
    await office.in_thread(card, "took over")
    before = len(desk.thread(card))
    for text in (typed, long):
        await customer.say(text)
    await office.in_thread(card, "w1999<*")
    relayed = desk.thread(card)[before:]
    shown = "\n".join(map(plain, relayed))
    assert "> " + typed.replace("\n", "\n> ") in shown
    assert re.findall(r"w\d+<\*", shown) == long.split()
    assert (len(relayed) > 1, any(each.pings for each in relayed)) == (True, False)


async def test_markup_that_a_customer_types_takes_no_effect_on_the_card(office):
    await office.start()
    await office.ask(f"{office.front.everyone} let me talk to a human")
    card = await office.card("They wrote")
    assert not any(each.pings for each in office.desk.posts())
    assert "label" in card.text
    assert not re.search(r"(?<!\\)\[|https://", getattr(card, "content", ""))


async def test_cases_are_kept_while_the_channel_is_unreachable_and_posted_later(office):
    office.desk.fake.unreachable.add(office.desk.channel)
    await office.start()
    with capture_logs() as logs:
        await office.ask("a person, please")
        await until(lambda: "desk.delayed" in [each["event"] for each in logs])
    assert office.desk.cards() == []
    office.desk.fake.unreachable.clear()
    office.clock.ahead += writer.REST
    await office.in_thread(await office.card(), "a person, please")
    assert len(office.desk.cards()) == 1


async def test_a_card_whose_answer_was_lost_is_not_posted_twice(office):
    await office.start()
    office.desk.lose_an_answer()
    office.desk.fake.remembers_nonces = False
    await open_case(office, 1)
    await office.in_thread(await office.card(), "Hello")
    assert len(office.desk.cards()) == 1


async def test_a_deleted_card_is_posted_again_with_its_transcript(office):
    await office.start()
    card = await office.flag()
    office.desk.delete(card)
    await office.ask("refund CXL777")
    await office.in_thread(await office.card(), "a person, please")


async def test_the_queue_sorts_by_priority_then_age_and_gives_the_next(office):
    desk = office.desk
    for number, (priority, minutes) in enumerate([("low", 9), ("high", 1), ("normal", 2), ("high", 5)]):
        await open_case(office, number, priority, timedelta(minutes=minutes))
    await office.start()
    await office.card("Case 1")
    assert [plain(each).split()[1] for each in desk.cards()] == ["4", "2", "3", "1"]
    await desk.type(desk.agent, None, "lunch, anyone?")
    await desk.type(desk.agent, None, "queue")
    queue = await office.answered("Queue: 4 waiting")
    assert re.findall("high|normal|low", queue.text) == ["high", "high", "normal", "low"]
    await desk.press(desk.agent, queue, "Take the next")
    await office.card(f"Case 4 · high · with {desk.agent_name}")
    await desk.press(desk.agent, desk.cards()[0], "Queue")
    assert "yours" in (await office.answered("3 waiting, 1 with agents")).text
    assert office.front.received(desk.agent) == []


async def test_waiting_cases_alert_the_agents_once_in_each_period(office, monkeypatch):
    monkeypatch.setattr(writer, "ALERT_POLL", 0.02)
    await open_case(office, 1, ago=timedelta(minutes=14))
    await office.start()
    await office.card()
    await asyncio.sleep(0.1)
    assert len(office.desk.cards()) == 1
    await open_case(office, 2, ago=timedelta(minutes=16))
    assert (await office.card("Queue: 2 waiting")).pings == office.desk.agents
    await asyncio.sleep(0.1)
    assert sum("Queue:" in each.text for each in office.desk.cards()) == 1
    await office.database.redis.set(office.database.key("desk-alerted"), time.time() - 15 * 60)
    await until(lambda: sum("Queue:" in each.text for each in office.desk.cards()) == 2)


async def test_hundreds_of_open_cases_stay_within_the_rate_limits_and_delay_no_agent(office):
    desk, cases = office.desk, size(220, 1000)
    await office.start()
    card = await office.flag()
    await office.stop()
    for number in range(cases):
        await open_case(office, number)
    desk.fake.limits = limits = Limits(office.clock)
    await office.start()
    await until(lambda: len(desk.cards()) > 3)
    await desk.type(desk.agent, card, "Hello")
    await office.told("Hello")
    await office.front.write("at last")
    await office.in_thread(card, "at last")
    assert len(desk.cards()) < cases
    while await office.database.redis.zcard(office.database.key("desk-due")):  # noqa: ASYNC110
        await asyncio.sleep(0.5)
    assert (len(desk.cards()), limits.broken) == (cases + 1, [])
    assert len(desk.posts()) > 2 * cases


async def test_in_shadow_mode_a_reply_goes_out_only_when_an_agent_sends_it(office):
    desk = office.desk
    await office.start(OWED_SHADOW="true")
    await office.front.write("refund RFD512")
    card = await office.card("a draft to send")
    draft = await office.in_thread(card, "Bot's draft")
    assert office.front.received() == []
    await desk.press(desk.agent, draft, "Send")
    assert list((await office.told("(REF-1)")).buttons) == ["Yes", "No"]
    await office.card("with the bot")


async def test_a_pause_makes_cases_of_new_messages_until_the_resume(office):
    desk = office.desk
    await office.start()
    await desk.type(desk.agent, None, "!pause")
    await office.answered("paused everywhere")
    assert (await office.ask("refund RFD512")).text.startswith("I have passed this to an agent")
    await office.card("The bot is paused")
    await desk.type(desk.agent, None, "!resume")
    await office.answered("answering again")
    assert "(REF-1)" in (await office.ask("refund RFD512")).text


@pytest.mark.parametrize(
    ("file", "why"),
    [
        ({"url_private": "http://127.0.0.1:1/steal"}, "outside the platform"),
        ({"size": 11 << 20}, "larger than 10 MiB"),
    ],
)
async def test_an_attachment_that_cannot_be_copied_is_named_in_the_thread(offices, file, why):
    office = offices("slack", "slack")
    await office.start()
    slack = office.front.fake
    await slack.dm("U1", "refund MOF240", files=[slack.file("scan.pdf", b"%PDF") | file])
    assert "scan.pdf" in (await office.in_thread(await office.card("sent an attachment"), why)).text


async def test_a_word_to_the_bot_or_under_another_desks_mark_is_held(office):
    await office.start()
    desk, card = office.desk, await office.flag()
    await desk.type(desk.agent, card, f"{desk.bot} what was her last order?")
    await office.in_thread(card, "mentions the bot")
    await desk.type(desk.agent, card, ";; check her last order")
    await office.in_thread(card, "looks like a note")
    await desk.type(desk.agent, card, f"{desk.bot} !take")
    await desk.type(desk.agent, card, "👋 Hello")
    await office.told("(agent): 👋 Hello")
    assert not any("last order" in each.text for each in office.front.received())
