"""One turn as a page shows it: the reading, the timeline, each sentence's source, and what was sent."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from adapters.tools.audit.deriving import derived
from adapters.tools.explanation import lapse_told, timeline
from bot.change import Entry
from policy import Book, InputError


class Sentence(NamedTuple):
    text: str
    source: str
    is_blocked: bool = False


class Timeline(NamedTuple):
    title: str
    rows: Sequence[Sequence[str]]
    lapses: Sequence[str]


@dataclass(frozen=True, slots=True)
class Shown:
    who: str
    said: str | None
    about: str
    reading: Sequence[str]
    timelines: Sequence[Timeline]
    sentences: Sequence[Sentence]
    sent: str
    state: str
    faults: Sequence[str]


def shown(
    entry: Entry, book: Book, who: str, said: str | None, sent: str, state: str, faults: Sequence[str] = ()
) -> Shown:
    timelines = []
    for given in entry.get("call", entry).get("inputs", ()):
        with suppress(InputError):
            decision = derived(book, dict(given))
            title = given["request"] + (f" on {given['record']['reference']}" if given["record"] else "")
            timelines.append(
                Timeline(
                    f"{title}: {decision.verdict}", timeline(decision), [*map(lapse_told, decision.lapses)]
                )
            )
    sentences = [*_blocked(entry), *(_sourced(entry) if "decisions" in entry else ())]
    return Shown(
        who, said, entry.get("summary", ""), [*_reading(entry)], timelines, sentences, sent, state, faults
    )


_IN_THE_GIST = ("start", "answer", "signal", "person", "small_talk")


def _reading(entry: Entry) -> Iterator[str]:
    if "reading" not in entry:
        return
    yield from (f"{call['model']} failed: {call['error']}" for call in entry["calls"] if call["error"])
    if (reading := entry["reading"]) is None:
        yield "no model was needed"
        return
    parts = [
        *(f"asks for {each}" for each in reading["requests"]),
        *(f"{each['asks']} {each['event']}" for each in reading["events"]),
        *([f"after a wait of {reading['wait']}"] if reading["wait"] else []),
        *(f"says {name} = {each}" for name, each in reading["say"].items()),
        *reading["signals"],
        *filter(None, [reading["remark"]]),
        *(
            each["do"].replace("_", " ")
            for each in reading.get("commands", ())
            if each["do"] not in _IN_THE_GIST
        ),
        *(f"dropped {each}" for each in reading.get("dropped", ())),
        *(f"would promise {each['act']} at moment {each['moment']}" for each in reading["promises"]),
    ]
    yield from parts or ["nothing was understood"]


def _blocked(entry: Entry) -> Iterator[Sentence]:
    for each in entry.get("violations", ()):
        yield Sentence(
            each["sentence"] or f"({each['kind'].replace('_', ' ')})", each["reason"], is_blocked=True
        )


def _sourced(entry: Entry) -> Iterator[Sentence]:
    """A citation stands behind what comes before it on its line. All else is one of the book's phrases."""
    rule = "|".join(map(re.escape, entry["rules"])) or "(?!)"
    for line in filter(None, entry["text"].splitlines()):
        *cited, rest = re.split(rf" ?\(((?:{rule})(?:, (?:{rule}))*)\)", line.removeprefix("• "))
        yield from (
            Sentence(text.strip(), rules) for text, rules in zip(cited[::2], cited[1::2], strict=True)
        )
        if rest.strip():
            yield Sentence(rest.strip(), "a fixed phrase")
