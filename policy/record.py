"""One record of the system of record, read by a book's types."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from policy.book import ACCOUNT, Book
from policy.data import DATA, NO_DATA, Data
from policy.language.types import declared, read_value
from policy.mistakes import InputError, quoted

FAULT = "#fault"
"""Where a source says why it could not read a record. No fact can have this name."""
DOUBTS = "#doubts"
"""Where a source says, for each fact that it leaves open, why that is and which setting settles it."""
ZONELESS = "#zoneless"
"""Where a source gives the facts whose times have no zone. Among the facts themselves, those are unknown."""
_OF_AN_ACCOUNT = re.compile(r"ACCOUNT:((?:[0-9A-F]{2})+)")


@dataclass(frozen=True, slots=True)
class Record:
    reference: str
    label: str
    owners: frozenset[str]
    proof: str | None = field(repr=False)
    facts: Mapping[str, Any]
    """In their inner form."""
    given: Mapping[str, Any] = field(repr=False)
    """The facts as the source gave them, and nothing else: what the log keeps."""
    doubts: Mapping[str, str] = field(default_factory=dict, repr=False)
    zoneless: Mapping[str, Any] = field(default_factory=dict, repr=False)
    data: Data = field(default=NO_DATA, repr=False, compare=False)

    @property
    def is_account(self) -> bool:
        """It has no facts, and stands for the customer's account where an act or an answer is about that."""
        return account_in(self.reference) is not None


def account_reference(account: str) -> str:
    """What an account's commitments are kept under. It is in hex, since a reference has no case."""
    return f"ACCOUNT:{account.encode().hex().upper()}"


def account_in(reference: str) -> str | None:
    found = _OF_AN_ACCOUNT.fullmatch(reference)
    return found and bytes.fromhex(found[1]).decode(errors="replace")


def account_fields(account: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The account as a record, so that it has a ledger as any other."""
    own = {"reference": account_reference(account), "owners": [f"account:{account}"], DATA: Data(given)}
    # A source's own marks, such as that it is stale, keep their names.
    return {name if name.startswith("#") else f"{ACCOUNT}.{name}": each for name, each in given.items()} | own


def read_record(book: Book, fields: Mapping[str, Any]) -> Record:
    """A fact that is absent, null or blank is unknown. One of the wrong type is an `InputError`."""
    if FAULT in fields:
        raise InputError(fields[FAULT])
    reference = str(fields.get("reference") or "").strip()
    try:
        facts = {
            name: read_value(type_, fields.get(name), name, book.conventions)
            for name, type_ in book.facts.items()
        }
        doubts, zoneless = (_by_fact(book, fields.get(each)) for each in (DOUBTS, ZONELESS))
        for name, given in zoneless.items():
            read_value(book.facts[name], given, name, book.conventions)
    except InputError as error:
        raise InputError(f"record {quoted(reference)}: {error}") from None
    proof = fields.get(book.record.proof) if book.record.proof else None
    return Record(
        reference,
        str(fields.get(book.record.label or "reference") or reference),
        owners_of(fields),
        None if proof is None else str(proof),
        facts,
        {name: declared(type_, fields[name]) for name, type_ in book.facts.items() if name in fields},
        doubts,
        zoneless,
        data if isinstance(data := fields.get(DATA), Data) else NO_DATA,
    )


def _by_fact(book: Book, given: object) -> dict[str, Any]:
    return (
        {name: each for name, each in given.items() if name in book.facts} if isinstance(given, dict) else {}
    )


def with_facts(book: Book, record: Record, given: Mapping[str, Any]) -> Record:
    """With these in place of its own. Those that the book does not have are passed over."""
    if account := {name: given[key] for name in book.account if (key := f"{ACCOUNT}.{name}") in given}:
        record = replace(
            record, data=replace(record.data, account={**(record.data.account or {}), **account})
        )
    given = {name: each for name, each in given.items() if name in book.facts}
    facts = {name: read_value(book.facts[name], each, name, book.conventions) for name, each in given.items()}
    return replace(
        record,
        facts={**record.facts, **facts},
        given={**record.given, **{name: declared(book.facts[name], each) for name, each in given.items()}},
        zoneless={name: each for name, each in record.zoneless.items() if name not in given},
    )


def owners_of(fields: Mapping[str, Any]) -> frozenset[str]:
    owners = fields.get("owners") or []
    return frozenset(
        str(owner).strip() for owner in (owners if isinstance(owners, list | tuple) else [owners])
    )
