"""cedarpy and clingo, each with its policy parsed and each case converted before the clock starts."""

import asyncio
import json
from collections.abc import Callable
from itertools import starmap
from pathlib import Path
from typing import Any

import cedarpy
import clingo

from benchmarks.race.runner import Figures, deciding, obey

Moment = dict[str, Any]
Answer = tuple[str, list[str]]
Decider = tuple[Callable[..., Answer], list[Any]]

_HERE = Path(__file__).parent


def _facts(moment: Moment) -> dict[str, Any]:
    return moment["facts"] | {"bereavement": moment["bereavement"], "granted": bool(moment["granted"])}


def cedar(moments: list[Moment]) -> Decider:
    policies = cedarpy.PolicySet.from_str((_HERE / "airline.cedar").read_text())

    def case(moment: Moment) -> tuple[dict[str, str], cedarpy.Entities]:
        booking = {"uid": {"type": "Booking", "id": "b"}, "attrs": _facts(moment), "parents": []}
        request = {
            "principal": 'Customer::"c"',
            "action": f'Action::"{moment["act"]}"',
            "resource": 'Booking::"b"',
        }
        return request, cedarpy.Entities.from_json_str(json.dumps([booking]))

    def decide(request: dict[str, str], entities: cedarpy.Entities) -> Answer:
        result = cedarpy.is_authorized(request, policies, entities)
        return "obliged" if result.allowed else "forbidden", [
            *result.diagnostics.id_annotations_by_reason.values()
        ]

    return decide, [*map(case, moments)]


def asp(moments: list[Moment]) -> Decider:
    controls = {act: clingo.Control(["--const", f"act={act}"]) for act in {each["act"] for each in moments}}
    for control in controls.values():
        control.load(str(_HERE / "airline.lp"))
        control.ground([("base", [])])
    # Reading a symbol through clingo's API takes longer than solving, so each is read once.
    meanings = {
        atom.symbol: (atom.symbol.arguments[0].name, atom.symbol.arguments[1].string)
        for control in controls.values()
        for atom in control.symbolic_atoms.by_signature("holds", 2)
    }

    def case(moment: Moment) -> tuple[clingo.Control, list[int]]:
        control, facts = controls[moment["act"]], _facts(moment)
        facts["refundable"] = facts.pop("fare") == "refundable"
        atoms = control.symbolic_atoms
        return control, [
            atoms[clingo.Function(name)].literal * (1 if so else -1) for name, so in facts.items()
        ]

    def decide(control: clingo.Control, facts: list[int]) -> Answer:
        held: list[tuple[str, str]] = []
        control.solve(
            facts, on_model=lambda model: held.extend(meanings[each] for each in model.symbols(shown=True))
        )
        return held[0][0], [rule for _, rule in held]

    return decide, [*map(case, moments)]


async def decide(engine: str, moments: list[Moment], seconds: float) -> Figures:
    one, cases = {"cedarpy": cedar, "clingo": asp}[engine](moments)
    answers = [[norm, sorted(rules)] for norm, rules in starmap(one, cases)]
    return {"rate": deciding(one, cases, seconds), "answers": answers}


if __name__ == "__main__":
    asyncio.run(obey(decide=decide))
