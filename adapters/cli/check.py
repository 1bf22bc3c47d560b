"""`owed check`: proves a book sound, and runs its tests."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli.options import AsJson, BookName, Patience
from adapters.cli.passage_lines import passage_lines, place_of, totals
from adapters.printing import printable
from policy import Book, load_book, read_record
from policy.book_tests import Results, run_book_tests
from policy.evaluate.evaluator import present
from policy.evaluate.norms import broken_assumptions

if TYPE_CHECKING:
    from adapters.articles.checking import Checked
    from adapters.records import RecordFile
    from policy.analysis.ceiling import Note
    from policy.analysis.check import Finding

_PROVED = {
    "conflict": "no act is in conflict",
    "gap": "no request falls into a gap",
    "dead_rule": "no rule is dead",
    "broken_assumption": 'events keep "assume" true',
}

Policy = Annotated[
    Path | None, typer.Option("--coverage", metavar="POLICY", help="Show what it enforces of this prose.")
]


def check(
    book_name: BookName, policy: Policy = None, patience: Patience = 10, as_json: AsJson = False
) -> None:
    """Prove that a book has no conflict, gap or dead rule, and run its tests."""
    book = load_book(book_name)

    from adapters.articles.checking import approvals_beside, check_passages
    from adapters.records import open_records, samples_of
    from adapters.tools.draft.prose import read_prose
    from adapters.tools.draft.report import Report
    from adapters.tools.draft.sources import changed_sources
    from policy.analysis.ceiling import prove_ceiling
    from policy.analysis.check import Finding, prove

    coverage = Report(book, read_prose(policy)) if policy else None
    samples, now = open_records(book), datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
    results = run_book_tests(book, samples_of(book))
    proof, ceiling = prove(book, now, patience), prove_ceiling(book, now, patience)
    approvals = approvals_beside(book)
    passages, unsettled = check_passages(
        book, (each for each in approvals if each.state != "plain"), now, patience
    )
    warnings = [*_warnings(book, samples, results, now), *proof.warnings, *unsettled, *_overruled(passages)]
    kinds = {finding.kind for finding in proof.findings}
    # With no record that meets the assumptions, or a question left open, nothing is claimed.
    vacuous = any(each.kind == "broken_assumption" and not each.example for each in proof.findings)
    proved = (
        []
        if vacuous or "undecided" in kinds
        else [claim for kind, claim in _PROVED.items() if kind not in kinds] + ceiling.proved
    )
    # A book whose tools fail this does not load.
    proved += (
        ["each tool's arguments are accounted for, and give all that its act takes"] if book.tools else []
    )
    findings = proof.findings + [
        Finding("failed_test", (), str(each)) for each in (results.failures if results else ())
    ]
    findings += [
        Finding("changed_source", (each.rule,), each.message, line=each.line)
        for each in changed_sources(book)
    ]
    findings += _contradictions(passages)
    tests = {"passed": results.passed, "failed": len(results.failures)} if results else None
    if as_json:
        report = {"findings": list(map(asdict, findings)), "proved": proved, "bounds": proof.bounds}
        report["passages"] = [each.as_json() for each in passages]
        report |= {"coverage": coverage.as_json()} if coverage else {}
        notes = list(map(asdict, ceiling.notes))
        print(
            json.dumps(report | {"notes": notes, "warnings": warnings, "tests": tests, "book": book.identity})
        )
    else:
        lines = [f"{book.name} {book.version} ({book.digest[:12]})"]
        for each in findings:
            where = f"{book.file}:{each.line}: " if each.line else ""
            lines.append(f"{each.kind.replace('_', ' ')}: {where}{each.message}")
            lines += [f"  example: {json.dumps(each.example)}"] if each.example else []
        lines += [line for each in ceiling.notes for line in _note_lines(each)]
        for passage in passages:
            first, *rest = passage_lines(passage, with_examples=not passage.misleads)
            lines += [f"passage: {first}", *rest]
        lines += [f"articles: {totals(approvals)}"] if approvals else []
        lines += [f"warning: {each}" for each in warnings]
        lines += [f"proved{', within the bound' if proof.bounds else ''}: {each}" for each in proved]
        lines += [f"bound: {each}" for each in proof.bounds]
        lines += [f"tests: {tests['passed']} passed, {tests['failed']} failed"] if tests else []
        lines += ["", coverage.as_text()] if coverage else []
        print(printable("\n".join(lines)))
    raise typer.Exit(1 if findings else 0)


def _contradictions(passages: list["Checked"]) -> Iterator["Finding"]:
    """One that is not approved misleads no customer of the bot's, so it is listed and fails nothing."""
    from policy.analysis.check import Finding

    for passage in (each for each in passages if each.misleads and not each.is_overruled):
        for each in passage.contradictions:
            yield Finding("contradiction", each.rules, f"{each.message}; the bot quotes this", each.example)


def _overruled(passages: list["Checked"]) -> Iterator[str]:
    for each in (each for each in passages if each.is_overruled):
        rules = " and ".join(each.rules_against)
        yield f"the bot quotes {place_of(each.approval)}, which was approved though it contradicts {rules}"


def _note_lines(note: "Note") -> Iterator[str]:
    yield f"note: {note.message}"
    for number, step in enumerate(note.steps, 1):
        yield f"  {number}. {step.message}"
        yield f"     example: {json.dumps(step.example)}"


def _warnings(book: Book, samples: "RecordFile", results: Results | None, now: datetime) -> Iterator[str]:
    from policy.analysis.numbers import stray_numbers

    yield from map(str, book.warnings)
    if book.is_draft:
        yield f"{book.file}: it is a draft, which `owed serve` refuses"
    for rule, number in stray_numbers(book):
        user = "its rule does not use" if rule.norms else "no rule uses"
        yield f"{book.file}:{rule.line}: the text of {rule.id} states {number}, which {user}"
    yield from _promising_replies(book)
    for fields in samples.by_reference.values():
        record = read_record(book, fields)
        for assumption in broken_assumptions(book, present(book, record, at=now).state):
            yield f'the sample record {record.reference} breaks "{assumption}"'
    if results is None:
        ids = dict.fromkeys(rule.id for rule in (*book.rules, *book.statements.values()))
        yield f"there is no tests.yaml, so no test reaches {', '.join(ids)}"
        return
    for rule in (*book.rules, *book.statements.values()):
        if rule not in results.reached:
            yield f"{book.file}:{rule.line}: no test reaches {rule.name}"


def _promising_replies(book: Book) -> Iterator[str]:
    from guard.promises.finding import read_reply

    for name, reply in book.replies.items():
        promises = (each for text in reply.text.values() for each in read_reply(book, text).promises)
        for act in dict.fromkeys(each.act for each in promises if not each.is_conditional):
            what = (
                f"{book.acts[act].says[book.languages[0]]} outright, so it is held wherever that is not owed"
                if act in book.acts
                else "a sum or a gift that names no act, so it is likely to be held"
            )
            yield f'{book.file}:{reply.line}: the saved reply "{name}" promises {what}'
