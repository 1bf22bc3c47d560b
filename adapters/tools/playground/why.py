"""Why a reply was given, as the page shows it."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from adapters.tools.explanation import timeline
from adapters.tools.reports.turns import shown
from bot.desk.cards import called
from bot.log import entry as entry_of
from bot.turn import Turn
from guard.wording.voice import Voice
from policy import Book, Decision
from policy.book import ACCOUNT, Rule
from policy.evaluate.norms import Standing


def why(turn: Turn, said: str) -> dict[str, Any]:
    book, entry = turn.scene.book, entry_of(turn)
    calls = [each for each in turn.calls if each.made and not each.error]
    is_local = turn.heard.reading and (turn.heard.fallback or not calls)
    cited = {each for decision in turn.decisions for each in _reasons(decision)}
    return {
        "id": turn.scene.token,
        "said": said,
        "reply": entry["text"],
        "is_draft": turn.is_draft,
        "state": entry["state"],
        "reader": "the local reader" if is_local else calls[0].model if turn.heard.reading else None,
        "reading": shown({**entry, "inputs": ()}, book, "", None, "", "").reading if entry["reading"] else [],
        "commands": entry["heard"],
        "wording": turn.wording,
        "decisions": [*map(_decision, turn.decisions)],
        # Such as those behind a confirmation, which the reply cites and does not decide.
        "rules": [
            _rule(book, rule)
            for rule in (*book.rules, *book.statements.values())
            if rule.id in {*turn.rules} - cited and not rule.otherwise
        ],
        "sources": entry["sources"],
        "stopped": entry["violations"],
        "commitments": [each.number for each in turn.commitments],
    }


def _decision(decision: Decision) -> dict[str, Any]:
    book, request, inputs = decision.book, decision.request, decision.inputs()
    account = {f"{ACCOUNT}.{name}": each for name, each in inputs.get("account", {}).items()}
    facts = {name: each for name, each in (inputs["record"] or {}).items() if name != "reference"} | account
    return {
        "request": request.says[book.languages[0]],
        "record": decision.record and called(decision.record.reference),
        "verdict": decision.verdict,
        "question": decision.question,
        "facts": [
            {"name": name, "value": each, "used": name in request.uses} for name, each in facts.items()
        ],
        "answers": inputs["say"],
        "granted": inputs["granted"],
        "rules": [*_reasons(decision).values()],
        "moments": timeline(decision),
        "changes": [*_changes(decision)],
    }


def _reasons(decision: Decision) -> dict[str, dict[str, Any]]:
    """The rules that held on the request, at the end of the plan or now, and on what is owed instead."""
    book, last = decision.book, decision.moments[-1]
    voice, held = Voice(book, book.languages[0]), dict[str, dict[str, Any]]()
    standings: list[Standing] = [decision.standing, decision.standing_now, *map(last.standing, decision.owed)]
    for rule, norm, values, _ in (reason for each in standings for reason in each.reasons):
        shown_values = {name: voice.show(each) for name, each in values.items()}
        held.setdefault(rule.id, _rule(book, rule) | {"norm": norm, "values": shown_values})
    return held


def _rule(book: Book, rule: Rule) -> dict[str, Any]:
    first, lines = lines_of(book, rule)
    return {"id": rule.id, "title": rule.title, "line": first, "lines": lines}


def lines_of(book: Book, rule: Rule) -> tuple[int, list[str]]:
    """The rule as the book has it, with the number of its first line."""
    lines, start = book.source.split("\n"), rule.line - 1
    if not lines[start].lstrip().startswith(("-", rule.id)):
        depth = _depth(lines[start])
        start = next((each for each in range(start, -1, -1) if _depth(lines[each]) < depth), start)
    later = range(start + 1, len(lines))
    end = next((each for each in later if _depth(lines[each]) <= _depth(lines[start])), len(lines))
    return start + 1, "\n".join(lines[start:end]).rstrip().split("\n")


def _depth(line: str) -> float:
    """A blank line belongs to whatever is around it."""
    return len(line) - len(line.lstrip()) if line.strip() else float("inf")


def _changes(decision: Decision) -> Iterator[dict[str, Any]]:
    book, language = decision.book, decision.book.languages[0]
    for change in decision.changes:
        yield {
            "act": book.acts[change.act].says[language] if change.act in book.acts else change.act,
            "event": change.on and book.events[change.on].says[language],
            "last_second": change.at and change.at.isoformat(),
            "first_second": change.at and (change.at + timedelta(seconds=1)).isoformat(),
            "before": change.before.verdict,
            "after": change.after.verdict,
            "rules": change.after.rules,
            "never_again": change.never_again,
        }
