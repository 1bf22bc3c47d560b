"""What a turn costs beside 100,000 open conversations, and beside a few."""

import asyncio
from itertools import cycle, islice
from statistics import median

from benchmarks.race.runner import Conversation, Figures
from benchmarks.race.spread import spread
from benchmarks.race.workload import Workload
from benchmarks.scale.service import Service, open_service
from policy import load_book

MANY = 100_000
FIRST = 100
"""Customers who really write. The conversations that they leave open are copied."""
ROUNDS = 7
CONVERSATIONS = 75
BATCH = 500

_COPY = "for at = 1, #KEYS, 2 do redis.call('COPY', KEYS[at], KEYS[at + 1]) end"


async def measure() -> dict[str, float]:
    workload = Workload(load_book("airline"))
    first = [each | {"questions": each["questions"][:1]} for each in workload.conversations(FIRST)]
    work = [workload.conversations(CONVERSATIONS) for _ in range(ROUNDS)]
    async with open_service(workload) as few, open_service(workload) as many:
        await asyncio.gather(few.add_workers(1), many.add_workers(1))
        await few.talk(first, 8)
        await many.talk(first, 8)
        before = await _redis_bytes(many)
        await copy_open(many, first, MANY)
        each_takes = (await _redis_bytes(many) - before) / MANY
        # In turn, since a machine's speed drifts.
        rounds = [(_costs(await few.talk(each, 1)), _costs(await many.talk(each, 1))) for each in work]
        memory = [(each.workers[0].megabytes(), await _redis_bytes(each) / 2**20) for each in (few, many)]
    print(f"\nA turn alone, with a model that answers at once: medians of {ROUNDS} rounds (least to most)")
    print(f"{'':16}{f'under {FIRST + ROUNDS * CONVERSATIONS} open':26}{f'{MANY:,} more':26}ratio")
    found = {}
    for name in rounds[0][0]:
        ratios = [each[1][name] / each[0][name] for each in rounds]
        times = "".join(f"{spread([each[side][name] * 1000 for each in rounds], 2):26}" for side in (0, 1))
        print(f"{f'{name}, ms':16}{times}{spread(ratios, 2)}")
        found[f"{name}_with_many_open"] = round(median(ratios), 2)
    for place, name in enumerate(("worker", "Redis")):
        print(f"{f'{name}, MB':16}{memory[0][place]:<26.0f}{memory[1][place]:.0f}")
    print(f"An open conversation takes {each_takes:.0f} bytes of Redis, without its log entries")
    return found | {"bytes_per_open_conversation": round(each_takes)}


async def copy_open(service: Service, conversations: list[Conversation], count: int) -> None:
    """Gives that many new people every key of someone who has been asked a question."""
    keys = {}
    for person in (each["person"] for each in conversations):
        if (await service.parts.store.cases.view(person)).conversation.agenda.question:
            keys[person] = [key for end in ("", ":*") for key in await service.redis.keys(f"*:{person}{end}")]
    copies = enumerate(islice(cycle(keys), count))
    while batch := [*islice(copies, BATCH)]:
        pairs = [
            name
            for n, person in batch
            for key in keys[person]
            for name in (key, key.replace(person, f"{person}C{n}"))
        ]
        await service.redis.eval(_COPY, len(pairs), *pairs)
    # So many writes start a rewrite of the append-only file, which would slow the first round.
    while (await service.redis.info("persistence"))["aof_rewrite_in_progress"]:  # noqa: ASYNC110
        await asyncio.sleep(0.2)


def _costs(figures: Figures) -> dict[str, float]:
    return {
        "turn_time": median(figures["times"]),
        "worker_cpu": sum(figures["workers"]) / figures["turns"],
        "redis_cpu": figures["redis"] / figures["turns"],
    }


async def _redis_bytes(service: Service) -> int:
    return int((await service.redis.info("memory"))["used_memory"])
