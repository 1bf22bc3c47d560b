"""The records as the author has edited them, and as the customer whom they picked owns them.

Their source is never written to.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from adapters.text import clean
from bot.ports import Records
from bot.records import Fields, key_of
from policy import Book, InputError, read_record
from policy.language.types import Type, declared
from policy.mistakes import quoted, unknown
from policy.record import DOUBTS, ZONELESS, owners_of


class EditedRecords:
    def __init__(self, source: Callable[[], Records], visitor: str) -> None:
        self._source, self._visitor = source, visitor
        self.stands_for = visitor
        """The visitor owns whatever this identity does."""
        self.edits: dict[str, dict[str, Any]] = {}
        """By reference, the facts that differ from the source's."""

    async def edit(self, book: Book, reference: str, facts: Mapping[str, Any]) -> dict[str, Any]:
        """`facts` take the place of any earlier edit. Returns those whose value has changed."""
        if (fields := await self._source().find(reference)) is None:
            raise InputError(f"there is no record {quoted(reference)}")
        for name in facts.keys() - book.facts.keys():
            raise InputError(unknown("fact", name, book.facts))
        facts = {name: _cleaned(each) for name, each in facts.items()}
        before, original = given(book, self._edited(fields)), given(book, fields)
        after = read_record(book, _with(fields, facts)).given
        self.edits[key_of(fields)] = {name: after[name] for name in facts if after[name] != original[name]}
        return {name: after.get(name) for name in book.facts if after.get(name) != before[name]}

    async def find(self, reference: str) -> Fields | None:
        found = await self._source().find(reference)
        return found and self._edited(found)

    async def owned_by(self, identity: str) -> Sequence[Fields]:
        identity = self.stands_for if identity == self._visitor else identity
        return [*map(self._edited, await self._source().owned_by(identity))]

    async def account(self, account: str) -> Fields | None:
        return await self._source().account(account)

    async def rows(self, lookup: str, key: str | None) -> Sequence[Fields]:
        return await self._source().rows(lookup, key)

    def _edited(self, fields: Fields) -> Fields:
        if self.stands_for in (owners := owners_of(fields)):
            fields = {**fields, "owners": [*owners, self._visitor]}
        return _with(fields, self.edits.get(key_of(fields), {}))


def given(book: Book, fields: Fields) -> dict[str, Any]:
    """Each of the book's facts, as a form shows it."""
    return {name: declared(type_, fields.get(name)) for name, type_ in book.facts.items()}


def form_of(type_: Type) -> dict[str, Any]:
    """What a page needs to draw a field of this type."""
    parts = dict.fromkeys(type_.options, type_.of) if type_.of else type_.fields
    return {
        "kind": type_.kind,
        "options": type_.options,
        "parts": {name: form_of(each) for name, each in parts.items() if each},
    }


def _with(fields: Fields, facts: Mapping[str, Any]) -> Fields:
    still_open = {
        kind: {name: each for name, each in fields[kind].items() if name not in facts}
        for kind in (DOUBTS, ZONELESS)
        if kind in fields
    }
    return {**fields, **facts, **still_open}


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _cleaned(each) for name, each in value.items()}
    if isinstance(value, list):
        return [*map(_cleaned, value)]
    return (clean(value).strip() or None) if isinstance(value, str) else value
