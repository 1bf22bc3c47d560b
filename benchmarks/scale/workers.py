"""Turns a second with one, two and four worker processes, and a model that takes a second."""

import os
from statistics import fmean

from adapters.settings import Settings
from benchmarks.race.runner import Figures
from benchmarks.race.workload import Workload
from benchmarks.scale.service import open_service
from policy import load_book

DELAY = 1.0
CALLS_AT_ONCE: int = Settings.model_fields["owed_model_calls_at_once"].default
FLEETS = ((1, CALLS_AT_ONCE), (2, CALLS_AT_ONCE), (4, CALLS_AT_ONCE), (1, 4 * CALLS_AT_ONCE))
"""Workers, and the calls that each may make at once. The last shows what one does with the limit of four."""
CONVERSATIONS_A_CALL = 6
"""Each has two turns, so a run lasts twelve seconds at best."""


async def measure() -> dict[str, float]:
    cores, rates = len(os.sched_getaffinity(0)), {}
    print(f"\nTurns a second with a model that takes {DELAY:g} s, and the cores that were busy, of {cores}")
    print("workers  calls at once   limit    rate   workers     Redis  platform  calls a turn")
    for workers, calls in FLEETS:
        figures = await _run(workers, calls)
        rates[workers, calls] = rate = steady_rate(figures["stored"], workers * calls)
        used = (sum(figures["workers"]), figures["redis"], figures["cpu"])
        busy = "".join(f"{each / figures['turns'] * rate:10.2f}" for each in used)
        # Over 1 if a call was tried again, or a worker lost a lease and another did the turn again.
        made = figures["calls"] / figures["turns"]
        print(f"{workers:7}{calls:15}{workers * calls / DELAY:8.0f}{rate:8.1f}{busy}{made:14.3f}")
    one, two, four, unlimited = (round(rates[each], 1) for each in FLEETS)
    return {
        "rate_one_worker": one,
        "rate_two_workers": two,
        "rate_four_workers": four,
        "rate_one_worker_with_more_calls": unlimited,
        "four_workers_over_one": round(four / one, 2),
    }


async def _run(workers: int, calls: int) -> Figures:
    """Twice as many customers wait as the workers can serve, so that no worker is ever idle."""
    workload, places = Workload(load_book("airline")), workers * calls
    first, rest = workload.conversations(10 * workers), workload.conversations(CONVERSATIONS_A_CALL * places)
    async with open_service(workload) as service:
        await service.add_workers(workers, OWED_MODEL_CALLS_AT_ONCE=str(calls))
        await service.talk(first, len(first))
        return await service.talk(rest, 2 * places, DELAY)


def steady_rate(times: list[float], wave: int) -> float:
    """Over the middle two thirds of the turns, which leaves out the filling and the draining.

    Turns end in waves, as many as can call the model at once. Each is timed against its like in the next
    wave, since a span from the start of one wave to the end of another would flatter the rate.
    """
    middle = times[len(times) // 6 : len(times) - len(times) // 6]
    return wave / fmean(later - earlier for earlier, later in zip(middle, middle[wave:], strict=False))
