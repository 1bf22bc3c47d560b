"""Opens a command's book and records, and passes their warnings on."""

from pathlib import Path
from typing import TYPE_CHECKING

from adapters.printing import warn
from policy import Book, load_book

if TYPE_CHECKING:
    from bot.records import Fields


def open_book(name: str) -> Book:
    book = load_book(name)
    for warning in book.warnings:
        warn(str(warning))
    return book


def readable_records(book: Book, path: Path | None) -> list["Fields"]:
    """All of a file's, or of the book's samples, with a warning for each that is not.

    Each has its owner's account and the lookups, where a folder or the samples hold them.
    """
    from adapters.records import open_records
    from adapters.records.linked import linked
    from adapters.records.source import first_few, layout_of
    from adapters.settings import read_settings

    records = open_records(book, path, layout_of(read_settings()))
    for warning in first_few(records.warnings):
        warn(warning)
    return linked(records)
