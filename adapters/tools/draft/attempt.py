"""One book from the model, and all that code finds wrong with it. Nothing in it is taken on trust."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel

from adapters.tools.draft.coverage import Coverage, coverage_of
from adapters.tools.draft.prose import Prose
from adapters.tools.draft.questions import OpenQuestion
from adapters.tools.draft.skeleton import MARK
from adapters.tools.draft.sources import citations, misquoted
from policy import Book, BookError, parse_book
from policy.analysis.check import prove
from policy.load.document import parse_document
from policy.mistakes import Report

MAX_QUESTIONS = 30
LONGEST_QUESTION = 400

_UNSOURCED_KEYS = ("phrases", "courtesies", "replies")
"""Customers read their words, and they take no `source`."""
_NOT_THE_MODELS = re.compile(r"^(?:```.*|---\s*|draft\s*:.*)(?:\n|\Z)", re.MULTILINE)


class Asked(BaseModel):
    quote: str
    question: str


class Answer(BaseModel):
    book: str
    questions: list[Asked] = []


@dataclass(frozen=True, slots=True)
class Attempt:
    source: str
    problems: Sequence[str]
    questions: Sequence[OpenQuestion]
    book: Book | None = None
    """None if it does not load."""
    coverage: Coverage | None = None

    @property
    def merit(self) -> tuple[bool, bool, int, int]:
        """A book that enforces most of the policy with one gap is worth more than an empty one with none."""
        enforced = self.coverage.count("enforced") if self.coverage else 0
        return self.book is not None, not self.problems, enforced - len(self.problems), enforced


def examine(answer: Answer, prose: Prose, now: datetime) -> Attempt:
    source, questions = _marked(answer.book), [*_questions(answer, prose)]
    try:
        book = parse_book(source)
    except BookError as error:
        return Attempt(source, [_at(source, each.line, each.message) for each in error.mistakes], questions)
    coverage = coverage_of(book, prose)
    problems = [
        *(_at(source, each.line, each.message) for each in book.warnings),
        *(f"{each.kind.replace('_', ' ')}: {each.message}" for each in prove(book, now).findings),
        *_unsourced(book, prose),
        *coverage.uncounted,
    ]
    return Attempt(source, list(dict.fromkeys(problems)), questions, book, coverage)


def _marked(written: str) -> str:
    """The mark comes first, so any other that the model gives is a second one, which does not load."""
    lines = written.replace("\r\n", "\n").strip("\ufeff\n").split("\n")
    own = "\n".join(line for line in lines if line not in MARK.splitlines())
    return f"{MARK}{_NOT_THE_MODELS.sub('', own).rstrip()}\n"


def _at(source: str, line: int, message: str) -> str:
    """A model cannot count lines, so it is shown the one that is meant."""
    shown = "".join(source.split("\n")[line - 1 : line]).strip()
    return f"line {line} ({shown[:100]}): {message}"


def _unsourced(book: Book, prose: Prose) -> Iterator[str]:
    for rule in (*book.rules, *book.statements.values()):
        if not rule.sources:
            yield f"{rule.id} has no source; quote the sentence that it comes from"
    for rule, source in citations(book):
        if source.file != prose.name:
            yield f"the file of {rule.id}'s source must be {prose.name}"
        elif problem := misquoted(rule.id, source, prose):
            yield problem
    document = parse_document(book.source, Report(book.file))
    keys = [key for key in _UNSOURCED_KEYS if document[key]] + [
        "next" for act in book.acts.values() if act.next
    ]
    for key in keys:
        yield f'"{key}" says things that have no source; remove it, and use a statement or a notice'


def _questions(answer: Answer, prose: Prose) -> Iterator[OpenQuestion]:
    """Its quote only places a question, and is never shown."""
    for each in answer.questions[:MAX_QUESTIONS]:
        place = next(iter(prose.places_of(each.quote)), ())
        if question := " ".join(each.question.split())[:LONGEST_QUESTION]:
            yield OpenQuestion(place[0].number if place else None, question, "model")
