"""The three reports, all from one template."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from adapters.audit.history import History, Query
from adapters.evaluation.scoring import Run, rows, totals
from adapters.printing import printable
from adapters.redis.log import Entry
from adapters.replay.expecting import Result
from adapters.replay.stage import Played
from adapters.reports.trends import Trends, plots
from adapters.reports.turns import Shown, shown
from policy import Book

MAX_AUDITED = 200
"""The latest entries that the audit page shows in full. Its plots cover them all."""

_WHO = {"customer": "Customer", "press": "Customer pressed", "agent": "Agent", "fulfilment": "Callback"}


class Section(NamedTuple):
    title: str
    subtitle: str
    mark: str
    """`passed`, `failed` or nothing."""
    faults: Sequence[str]
    turns: Sequence[Shown]


def replay_page(results: Sequence[Result]) -> str:
    sections = []
    for result in results:
        transcript, mark = result.transcript, "failed" if result.failures else "passed"
        turns = [
            _played(played, transcript.book, [each.message for each in differences])
            for played, differences in result.turns
            if transcript
        ]
        faults = result.failures[-1:] if result.error or result.is_idle else []
        sections.append(
            Section(
                transcript.name if transcript else result.path.name, str(result.path), mark, faults, turns
            )
        )
    failed = sum(each.mark == "failed" for each in sections)
    figures = [
        ("Passed", len(sections) - failed),
        ("Failed", failed),
        ("Turns", sum(len(each.turns) for each in sections)),
    ]
    return _page("Replay", figures, sections)


def eval_page(runs: Sequence[Run], *, baseline: bool) -> str:
    sections = [
        Section(
            run.marks[0].played.cue.text[:100],
            run.scenario,
            "passed" if run.is_right else "failed",
            [],
            [
                _played(
                    each.played,
                    run.book,
                    [*each.faults, *["the reading is not the one expected"] * (each.reading_right is False)],
                )
                for each in run.marks
            ],
        )
        for run in sorted(runs, key=lambda run: run.scenario)
    ]
    return _page("Eval, with no guard" if baseline else "Eval", rows(totals(runs)), sections)


async def audit_page(history: History, query: Query, *, with_words: bool) -> str:
    trends, latest, count = Trends(), deque[Entry](maxlen=MAX_AUDITED), 0
    async for entry in history.entries(query):
        trends.add(entry)
        count += 1
        latest.extend([entry] if "book" in entry else [])
    by_person: dict[str, list[Shown]] = {}
    for entry in await history.with_words(list(latest)):
        name = entry["agent"]["name"] if "agent" in entry else "Customer"
        who = f"{name} · {entry['at'][:19].replace('T', ' ')} · {entry['id']}"
        book, said = await history.book(entry["book"]), entry["words"] if with_words else None
        sent = "" if entry.get("draft") else entry["text"]
        by_person.setdefault(entry["conversation"], []).append(
            shown(entry, book, who, said, sent, entry.get("state", ""))
        )
    periods = trends.periods()
    turns = sum(each.turns for each in periods)
    figures: list[tuple[str, object]] = [
        ("Entries", f"{count:,}"),
        ("Shown below", f"the latest {len(latest):,}"),
    ]
    for name in ("answered", "flagged", "fallback") if turns else ():
        figures.append(
            (
                name.capitalize(),
                f"{sum(each[name] for each in trends.counts.values()) / turns:.0%} of {turns:,} turns",
            )
        )
    for name in periods[0].money if periods else ():
        figures.append((f"Committed: {name}", f"{sum(each.money[name] for each in periods):,}"))
    sections = [Section(person, f"{len(each)} entries", "", [], each) for person, each in by_person.items()]
    return _page("Audit", figures, sections, periods=periods, plots=plots(periods))


def _played(played: Played, book: Book, faults: Sequence[str]) -> Shown:
    cue = played.cue
    return shown(
        played.entry,
        book,
        f"{_WHO[cue.deed]} · line {cue.node.line}",
        cue.text,
        played.text,
        played.state,
        faults,
    )


def _page(title: str, figures: Sequence[tuple[str, object]], sections: list[Section], **more: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Escaping leaves the characters that reverse or hide text.
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    sections = sorted(sections, key=lambda each: each.mark != "failed")
    return environment.get_template("page.html").render(
        {"periods": (), "plots": (), **more}, title=title, figures=figures, sections=sections
    )
