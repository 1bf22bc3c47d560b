"""`owed decide`: one decision, with its reasons."""

import json
from datetime import UTC, datetime

import policy
from adapters.cli.options import BookName
from adapters.records import open_records


def decide(book_name: BookName, request: str, record: str = "") -> None:
    """Decide one request, and give the reasons."""
    book = policy.load_book(book_name)
    fields = open_records(book).get(record)
    found = policy.read_record(book, fields) if fields else None
    print(json.dumps(policy.decide(book, request, found, at=datetime.now(UTC)).as_json()))
