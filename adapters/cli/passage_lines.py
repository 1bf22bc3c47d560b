"""A passage as `owed articles` and `owed check` list it."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from adapters.articles.checking import Checked
    from guard.promises.approval import Approval


def place_of(approval: "Approval") -> str:
    passage = approval.passage
    return f'{passage.file}{f":{passage.line}" if passage.line else ""} "{passage.heading}"'


def passage_lines(checked: "Checked", *, with_examples: bool) -> Iterator[str]:
    approval, topics, ruling = checked.approval, checked.approval.topics, checked.approval.ruling
    notes = [f"speaks of {', '.join(topics.acts)}"] if topics.acts else []
    notes += [f'says "{topics.promise}"'] if topics.promise and not topics.acts else []
    notes += [f"{ruling.state} by {ruling.by} on {ruling.at[:10]}"] if ruling else []
    notes += [f"{approval.changed} has changed since"] if approval.changed else []
    told = "; ".join(notes) or "needs no approval"
    yield f"{approval.passage.digest[:8]}  {approval.state:<8}  {place_of(approval)}: {told}"
    for each in checked.contradictions:
        yield f"  contradicted: {each.message}"
        yield from [f"    example: {json.dumps(each.example)}"] if with_examples else []


def totals(approvals: Iterable["Approval"]) -> str:
    counts = Counter(each.state for each in approvals)
    states = ", ".join(f"{count:,} {state}" for state, count in sorted(counts.items()))
    return f"{counts['plain'] + counts['approved']:,} of {counts.total():,} passages can be quoted ({states})"
