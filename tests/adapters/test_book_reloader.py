import asyncio
import shutil
from pathlib import Path

from adapters.book_reloader import OWED, BookReloader
from adapters.records.source import Source
from adapters.settings import Settings
from tests.bikes import BOOK, POLICY, edited, saved
from tests.customer import AIRLINE
from tests.fakes.discord import until
from tests.policy.retail import RETAIL, changed


async def test_a_changed_book_is_checked_by_oweds_own_code_whatever_the_working_folder_holds(monkeypatch):
    async def adopt(loaded):
        pass

    monkeypatch.setattr("adapters.book_reloader.OWED", OWED)
    Path("bot.py").write_text("raise SystemExit('the bot.py of the working folder ran')")
    book = Path(shutil.copytree(AIRLINE.folder, "book"), "book.yaml")
    reloader = BookReloader("book", Source(Settings(), print))
    book.write_text(AIRLINE.source.replace("whatever your fare", "on any fare at all"), "utf-8")
    watching = asyncio.create_task(reloader.watch(adopt, interval=0))
    await until(lambda: reloader.current or reloader.rejected, 60)
    watching.cancel()
    assert reloader.rejected is None
    assert "on any fare at all" in reloader.current.book.source


async def test_a_book_that_failed_on_a_sample_lookup_is_tried_again_once_that_is_mended():
    async def adopt(loaded):
        pass

    folder = Path(shutil.copytree(RETAIL.folder, "book"))
    reloader, variants = BookReloader("book", Source(Settings(), print)), folder / "variants.json"
    sound = variants.read_bytes()
    variants.write_text("[]")
    (folder / "book.yaml").write_text(changed("Which items?", "Which of them?"), "utf-8")
    watching = asyncio.create_task(reloader.watch(adopt, interval=0))
    await until(lambda: reloader.rejected, 60)
    variants.write_bytes(sound)
    await until(lambda: reloader.current, 60)
    watching.cancel()
    assert (reloader.rejected, "Which of them?" in reloader.current.book.source) == (None, True)


async def test_a_draft_is_not_put_in_force_and_nor_is_a_book_until_its_source_agrees():
    async def adopt(loaded):
        pass

    saved()
    reloader = BookReloader("bikes", Source(Settings(), print))
    watching = asyncio.create_task(reloader.watch(adopt, interval=0))
    saved(book=f"draft: yes\n{BOOK}")
    await until(lambda: "is a draft" in (reloader.rejected or ""), 60)
    saved(policy=edited(POLICY, "3 days", "2 days"))
    await until(lambda: "changed_source" in reloader.rejected, 60)
    assert reloader.current is None
    Path("bikes/policy.md").write_text(POLICY, "utf-8")
    await until(lambda: reloader.current, 60)
    watching.cancel()
