"""The widget on a company's site, and the site's customers."""

import pytest
from playwright.async_api import expect

from tests.adapters.channels.web.conftest import CUSTOMERS_TOKEN


async def test_an_origin_that_is_not_listed_gets_neither_the_widget_nor_the_page_in_a_frame(shop, browser):
    await shop.start()
    page = await browser.page()
    await page.goto(f"{shop.site.url}/framing")
    await expect(page.frame_locator("iframe").get_by_role("textbox")).to_be_visible()

    stranger = shop.site.url.replace("localhost", "127.0.0.1")
    async with page.expect_console_message(lambda line: "OWED_WEB_ORIGINS" in line.text):
        await page.goto(stranger)
    assert await page.locator("owed-chat").count() == 0
    async with page.expect_console_message(lambda line: "frame-ancestors" in line.text):
        await page.goto(f"{stranger}/framing")
    assert await page.frame_locator("iframe").get_by_role("textbox").count() == 0
    asking = "url => fetch(url, {method: 'POST', headers: {Authorization: 'Bearer'}}).then(() => 1, () => 0)"
    assert await page.evaluate(asking, f"{shop.url}/chat/visitor") == 0
    browser.faults.clear()


async def test_nothing_but_the_script_is_loaded_until_it_is_opened_and_all_is_under_30_kb(
    shop, browser, callers
):
    await shop.start()
    shop.site.sign_in("maya")
    chat = await browser.widget(opened=False)
    await expect(chat.launcher).to_be_in_viewport()
    assert [each for each in browser.urls if each.startswith(shop.url)] == [f"{shop.url}/widget.js"]
    await chat.launcher.click()
    await chat.is_signed_in()

    assert all(each.startswith((shop.url, shop.site.url)) for each in browser.urls)
    files = {each for each in browser.urls if each.endswith((".js", "chat.css", "#widget", "lang=en"))}
    assert len(files) == 4
    for language in ("en", "pl", "es", "fr"):
        got = [await callers.session.get(each.replace("lang=en", f"lang={language}")) for each in files]
        assert sum([len(await each.read()) for each in got]) < 30_000


async def test_a_link_code_is_used_once_and_neither_it_nor_the_token_is_in_a_url_or_redis(
    shop, browser, capsys
):
    await shop.start()
    chat, first = await browser.signed_in(), shop.site.code
    await chat.ask("hello")
    for code in (first, shop.site.sign_in("maya", life=4000)):
        shop.site.code = code
        chat = await browser.widget(chat.page)
        await expect(chat.replies).to_have_count(1)
    await chat.ask("hello")
    await expect(chat.replies).to_have_count(2)

    token = await chat.page.evaluate(CUSTOMERS_TOKEN)
    everywhere = f"{browser.urls} {await shop.stored()} {capsys.readouterr()}"
    assert "web:" in everywhere
    assert first[-32:] not in everywhere
    assert token[-64:] not in everywhere
    assert await chat.page.context.cookies() == []


@pytest.mark.parametrize("then", ["another account", "an empty code", "signOut", "another tab"])
async def test_the_next_at_a_browser_gets_neither_the_history_nor_the_link(shop, browser, callers, then):
    await shop.start()
    chat, maya = await browser.signed_in(), await callers(arrives=False)
    assert "Running Shoes" in await chat.ask("I want to exchange items in W1000002")
    maya.token = await chat.page.evaluate(CUSTOMERS_TOKEN)

    await chat.box.fill("half a thought")

    context = chat.page.context
    async with context.expect_event("response", lambda each: each.request.method == "DELETE"):
        shop.site.code = shop.site.sign_in("omar") if then == "another account" else ""
        if then == "signOut":
            await chat.page.evaluate("Owed.signOut()")
        elif then == "another tab":
            await browser.widget(await context.new_page(), opened=False)
        else:
            chat = await browser.widget(chat.page)
    await expect(chat.replies).to_have_count(0)
    await expect(chat.box).to_be_empty()
    assert "half a thought" not in await chat.page.evaluate("JSON.stringify(sessionStorage)")
    assert "Running Shoes" not in await chat.ask("I want to exchange items in W1000002")
    assert (await maya.call("GET", "messages")).status == 401


async def test_a_page_that_names_no_customer_shows_none_until_it_signs_them_in(shop, browser):
    await shop.start()
    chat, code = await browser.signed_in(), shop.site.code
    await chat.ask("my parrot is upset")
    shop.site.code = None
    chat = await browser.widget(chat.page)
    await chat.ask("hello")
    await expect(chat.log).not_to_contain_text("parrot")
    await chat.page.evaluate("code => Owed.signIn(code)", code)
    await chat.shows("parrot")


