"""Runs a book's `tests.yaml`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from typing import Any, Protocol

from policy.book import ACCOUNT, Book, Rule
from policy.data import Data, Rows, row_source
from policy.evaluate.decision import Decision
from policy.evaluate.evaluator import decide_with
from policy.language.types import as_json, read_time
from policy.load.document import Node, read_text
from policy.load.shape import read_document
from policy.mistakes import InputError, Mistake, Report, quoted, unknown
from policy.record import Record, read_record


class Samples(Protocol):
    def get(self, reference: str) -> Mapping[str, Any] | None: ...

    def held(self, lookup: str, key: str | None) -> Rows | None:
        """A lookup's rows or, under `account`, the account with that id."""


@dataclass
class Results:
    passed: int = 0
    failures: list[Mistake] = field(default_factory=list)
    reached: set[Rule] = field(default_factory=set)
    """The rules behind the verdict of any test."""


def run_book_tests(book: Book, samples_at: Callable[[datetime], Samples]) -> Results | None:
    """None if the book has no tests. A test that cannot be run is a `BookError`, not a failure."""
    path = book.folder and book.folder / "tests.yaml"
    if path is None or not path.exists():
        return None
    report, results = Report(str(path)), Results()
    document = read_document(read_text(path), "tests", report)
    for test in document["tests"] if document.entries else document:
        if not (test["request"] and test["expect"]):
            continue
        try:
            decision = _decide(book, test, test["at"] or document["at"], samples_at)
        except InputError as error:
            report.add(test.line, str(error))
            continue
        results.reached.update(reason.rule for reason in decision.standing.reasons)
        if differences := "; ".join(_differences(test, decision)):
            name = quoted(test["name"].text or test["request"].text)
            results.failures.append(Mistake(str(path), test.line, f"{name}: {differences}"))
        else:
            results.passed += 1
    report.check()
    return results


def _decide(book: Book, test: Node, at: Node, samples_at: Callable[[datetime], Samples]) -> Decision:
    if not at and book.reads_clock:
        raise InputError('this book reads the clock, so give "at", here or at the top of the file')
    now = read_time(at.text, book.conventions) if at else datetime(2000, 1, 1, tzinfo=UTC)
    samples, own = samples_at(now), test["lookups"].plain() or {}
    given = row_source(book, own)
    return decide_with(
        book,
        test["request"].text,
        _record(book, test, samples),
        Data(
            _account(book, test["account"], samples),
            lambda name, key: (given if name in own else samples.held)(name, key),
        ),
        at=now,
        plan=_names(test["plan"]),
        say=test["say"].plain() or {},
        granted=_names(test["granted"]),
    )


def _record(book: Book, test: Node, samples: Samples) -> Record | None:
    sample = samples.get(test["record"].text) if test["record"] else {}
    if sample is None:
        raise InputError(f"there is no sample record {quoted(test['record'].text)}")
    for name in test["facts"].entries:
        if name not in book.facts:
            raise InputError(unknown("fact", name, book.facts))
    return read_record(book, {**sample, **(test["facts"].plain() or {})}) if sample or test["facts"] else None


def _account(book: Book, node: Node, samples: Samples) -> Mapping[str, Any] | None:
    if node and not book.account:
        raise InputError('this book has no "account"')
    for name in node.entries.keys() - book.account.keys():
        raise InputError(unknown("fact of the account:", name, book.account))
    if not node.text:
        return node.plain() or None
    if not (found := samples.held(ACCOUNT, node.text)):
        raise InputError(f"there is no sample account {quoted(node.text)}")
    return found[0]


def _names(node: Node) -> list[str]:
    return [name.strip() for each in node for name in each.text.split(",")]


def _differences(test: Node, decision: Decision) -> Iterator[str]:
    if decision.verdict != test["expect"].text:
        rules = f" ({', '.join(decision.rules)})" if decision.rules else ""
        yield f"expected {test['expect'].text}, got {decision.verdict}{rules}"
        return
    for key, found in (("rules", decision.rules), ("owed", decision.owed)):
        if test[key] and set(_names(test[key])) != set(found):
            yield f"expected {key} [{', '.join(_names(test[key]))}], got [{', '.join(found)}]"
    for name, wanted in test["values"].entries.items():
        value = str(as_json(decision.values[name])) if name in decision.values else "nothing"
        if not _same(value, wanted.text):
            yield f"expected {name} = {wanted.text}, got {value}"


def _same(one: str, other: str) -> bool:
    try:
        return Decimal(one) == Decimal(other)
    except InvalidOperation:
        truths = {"yes": "true", "no": "false"}
        return len({truths.get(each.lower(), each.lower()) for each in (one, other)}) == 1
