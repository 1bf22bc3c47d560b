"""Records from a JSON file: a list of objects."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from os import PathLike
from pathlib import Path

from bot.records import Fields
from policy import Book, InputError
from policy.mistakes import quoted
from policy.record import owners_of


class RecordFile:
    def __init__(self, records: Iterable[Fields], name: str = "records") -> None:
        self.by_reference: dict[str, Fields] = {}
        self._by_owner: dict[str, list[Fields]] = defaultdict(list)
        for position, fields in enumerate(records, 1):
            if not isinstance(fields, dict) or not str(fields.get("reference") or "").strip():
                raise InputError(f'{name}: entry {position} should be an object with a "reference"')
            reference = str(fields["reference"])
            if self.by_reference.setdefault(_key(reference), fields) is not fields:
                raise InputError(f"{name}: two records have the reference {quoted(reference)}")
            for owner in owners_of(fields):
                self._by_owner[owner].append(fields)

    def get(self, reference: str) -> Fields | None:
        return self.by_reference.get(_key(reference))

    async def find(self, reference: str) -> Fields | None:
        return self.get(reference)

    async def owned_by(self, person: str) -> Sequence[Fields]:
        return self._by_owner.get(person, ())


def _key(reference: str) -> str:
    return reference.strip().upper()


def open_records(book: Book, source: str | PathLike[str] | None = None) -> RecordFile:
    """With no source, the book's samples, if it has any."""
    if source is None:
        samples = book.folder and book.folder / "records.json"
        return open_records(book, samples) if samples and samples.exists() else RecordFile([])
    try:
        records = json.loads(Path(source).read_bytes(), parse_float=Decimal)
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{source}:{error.lineno}: this is not JSON: {error.msg}") from None
    except UnicodeDecodeError:
        raise InputError(f"{source}: this is not UTF-8 text; save it again as UTF-8") from None
    except (ValueError, RecursionError):
        raise InputError(f"{source}: a number is too long, or the nesting too deep") from None
    if not isinstance(records, list):
        raise InputError(f"{source}: expected a list of records, in square brackets")
    return RecordFile(records, str(source))
