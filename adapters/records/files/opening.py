"""Records, accounts or a lookup from a file."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from os import PathLike
from pathlib import Path

from adapters.records.files.folder import file_in, is_sample, lacks
from adapters.records.files.formats import read_sheet
from adapters.records.index import RecordFile
from adapters.records.layout import Layout
from adapters.records.mapping.mapper import Mapper
from adapters.records.mapping.money import SET_UNITS
from adapters.records.mapping.survey import Survey
from adapters.records.row_index import RowIndex
from adapters.records.tables import as_rows, file_stem, reworded, speaking_of, tables_of
from bot.reading.references import fitted
from bot.records import Fields
from policy import Book, InputError
from policy.book import ACCOUNT
from policy.mistakes import quoted
from policy.record import DOUBTS, FAULT


def open_records(
    book: Book,
    source: str | PathLike[str] | None = None,
    layout: Layout | None = None,
    *,
    now: datetime | None = None,
) -> RecordFile:
    """A file of records, or a folder that has accounts and lookups too. A bad row is among the `warnings`.

    With no source, the book's samples, if it has any. Their "today" is that of `now`.
    """
    if source is None:
        return _samples(book, now or datetime.now(UTC))
    path, layout = Path(source), layout or Layout()
    own = path / "records.json" if path.is_dir() else path
    if layout.now is None and own.name == "records.json" and is_sample(own):
        layout = replace(layout, now=now or datetime.now(UTC))
    if path.is_dir():
        return _folder(book, path, layout)
    read, warnings, survey = _read(book, path, layout)
    records = [each for each in read if each["reference"]]
    warnings += [f"{each[FAULT]}, and is left out" for each in read if not each["reference"]]
    if pattern := book.record.reference:
        strays = (each["reference"] for each in records if fitted(pattern, each["reference"]) is None)
        warnings += [
            f"{path}: no customer can name {quoted(each)}, which does not fit {pattern.pattern}"
            for each in strays
        ]
    return RecordFile(records, str(path), warnings, survey)


def open_table(book: Book, path: Path, layout: Layout) -> RowIndex:
    """The accounts or the lookup that `layout.table` names."""
    table = layout.table
    with speaking_of(table):
        read, warnings, survey = _read(book, path, layout)
    rows = [
        {**each, FAULT: reworded(each[FAULT], table)} if FAULT in each else each
        for each in as_rows(book, table, read)
    ]
    if table == ACCOUNT:
        warnings += [f"{each[FAULT]}, and is left out" for each in read if not each["reference"]]
    return RowIndex.of(book, table, rows, [reworded(each, table) for each in warnings], survey)


def samples_of(book: Book) -> Callable[[datetime], RecordFile]:
    """As they are at any time."""
    return lru_cache(maxsize=64)(lambda now: _samples(book, now))


def sample_layout(book: Book, now: datetime) -> Layout:
    """Samples are part of the book, so they are in its units and on its clocks."""
    return Layout(money="major", zone=str(book.conventions.zone), now=now)


def _samples(book: Book, now: datetime) -> RecordFile:
    if book.folder is None:
        return RecordFile([])
    layout, path = sample_layout(book, now), book.folder / "records.json"
    records = open_records(book, path, layout) if path.exists() else RecordFile([])
    paths = {table: book.folder / f"{file_stem(table)}.json" for table in tables_of(book)}
    return _with_tables(book, records, {name: each for name, each in paths.items() if each.exists()}, layout)


def _folder(book: Book, folder: Path, layout: Layout) -> RecordFile:
    def path_of(stem: str) -> Path:
        if (path := file_in(folder, stem)) is None:
            raise InputError(f"{lacks(folder, stem)}, which the book needs")
        return path

    records = open_records(book, path_of("records"), layout)
    paths = {table: path_of(file_stem(table)) for table in tables_of(book)}
    return _with_tables(book, records, paths, replace(layout, columns={}, values={}))


def _with_tables(book: Book, records: RecordFile, paths: dict[str, Path], layout: Layout) -> RecordFile:
    for table, path in paths.items():
        records.tables[table] = index = open_table(book, path, replace(layout, table=table))
        records.warnings += index.warnings
    return records


def _read(book: Book, path: Path, layout: Layout) -> tuple[list[Fields], list[str], Survey]:
    mapper, name = Mapper(book, layout), str(path)
    rows, header = read_sheet(path, mapper, layout)
    habits = mapper.habits(rows, is_table=header is not None)
    read, survey = mapper.records(rows, name, habits), mapper.survey(rows, habits)
    records = [each for each in read if each["reference"]]
    if read and not records:
        raise InputError(read[-1][FAULT] + ("" if header or layout.table else f"; {mapper.hint(rows)}"))
    warnings = [*_left_open(records)]
    if habits.has_whole_money and not layout.pays:
        warnings.append(
            f"{name}: all its amounts are whole numbers, and are read as whole units; {SET_UNITS}"
        )
    for fact in survey.missing if header and rows else ():
        if fact.partition(".")[0] in mapper.book.facts:
            warnings.append(
                f"{name}: there is no column {quoted(mapper.columns[fact])}, so that fact is unknown"
            )
    return read, warnings, survey


def _left_open(records: Sequence[Fields]) -> Iterator[str]:
    """One warning for all the records whose fact is settled the same way."""
    first, counts = dict[tuple[str, str], str](), Counter[tuple[str, str]]()
    for fact, doubt in (each for record in records for each in record.get(DOUBTS, {}).items()):
        kind = fact, doubt.rpartition("; ")[2]
        first.setdefault(kind, doubt)
        counts[kind] += 1
    for kind, doubt in first.items():
        yield doubt + f" (and {counts[kind] - 1:,} more)" * (counts[kind] > 1)


def stamp(path: Path) -> tuple[int, int, int] | None:
    """Differs once the file has changed."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
