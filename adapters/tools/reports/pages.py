"""The reports, all from one template."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from adapters.printing import printable
from adapters.redis.log import Entry
from adapters.tools.audit.history import History, Query
from adapters.tools.eval.marking import Mark
from adapters.tools.eval.scoring import Run, by_scenario, rows, totals
from adapters.tools.replay.expecting import Result
from adapters.tools.replay.stage import Played
from adapters.tools.replay.transcript import names
from adapters.tools.reports.columns import OUTCOMES, columns
from adapters.tools.reports.trends import RATES, Trends, plots
from adapters.tools.reports.turns import Shown, shown
from bot.desk.figures import Figures, Period, Tally
from bot.desk.figures.charts import charts_of, title_of
from policy import Book
from policy.load.document import Node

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
    sections = []
    for scenario, own in by_scenario(runs).items():
        # Runs that went the same way are shown once.
        outcomes = [(run.is_right, [_marked(each, run.book) for each in run.marks]) for run in own]
        for position, outcome in enumerate(outcomes):
            if outcome not in outcomes[:position]:
                is_right, turns = outcome
                share = f" · {outcomes.count(outcome)} of {len(own)} runs" if len(own) > 1 else ""
                title, mark = own[0].marks[0].played.cue.text[:100], "passed" if is_right else "failed"
                sections.append(Section(title, scenario + share, mark, [], turns))
    return _page("Eval, with no guard" if baseline else "Eval", rows(totals(runs)), sections)


def figures_page(figures: Figures) -> str:
    return _page("Desk", [], [], desk=_charted(figures))


async def audit_page(history: History, query: Query, *, with_words: bool) -> str:
    trends, latest, count = Trends(), deque[Entry](maxlen=MAX_AUDITED), 0
    tally = Tally(Period(query.since, query.until))
    # What began in the period may have ended after it.
    async for entry in history.entries(Query(query.conversation)):
        tally.add(entry)
        if not query.fits(entry):
            continue
        trends.add(entry)
        count += 1
        if "book" in entry:
            latest.append(entry)
    by_person: dict[str, list[Shown]] = {}
    for entry in await history.with_words(list(latest)) if with_words else latest:
        name = entry["agent"]["name"] if "agent" in entry else "Customer"
        who = f"{name} · {entry['at'][:19].replace('T', ' ')} · {entry['id']}"
        book, said = await history.book(entry["book"]), entry["words"] if with_words else None
        sent = "" if entry.get("draft") else entry["text"]
        by_person.setdefault(entry["conversation"], []).append(
            shown(entry, book, who, said, sent, entry.get("state", ""))
        )
    periods = trends.periods()
    figures = [("Entries", f"{count:,}"), ("Shown below", f"the latest {len(latest):,}")]
    if turns := sum(each.turns for each in periods):
        for name in RATES:
            share = sum(each[name] for each in trends.counts.values()) / turns
            figures.append((name.capitalize(), f"{share:.0%} of {turns:,} turns"))
    # A wait or a rating belongs to no record or rule, so a page about one of those has no such figures.
    is_whole = latest and not (query.record or query.rule)
    desk = _charted(tally.figures(await history.book(latest[-1]["book"]))) if is_whole else None
    sections = [Section(person, f"{len(each)} entries", "", [], each) for person, each in by_person.items()]
    return _page("Audit", figures, sections, desk=desk, periods=periods, plots=plots(periods), rates=RATES)


def _charted(figures: Figures) -> dict[str, object]:
    return {"title": title_of(figures), "charts": charts_of(figures), "columns": columns(figures.by_day)}


def _marked(mark: Mark, book: Book) -> Shown:
    faults = list(mark.faults)
    if mark.reading_right is False:
        wanted = mark.played.cue.expect["reading"].entries.items()
        faults.append(f"the reading should be {'; '.join(f'{key}: {_flat(each)}' for key, each in wanted)}")
    return _played(mark.played, book, faults)


def _flat(node: Node) -> str:
    parts = [f"{name} = {each.text}" for name, each in node.entries.items()] or names(node)
    return ", ".join(parts) or "none"


def _played(played: Played, book: Book, faults: Sequence[str]) -> Shown:
    cue = played.cue
    who = f"{_WHO[cue.deed]} · line {cue.node.line}"
    return shown(played.entry, book, who, cue.text, played.text, played.state, faults)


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
        {"desk": None, "periods": (), "plots": (), **more},
        outcomes=OUTCOMES,
        title=title,
        figures=figures,
        sections=sections,
    )
