"""What `owed doctor` says of the records. `serve` asks `refusals` too."""

from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import replace

from adapters.finding import Finding, failed, fine, warned
from adapters.proxies import proxy_fix
from adapters.records.files.formats import read_sheet
from adapters.records.files.watching import WatchedFile, WatchedTable
from adapters.records.index import RecordFile
from adapters.records.inventing import references_for
from adapters.records.joined import Joined, RecordSource
from adapters.records.layout import Layout
from adapters.records.mapping.grouping import grouped
from adapters.records.mapping.locating import Locator
from adapters.records.mapping.mapper import Mapper
from adapters.records.mapping.money import SET_UNITS
from adapters.records.mapping.survey import Survey
from adapters.records.remote.records import RemoteRecords
from adapters.records.rows import Row
from adapters.records.source import Source, layout_of
from adapters.records.tables import called, reworded
from adapters.settings import Settings
from bot.records import Fields, RecordsDown, key_of
from policy import Book, read_record
from policy.mistakes import quoted
from policy.record import DOUBTS, FAULT, owners_of

MAX_NAMES = 100
MAX_CANDIDATES = 200

_CHECK = "Check OWED_RECORDS, and its header, query and map."
WHOLE_MONEY = failed(
    "the amounts in the records are all whole numbers, which could be whole units or cents",
    f"Find out which, and {SET_UNITS}.",
)


async def refusals(joined: Joined | None, settings: Settings, *, is_samples: bool) -> list[Finding]:
    """A source that is down is none: its customers go to agents, which they cannot if Owed does not start."""
    tables = () if joined is None else joined.tables.items()
    found = [
        whole_money(table)
        for table, each in tables
        if isinstance(each, WatchedTable) and each.first_survey.has_whole_money
    ]
    return [*await _refusals(joined.records if joined else None, settings, is_samples=is_samples), *found]


def whole_money(table: str) -> Finding:
    return failed(WHOLE_MONEY.found.replace("the records", called(table)), reworded(WHOLE_MONEY.fix, table))


async def _refusals(records: RecordSource | None, settings: Settings, *, is_samples: bool) -> list[Finding]:
    if isinstance(records, WatchedFile):
        return [WHOLE_MONEY] if records.first_survey.has_whole_money and not is_samples else []
    if not (isinstance(records, RemoteRecords) and settings.owed_records_known):
        return []
    try:
        rows = (await records.look_up(settings.owed_records_known)).rows
    except RecordsDown as error:
        fix = proxy_fix(error) or _CHECK
        return [warned(f"the record that OWED_RECORDS_KNOWN names cannot be had: {error}", fix)]
    return [WHOLE_MONEY] if rows and records.mapper.survey(rows).has_whole_money else []


async def diagnose(
    book: Book, source: Source, joined: Joined, settings: Settings, key: str | None
) -> AsyncIterator[Finding]:
    """`key` is a reference, or an identity, that has a record."""
    key, records = key or settings.owed_records_known, joined.records
    if isinstance(records, RemoteRecords):
        findings = await _remote(book, records, layout_of(settings), key)
    elif source.path:
        layout = replace(source.layout_for(book), pays=not source.is_samples(book.folder))
        findings = await _file(book, source, layout, key)
    else:
        return
    for each in findings:
        yield each


async def _remote(book: Book, records: RemoteRecords, layout: Layout, key: str | None) -> list[Finding]:
    made_up = next(references_for(book)) if book.record.reference else "account:0"
    try:
        answer = await records.look_up(key or made_up)
    except RecordsDown as error:
        return [failed(f"the source is down: {error}", proxy_fix(error) or _CHECK)]
    if not answer.records and key:
        return [failed(f"the source has no record for {quoted(key)}", f"Name one that exists. {_CHECK}")]
    if not answer.records:
        what = "REFERENCE" if book.record.reference else "IDENTITY"
        fix = f"Name one that exists, with `owed doctor --record {what}` or in OWED_RECORDS_KNOWN."
        if answer.is_404:
            return [failed("no record was seen: a made-up one got 404, as it would at a wrong address", fix)]
        return [warned("no record was seen, so amounts, times and names are unchecked", fix)]
    survey = records.mapper.survey(answer.rows)
    findings = [_shown(book, layout, answer.records[0], answer.rows), *surveyed(survey)]
    findings += [WHOLE_MONEY] * survey.has_whole_money
    try:
        await records.look_up(made_up)
    except RecordsDown as error:
        fix = "Have it answer 404 or an empty list, or a stranger can tell which records exist."
        findings.append(failed(f"for a record that does not exist, the source is down: {error}", fix))
    return [*findings, *await _by_owner(book, records, answer.records[0])]


