"""What the size of a catalogue costs a turn: an exchange by buttons, among 1,000 variants and among 100,000.

python -m benchmarks.jobs.catalogue
"""

import asyncio
import json
import logging
import shutil
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from adapters.logs import configure_logs
from adapters.models.local import LocalReader
from adapters.printing import warn
from adapters.records.source import Source
from adapters.settings import read_settings
from benchmarks.jobs.conversation import conversation
from bot.ports import Reader, Records
from policy import Book, load_book

SIZES = (1_000, 100_000)
ROUNDS = 30
VARIANTS_A_PRODUCT = 25


def catalogue_of(book: Book, size: int, folder: Path) -> Records:
    """The samples, and other products until it has that many variants."""
    assert book.folder
    for name in ("records", "accounts", "products"):
        shutil.copy(book.folder / f"{name}.json", folder)
    variants = json.loads((book.folder / "variants.json").read_text(encoding="utf-8"))
    more = range(size - len(variants))
    variants += [variants[0] | {"id": f"v{n}", "product": f"p{n // VARIANTS_A_PRODUCT}"} for n in more]
    (folder / "variants.json").write_text(json.dumps(variants), encoding="utf-8")
    return Source(read_settings(), warn, data=folder).for_book(book)


async def seconds_a_turn(book: Book, records: Records, reader: Reader) -> float:
    async with conversation(book, records, "maya", reader) as talk:
        await talk.say("help")
        started, reply = time.process_time(), await talk.pick("exchange")
        while reply and reply["question"]:
            reply = await talk.say(reply["options"][0]["send"])
        assert talk.commitments
        return (time.process_time() - started) / (len(talk.turns) - 1)


async def main() -> None:
    configure_logs(logging.WARNING)
    book, times = load_book("retail"), {size: list[float]() for size in SIZES}
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        sources = {
            size: catalogue_of(book, size, Path(at)) for size, at in zip(SIZES, (small, large), strict=True)
        }
        reader = LocalReader(book, None)
        for _ in range(ROUNDS):
            for size, records in sources.items():
                times[size].append(await seconds_a_turn(book, records, reader))
    for size, each in times.items():
        print(f"{size:,} variants: {statistics.median(each) * 1000:.1f} ms of CPU a turn, at the median")


if __name__ == "__main__":
    asyncio.run(main())
