"""`owed diff`: who gains and who loses by a change of book."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from adapters.cli.completion import books
from adapters.cli.opening import open_book, readable_records
from adapters.cli.options import AsJson, At, Patience
from adapters.printing import printable
from policy import Book
from policy.language.types import read_time

if TYPE_CHECKING:
    from policy.analysis.diff import Comparison

_COUNTED = {
    "gains": "gaining",
    "loses": "losing",
    "differs": "on other terms",
    "unanswered": "not counted, for want of an answer",
}


def diff(
    old_name: Annotated[str, typer.Argument(metavar="OLD", autocompletion=books, help="The book as it was.")],
    new_name: Annotated[
        str, typer.Argument(metavar="NEW", autocompletion=books, help="The book as it would be.")
    ],
    records_path: Annotated[
        Path | None,
        typer.Option("--records", metavar="PATH", help="Count the records affected, and the money."),
    ] = None,
    at: At = None,
    patience: Patience = 10,
    as_json: AsJson = False,
) -> None:
    """Show who gains and who loses, with an example of each. Exits 1 if anyone does."""
    from policy.analysis.diff import compare

    old, new = open_book(old_name), open_book(new_name)
    now = read_time(at, new.conventions) if at else datetime.now(UTC).replace(microsecond=0)
    comparison = compare(old, new, now, patience)
    counts = _counts(old, new, records_path, now) if records_path else None
    if as_json:
        print(json.dumps(asdict(comparison) | {"records": counts, "old": old.identity, "new": new.identity}))
    else:
        print(printable("\n".join([*_lines(comparison), *(_count_lines(counts) if counts else ())])))
    raise typer.Exit(1 if comparison.differences else 0)


def _counts(old: Book, new: Book, path: Path, at: datetime) -> dict[str, Any]:
    from policy.analysis.impact import impacts

    records = readable_records(new, path)
    by_act, affected = impacts(old, new, records, at)
    acts = {
        act: {kind: each.records[kind] for kind in _COUNTED}
        | {"money": {name: f"{sum_:f}" for name, sum_ in each.money.items()}}
        for act, each in by_act.items()
        if each.records
    }
    return {
        "at": at.isoformat(),
        "total": len(records),
        "affected": affected,
        "currency": new.conventions.currency,
        "acts": acts,
    }


def _lines(comparison: "Comparison") -> Iterator[str]:
    for act in dict.fromkeys(each.act for each in comparison.differences):
        yield act
        for each in comparison.differences:
            if each.act == act:
                label = f"{each.value} {each.kind}" if each.value and each.kind != "undecided" else each.kind
                yield f"  {label}{':' if each.kind == 'undecided' else ', for example'} {each.message}"
    if comparison.unchanged:
        within = ", within the bound" if comparison.bounds else ""
        yield f"proved{within}: no change for {', '.join(comparison.unchanged)}"
    yield from (f"bound: {each}" for each in comparison.bounds)
    yield from (f"note: {each}" for each in comparison.notes)


def _count_lines(counts: dict[str, Any]) -> Iterator[str]:
    yield f"\n{counts['affected']:,} of {counts['total']:,} records are affected at {counts['at']}"
    for act, each in counts["acts"].items():
        parts = [f"{each[kind]:,} {verb}" for kind, verb in _COUNTED.items() if each[kind]]
        parts += [
            f"{name} changes by {sum_} {counts['currency']} in all" for name, sum_ in each["money"].items()
        ]
        yield f"  {act}: {'; '.join(parts)}"
