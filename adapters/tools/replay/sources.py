"""The records, accounts and lookups as a transcript's turn leaves them: changed, or down."""

from collections.abc import Iterator, Sequence

from adapters.records import RecordFile
from adapters.records.row_index import RowIndex
from adapters.records.tables import ACCOUNT_KEY, no_source
from bot.records import Fields, RecordsDown, key_of
from policy import Book, InputError
from policy.book import ACCOUNT
from policy.load.document import Node
from policy.mistakes import unknown
from policy.record import DOUBTS, ZONELESS

DOWN, GONE = "down", "gone"


def tables_in(node: Node) -> dict[str, Node]:
    """What a transcript, or one of its turns, says of the accounts and of each lookup."""
    return ({ACCOUNT: node["accounts"]} if node["accounts"] else {}) | dict(node["lookups"].entries)


def changed(book: Book, records: RecordFile, turn: Node) -> RecordFile:
    """With the facts and rows that a turn gives."""
    changes = {}
    for name, node in turn["records"].entries.items():
        if (fields := records.get(name)) is None:
            raise InputError(unknown("record", name.upper(), records.by_reference))
        facts = node.plain()
        still_open = {
            kind: {fact: each for fact, each in fields[kind].items() if fact not in facts}
            for kind in (DOUBTS, ZONELESS)
            if kind in fields
        }
        changes[key_of(fields)] = {**fields, **facts, **still_open}
    tables = {
        name: RowIndex.of(book, name, _changed_rows(book, records, name, node))
        for name, node in tables_in(turn).items()
        if node.entries
    }
    if not (changes or tables):
        return records
    result = RecordFile((records.by_reference | changes).values())
    result.tables = records.tables | tables
    return result


def _changed_rows(book: Book, records: RecordFile, table: str, node: Node) -> Iterator[Fields]:
    if table not in records.tables:
        raise InputError(no_source(table))
    key = ACCOUNT_KEY if table == ACCOUNT else book.lookups[table].type.key or ""
    rows = [
        row for each in records.tables[table].by_key.values() if not isinstance(each, str) for row in each
    ]
    keys = dict.fromkeys(str(row[key]) for row in rows)
    for name in node.entries.keys() - keys:
        raise InputError(unknown("account" if table == ACCOUNT else f"row of {table}:", name, keys))
    for row in rows:
        change = node.entries.get(str(row[key]))
        if change is None or change.entries:
            yield {**row, **(change.plain() if change else {})}


class Outages:
    """The sources, less those that a turn says are down. With the records go all the others."""

    def __init__(self, records: RecordFile, turn: Node) -> None:
        self._records, self._turn = records, turn

    async def find(self, reference: str) -> Fields | None:
        return await self._unless().find(reference)

    async def owned_by(self, identity: str) -> Sequence[Fields]:
        return await self._unless().owned_by(identity)

    async def account(self, account: str) -> Fields | None:
        return await self._unless(self._turn["accounts"]).account(account)

    async def rows(self, lookup: str, key: str | None) -> Sequence[Fields]:
        lookups = self._turn["lookups"]
        return await self._unless(lookups, lookups[lookup]).rows(lookup, key)

    def _unless(self, *nodes: Node) -> RecordFile:
        if any(each.text for each in (self._turn["records"], *nodes)):
            raise RecordsDown("the transcript says so")
        return self._records
