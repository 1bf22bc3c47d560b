"""A signed-in customer's conversation follows their account."""

import asyncio

from tests.fakes.discord import until
from tests.fakes.smtp import FakeSmtp

EXCHANGE = "I want to exchange items in W1000002"


async def test_a_customer_who_signs_in_again_has_their_case_and_the_reply_that_waited(shop, callers):
    await shop.start()
    laptop, phone, later = [await callers(arrives=False) for _ in range(3)]
    await laptop.link(shop.site.sign_in("maya"))
    assert (await laptop.news())["entries"] == []
    await laptop.ask("a person, please")
    card, after = await shop.take_over(), (await laptop.news())["after"]
    await phone.link(shop.site.sign_in("maya", life=3700))
    await laptop.call("DELETE", "visitor")
    assert [(await each.call("GET", "messages")).status for each in (laptop, phone)] == [401, 200]
    await phone.call("DELETE", "visitor")

    await shop.agent_writes(card, "It is on its way.")
    await later.link(shop.site.sign_in("maya", life=3800))
    async with asyncio.timeout(30):
        news = await later.news(after=after)
        while "on its way" not in str(news):
            news = await later.news(after=news["after"], revision=news["revision"], wait="true")
    await later.write("Good to hear")
    await shop.in_thread(card, "Good to hear")
    assert [each.person for each in await shop.store.cases.open()] == [laptop.person]
    assert (await laptop.call("GET", "messages")).status == 401


async def test_a_code_gives_one_token_and_a_bad_one_none(shop, callers):
    await shop.start()
    code, guests = shop.site.sign_in("maya"), [await callers() for _ in range(4)]
    given = await asyncio.gather(*(each.link(code) for each in guests))
    assert sum(given) == 1
    maya, other = guests[given.index(True)], guests[given.index(False)]
    await maya.ask(EXCHANGE)
    passed_over = shop.site.sign_in("maya", life=3700)
    assert not await maya.link(passed_over)

    wrong = f"{shop.site.sign_in('maya', life=3800)[:-32]}{'0' * 32}"
    for bad in (code, passed_over, wrong, shop.site.sign_in("maya", life=-1)):
        assert not await other.link(bad)
    assert (await other.news())["entries"] == []
    assert await other.link(shop.site.sign_in("omar"))
    assert (await other.news())["entries"] == []


async def test_nothing_typed_takes_an_accounts_chat_to_another_account(shop, callers):
    async with FakeSmtp() as smtp:
        await shop.start(**smtp.env)
        maya = await callers()
        await maya.link(shop.site.sign_in("maya"))
        await maya.ask("email me a code for W1000002")
        mailed = await until(lambda: smtp.code)
    for text in ("unlink", "Unlink my account, please!", f"here: {shop.site.sign_in('omar')}", mailed):
        assert (await maya.write(text)).status == 409
    await maya.ask("hello")
    assert (await shop.store.cases.view(maya.person)).conversation.account == "maya"


async def test_a_conversation_that_was_forgotten_needs_a_fresh_code(shop, callers):
    await shop.start()
    maya = await callers()
    await maya.link(shop.site.sign_in("maya"))
    await shop.store.forget(maya.person)
    assert (await maya.write("hello")).status == 401
    await maya.link(shop.site.sign_in("maya", life=3700))
    assert (await maya.write("hello")).status == 200
