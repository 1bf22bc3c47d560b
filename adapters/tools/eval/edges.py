"""Transcripts for both sides of each rule's edges. The book's evaluator gives what they expect."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any

from adapters.records.inventing import references_for
from adapters.records.tables import ACCOUNT_KEY
from adapters.tools.eval.edge_turns import turns_for
from adapters.tools.replay.recording import book_from, moment
from adapters.tools.replay.transcript import NEW
from adapters.tools.replay.writing import dumped, styled
from policy import Book
from policy.analysis.edges import edges
from policy.analysis.example import Example
from policy.book import Request
from policy.record import account_reference

_ACCOUNT = "account1"


def edge_transcripts(book: Book, at: datetime, folder: Path) -> Iterator[tuple[Path, str]]:
    """One for each rule, with its path in `folder`.

    A transcript has one linked account and one set of lookups, so with those there is one for each side.
    """
    for rule_id, group in groupby(
        sorted(edges(book, at), key=lambda edge: edge.rule.id), lambda edge: edge.rule.id
    ):
        found = list(group)
        sides = {
            repr(each): (edge.request, each) for edge in found for each in (edge.inside, edge.outside) if each
        }
        stem = "".join(each if each.isalnum() else "-" for each in rule_id)
        moved = ", ".join(dict.fromkeys(edge.moved for edge in found))
        parts = [[each] for each in sides.values()] if book.account or book.lookups else [[*sides.values()]]
        for number, part in enumerate(parts, 1):
            path = folder / (f"{stem}.{number}.yaml" if number > 1 else f"{stem}.yaml")
            head = {"format": 1, "name": f"{rule_id}: {moved or 'always'}", "book": book_from(book, path)}
            document = head | {"at": moment(at, book)} | _scenarios(book, part)
            yield path, dumped(styled({key: each for key, each in document.items() if each}))


def _scenarios(book: Book, sides: list[tuple[Request, Example]]) -> dict[str, Any]:
    document: dict[str, Any] = {"records": [], "commitments": [], "turns": []}
    for number, ((request, given), reference) in enumerate(zip(sides, references_for(book), strict=False), 1):
        name, example = f"customer{number}", replace(given, lookups=_as_tables(book, given.lookups))
        owner = f"account:{_ACCOUNT}" if book.account else f"terminal:{name}"
        document["records"].append({"reference": reference, "owners": [owner], **example.facts})
        document["commitments"] += [
            {"record": account_reference(_ACCOUNT) if book.acts[act].on_account else reference, "act": act}
            for act in example.granted
        ]
        if book.account:
            accounts = [{ACCOUNT_KEY: _ACCOUNT, **example.account}]
            document = {"as": name, "account": _ACCOUNT, "accounts": accounts} | document
        document = {"lookups": example.lookups} | document
        turns = [{"as": name, **turn} for turn in turns_for(book, request, example, reference)]
        if number > 1:
            document["turns"].append({"customer": NEW})
        document["turns"] += [{"at": moment(example.at, book), **turns[0]}, *turns[1:]]
    return document


def _as_tables(book: Book, lookups: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Each as one list, whose rows say under which key they are found."""
    return {
        name: [row | {each.by: key} for key, rows in lookups.get(name, {}).items() for row in rows]
        if each.by
        else lookups.get(name, [])
        for name, each in book.lookups.items()
    }
