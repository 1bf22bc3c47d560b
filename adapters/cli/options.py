"""The arguments and flags that several commands take."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from policy import Book, load_book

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
        print(f"warning: {warning}", file=sys.stderr)
    return book
