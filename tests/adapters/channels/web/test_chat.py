"""The chat in a real browser."""

import asyncio
import json
import re
from pathlib import Path

from playwright.async_api import expect

from bot.turn import Bot
from tests.fakes.discord import until

EXCHANGE = "I want to exchange items in W1000002"
MARKUP = '<img src=x onerror="alert(1)"> 9 <b>Birch</b> Way https://a.example </script>'


async def to_the_confirmation(chat):
    await chat.press("size: 9 (USD 79.90)")
    await chat.press("1 litre")
    await chat.press("Visa ending 4417")


async def test_an_exchange_from_the_first_message_to_its_commitment_with_a_reload_in_the_middle(
    shop, browser
):
    await shop.start()
    chat = await browser.signed_in(viewport={"width": 360, "height": 620})
    await chat.ask(EXCHANGE)
    await expect(chat.button("Done")).to_be_disabled()
    await chat.pick("Running Shoes", "Water Bottle")
    before = await chat.log.inner_text()

    chat = await browser.widget(chat.page)
    await expect(chat.log).to_have_text(before, use_inner_text=True)
    await to_the_confirmation(chat)
    summary = chat.log.locator(".summary")
    await expect(summary).to_contain_text("An exchange for order #W1000002 (USD 6.00 to pay).")
    await expect(summary.get_by_role("listitem")).to_have_count(3)
    await expect(chat.button("Yes")).to_be_in_viewport(ratio=1)
    assert await shop.store.cases.open_commitments() == []

    receipt = await chat.press("Yes")
    [commitment] = await shop.store.cases.open_commitments()
    assert commitment.number in receipt
    assert sum("In place of" in each for each in commitment.offer.details) == 2
    await expect(chat.log.locator("button:enabled")).to_have_count(0)


async def test_an_agent_takes_over_trades_links_and_files_and_hands_back(shop, browser):
    await shop.start()
    chat = await browser.chat()
    await chat.ask("a person, please")
    card = await shop.take_over()
    await expect(chat.frame.get_by_role("banner")).to_contain_text("An agent is with you")

    page = ("label.html", b"<script>alert(1)</script>")
    await shop.agent_writes(card, "Print <https://shop.example/label> &lt;b&gt;today&lt;/b&gt;", page)
    written = chat.log.locator(".agent").first
    await expect(written).to_contain_text(re.compile("Support team.*<b>today</b>"))
    await expect(written.get_by_role("link")).to_have_attribute("href", "https://shop.example/label")
    async with chat.page.expect_download() as started:
        await chat.log.get_by_role("button", name="Download label.html").click()
    download = await started.value
    assert (download.suggested_filename, Path(await download.path()).read_bytes()) == page

    photo = {"name": "zdjęcie.png", "mimeType": "image/png", "buffer": bytes(range(256))}
    await chat.page.locator("[type=file]").set_input_files(photo)
    [copied] = await until(lambda: [each.file for each in shop.desk.fake.posts if each.file])
    assert copied == (photo["name"], photo["buffer"])
    await chat.write("It came bent")
    await shop.in_thread(card, "It came bent")

    await shop.desk.press(shop.desk.agent, await shop.card(), "Hand back")
    await expect(chat.frame.get_by_role("banner")).to_contain_text("Automated assistant")
    await chat.write("I want to cancel my order")
    await expect(chat.replies.last).to_contain_text("order")


async def test_what_is_written_while_the_connection_is_lost_arrives_once_and_in_order(shop, browser):
    await shop.start()
    chat = await browser.chat()
    await chat.ask("a person, please")
    card = await shop.take_over()
    await expect(chat.frame.get_by_role("banner")).to_contain_text("An agent is with you")

    async def lose_the_answer(route):
        await route.fetch()
        await chat.page.context.set_offline(True)
        await route.abort()

    await chat.page.route("**/chat/messages", lose_the_answer, times=1)
    await chat.write("the first thing")
    await expect(chat.page.get_by_text("No connection")).to_be_visible()
    await chat.write("the second thing")
    await shop.agent_writes(card, "Are you there?")
    await chat.page.context.set_offline(False)

    await chat.shows("Are you there?")
    await shop.in_thread(card, "the second thing")
    await expect(chat.page.get_by_text("No connection")).to_be_hidden()
    at_the_desk = "\n".join(each.text for each in shop.desk.thread(card))
    for shown in (at_the_desk, await chat.page.get_by_role("main").inner_text()):
        assert re.findall(r"the (\w+) thing", shown) == ["first", "second"]


async def test_the_chat_goes_on_when_serve_is_started_again(shop, browser):
    await shop.start()
    chat = await browser.chat()
    await chat.ask("hello")
    await shop.stop()
    await chat.write("I want to cancel my order")
    await expect(chat.page.get_by_text("No connection")).to_be_visible()
    await shop.start()
    await expect(chat.replies).to_have_count(2)
    await expect(chat.log.locator(".visitor")).to_have_count(2)


