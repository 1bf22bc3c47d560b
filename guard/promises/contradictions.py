"""The sentences of an article that the book contradicts, each with a case that shows it."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from guard.passage import Passage
from guard.promises.passage_assertions import assertions_in
from policy.analysis.refuting import Refutation, Refuter
from policy.analysis.search import PATIENCE, GaveUp
from policy.book import Book


@dataclass(frozen=True, slots=True)
class Contradiction:
    sentence: str
    act: str
    rules: tuple[str, ...]
    message: str
    example: dict[str, Any]
    """A line for `owed decide --batch`."""


class Contradictions:
    def __init__(self, book: Book, at: datetime, patience: float = PATIENCE) -> None:
        self._book, self._refuter = book, Refuter(book, at, patience)
        # A help centre says the same thing many times over.
        self._known: dict[str, Refutation | None] = {}
        self.undecided: list[str] = []
        """A warning for each sentence on which the solver gave up."""

    def of(self, passage: Passage) -> list[Contradiction]:
        """At most one for each sentence and act."""
        found: dict[tuple[str, str], Contradiction] = {}
        for said in assertions_in(self._book, passage.title, passage.heading, passage.text):
            key, says = repr(replace(said, sentence="")), f'{passage.file} says "{said.sentence}"'
            try:
                if key not in self._known:
                    self._known[key] = self._refuter.refute(said)
            except GaveUp as error:
                self._known[key] = None
                self.undecided.append(f"{says}, and it is not known whether the book agrees: {error}")
            if case := self._known[key]:
                shown = Contradiction(
                    said.sentence, said.act, case.rules, f"{says}; {case.message}", case.example
                )
                found.setdefault((said.sentence, said.act), shown)
        return list(found.values())
