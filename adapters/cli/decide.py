"""`owed decide`: one decision with its reasons, or one for each line of a file."""

import json

import typer

from adapters.cli.options import (
    AccountId,
    AsJson,
    At,
    Batch,
    BookName,
    DataFolder,
    Granted,
    Plan,
    RecordsPath,
    Reference,
    RequestName,
    Say,
)
from adapters.printing import printable


def decide(
    book_name: BookName,
    request: RequestName = None,
    record: Reference = None,
    plan: Plan = "",
    say: Say = None,
    granted: Granted = "",
    batch: Batch = None,
    records_path: RecordsPath = None,
    data: DataFolder = None,
    account: AccountId = None,
    at: At = None,
    as_json: AsJson = False,
) -> None:
    """Decide what is owed, and give the reasons."""
    from adapters.cli.situation import Situations

    with Situations(book_name, records_path, data, at) as situations:
        line = situations.from_flags(request, record, plan, say, granted, account, batch)
        if batch is not None:
            raise typer.Exit(situations.answer_each(batch, lambda each: situations.decide(each).as_json()))
        print(
            json.dumps(situations.decide(line).as_json())
            if as_json
            else printable(situations.explained(line))
        )
