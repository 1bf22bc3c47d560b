"""The reports, in Chromium."""

import shutil
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from playwright.async_api import async_playwright

from adapters.redis.books import Books
from adapters.settings import Settings
from adapters.tools.audit.exporting import archive
from adapters.tools.audit.history import Archive, Query, Stored
from adapters.tools.eval.scoring import Examiner, runs_of
from adapters.tools.replay.expecting import replayed
from adapters.tools.replay.transcript import parse_transcript
from adapters.tools.reports import audit_page, eval_page, figures_page, replay_page
from bot.conversation import Conversation
from bot.desk.figures import Period, Tally
from bot.desk.parking import parked
from tests.customer import AIRLINE, NOW, Customer, reads
from tests.fakes.redis_server import need

HOSTILE = "refund RFD512 </p><img src=x onerror=alert(1)><script>alert(2)</script> " + "w" * 300
TRANSCRIPT = f"""\
book: airline
turns:
  - customer: {HOSTILE}
    reads: {{requests: refund, events: after fly}}
    words: {{sentences: [{{text: Your <b>refund</b> is approved., source: REF-1}}]}}
    expect: {{verdict: owed}}
"""
# Chromium is to reach nothing at all.
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


@pytest.fixture
async def opened():
    browser_path = (
        shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    )
    need(browser_path, "Chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=browser_path, args=QUIET)

        async def open_(html):
            """Checks that it is whole, inert and no wider than a phone or a desktop."""
            page, fetched = await browser.new_page(), []
            page.on("request", lambda request: fetched.append(request.url))
            await page.goto(saved(html))
            await page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
            for width in (360, 1280):
                await page.set_viewport_size({"width": width, "height": 800})
                assert await page.evaluate("document.documentElement.scrollWidth") <= width
            assert (len(fetched), await page.locator("img, script, article b").count()) == (1, 0)
            return page

        yield open_
        await browser.close()


def saved(html):
    Path("page.html").write_text(html, "utf-8")
    return Path("page.html").resolve().as_uri()


async def test_a_replayed_turn_shows_its_reading_norms_sentences_and_reply(opened):
    page = await opened(replay_page([await replayed(parse_transcript(TRANSCRIPT, Path("t.yaml")))]))
    assert await page.locator(".said").inner_text() == HOSTILE
    assert await page.locator(".chips li").all_inner_texts() == ["asks for refund", "after fly"]
    assert await page.locator(".timeline td:nth-child(3)").all_inner_texts() == ["owed", "refused"]
    assert "<b>refund</b>" in await page.locator(".sentences .blocked").first.inner_text()
    sources = await page.locator(".sentences li:not(.blocked) small").all_inner_texts()
    assert sources == ["a fixed phrase", "REF-4", "REF-1"]
    assert (await page.locator(".sent").inner_text()).startswith("Until you fly")
    assert await page.locator(".fault").inner_text() == "verdict is refused, not owed"


async def test_the_eval_page_has_the_score(opened):
    transcript = parse_transcript(TRANSCRIPT, Path("t.yaml"))
    marks = await Examiner(Settings(owed_local_model="none"), None, None).guarded(transcript)
    page = await opened(eval_page(list(runs_of(transcript, marks)), baseline=False))
    assert await page.locator("dd").first.inner_text() == "1 of 1 (100%)"


async def test_the_eval_page_shows_like_runs_once_in_the_files_order_and_the_reading_wanted(opened):
    def turn(text):
        reading = "{requests: [], say: {bereavement: no}}"
        return f"  - customer: {text}\n    expect: {{state: idle, reading: {reading}}}\n"

    source = "book: airline\nturns:\n" + turn("hello") + "  - customer: /new\n" + "\n" * 9 + turn("thanks")
    transcript = parse_transcript(source, Path("t.yaml"))
    marks = await Examiner(Settings(owed_local_model="none"), None, None).guarded(transcript)
    runs = list(runs_of(transcript, marks))
    wrong = replace(runs[1], marks=[replace(runs[1].marks[0], faults=("it is wrong",))])
    page = await opened(eval_page([*runs, *runs, runs[0], wrong], baseline=False))
    assert await page.locator("summary small").all_inner_texts() == [
        "t.yaml:15 · 1 of 3 runs",
        "t.yaml:3 · 3 of 3 runs",
        "t.yaml:15 · 2 of 3 runs",
    ]
    assert (
        await page.locator(".fault").last.inner_text()
        == "the reading should be requests: none; say: bereavement = no"
    )
    assert "A turn with a call" not in await page.locator("dt").all_inner_texts()


async def test_the_audit_page_plots_rates_and_money_by_day(opened, memory):
    await Books(memory).keep(AIRLINE)
    me = Customer(memory)
    await me.say(HOSTILE, reads("refund", promises=[("other", 0)]))
    await me.say("yes")
    me.now += timedelta(days=2)
    await me.say("agent")
    page = await opened(await audit_page(Stored(memory), Query(), with_words=True))
    assert [" ".join(each.split()) for each in await page.locator("details .wide tr").all_inner_texts()][
        1:3
    ] == [
        "2026-12-10 2 100% 0% 50% 412.50",
        "2026-12-12 1 0% 100% 0% 0",
    ]
    assert (await page.locator(".flagged polyline").get_attribute("points")).split() == [
        "0.0,100.0",
        "100.0,0.0",
    ]
    assert await page.locator(".said").first.inner_text() == HOSTILE
    assert "alert" not in await audit_page(Stored(memory), Query(), with_words=False)


async def two_days(database):
    await Books(database).keep(AIRLINE)
    ann, ben = Customer(database), Customer(database, name="ben")
    await ann.say("refund RFD512", reads("refund"))
    await ann.agent("!done", on=(await ann.say("yes")).commitments[0].number)
    ben.now += timedelta(days=2)
    await ben.say("agent")
    ben.now += timedelta(days=1, minutes=5)
    await ben.agent("Sorry for the wait.")
    return ben


async def texts(locator):
    return [" ".join(each.split()) for each in await locator.all_inner_texts()]


async def test_the_audit_page_of_an_archive_charts_the_desks_figures(opened, memory):
    await (await two_days(memory)).agent("!close")
    await archive(Stored(memory), NOW + timedelta(days=9), Path("old.jsonl"))
    page = await opened(await audit_page(Archive(Path("old.jsonl")), Query(), with_words=False))
    assert await texts(page.get_by_role("region", name="Payouts committed")) == [
        "Payouts committed CAD 412.50 1 commitment REF-1 412.50 (1)"
    ]
    resolved = page.get_by_role("region", name="Resolved without an agent")
    track, bar = [await resolved.locator(each).first.bounding_box() for each in (".track", ".track i")]
    assert bar["width"] == pytest.approx(track["width"] / 2, rel=0.1)
    assert (await texts(page.locator(".days tr")))[1:] == [
        "2026-12-10 1 0 0",
        "2026-12-11 0 0 0",
        "2026-12-12 0 1 0",
    ]


async def test_the_audit_page_counts_a_reply_after_its_period_and_has_no_figures_for_one_rule(memory):
    await two_days(memory)
    until = await audit_page(Stored(memory), Query(until=NOW + timedelta(days=3)), with_words=False)
    assert "Median 1 d," in until
    assert "Ana replied" not in until
    assert "Time to first reply" not in await audit_page(
        Stored(memory), Query(rule="REF-1"), with_words=False
    )


async def test_a_cause_stays_text_on_the_page_of_figures(opened):
    tally = Tally(Period())
    tally.add(parked("terminal:me", Conversation(), 1, HOSTILE, None, NOW).entry)
    page = await opened(figures_page(tally.figures(AIRLINE)))
    assert "<script>alert(2)</script>" in await page.get_by_role("region", name="Hand-overs").inner_text()
