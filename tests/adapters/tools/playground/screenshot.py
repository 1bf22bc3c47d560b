"""Makes the README's picture: `make screenshot`."""

import asyncio
import sys

from tests.adapters.tools.playground.author import Author, playground
from tests.browser import chromium


async def take(path):
    async with playground("retail", OWED_WEB_NAME="Alder & Co") as address, chromium() as browser:
        author = await Author.at(browser, address)
        await author.asks_for_an_exchange()
        await author.sees("#turn", "Grants")
        await author.sees("#book-status", "check passed")
        await author.page.mouse.move(0, 0)
        await author.page.screenshot(path=path, animations="disabled")


if __name__ == "__main__":
    asyncio.run(take(sys.argv[1]))
