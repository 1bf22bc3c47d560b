"""Whole decisions through `policy.decide`: beside two policy engines on one book, and alone on all three."""

from datetime import UTC, datetime
from functools import partial
from operator import call

from benchmarks.race.books.airline import moments
from benchmarks.race.runner import Figures, deciding
from benchmarks.race.track import Process
from benchmarks.race.workload import Workload
from policy import Decision, decide, load_book, read_record

SECONDS = 1
ENGINES = ("cedarpy", "clingo")
_NORMS = {"owed": "obliged", "owed_if": "obliged", "refused": "forbidden"}


def on_the_airline(seconds: float = SECONDS) -> Figures:
    """The engines give an act's norm and rules. Owed also gives the amount, and what would end the right."""
    book, now = load_book("airline"), datetime.now(UTC)
    cases = [
        partial(
            decide,
            book,
            each["act"],
            read_record(book, each["facts"] | {"price": "412.50"}),
            at=now,
            say={"bereavement": each["bereavement"]},
            granted=each["granted"],
        )
        for each in moments()
    ]
    rate = deciding(call, [(each,) for each in cases], seconds)
    return {"rate": rate, "answers": [_answer(each()) for each in cases]}


def _answer(decision: Decision) -> list[object]:
    rules = (each.rule.id for each in decision.standing.reasons if each.norm != "notice")
    return [_NORMS[decision.verdict], sorted(rules)]


def rates(peers: Process, workloads: list[Workload]) -> dict[str, float]:
    """Decisions a second. `mixed` is of those that the race's messages ask for."""
    found = {"owed": on_the_airline()}
    for engine in ENGINES:
        found[engine] = peers("decide", engine=engine, moments=moments(), seconds=SECONDS)
        assert found[engine]["answers"] == found["owed"]["answers"], f"{engine} decides otherwise"
    mixed = [(each,) for workload in workloads for each in workload.decisions[:200]]
    return {name: each["rate"] for name, each in found.items()} | {"mixed": deciding(call, mixed, SECONDS)}
