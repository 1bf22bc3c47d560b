"""What is owed: books, and the evaluator. The names below are the public API."""

from policy.book import Book
from policy.decision import Decision, Lapse
from policy.evaluator import decide
from policy.loading import load_book, parse_book
from policy.mistakes import BookError, InputError
from policy.record import Record, read_record
from policy.timeline import PlanError
from policy.types import Money

__all__ = [
    "Book",
    "BookError",
    "Decision",
    "InputError",
    "Lapse",
    "Money",
    "PlanError",
    "Record",
    "decide",
    "load_book",
    "parse_book",
    "read_record",
]
