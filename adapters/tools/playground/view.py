"""All that the page shows one visitor."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

from adapters.tools.playground.customers import customers_of
from adapters.tools.playground.desk_pane import DeskPane
from adapters.tools.playground.edits import form_of, given
from adapters.tools.playground.open_book import OpenBook
from adapters.tools.playground.rehearsal import Rehearsal
from bot.records import RecordsDown, key_of, owned
from policy.record import FAULT

MAX_RECORDS = 100
MAX_SUGGESTIONS = 6


async def view_of(rehearsal: Rehearsal) -> dict[str, Any]:
    setup, book = rehearsal.setup, rehearsal.book
    customers = customers_of(setup.open_book.current.listed, setup.customer)
    examples = (each.examples.get(book.languages[0], ()) for each in book.requests.values())
    return {
        "revision": rehearsal.revision,
        "book": _book(setup.open_book),
        "model": setup.parts.chat and setup.parts.settings.owed_model,
        "customers": [
            {"label": label, "is_chosen": each == rehearsal.customer, **each._asdict()}
            for each, label in ({rehearsal.customer: rehearsal.customer.name} | customers).items()
        ],
        "clock": {
            "now": rehearsal.clock().astimezone(book.conventions.zone).isoformat(timespec="seconds"),
            "zone": str(book.conventions.zone),
            "is_moved": rehearsal.moved_to is not None,
        },
        "suggestions": [each[0] for each in examples if each][:MAX_SUGGESTIONS],
        "form": {name: form_of(type_) for name, type_ in book.facts.items()},
        "records": await _records(rehearsal),
        "turns": rehearsal.whys,
        "mails": [*map(asdict, rehearsal.mailbox.mails)],
        "desk": await DeskPane(rehearsal).shown(),
    }


def _book(open_book: OpenBook) -> dict[str, Any]:
    book = open_book.current.book
    return {
        **book.identity,
        "file": book.file,
        "text": open_book.text,
        "status": open_book.status,
        "problems": [*map(asdict, open_book.problems)],
        "proved": open_book.proved,
    }


async def _records(rehearsal: Rehearsal) -> list[dict[str, Any]]:
    """The customer's own come first."""
    book, account, edits = rehearsal.book, rehearsal.customer.account, rehearsal.records.edits
    own = {}
    with suppress(RecordsDown):
        own = await owned(rehearsal.records, [rehearsal.person, *[f"account:{account}"] * bool(account)])
    listed = rehearsal.setup.open_book.current.listed.readable[:MAX_RECORDS]
    others = {key_of(each): {**each, **edits.get(key_of(each), {})} for each in listed}
    secrets = [*filter(None, (book.record.proof, book.record.email))]
    return [
        {
            "reference": key,
            "is_theirs": key in own,
            "proofs": {name: fields.get(name) for name in secrets},
            "facts": given(book, fields),
            "edited": [*edits.get(key, ())],
        }
        for key, fields in (own | others | own).items()
        if FAULT not in fields
    ]
