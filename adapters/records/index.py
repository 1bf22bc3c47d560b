"""Records in memory, by reference and by owner, with any accounts and lookups."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from adapters.records.mapping.survey import Survey
from adapters.records.row_index import RowIndex
from adapters.records.tables import ACCOUNT_KEY, no_source
from bot.records import Fields, RecordsDown, key_of, loosely, meant_by
from policy import Book, InputError
from policy.book import ACCOUNT
from policy.mistakes import quoted, unknown
from policy.record import FAULT, owners_of


class RecordFile:
    def __init__(
        self,
        records: Iterable[Fields],
        name: str = "records",
        warnings: Sequence[str] = (),
        survey: Survey | None = None,
        *,
        accounts: Iterable[Fields] | None = None,
        lookups: Mapping[str, Iterable[Fields]] | None = None,
        book: Book | None = None,
    ) -> None:
        """`lookups` need the `book`, which says by which field each is asked."""
        self.tables: dict[str, RowIndex] = {}
        if accounts is not None:
            self.tables[ACCOUNT] = RowIndex(ACCOUNT, accounts, ACCOUNT_KEY, ACCOUNT_KEY)
        for lookup, rows in (lookups or {}).items():
            if book is None or lookup not in book.lookups:
                raise InputError(unknown("lookup", lookup, book.lookups if book else ()))
            self.tables[lookup] = RowIndex.of(book, lookup, rows)
        self.survey = survey or Survey()
        self.by_reference: dict[str, Fields] = {}
        self._by_owner: dict[str, list[str]] = defaultdict(list)
        self._by_bare: dict[str, list[str]] = defaultdict(list)
        """The references that have a "#" or leading zeros, by what is left without them."""
        for position, fields in enumerate(records, 1):
            if not isinstance(fields, dict) or not str(fields.get("reference") or "").strip():
                raise InputError(f'{name}: entry {position} should be an object with a "reference"')
            if self.by_reference.setdefault(key_of(fields), fields) is not fields:
                raise InputError(f"{name}: two records have the reference {quoted(fields['reference'])}")
            if (bare := loosely(key_of(fields))) != key_of(fields):
                self._by_bare[bare].append(key_of(fields))
            for owner in owners_of(fields):
                self._by_owner[owner].append(key_of(fields))
        self.warnings = [*warnings, *(each[FAULT] for each in self.by_reference.values() if FAULT in each)]

    @property
    def readable(self) -> list[Fields]:
        return [each for each in self.by_reference.values() if FAULT not in each]

    def get(self, reference: str) -> Fields | None:
        bare = loosely(reference)
        alike = [each for each in (bare, *self._by_bare.get(bare, ())) if each in self.by_reference]
        return self.by_reference.get(meant_by(reference, alike) or "")

    async def find(self, reference: str) -> Fields | None:
        return self.get(reference)

    async def owned_by(self, identity: str) -> Sequence[Fields]:
        return [self.by_reference[each] for each in self._by_owner.get(identity, ())]

    async def account(self, account: str) -> Fields | None:
        return next(iter(self._rows(ACCOUNT, account)), None)

    async def rows(self, lookup: str, key: str | None) -> Sequence[Fields]:
        return self._rows(lookup, key)

    def held(self, lookup: str, key: str | None) -> Sequence[Fields] | None:
        """None where `rows` would be down."""
        try:
            return self._rows(lookup, key)
        except RecordsDown:
            return None

    def _rows(self, lookup: str, key: str | None) -> Sequence[Fields]:
        if lookup not in self.tables:
            raise RecordsDown(no_source(lookup))
        return self.tables[lookup].rows(key)