async def test_a_code_that_has_expired_troubles_nobody_and_a_fresh_one_links(shop, browser):
    await shop.start()
    shop.site.sign_in("maya", life=-1)
    chat = await browser.widget()
    await chat.ask("hello")
    await chat.page.evaluate("code => Owed.signIn(code)", shop.site.sign_in("maya"))
    await expect(chat.log).to_be_empty()
    assert "Running Shoes" in await chat.ask("I want to exchange items in W1000002")


@pytest.mark.parametrize("where", ["chat", "widget"])
async def test_what_is_half_typed_or_still_sending_outlasts_the_page(shop, browser, where):
    await shop.start()
    chat, ids = await getattr(browser, where)(), []
    await chat.ask("hello")

    async def lose(route):
        ids.append(route.request.post_data_json["id"])
        await route.abort()

    await chat.page.route("**/chat/messages", lose)
    await chat.write("I want to cancel my order")
    await expect(chat.frame.get_by_text("No connection")).to_be_visible()
    await chat.box.fill("and another thi")
    await chat.page.goto("about:blank")
    await chat.page.unroute("**/chat/messages")
    async with chat.page.expect_request("**/chat/messages") as again:
        await chat.page.go_back()
    assert {(await again.value).post_data_json["id"]} == set(ids)
    if where == "widget":
        await chat.launcher.click()
    await expect(chat.replies).to_have_count(2)
    await expect(chat.box).to_have_value("and another thi")
    assert "cancel" not in await chat.page.evaluate("JSON.stringify(sessionStorage)")

    await chat.frame.get_by_role("button", name="End chat").click()
    await chat.frame.get_by_role("button", name="Press again").click()
    await chat.ask("hello")
    assert "another" not in await chat.page.evaluate("JSON.stringify(sessionStorage)")


async def test_news_that_comes_while_it_is_shut_is_counted_until_it_is_opened(shop, browser):
    await shop.start()
    chat = await browser.widget()
    await chat.ask("a person, please")
    await chat.frame.get_by_role("button", name="Close the chat").click()
    await shop.agent_writes(await shop.card(), "I am looking into it.")
    await expect(chat.launcher).to_have_text("1")
    await chat.page.reload()
    await expect(chat.launcher).to_have_accessible_name("Chat with support, unread: 1")
    await chat.launcher.click()
    await chat.shows("I am looking into it.")
    await expect(chat.launcher).to_have_text("")


async def test_a_page_of_the_same_origin_learns_the_token_and_can_start_it_afresh(shop, browser):
    await shop.start()
    page, framing = (
        await browser.page(),
        "<script>told = []; onmessage = (each) => told.push(each.data)</script>",
    )
    await page.route(
        "**/parent",
        lambda route: route.fulfill(body=f"{framing}<iframe src=/chat>", content_type="text/html"),
    )
    await page.goto(f"{shop.url}/parent")
    await page.frame_locator("iframe").get_by_role("button", name="What can you help with?").click()
    await page.wait_for_function("told.some((each) => each.owed === 'changed')")
    await page.evaluate("frames[0].postMessage({owed: 'restart'})")
    await page.wait_for_function("new Set(told.flatMap((each) => each.token ?? [])).size === 2")
    await expect(page.frame_locator("iframe").get_by_role("log")).to_be_empty()


LEAST_CONTRAST = """() => {
  const light = (colour) => {
    const scale = colour.startsWith("color(") ? 1 : 255;
    const linear = colour.match(/[\\d.]+/g).map((each) => each / scale)
      .map((each) => (each <= 0.04045 ? each / 12.92 : ((each + 0.055) / 1.055) ** 2.4));
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
  };
  const behind = (each) => {
    const colour = getComputedStyle(each).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(each.parentElement) : colour;
  };
  const hasText = (each) => [...each.childNodes].some((node) => node.data?.trim());
  const ratios = [...document.body.querySelectorAll("*")].filter(hasText)
    .map((each) => light(getComputedStyle(each).color) / light(behind(each)));
  return Math.min(...ratios.map((each) => Math.max(each, 1 / each)));
}"""


@pytest.mark.parametrize("colour", ["ff0", "#777777", "000040"])
async def test_all_text_is_legible_in_light_and_dark_whatever_the_colour(shop, browser, colour):
    await shop.start(OWED_WEB_COLOUR=colour)
    chat, backgrounds = await browser.chat(), set()
    await chat.ask("help")
    await expect(chat.page.get_by_role("heading", level=1)).to_have_text("Alder & Oak")
    for scheme in ("light", "dark"):
        await chat.page.emulate_media(color_scheme=scheme)
        assert await chat.page.evaluate(LEAST_CONTRAST) >= 4.5
        backgrounds.add(await chat.page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
