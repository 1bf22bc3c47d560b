"""What `owed doctor` says of the accounts and of each lookup."""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import suppress

from adapters.finding import Finding, failed, fine, warned
from adapters.proxies import proxy_fix
from adapters.records.diagnosis import surveyed, whole_money
from adapters.records.files.folder import is_sample
from adapters.records.files.opening import open_records, open_table
from adapters.records.joined import Joined
from adapters.records.mapping.survey import Survey
from adapters.records.remote.tables import RemoteTable
from adapters.records.source import Source
from adapters.records.tables import called, found_by, no_source, reworded, setting_of, tables_of
from bot.records import Fields, RecordsDown
from policy import Book
from policy.book import ACCOUNT
from policy.mistakes import quoted
from policy.record import owners_of

MAX_SHOWN = 300


async def diagnose_tables(
    book: Book, source: Source, joined: Joined, key: str | None
) -> AsyncIterator[Finding]:
    """`key` is a reference, or an identity, whose record shows what a service can be asked for."""
    seen = await _records_of(book, source, joined, key) if joined.tables else []
    for table in tables_of(book):
        found = joined.tables.get(table)
        if isinstance(found, RemoteTable):
            findings = await _remote(book, table, found, seen)
        elif path := source.path_of(book, table):
            index = open_table(book, path, source.layout_for(book, table))
            rows = [row for each in index.by_key.values() if not isinstance(each, str) for row in each]
            seen += rows[:1]
            findings = [] if is_sample(path) else [*_read(table, f"{path} has", rows, index.survey)]
        else:
            findings = [
                warned(no_source(table), f"What needs it goes to an agent until {setting_of(table)} is set.")
            ]
        for each in findings:
            yield each


async def _records_of(book: Book, source: Source, joined: Joined, key: str | None) -> list[Fields]:
    if not (key or source.is_remote):
        return open_records(book, source.path, source.layout_for(book)).readable[:1]
    # A record source that is down has its own finding.
    with suppress(RecordsDown):
        if key:
            found = book.record.reference and await joined.find(key)
            return [found] if found else [*await joined.owned_by(key)]
    return []


async def _remote(book: Book, table: str, remote: RemoteTable, seen: list[Fields]) -> list[Finding]:
    by, what, setting = found_by(book, table), called(table), setting_of(table)
    key = next(_accounts_in(seen) if table == ACCOUNT else _values_of(by or "", seen), None)
    if by and key is None:
        lacks = "an account as its owner" if table == ACCOUNT else f"a {quoted(by)} in it"
        fix = f"Name a record with {lacks}, with `owed doctor --record` or in OWED_RECORDS_KNOWN."
        return [warned(f"{what} went unchecked, with no key to ask for", fix)]
    check = f"Check {setting}, and its header, query and map."
    try:
        rows, cells = await remote.look_up(key if by else None)
    except RecordsDown as error:
        return [failed(f"the source of {what} is down: {error}", proxy_fix(error) or check)]
    if not rows and table == ACCOUNT:
        return [failed(f"there is no account {quoted(key)}, though it owns a record", check)]
    seen += rows[:1]
    survey = remote.mapper.survey(cells)
    said = f"for {quoted(key)}, its source gave" if by else "its source gave"
    return [*_read(table, said, rows, survey), *[whole_money(table)] * survey.has_whole_money]


def _read(table: str, said: str, rows: Sequence[Fields], survey: Survey) -> Iterator[Finding]:
    found = f"{called(table)}: {said} {len(rows):,} row{'s' * (len(rows) != 1)}"
    if not rows:
        yield warned(found, f"Check {setting_of(table)}.")
        return
    first = ", ".join(f"{name} = {str(each)[:MAX_SHOWN]}" for name, each in rows[0].items())
    yield fine(f"{found}. Compare the first with your own system:\n  {first}")
    for each in surveyed(survey):
        yield each._replace(found=f"{called(table)}: {each.found}", fix=reworded(each.fix, table))


def _accounts_in(records: Sequence[Fields]) -> Iterator[str]:
    owners = (owner for each in records for owner in sorted(owners_of(each)))
    return (each.removeprefix("account:") for each in owners if each.startswith("account:"))


def _values_of(field: str, within: object) -> Iterator[str]:
    """However deep it lies, as an item's product does in an order."""
    if isinstance(within, Mapping):
        if isinstance(value := within.get(field), str | int):
            yield str(value)
        within = [*within.values()]
    for each in within if isinstance(within, list) else ():
        yield from _values_of(field, each)
