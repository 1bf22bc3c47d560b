"""Each passage that needs a person's word, with its state and whatever the book says against it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from adapters.articles.approvals import read_rulings
from adapters.articles.folder import FOLDER, read_articles
from guard.promises.approval import Approval, approvals_of
from guard.promises.contradictions import Contradiction, Contradictions
from policy import Book


@dataclass(frozen=True, slots=True)
class Checked:
    approval: Approval
    contradictions: list[Contradiction]

    @property
    def rules_against(self) -> tuple[str, ...]:
        return tuple(sorted({rule for each in self.contradictions for rule in each.rules or (each.act,)}))

    @property
    def misleads(self) -> bool:
        """The bot quotes it against a rule."""
        return bool(self.contradictions) and self.approval.is_quotable

    @property
    def is_overruled(self) -> bool:
        """Whoever approved it had been shown each of those rules."""
        ruling = self.approval.ruling
        return self.misleads and ruling is not None and {*self.rules_against} <= {*ruling.despite}

    def as_json(self) -> dict[str, Any]:
        approval, passage, ruling = self.approval, self.approval.passage, self.approval.ruling
        return {
            "passage": passage.digest,
            "file": passage.file,
            "line": passage.line,
            "heading": passage.heading,
            "state": approval.state,
            "quotable": approval.is_quotable,
            "acts": list(approval.topics.acts),
            "promise": approval.topics.promise or None,
            "by": ruling and ruling.by,
            "at": ruling and ruling.at,
            "changed": approval.changed or None,
            "contradictions": [asdict(each) for each in self.contradictions],
        }


def approvals_beside(book: Book) -> list[Approval]:
    """Of every passage in the book's folder. An `InputError` names the file that cannot be used."""
    passages = read_articles(book.folder / FOLDER) if book.folder else ()
    return approvals_of(book, passages, read_rulings(book))


def check_passages(
    book: Book, approvals: Iterable[Approval], at: datetime, patience: float
) -> tuple[list[Checked], list[str]]:
    """With a warning for each sentence that the solver could not settle."""
    finder = Contradictions(book, at, patience)
    checked = [Checked(each, finder.of(each.passage) if each.topics.acts else []) for each in approvals]
    return checked, finder.undecided
