"""Runs the race, and prints what it measured. The last line is JSON."""

import argparse
import json
import operator
import sys
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks import scale, tool_agent
from benchmarks.race import costs, decisions
from benchmarks.race.field import OWN, RAILS, Field, Work
from benchmarks.race.runner import Figures
from benchmarks.race.spread import spread
from benchmarks.race.track import AT_ONCE, open_track
from benchmarks.race.workload import BOOKS, Workload
from policy import load_book

ROUNDS = 5
CONVERSATIONS = 200
"""On each book, in each round."""
FEW = 10
"""The first of those, for the fact check, which would take minutes over all of them."""
SLOW = 0.5
LOADS = {"slow": (8, 16), "crowded": (AT_ONCE, 2 * AT_ONCE)}
"""With the slow model: conversations at once, and in all on each book."""

TARGETS = {
    "calls_per_turn": (operator.le, 1),
    "latency_over_one_call": (operator.le, 1.03),
    "turns_vs_bare_client": (operator.ge, 0.5),
    "turns_vs_nemo_facts": (operator.ge, 25),
    "calls_vs_tool_agent": (operator.le, 0.35),
    "tokens_vs_tool_agent": (operator.le, 0.25),
}
NEMOS = [f"nemo_{rails}{ending}" for ending, rails in product(("", OWN), RAILS)]

Round = dict[str, Figures]


def main(python: str, count: int) -> None:
    found = race(python, count) | tool_agent.measure() | scale.measure()
    print()
    for key, (meets, target) in TARGETS.items():
        print(
            f"{key:<36}{found[key]:<10g}target {target}: {'met' if meets(found[key], target) else 'MISSED'}"
        )
    print(json.dumps(found))


def race(python: str, count: int) -> Figures:
    workloads = {name: Workload(load_book(name)) for name in BOOKS}

    def work(size: int) -> Work:
        return {name: each.conversations(size) for name, each in workloads.items()}

    sizes = {"fast": CONVERSATIONS} | {load: size for load, (_, size) in LOADS.items()}
    warm_up, rounds = work(AT_ONCE), []
    plan = [{load: work(size) for load, size in sizes.items()} for _ in range(count)]
    with open_track() as track:
        field, deciders = Field(track, python, workloads), track.start("deciders", python, "peers.deciders")
        _fast(field, warm_up)
        for number, each in enumerate(plan, 1):
            print(f"round {number} of {count}", file=sys.stderr)
            decided = {"decisions": decisions.rates(deciders, [*workloads.values()])}
            rounds.append(_fast(field, each["fast"]) | _slow(field, each) | decided)
        _show_runners(rounds, field)
        samples = {book: each["samples"]["reading"] for book, each in rounds[0]["owed"]["books"].items()}
        found = costs.show(track, [each["owed"] for each in rounds], samples)
    ratios = [*map(_ratios, rounds)]
    values = {key: [each[key] for each in ratios] for key in ratios[0]}
    print()
    for key, each in values.items():
        print(f"{key:<36}{spread(each, 3)}")
    return {key: round(median(each), 3) for key, each in values.items()} | found


def _fast(field: Field, work: Work) -> Round:
    """Owed runs between the two that it has targets against, since a machine's speed drifts."""
    few = {book: each[:FEW] for book, each in work.items()}
    names = dict.fromkeys(["bare", "owed", "nemo_facts", *NEMOS])
    return {name: field.talk(name, few if "facts" in name else work) for name in names}


def _slow(field: Field, work: dict[str, Work]) -> Round:
    return {
        f"{name}_{load}": field.talk(name, work[load], SLOW, at_once)
        for (load, (at_once, _)), name in product(LOADS.items(), ("bare", "owed"))
    }


def _ratios(figures: Round) -> dict[str, float]:
    rate, decided = figures["owed"]["rate"], figures["decisions"]
    return {
        "calls_per_turn": figures["owed"]["calls"],
        "latency_over_one_call": figures["owed_slow"]["latency"] / figures["bare_slow"]["latency"],
        "latency_when_crowded": figures["owed_crowded"]["latency"] / figures["bare_crowded"]["latency"],
        "turns_vs_bare_client": rate / figures["bare"]["rate"],
        **{f"turns_vs_{name}": rate / figures[name]["rate"] for name in NEMOS},
        "decisions_per_second": decided["mixed"],
        "decide_speedup": decided["owed"] / max(decided[each] for each in decisions.ENGINES),
    }


def _show_runners(rounds: list[Round], field: Field) -> None:
    print("On", ", ".join(f"{name} {each}" for name, each in field.equipment.items()))
    print(f"Medians of {len(rounds)} rounds (least to most), {AT_ONCE} conversations at once")
    for name, start_up in field.start_up.items():
        runs = [each[name] for each in rounds]
        print(
            f"{name:<26}{_speed(runs)}, {runs[-1]['calls']:g} calls each; "
            f"ready in {start_up:.1f} s, {runs[-1]['megabytes']:.0f} MB"
        )
    for book in BOOKS:
        print(f"{f'owed on {book}':<26}{_speed([each['owed']['books'][book] for each in rounds])}")
    print(f"A turn, with a model that takes {SLOW * 1000:.0f} ms")
    for (load, (at_once, _)), name in product(LOADS.items(), ("owed", "bare")):
        times = spread([each[f"{name}_{load}"]["latency"] * 1000 for each in rounds], 1)
        print(f"{name:<26}{times} ms, {at_once} at once")
    print("A decision on the airline, and Owed's on the race's own mix of books")
    for name in rounds[0]["decisions"]:
        print(f"{name:<26}{spread([1e6 / each['decisions'][name] for each in rounds], 1)} µs")


def _speed(runs: list[Figures]) -> str:
    cpu = median(each["cpu"] / each["turns"] * 1000 for each in runs)
    rates = spread([each["turns"] / each["seconds"] for each in runs], 1)
    return f"{rates} turns a second, {cpu:.2f} ms of CPU"


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.race", description=__doc__)
    parser.add_argument("python", type=Path, help="the interpreter of the peers' environment")
    parser.add_argument(
        "--rounds",
        type=int,
        choices=range(1, 100),
        default=ROUNDS,
        metavar="N",
        help=f"{ROUNDS} unless given",
    )
    given = parser.parse_args()
    main(str(given.python.absolute()), given.rounds)
