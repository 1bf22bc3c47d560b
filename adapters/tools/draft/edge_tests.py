"""A draft's `tests.yaml` and sample records, from both sides of each rule's edges."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from adapters.records.inventing import references_for
from adapters.tools.replay.writing import dumped, styled
from policy import Book, InputError, decide, read_record
from policy.analysis.edges import Edge, edges
from policy.analysis.example import Example
from policy.language.types import Type, as_json

_HEAD = """\
# yaml-language-server: $schema=tests.schema.json
# Both sides of each rule's edges. They expect what the draft decides, so read each against the policy.
"""
_FARTHEST_DAY = 9999
"""That a sample's date can be from today."""


def edge_files(book: Book, now: datetime) -> dict[str, str]:
    found = list(edges(book, now))
    tests = {json.dumps(test | {"name": None}): test for edge in found for test in _tests(book, edge)}
    files = {"tests.yaml": _HEAD + dumped({"tests": [*map(styled, tests.values())]})}
    # A pattern that nothing can be made up for costs only the samples.
    with suppress(InputError):
        lines = (json.dumps(each, ensure_ascii=False) for each in _records(book, found))
        files["records.json"] = "[\n  " + ",\n  ".join(lines) + "\n]\n"
    return files


def _tests(book: Book, edge: Edge) -> Iterator[dict[str, Any]]:
    for side, example in (("inside", edge.inside), ("outside", edge.outside)):
        # A test that would need more than it can state is left for a person to write.
        with suppress(InputError):
            if example:
                name = f"{edge.rule.name}: {side}, by {edge.moved}" if edge.moved else edge.rule.name
                yield {"name": name} | _test(book, edge.request.name, example)


def _test(book: Book, request: str, example: Example) -> dict[str, Any]:
    at = example.at.astimezone(book.conventions.zone)
    line = example.as_json(book, request=request)
    given = {"say": line["say"], "granted": line["granted"], "account": line.get("account")}
    record = read_record(book, example.facts) if example.facts else None
    decision = decide(book, request, record, at=at, **given)
    test = {"request": request, "facts": dict(example.facts), **given, "at": at.isoformat()}
    test |= {"expect": decision.verdict, "rules": list(decision.rules)}
    test["values"] = {name: as_json(value) for name, value in decision.values.items()}
    return {key: each for key, each in test.items() if each}


def _records(book: Book, found: Sequence[Edge]) -> Iterator[dict[str, Any]]:
    """One inside each rule, for `owed chat`. They are made up, and their dates follow the clock."""
    first = {edge.rule: edge.inside for edge in reversed(found) if edge.rule.norms}
    facts = [_relative(book, book.facts, each.facts, each.at) for each in reversed(first.values())]
    proof = {book.record.proof: "Sample"} if book.record.proof else {}
    for each, reference in zip(
        {repr(each): each for each in facts}.values(), references_for(book), strict=False
    ):
        yield {**proof, **each, "reference": reference, "owners": ["terminal:me"]}


def _relative(
    book: Book, types: Mapping[str, Type], given: Mapping[str, Any], at: datetime
) -> dict[str, Any]:
    zone = book.conventions.zone

    def moved(type_: Type | None, value: Any) -> Any:
        if type_ and type_.kind == "list":
            return [_relative(book, type_.fields, row, at) for row in value]
        if type_ and type_.kind == "date":
            days = (date.fromisoformat(value) - at.astimezone(zone).date()).days
            return f"today{days:+}d" if abs(days) <= _FARTHEST_DAY else value
        if type_ and type_.kind == "datetime":
            hours = round((datetime.fromisoformat(value) - at).total_seconds() / 3600)
            return f"now{hours:+}h" if abs(hours) <= _FARTHEST_DAY else value
        return value

    return {name: moved(types.get(name), value) for name, value in given.items()}
