"""Runs the race, and prints what it measured. The last line is JSON.

python -m benchmarks.race PYTHON_OF_THE_PEERS
"""

import json
import operator
import sys
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks.race import costs, growth
from benchmarks.race.runner import Conversation, Figures
from benchmarks.race.spread import spread
from benchmarks.race.track import AT_ONCE, Process, Track, open_track
from benchmarks.race.workload import Workload, moments
from policy import load_book

ROUNDS = 9
CONVERSATIONS = 1000
SLOW = 0.5
LOADS = {"slow": 8, "crowded": AT_ONCE}
"""Conversations at once with the slow model. Each place holds two in turn."""

TARGETS = {
    "calls_per_turn": (operator.le, 1),
    "latency_over_one_call": (operator.le, 1.03),
    "turns_vs_bare_client": (operator.ge, 0.7),
    "turns_vs_nemo_fast": (operator.ge, 1.5),
    "turns_vs_nemo_facts": (operator.ge, 25),
    "decide_speedup": (operator.ge, 5),
}

Round = dict[str, Figures]


def main(python: str) -> None:
    book = load_book("airline")
    workload, policy = Workload(book), "\n".join(rule.text["en"] for rule in book.rules)
    first = workload.conversations(CONVERSATIONS)
    sizes = {"fast": CONVERSATIONS} | {load: 2 * at_once for load, at_once in LOADS.items()}
    work = [{name: workload.conversations(size) for name, size in sizes.items()} for _ in range(ROUNDS)]
    with open_track() as track:
        runners = {
            "owed": track.owed("owed", workload.records),
            "bare": track.start("bare", python, "peers.bare"),
            "nemo_fast": track.start("nemo_fast", python, "peers.nemo", "fast", policy),
            "nemo_facts": track.start("nemo_facts", python, "peers.nemo", "facts", policy),
        }
        deciders = track.start("deciders", python, "peers.deciders")
        cold = track.talk(runners["owed"], first)
        for name in runners.keys() - {"owed"}:
            track.talk(runners[name], first[:AT_ONCE])
        rounds = []
        for number, each in enumerate(work, 1):
            print(f"round {number} of {ROUNDS}", file=sys.stderr)
            rounds.append(_round(track, runners, each) | _decisions(runners["owed"], deciders))
    _show_runners(rounds, runners)
    found = costs.show(cold, [each["owed"] for each in rounds]) | growth.show(book)
    ratios = [*map(_ratios, rounds)]
    found["latency_when_crowded"] = round(median(_latency(each, "crowded") for each in rounds), 3)
    print()
    for key, (meets, target) in TARGETS.items():
        values = [each[key] for each in ratios]
        verdict = "met" if meets(median(values), target) else "MISSED"
        print(f"{key:<24}{spread(values, 3):<32}target {target}: {verdict}")
    print(json.dumps({key: round(median(each[key] for each in ratios), 3) for key in TARGETS} | found))


def _round(track: Track, runners: dict[str, Process], work: dict[str, list[Conversation]]) -> Round:
    """Owed runs between the two that are nearest to it, since a machine's speed drifts."""
    figures = {name: track.talk(runners[name], work["fast"]) for name in ("bare", "owed", "nemo_fast")}
    # All of them would take it minutes.
    figures["nemo_facts"] = track.talk(runners["nemo_facts"], work["fast"][:AT_ONCE])
    for (load, at_once), name in product(LOADS.items(), ("bare", "owed")):
        figures[f"{name}_{load}"] = track.talk(runners[name], work[load], SLOW, at_once)
    assert figures["owed"]["wordings"].keys() == {"model"}, "the wording store is not warm"
    return figures


def _decisions(owed: Process, peers: Process) -> Round:
    task = {"moments": moments(), "seconds": 1}
    figures = {"cedarpy": peers("decide", engine="cedarpy", **task), "evaluator": owed("decide", **task)}
    figures["clingo"] = peers("decide", engine="clingo", **task)
    assert figures["cedarpy"]["answers"] == figures["evaluator"]["answers"] == figures["clingo"]["answers"]
    return figures


def _ratios(figures: Round) -> dict[str, float]:
    rate = {name: each["rate"] for name, each in figures.items()}
    return {
        "calls_per_turn": _calls(figures["owed"]),
        "latency_over_one_call": _latency(figures, "slow"),
        "turns_vs_bare_client": rate["owed"] / rate["bare"],
        "turns_vs_nemo_fast": rate["owed"] / rate["nemo_fast"],
        "turns_vs_nemo_facts": rate["owed"] / rate["nemo_facts"],
        "decide_speedup": rate["evaluator"] / max(rate["cedarpy"], rate["clingo"]),
    }


def _latency(figures: Round, load: str) -> float:
    return figures[f"owed_{load}"]["latency"] / figures[f"bare_{load}"]["latency"]


def _calls(figures: Figures) -> float:
    return sum(figures["calls"].values()) / figures["turns"]


def _show_runners(rounds: list[Round], runners: dict[str, Process]) -> None:
    print(f"Medians of {ROUNDS} rounds (least to most), {AT_ONCE} conversations at once")
    for name, runner in runners.items():
        last, rates = rounds[-1][name], spread([each[name]["rate"] for each in rounds], 1)
        print(
            f"{name:<12}{rates} turns a second, {_calls(last):g} calls each; "
            f"ready in {runner.start_up:.1f} s, {last['megabytes']:.0f} MB"
        )
    print(f"A follow-up, with a model that takes {SLOW * 1000:.0f} ms")
    for (load, at_once), name in product(LOADS.items(), ("owed", "bare")):
        times = spread([each[f"{name}_{load}"]["latency"] * 1000 for each in rounds], 1)
        print(f"{name:<12}{times} ms, {at_once} at once")
    for name in ("evaluator", "clingo", "cedarpy"):
        times = spread([1e6 / each[name]["rate"] for each in rounds], 1)
        print(f"{name:<12}{times} µs for one act's norm and rules")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).absolute()))