async def _by_owner(book: Book, records: RemoteRecords, known: Fields) -> list[Finding]:
    if records.by_owner is None:
        found = "a customer's own records cannot be listed, so they must give a reference"
        is_wanted = book.record.reference and (book.account or book.record.summary)
        return [warned(found, "Set OWED_RECORDS_BY_OWNER.")] if is_wanted else []
    if not (owner := min(owners_of(known), default="")):
        return [
            warned("that record has no owner, so OWED_RECORDS_BY_OWNER is unchecked", "Name one that has.")
        ]
    fix = "Check OWED_RECORDS_BY_OWNER."
    try:
        listed = (await records.by_owner.look_up(owner)).records
    except RecordsDown as error:
        return [failed(f"the list of an owner's records is down: {error}", fix)]
    if key_of(known) not in map(key_of, listed):
        return [failed(f"{known['reference']} is not among the records that are listed for {owner}", fix)]
    return [fine(f"records listed for {owner}: {len(listed):,}")]


async def _file(book: Book, source: Source, layout: Layout, key: str | None) -> list[Finding]:
    """Read once more, since the records that serve do not keep their cells."""
    assert source.path
    mapper = Mapper(book, layout)
    rows, header = read_sheet(source.path, mapper, layout)
    habits = mapper.habits(rows, is_table=header is not None)
    index = RecordFile(each for each in mapper.records(rows, str(source.path), habits) if each["reference"])
    if not key:
        chosen = max(index.readable[:MAX_CANDIDATES], key=_fullness, default=None)
    else:
        chosen = await index.find(key) or next(iter(await index.owned_by(key)), None)
    if chosen is None:
        found = f"{source.path} has no record " + (f"for {quoted(key)}" if key else "that can be read")
        return [failed(found, "Name one that exists.") if key else warned(found, "Export the records again.")]
    return [_shown(book, layout, chosen, rows), *surveyed(mapper.survey(rows, habits))]


def _fullness(fields: Fields) -> int:
    return sum(each not in (None, "", []) for each in fields.values())


def _shown(book: Book, layout: Layout, fields: Fields, rows: Sequence[Row]) -> Finding:
    # Its library takes a second to import, which `serve` is spared.
    from adapters.records.in_words import record_in_words

    if FAULT in fields:
        return failed(
            f"{fields['reference']} cannot be read: {fields[FAULT]}", "Mend it, or OWED_RECORDS_MAP."
        )
    locator = Locator(book, layout.columns)
    group = next(each for each in grouped(rows, locator) if each.reference.upper() == key_of(fields))
    lines = record_in_words(book, read_record(book, fields), locator.trees(group.cells(), group.spread))
    found = "\n  ".join(
        [f"{fields['reference']} is read as follows. Compare it with your own system.", *lines]
    )
    if fields.get(DOUBTS):
        return warned(found, "A customer whose answer rests on an open fact goes to an agent.")
    return fine(found)


def surveyed(survey: Survey) -> Iterator[Finding]:
    if survey.unused:
        yield fine(f"columns not used: {_listed(survey.unused)}")
    if survey.missing:
        fix = f'Name the column of each in OWED_RECORDS_MAP, as in "{survey.missing[0]}=COLUMN".'
        yield warned(f"not found: {_listed(survey.missing)}", fix)


def _listed(names: Sequence[str]) -> str:
    more = len(names) - MAX_NAMES
    return ", ".join(names[:MAX_NAMES]) + f", and {more:,} more" * (more > 0)
