import asyncio
import shutil
from pathlib import Path

from adapters.edition import Editions
from adapters.records.source import Source
from adapters.settings import Settings
from tests.customer import AIRLINE
from tests.fakes.discord import until


async def test_a_changed_book_is_checked_by_oweds_own_code_whatever_the_working_folder_holds():
    async def adopt(edition):
        pass

    Path("bot.py").write_text("raise SystemExit('the bot.py of the working folder ran')")
    book = Path(shutil.copytree(AIRLINE.folder, "book"), "book.yaml")
    editions = Editions("book", Source(Settings(), print))
    book.write_text(AIRLINE.source.replace("whatever your fare", "on any fare at all"), "utf-8")
    watching = asyncio.create_task(editions.watch(adopt, interval=0))
    await until(lambda: editions.current or editions.rejected, 60)
    watching.cancel()
    assert editions.rejected is None
    assert "on any fare at all" in editions.current.book.source