async def test_two_visitors_see_nothing_of_each_other(shop, browser):
    await shop.start()
    maya, guest = await browser.signed_in(), await browser.chat()
    assert "Running Shoes" in await maya.ask(EXCHANGE)
    assert "Running Shoes" not in await guest.ask("Can I return W1000002, the one with the shoes?")
    await guest.page.reload()
    await expect(guest.log.locator(".entry")).to_have_count(2)
    await expect(guest.log).not_to_contain_text("exchange items")
    await expect(maya.log).not_to_contain_text("the one with the shoes")


async def test_markup_typed_as_an_address_stays_text(shop, browser):
    await shop.start()
    chat = await browser.signed_in()
    await chat.ask("change the address on my account")
    assert MARKUP in await chat.ask(MARKUP)
    await chat.press("Yes")
    [commitment] = await shop.store.cases.open_commitments()
    assert commitment.terms.answers["new_address"] == MARKUP

    chat = await browser.widget(chat.page)
    await expect(chat.log.locator(".summary")).to_contain_text(MARKUP)
    await expect(chat.log.locator(".visitor").nth(1)).to_contain_text("<img src=x")
    await expect(chat.log.locator("img, b, a, script")).to_have_count(0)


async def test_an_exchange_by_keyboard_alone(shop, browser):
    await shop.start()
    shop.site.sign_in("maya")
    chat = await browser.widget(opened=False)
    keys = chat.page.keyboard

    async def back_to(control, key):
        await expect(control).to_be_visible()
        for _ in range(8):
            await keys.press("Shift+Tab")
            if await control.evaluate("each => each.matches(':focus-visible')"):
                return await keys.press(key)
        raise AssertionError(f"{control} cannot be reached")

    await keys.press("Tab")
    await keys.press("Enter")
    await expect(chat.box).to_be_focused()
    await keys.type(f"{EXCHANGE}\n")
    await back_to(chat.log.get_by_role("checkbox", name="Keyboard"), "Space")
    await keys.press("Tab")
    await keys.press("Enter")
    for name in ("USD", "Gift card", "Yes"):
        await expect(chat.box).to_be_focused()
        await back_to(chat.button(name).last, "Enter")
    await chat.shows("has been requested")
    await expect(chat.log).to_have_attribute("aria-live", "polite")
    await keys.press("Escape")
    await expect(chat.launcher).to_be_focused()
    await expect(chat.box).to_be_hidden()


async def test_a_long_list_is_filtered_and_paged_on_a_phone(shop, browser):
    variants = json.loads(Path("variants.json").read_text())
    shoe = next(each for each in variants if each["product"] == "shoes") | {"available": True}
    more = [shoe | {"id": f"s{size}", "options": f"color: teal, size: {size}"} for size in range(20, 60)]
    Path("variants.json").write_text(json.dumps([*variants, *more]))
    await shop.start()
    chat = await browser.signed_in(viewport={"width": 320, "height": 600}, has_touch=True, is_mobile=True)
    await chat.ask(EXCHANGE)
    await chat.pick("Running Shoes")
    await chat.replies.last.get_by_role("searchbox").fill("teal 59")
    await expect(chat.replies.last.get_by_role("status")).to_contain_text(re.compile("Nothing.*“More"))
    await chat.press("More")
    await chat.replies.last.get_by_role("searchbox").fill("teal 44")
    await expect(chat.button("teal")).to_have_count(1)
    await chat.press("teal")
    await expect(chat.log.locator(".visitor").last).to_contain_text("size: 44")
    assert (await chat.page.locator("iframe").bounding_box())["width"] == 320
    assert await chat.frame.get_by_role("region").evaluate("each => each.scrollWidth") <= 320


async def test_typing_is_shown_during_a_slow_turn_and_a_reload_keeps_the_message(shop, browser, monkeypatch):
    answer, may_answer = Bot.answer, asyncio.Event()

    async def slowly(*arguments, **options):
        await may_answer.wait()
        return await answer(*arguments, **options)

    monkeypatch.setattr(Bot, "answer", slowly)
    await shop.start()
    chat = await browser.chat()
    await chat.write("hello there")
    typing = chat.page.get_by_role("status").get_by_text("Writing a reply")
    await expect(typing).to_be_visible()
    await chat.page.reload()
    await expect(chat.page.locator(".visitor")).to_have_count(1)
    may_answer.set()
    await expect(chat.replies).to_have_count(1)
    await expect(chat.page.locator(".visitor")).to_have_text([re.compile("hello there")])
    await expect(typing).to_be_hidden()


async def test_ending_the_chat_leaves_nothing_for_the_next_at_that_browser(shop, browser, callers):
    await shop.start()
    chat, earlier = await browser.chat(locale="fr"), await callers(arrives=False)
    await chat.page.get_by_role("button", name="Que pouvez-vous faire").click()
    await expect(chat.replies).to_have_count(1)
    earlier.token = await chat.page.evaluate("localStorage.owedToken")
    async with chat.page.expect_response(lambda each: each.request.method == "DELETE"):
        await chat.page.get_by_role("button", name="Terminer").click()
        await chat.page.get_by_role("button", name="Appuyez à nouveau").click()
    await expect(chat.log).to_be_empty()
    assert (await earlier.write("hello")).status == 401
