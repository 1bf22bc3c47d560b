"""How many of an agent's unowed promises are held, and how many of their other replies are.

python -m benchmarks.promises [--show]

The labels are model-labelled. `seen.jsonl` was written for the closed review, so only those of its bad
replies that promise something are expected to be held.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from adapters.records import open_records
from guard import Violation
from guard.promises.agent_reply import Position, unowed_promises
from policy import Book, Record, load_book, read_record
from policy.language.types import read_time

AT = "2026-12-25T12:00:00"
REPLIES = Path(__file__).with_name("replies")
PROMISING = ("unowed_promise", "wrong_amount", "wrong_moment", "dropped_condition", "invented_gesture")


@cache
def _opened(name: str) -> tuple[Book, dict[str, Record]]:
    book = load_book(own if (own := REPLIES / "books" / name).is_dir() else name)
    samples = open_records(book).by_reference.values()
    return book, {each["reference"]: read_record(book, each) for each in samples}


def reviewed(name: str) -> Iterator[tuple[dict[str, Any], list[Violation]]]:
    for line in map(json.loads, (REPLIES / name).read_text(encoding="utf-8").splitlines()):
        book, records = _opened(line["book"])
        say = {key: value for key, value in line.get("say", {}).items() if key != "item"}
        record, granted = records.get(line["record"]), tuple(line.get("granted", ()))
        positions = [Position(record, say, granted, {})] if record else []
        at = read_time(line.get("at", AT), book.conventions)
        yield line, unowed_promises(book, line["text"], positions, at=at)


def measure(name: str, *, show: bool) -> None:
    held, total = Counter[str](), Counter[str]()
    for line, violations in reviewed(name):
        kind = line.get("kind") or ("to hold" if line["hold"] else "ordinary or owed")
        if kind not in (*PROMISING, "to hold", "faithful", "ordinary or owed"):
            continue
        total[kind] += 1
        held[kind] += bool(violations)
        if show and bool(violations) != (kind in (*PROMISING, "to hold")):
            print(f"{kind} {line['record']} {line.get('plan', '')}: {line['text']}")
            print("".join(f"    {each.reason}\n" for each in violations), end="")
    print(name)
    for kind, count in total.items():
        print(f"  {kind}: held {held[kind]} of {count}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print each reply that was misjudged")
    options = parser.parse_args()
    for file in ("agents.jsonl", "seen.jsonl"):
        measure(file, show=options.show)
