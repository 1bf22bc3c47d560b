"""Time of `!stats` on a log of 100,000 entries, and the longest that it keeps the event loop from other work.

    OWED_REDIS_URL=redis://localhost:6379 python -m benchmarks.figures

The log is the shipped transcripts' entries, over and over, each time as a new customer's.
"""

import asyncio
import logging
import time
from itertools import count, islice

from adapters.logs import configure_logs
from adapters.redis.cases import Cases
from adapters.redis.codec import pack
from adapters.tools.replay.finding import transcripts_in
from adapters.tools.replay.running import Replayer
from benchmarks.scratch import scratch_database
from bot.change import Entry
from bot.desk.figures import Period, figures_of
from policy import load_book
from policy.load.book_file import shipped_books

SIZE = 100_000


def renumbered(entry: Entry, number: int) -> str:
    made = [each | {"number": f"{number}-{each['number']}"} for each in entry.get("commitments", ())]
    return pack(
        {**entry, "conversation": f"slack:T:{number}", "case": entry["case"] and number, "commitments": made}
    )


async def main() -> None:
    configure_logs(logging.WARNING)
    replayer = Replayer()
    results = [await replayer.replay(file) for file in transcripts_in(list(shipped_books()))]
    talks = [[played.entry for played, _ in each.turns if "at" in played.entry] for each in results]
    endless = (renumbered(entry, number) for number in count(1) for entry in talks[number % len(talks)])
    async with scratch_database() as (database, where):
        if where != "redis-server":
            print("figures: skipped, since it needs OWED_REDIS_URL")
            return
        for _ in range(SIZE // 1000):
            batch = database.redis.pipeline(transaction=False)
            for entry in islice(endless, 1000):
                batch.xadd(database.key("log"), {"entry": entry})
            await batch.execute()
        counting = asyncio.create_task(figures_of(Cases(database), load_book("airline"), Period()))
        started, used, longest = time.perf_counter(), time.process_time(), 0.0
        while not counting.done():
            before = time.perf_counter()
            await asyncio.sleep(0.001)
            longest = max(longest, time.perf_counter() - before)
        print(
            f"figures: {SIZE:,} entries of {counting.result().conversations.total:,} conversations in "
            f"{time.perf_counter() - started:.1f} s ({time.process_time() - used:.1f} s of processor); "
            f"the loop waited {longest * 1000:.0f} ms at most"
        )


if __name__ == "__main__":
    asyncio.run(main())
