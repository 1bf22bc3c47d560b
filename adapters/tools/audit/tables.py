"""The account and the lookups' rows that a conversation was decided on, disguised, for its transcript."""

from collections.abc import Iterator
from typing import Any

from adapters.redis.log import Entry
from adapters.tools.audit.disguise import Disguise
from policy import Book
from policy.book import ACCOUNT

ACCOUNT_ID = "example"


class Tables:
    def __init__(self, book: Book, disguise: Disguise) -> None:
        self._book, self._disguise = book, disguise
        self._first: dict[tuple[str, str], dict[str, Any]] = {}
        """By its table and its key, each row as it was first seen. The account is one."""
        self._latest: dict[tuple[str, str], dict[str, Any]] = {}

    def learn(self, entry: Entry) -> None:
        for place, row in self._rows(entry):
            self._first[place] = self._latest[place] = row | self._first.get(place, {})

    def changes(self, entry: Entry) -> dict[str, Any]:
        """A turn's `accounts` and `lookups`."""
        changed: dict[str, dict[str, Any]] = {}
        for (table, key), row in self._rows(entry):
            latest = self._latest[table, key]
            if fields := {name: each for name, each in row.items() if latest.get(name) != each}:
                self._latest[table, key] = latest | fields
                changed.setdefault(table, {})[key] = fields
        keys = {"accounts": changed.pop(ACCOUNT, None), "lookups": changed}
        return {key: each for key, each in keys.items() if each}

    def at_first(self, *, is_linked: bool) -> dict[str, Any]:
        """The transcript's `account`, `accounts` and `lookups`."""
        lookups: dict[str, list[Any]] = {}
        for (table, _), row in self._first.items():
            lookups.setdefault(table, []).append(row)
        account = {"id": ACCOUNT_ID, **lookups.pop(ACCOUNT, [{}])[0]}
        linked = {"account": ACCOUNT_ID, "accounts": [account]} if is_linked and self._book.account else {}
        return linked | ({"lookups": lookups} if lookups else {})

    def _rows(self, entry: Entry) -> Iterator[tuple[tuple[str, str], dict[str, Any]]]:
        book, disguise = self._book, self._disguise
        # A replayed commitment sets the account's facts again.
        lagging = entry.get("lagging", {}).get(ACCOUNT, {})
        for given in (*entry.get("inputs", ()), entry.get("data", {})):
            if facts := given.get("account"):
                shown = {name: lagging.get(f"{ACCOUNT}.{name}", each) for name, each in facts.items()}
                yield (ACCOUNT, ACCOUNT_ID), disguise.fields(book.account, shown)
            for name, table in given.get("lookups", {}).items():
                if name in book.lookups:
                    rows = (
                        [row for each in table.values() for row in each] if isinstance(table, dict) else table
                    )
                    type_ = book.lookups[name].type
                    yield from (((name, row[type_.key]), row) for row in disguise.value(type_, rows))
