"""The arguments and flags that several commands take."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from policy import Book, InputError, load_book
from policy.mistakes import quoted
from policy.types import DATETIME, read_value

BookName = Annotated[str, typer.Argument(metavar="BOOK", help="A shipped book's name, or a book's folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
RecordsPath = Annotated[
    Path | None, typer.Option("--records", metavar="FILE", help="Records, in place of the book's samples.")
]
At = Annotated[
    str | None,
    typer.Option("--at", metavar="ISO_TIME", help="The time now. With no offset, on the book's clocks."),
]


def open_book(name: str) -> Book:
    book = load_book(name)
    for warning in book.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return book


def read_time(book: Book, text: str) -> datetime:
    """A date alone is the start of that day."""
    try:
        given = datetime.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"{quoted(text)} is not a time such as 2026-12-01T09:30:00-05:00") from None
    return book.conventions.local(read_value(DATETIME, given, "the time", book.conventions))
