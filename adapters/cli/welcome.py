"""What `owed chat` prints before its first prompt."""

import shlex
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from adapters.records import open_records
from bot.records import Fields, key_of
from policy import Book
from policy.record import owners_of

MAX_LISTED = 8


def welcome(
    book: Book, account: str | None, own: Sequence[Fields], samples_at: datetime | None
) -> Iterator[str]:
    """`samples_at` is the time now, if the records are the book's samples."""
    yield f"Owed, with the {book.name} book. /new starts afresh, and Ctrl-D ends."
    if account:
        yield f"You are linked to the account {account}."
    if own:
        yield f"Your records: {', '.join(str(each['reference']) for each in own[:MAX_LISTED])}"
    keys = set(map(key_of, own))
    fresh = _following_the_clock(book, samples_at) if samples_at else []
    if tries := [*filter(None, (_how_to_try(each, is_own=key_of(each) in keys) for each in fresh))]:
        yield f"Try {' or '.join(tries[:MAX_LISTED])}, whose dates follow the clock."


def _following_the_clock(book: Book, now: datetime) -> list[Fields]:
    today, earlier = (open_records(book, now=each).by_reference for each in (now, now - timedelta(days=2)))
    return [fields for key, fields in today.items() if fields != earlier[key]]


def _how_to_try(fields: Fields, *, is_own: bool) -> str:
    if is_own:
        return str(fields["reference"])
    names = (
        each.removeprefix("terminal:") for each in sorted(owners_of(fields)) if each.startswith("terminal:")
    )
    return next((f"{fields['reference']} (with --as {shlex.quote(each)})" for each in names), "")
