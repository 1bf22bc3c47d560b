"""The arguments and flags that several commands take."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.printing import printable
from policy import Book, load_book

if TYPE_CHECKING:
    from bot.records import Fields

BookName = Annotated[str, typer.Argument(metavar="BOOK", help="A shipped book's name, or a book's folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
RecordsPath = Annotated[
    Path | None, typer.Option("--records", metavar="FILE", help="Records, in place of the book's samples.")
]
At = Annotated[
    str | None,
    typer.Option("--at", metavar="ISO_TIME", help="The time now. With no offset, on the book's clocks."),
]
OtherBook = Annotated[str | None, typer.Option("--book", metavar="BOOK", help="Try this book instead.")]
Html = Annotated[Path | None, typer.Option("--html", metavar="FILE", help="Write a report, as one page.")]


def open_book(name: str) -> Book:
    book = load_book(name)
    for warning in book.warnings:
        warn(str(warning))
    return book


def warn(warning: str) -> None:
    print(printable(f"warning: {warning}"), file=sys.stderr)


def readable_records(book: Book, path: Path | None) -> list["Fields"]:
    """All of a file's, or of the book's samples, with a warning for each that is not."""
    from adapters.records import open_records
    from adapters.records.source import first_few, layout_of
    from adapters.settings import read_settings

    records = open_records(book, path, layout_of(read_settings()))
    for warning in first_few(records.warnings):
        warn(warning)
    return records.readable
