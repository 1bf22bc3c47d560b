"""Records that are asked for one key at a time, from a service or a database."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from adapters.records.mapping.mapper import Mapper
from adapters.records.remote.keys import KnownKeys, could_be_reference, spellings
from adapters.records.remote.notices import Notices
from adapters.records.rows import Row
from bot.records import Fields, RecordsDown, key_of, loosely
from policy.record import owners_of

RECORD_KEYS = ("reference", "identity")

MAX_ROWS = 1000
NO_OWNERS = (
    'it answered with a record that has no "owners", which could be anyone\'s. Have the service or the query '
    "give each record's owners, such as account:42, or name their field in OWED_RECORDS_MAP as owners=FIELD"
)


class Refused(RecordsDown):
    """It was reached, and its answer is of no use. The key may be what it dislikes."""


class NotFound(RecordsDown):
    """A 404, which is said both of a missing record and of a missing API."""

    def __init__(self, said: str, *, is_web_page: bool = False, is_no_route: bool = False) -> None:
        super().__init__(said)
        self.is_web_page, self.is_no_route = is_web_page, is_no_route


class Remote(Protocol):
    key: str
    """The name of its one parameter. Empty if it has none."""
    known: KnownKeys

    async def ask(self, value: str, mapper: Mapper) -> list[Row]:
        """No rows if there is no such record. Raises `RecordsDown` for anything less than an answer."""

    async def aclose(self) -> None: ...


class Answer(NamedTuple):
    records: Sequence[Fields]
    rows: Sequence[Row] = ()
    is_404: bool = False


class RemoteRecords:
    def __init__(
        self,
        remote: Remote,
        mapper: Mapper,
        warn: Callable[[str], object],
        by_owner: "RemoteRecords | None" = None,
    ) -> None:
        """`by_owner` lists an identity's records, where `remote` is asked by reference."""
        self._remote, self.mapper, self._notices, self.by_owner = remote, mapper, Notices(warn), by_owner

    async def find(self, reference: str) -> Fields | None:
        if self._remote.key != "reference":
            raise RecordsDown("it can be asked only by a customer's identity")
        return next(iter(await self._noted(reference)), None)

    async def owned_by(self, identity: str) -> Sequence[Fields]:
        if self._remote.key == "identity":
            return await self._noted(identity)
        return await self.by_owner.owned_by(identity) if self.by_owner else ()

    async def _noted(self, key: str) -> Sequence[Fields]:
        try:
            records = (await self.look_up(key)).records
        except RecordsDown as error:
            self._notices.down(str(error))
            raise
        self._notices.up()
        for each in records:
            self._notices.note(each)
        return records

    async def look_up(self, key: str) -> Answer:
        """By a reference or an identity, whichever this source takes."""
        answer = await self._in_any_spelling(key)
        if isinstance(answer, Answer):
            return answer
        await self._check_api(key, answer)
        return Answer([], is_404=True)

    async def _in_any_spelling(self, key: str) -> Answer | NotFound:
        keys = [key]
        if self._remote.key == "reference":
            key = key.strip().upper()
            keys = spellings(key, self._remote.known) if self._is_key(key) else [key]
        misses: list[NotFound] = []
        for each in keys:
            try:
                if (answer := await self._answer(each)).records:
                    return answer
            except NotFound as error:
                misses.append(error)
            except Refused:
                # One that keeps its references as numbers, say, is not down for refusing a "#".
                takes_marks = any(known.startswith("#") for known in self._remote.known)
                if takes_marks or len(keys) == 1 or not each.startswith("#"):
                    raise
        # A route that takes only digits is "no route" for one spelling, and there for the other.
        return min(misses, key=lambda each: each.is_no_route) if misses else Answer([])

    def _is_key(self, key: str) -> bool:
        return self._remote.key == "identity" or could_be_reference(self.mapper.book, key.strip().upper())

    async def _check_api(self, key: str, miss: NotFound) -> None:
        """Raises `RecordsDown` if the 404 is the whole API's. One record that it has shows otherwise."""
        known = self._remote.known
        # Unless a web page has taken its place, a record that was there a moment ago may just be deleted.
        witnesses = [
            each for each in known if miss.is_web_page or each == known.named or loosely(each) != loosely(key)
        ]
        if not (miss.is_no_route or (witnesses and self._is_key(key))):
            return
        for each in witnesses:
            answer = miss if each == key else await self._in_any_spelling(each)
            if isinstance(answer, Answer) and answer.records:
                return
        if miss.is_no_route:
            raise RecordsDown(f"{miss}. Check the address in OWED_RECORDS")
        raise RecordsDown(
            f"{miss}, even for a record that is known to exist. Check OWED_RECORDS and OWED_RECORDS_KNOWN"
        )

    async def _answer(self, key: str) -> Answer:
        rows = await self._remote.ask(key, self.mapper)
        if len(rows) > MAX_ROWS:
            raise Refused(f"it answered with more than {MAX_ROWS:,} rows")
        records = self._records(rows)
        records = _named(records, key) if self._remote.key == "reference" else _owned(records, key)
        if records:
            self._remote.known.add(key_of(records[0]) if self._remote.key == "reference" else key)
        return Answer(records, rows)

    def _records(self, rows: list[Row]) -> list[Fields]:
        records = self.mapper.records(rows, "the record source")
        if not all(each["reference"] for each in records):
            is_whole = not any(each["reference"] for each in records)
            fix = self.mapper.hint(rows) if is_whole else "give each row its record's reference"
            raise Refused(f"{'its answer' if is_whole else 'one of its rows'} has no reference; {fix}")
        return records


def _named(records: list[Fields], reference: str) -> list[Fields]:
    exact = [each for each in records if key_of(each) == reference]
    found = exact or [each for each in records if loosely(key_of(each)) == loosely(reference)]
    if len(found) > 1:
        raise RecordsDown("it answered with two records, and the reference could be either's")
    if records and not found:
        # It may be ignoring the reference, and the first of its rows is then someone else's.
        raise Refused("it answered with another record than the one asked for")
    return found


def _owned(records: list[Fields], identity: str) -> list[Fields]:
    if not all(any(owners_of(each)) for each in records):
        # A service that ignores the identity, or a query with a slip in it, answers with everyone's.
        raise RecordsDown(NO_OWNERS)
    return [each for each in records if identity in owners_of(each)]
