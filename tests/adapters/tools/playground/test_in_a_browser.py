"""The playground, in Chromium."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.async_api import expect

from policy.load.book_file import SHELF
from tests.adapters.tools.playground.author import Author, owed, playground
from tests.browser import chromium
from tests.customer import reads

MARKUP = '9 <img src=x onerror="alert(1)"> Birch <b>Way</b>, Burlington, VT 05401'


@pytest.fixture
async def browser():
    async with chromium() as browser:
        yield browser


@pytest.fixture
async def retail():
    async with playground("retail") as address:
        yield address


@pytest.fixture
async def author(browser, retail):
    author = await Author.at(browser, retail)
    yield author
    assert author.faults == []


@pytest.fixture
def shop():
    shutil.copytree(SHELF / "shop", "my-shop", ignore=shutil.ignore_patterns("transcripts"))
    return Path("my-shop")


async def saves(author, path):
    """Returns the transcript, which `owed replay` has passed."""
    await author.presses("Save as transcript")
    await author.sees("#notice", f"owed replay {path}")
    status, said = await owed("replay", path)
    assert (status, said[:18]) == (0, "1 passed, 0 failed"), said
    return Path(path).read_text("utf-8")


async def test_an_exchange_goes_through_a_reload_to_a_commitment_with_its_reasons_and_replays(author):
    await author.asks_for_an_exchange()
    await author.page.reload()
    await author.sees("#turn", "Grants")
    lines = (SHELF / "retail/book.yaml").read_text("utf-8").splitlines()
    shown = author.page.locator(f'#turn [data-line="{lines.index("  - id: EXC-1") + 1}"]')
    await expect(shown).to_contain_text("- id: EXC-1")
    await author.sees("#turn", "delivered")
    await author.picks("Yes")
    await author.hears("has been requested")
    number = re.search(r"\d{4}-\d{4}-\d{4}", await author.log.inner_text())[0]
    await author.sees("#turn", number)
    await author.page.locator("#turns button").first.click()
    await author.sees("#turn", "asks for exchange")

    Path("transcripts").mkdir()
    Path("transcripts/retail-1.yaml").write_text("mine")
    saved = await saves(author, "transcripts/retail-2.yaml")
    assert "customer: 1, 2" in saved
    assert "press: Visa ending 4417" in saved
    assert Path("transcripts/retail-1.yaml").read_text() == "mine"

    await author.presses("Start afresh")
    await author.sees("#turn", "Write to the bot")
    await author.asks_for_an_exchange()


async def test_a_case_is_taken_over_and_handed_back_and_that_replays(author):
    await author.writes("Where is #W1000002?", "delivered")
    await author.writes("I want to talk to a person", "case number is 1")
    await author.opens("Agent’s desk")
    await author.presses("Take over")
    await author.posts("Hello, this is Ana.")
    await author.hears("Hello, this is Ana.")
    await author.writes("Thank you, Ana")
    await author.sees("#thread", "Thank you, Ana")
    await author.writes("Please cancel #W1000001")
    await author.sees("#thread", "Please cancel")
    await author.presses("Hand back")
    await author.hears("order #W1000001")
    assert "agent: '!take'" in await saves(author, "transcripts/retail-1.yaml")


async def test_an_agent_cannot_approve_their_own_grant_and_the_second_agent_can(browser):
    async with playground("airline") as address:
        author = await Author.at(browser, address)
        await author.writes("I want to talk to a person", "case number is 1")
        await author.opens("Agent’s desk")
        await author.posts("!take")
        await author.posts("!grant refund 900.00 record=MOF240")
        await author.sees("#card h2", "to approve")
        await author.presses("Approve")
        await author.sees("#answer", "own")
        await author.posts("!approve", agent="Ben")
        await author.sees("#card h2", "to be carried out")
        assert "as: Ben" in await saves(author, "transcripts/airline-1.yaml")


async def test_two_visitors_are_the_same_customer_and_see_nothing_of_each_other(browser, retail):
    one, other = [await Author.at(browser, f"{retail}/chat") for _ in range(2)]
    await one.asks_for_an_exchange()
    await one.picks("Yes")
    await one.hears("has been requested")
    await other.page.reload()
    await other.asks_for_an_exchange()
    await expect(other.log).not_to_contain_text("has been requested")
    await other.page.goto(retail)
    await other.sees("#turn", "None so far")


async def test_markup_typed_as_an_address_stays_text_in_every_pane(author):
    await author.writes("Change the address of #W1000001", "address")
    await author.writes(MARKUP, MARKUP)
    await author.picks("Yes")
    await author.sees("#turn", "Made by this reply")
    await author.sees("#turn", MARKUP)
    await author.opens("Agent’s desk")
    await author.sees("#card", MARKUP)
    assert await author.page.locator("main img").count() + await author.log.locator("img, b").count() == 0
    await saves(author, "transcripts/retail-1.yaml")


async def test_a_book_is_saved_with_a_mistake_then_with_a_finding_and_is_then_mended(browser, shop):
    file = shop / "book.yaml"
    good = file.read_text("utf-8")
    rule = good.splitlines().index("    when: today <= last_day") + 1

    def save_by_renaming(text):
        (shop / "book.tmp").write_text(text, "utf-8")
        (shop / "book.tmp").replace(file)

    async with playground("my-shop") as address:
        author = await Author.at(browser, address)
        save_by_renaming(good.replace("when: today <= last_day", "when: today <= lsat_day"))
        await author.sees("#broken", "the last good version is still answering")
        await author.sees(f'#source [data-line="{rule}"] .problem', 'did you mean "last_day"')
        await author.writes("Can I return ORD-1004?", "We accept a return")

        save_by_renaming(good.replace("when: today <= last_day", "when: today < last_day"))
        await author.sees("#findings", "Gap")

        file.write_text(good.replace("We accept a return", "We welcome a return"), "utf-8")
        await author.sees("#book-status", "check passed")
        await expect(author.page.locator("#broken")).to_be_empty()
        await author.writes("Can I return ORD-1005?", "RET-2")
        await author.writes("Can I return ORD-1004?", "We welcome a return")
        await author.presses("Save as transcript")
        await author.sees("#notice", "Not saved: the book has changed since")
        assert not [*shop.glob("transcripts/*")]


async def test_the_clock_and_an_edited_record_change_the_answer_and_are_saved(browser, shop):
    samples = (shop / "records.json").read_bytes()
    async with playground("my-shop", "--at", "2026-12-10T12:00") as address:
        author = await Author.at(browser, address)
        await author.writes("Can I return ORD-1004?", "RET-1")
        await author.presses("Go just past it")
        await expect(author.page.locator("#time")).to_have_value("2026-12-22T00:00")
        await author.writes("Can I return ORD-1004?", "RET-2")

        await author.opens("Records")
        await author.page.locator("#record-list button", has_text="ORD-1004").click()
        await author.page.get_by_label("delivered on").fill("1066-10-14")
        await author.presses("Apply")
        await author.sees("#record", "Not changed")
        await author.page.get_by_label("delivered on").fill("2026-12-20")
        await author.presses("Apply")
        await author.sees("#record-list", "Edited")
        await author.writes("Can I return ORD-1004?", "RET-1")
        await author.presses("Undo edits")
        await expect(author.page.get_by_label("delivered on")).to_have_value("2026-12-07")
        await author.writes("Can I return ORD-1004?", "RET-2")
        assert "2026-12-20" in await saves(author, "my-shop/transcripts/chat-1.yaml")
    assert (shop / "records.json").read_bytes() == samples


async def test_an_offer_that_the_clock_has_expired_is_said_to_have_until_the_next_message(author):
    await author.asks_for_an_exchange()
    await author.sees("#turns", "Visa")
    toolbar = await author.page.locator(".setup").bounding_box()
    await author.presses("Move the clock on by 1 week")
    await author.sees("#lapsed", "Ask again")
    assert await author.page.locator(".setup").bounding_box() == toolbar
    await author.writes("hello")
    await expect(author.page.locator("#lapsed")).to_be_empty()


async def test_a_strangers_proof_can_be_saved_and_a_mailed_code_is_shown_but_cannot(author):
    await author.page.get_by_label("Customer", exact=True).select_option("A stranger")
    await author.sees("#turn", "owns no record")
    await author.writes("Where is #W1000002?", "ZIP")
    await author.writes("05401", "delivered")
    await saves(author, "transcripts/retail-1.yaml")

    await author.presses("Start afresh")
    await author.sees("#turn", "owns no record")
    await author.writes("Where is #W1000002?", "ZIP")
    await author.writes("Send me a code")
    await author.sees("#mails", "maya@example.com")
    code = re.search(r"\b\d{6,8}\b", await author.page.locator("#mails p").inner_text())[0]
    await author.writes(code, "delivered")
    await author.presses("Save as transcript")
    await author.sees("#notice", "Not saved: a code was mailed")


async def test_what_a_model_would_have_promised_is_shown_as_stopped_and_replays(browser, openai):
    openai.answers.append(reads("refund", promises=[("refund", 0)]))
    async with playground("airline", **openai.env) as address:
        author = await Author.at(browser, address)
        await author.writes("Can I have a refund for MOF240?", "cannot")
        await author.sees("#turn", "Read by fake")
        await author.sees("#turn .stopped", "refund")
        await saves(author, "transcripts/airline-1.yaml")


async def test_a_suggestion_is_sent_and_no_pane_is_wider_than_a_phone(browser, retail):
    author = await Author.at(browser, retail, viewport={"width": 375, "height": 700})
    await author.presses("I want to cancel my order.")
    await author.hears("#W1000001")
    for tab in ("Why", "Agent’s desk", "Records", "Book"):
        await author.opens(tab)
        assert await author.page.evaluate("document.documentElement.scrollWidth") == 375, tab


async def test_an_article_is_quoted_and_its_file_is_named(browser, shop):
    async with playground("my-shop") as address:
        author = await Author.at(browser, address)
        await author.writes("I forgot my password", "spam folder")
        await author.sees("#turn", "account.md")
