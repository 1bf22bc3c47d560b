"""The arguments and flags that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.completion import books, requests

BookName = Annotated[
    str,
    typer.Argument(metavar="BOOK", autocompletion=books, help="A shipped book's name, or a book's folder."),
]
OtherBook = Annotated[
    str | None, typer.Option("--book", metavar="BOOK", autocompletion=books, help="Try this book instead.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
RecordsPath = Annotated[
    Path | None, typer.Option("--records", metavar="FILE", help="Records, in place of the book's samples.")
]
DataFolder = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="A folder with files of records, accounts and each lookup."),
]
AccountId = Annotated[str | None, typer.Option("--account", metavar="ID", help="The customer's account.")]
At = Annotated[
    str | None,
    typer.Option("--at", metavar="ISO_TIME", help="The time now. With no offset, on the book's clocks."),
]
Html = Annotated[Path | None, typer.Option("--html", metavar="FILE", help="Write a report, as one page.")]
Patience = Annotated[
    float, typer.Option(metavar="SECONDS", min=0.001, help="The solver's time for one question.")
]

# A situation, for `decide` and `review`.
RequestName = Annotated[
    str | None, typer.Argument(metavar="REQUEST", autocompletion=requests, help="One of the book's requests.")
]
Reference = Annotated[str | None, typer.Option("--record", metavar="REF", help="The record's reference.")]
Plan = Annotated[str, typer.Option(metavar="STEPS", help="Events and waits, such as board,+2h,fly.")]
Say = Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="A claim, a choice or the item.")]
Granted = Annotated[str, typer.Option(metavar="ACTS", help="Acts already granted on the record.")]
Batch = Annotated[Path | None, typer.Option(metavar="FILE", help="JSON Lines, or - for standard input.")]

# A part of the log, for `audit` and `gaps`.
Since = Annotated[str | None, typer.Option(metavar="DATE", help="Or a time. With no offset, in UTC.")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="The last day, or a time.")]
