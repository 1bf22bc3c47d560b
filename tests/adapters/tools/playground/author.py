"""`owed chat --web` in a process of its own, and someone who uses it in Chromium."""

import asyncio
import os
import re
import signal
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import expect

from tests.forking import FORKED

ROOT = Path(__file__).parents[4]


async def started(*arguments, **env):
    return await asyncio.create_subprocess_exec(
        *FORKED,
        *arguments,
        env=os.environ | {"PYTHONPATH": str(ROOT), "OWED_LOCAL_MODEL": "none", **env},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )


async def owed(*arguments):
    process = await started(*arguments)
    out, errors = await process.communicate()
    return process.returncode, (out + errors).decode()


@asynccontextmanager
async def playground(book, *flags, **env):
    """Yields its address. Ctrl-C must then end it without a word."""
    process = await started("chat", book, "--web", "--port", "0", *flags, **env)
    try:
        found = re.search(r"http://127\.0\.0\.1:\d+", (await process.stdout.readline()).decode())
        assert found, await process.stderr.read()
        yield found[0]
    finally:
        if process.returncode is None:
            process.send_signal(signal.SIGINT)
        _, errors = await process.communicate()
        sys.stderr.write(errors.decode())
    assert (process.returncode, errors) == (0, b"")


class Author:
    def __init__(self, page):
        self.page, self.chat, self.faults = page, page, []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and self.faults.append(line.text))

    @classmethod
    async def at(cls, browser, address, **options):
        author = cls(await browser.new_page(**{"viewport": {"width": 1280, "height": 800}} | options))
        await author.page.goto(address)
        if not address.endswith("/chat"):
            author.chat = author.page.frame_locator("#chat")
            await author.sees("#turn", "Write to the bot")
        return author

    @property
    def log(self):
        return self.chat.get_by_role("log")

    async def sees(self, selector, text):
        await expect(self.page.locator(selector)).to_contain_text(text)

    async def hears(self, text):
        await expect(self.log.locator(".entry:not(.visitor)").last).to_contain_text(text)

    async def writes(self, text, reply=None):
        await self.chat.locator("textarea").fill(text)
        await self.chat.locator("textarea").press("Enter")
        if reply:
            await self.hears(reply)

    async def picks(self, *labels):
        """One button, or several boxes."""
        choices = self.log.locator("fieldset:not([disabled])")
        for label in labels:
            await choices.locator(".choice", has_text=label).first.click()
        if await (done := choices.locator(".done:enabled")).count():
            await done.click()

    async def presses(self, name):
        await self.page.get_by_role("button", name=name, exact=True).click()

    async def opens(self, tab):
        await self.page.get_by_role("tab", name=tab).click()

    async def posts(self, text, agent="Ana"):
        await self.page.get_by_label("Act as agent").select_option(agent)
        await self.page.get_by_label("Write as the agent").fill(text)
        async with self.page.expect_response("**/playground/desk"):
            await self.presses("Post")

    async def asks_for_an_exchange(self):
        """As the retail book's first customer, as far as the confirmation."""
        await self.writes("I would like to exchange something from #W1000002", "Running Shoes")
        await self.picks("Running Shoes", "Water Bottle")
        await self.picks("size: 9")
        await self.picks("capacity")
        await self.picks("Visa")
        await expect(self.log.locator(".summary")).to_be_visible()
