"""The sources that the settings name, of records, accounts and lookups. They outlast a change of book."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from adapters.records.files.folder import file_in, is_sample, lacks
from adapters.records.files.opening import open_records, sample_layout
from adapters.records.files.watching import WatchedFile, WatchedTable
from adapters.records.joined import Joined, RecordSource, TableSource
from adapters.records.layout import Layout, read_mapping, read_values
from adapters.records.mapping.mapper import Mapper
from adapters.records.remote.opening import by_owner, is_url, open_remote, table_settings
from adapters.records.remote.records import Remote, RemoteRecords
from adapters.records.remote.tables import RemoteTable
from adapters.records.tables import called, file_stem, found_by, setting_of, speaking_of, tables_of
from adapters.settings import SettingError, Settings, reveal
from policy import Book, InputError
from policy.book import ACCOUNT
from policy.load.subjects import names_behind

NONE = "none"
"""In place of a source of accounts or rows: whatever needs them goes to an agent."""
MAX_WARNINGS = 10


def layout_of(settings: Settings) -> Layout:
    return Layout(
        read_mapping(settings.owed_records_map),
        read_values(settings.owed_records_values),
        settings.owed_records_dates,
        settings.owed_records_decimal,
        settings.owed_records_money,
        settings.owed_records_zone,
        settings.owed_records_encoding,
    )


def first_few(warnings: Sequence[str]) -> list[str]:
    more = len(warnings) - MAX_WARNINGS
    return [*warnings[:MAX_WARNINGS], *[f"and {more:,} more rows"] * (more > 0)]


def _behind_verdicts(book: Book) -> set[str]:
    """The names that a rule which grants, refuses or refers can need. The account's facts are one name."""
    rules = (rule for rule in book.rules if rule.norms.keys() - {"notice"})
    formulas = [each for rule in rules for each in (rule.when, *rule.values.values())]
    return {name.partition(".")[0] for name in names_behind(None, formulas, book.questions)}


class Source:
    def __init__(
        self,
        settings: Settings,
        warn: Callable[[str], object],
        path: Path | None = None,
        *,
        data: Path | None = None,
        now: datetime | None = None,
        marks_stale: bool = False,
        pays: bool = False,
    ) -> None:
        """`path` takes the place of `OWED_RECORDS`, and each file in `data` of its own source.

        `now` is for samples that follow the clock. `marks_stale` is for those who pay on what they read.
        """
        if path and path.is_dir():
            raise InputError(f"{path} is a folder; name a file of records, or give the folder with --data")
        if data and not (path := path or file_in(data, "records")):
            raise InputError(lacks(data, "records"))
        named = "" if path else reveal(settings.owed_records)
        self.path = path or (Path(named) if named and not is_url(named) else None)
        self.data, self._settings, self._now = data, settings, now
        self._remote = open_remote(settings) if is_url(named) else None
        self._by_owner = by_owner(settings) if self._remote else None
        self._tables: dict[tuple[str, tuple[str, ...]], Remote] = {}
        self._layout = replace(layout_of(settings), pays=pays)
        self._warn = warn
        self._accepted = settings.owed_accept
        self._marks_stale = marks_stale and "stale_records" not in self._accepted

    @property
    def is_remote(self) -> bool:
        return self._remote is not None

    def is_samples(self, folder: Path | None) -> bool:
        """Whether these are the samples of the book in that folder, by any path, or another book's."""
        if self.path is None:
            return not self.is_remote
        try:
            if self.path.name == "records.json" and self.path.with_name("book.yaml").exists():
                return True
            return folder is not None and self.path.samefile(folder / "records.json")
        except OSError:
            return False

    def is_demo(self, folder: Path | None) -> bool:
        return self.is_samples(folder) and "sample_records" not in self._accepted

    def for_book(self, book: Book) -> Joined:
        """Whoever serves customers calls `require_tables` first. Others learn of a lack when they meet it."""
        tables = {name: self._table(book, name) for name in tables_of(book)}
        return Joined(self._records(book), {name: each for name, each in tables.items() if each})

    def require_tables(self, book: Book) -> None:
        """One on which no verdict rests only finishes jobs, so an agent can stand in for it."""
        lacking = [name for name in tables_of(book) if not (self._named(name) or self.path_of(book, name))]
        if needed := [name for name in lacking if name in _behind_verdicts(book)]:
            raise SettingError("\n".join(self._lack(book, name) for name in needed))
        for name in lacking:
            self._warn(f"{setting_of(name)} is not set, so a job that needs {called(name)} goes to an agent")

    def _lack(self, book: Book, table: str) -> str:
        setting, stem = setting_of(table), file_stem(table)
        if self.data:
            return f"{lacks(self.data, stem)}, and the book needs {called(table)}; add one, or set {setting}"
        own = f"add {stem}.json beside the book, " * self.is_samples(book.folder)
        return (
            f"the book needs {called(table)}; {own}set {setting} to a file, a URL or a database, "
            f"or give --data. With {setting}={NONE}, whatever needs it goes to an agent"
        )

    def path_of(self, book: Book, table: str) -> Path | None:
        """The file of the accounts, or of a lookup. None for any other source, or for none."""
        is_samples, named = self.is_samples(book.folder), self._named(table)
        if self.data and (path := file_in(self.data, file_stem(table))):
            pass
        elif named:
            path = None if is_url(named) or named.lower() == NONE else Path(named)
        else:
            folder = self.path.resolve().parent if self.path else book.folder
            path = folder / f"{file_stem(table)}.json" if folder and is_samples else None
            return path if path and path.exists() else None
        if path and is_sample(path) and not is_samples:
            raise SettingError(
                f"{path} is a book's sample, and the records are not; set {setting_of(table)} to your own"
            )
        return path

    def layout_for(self, book: Book, table: str = "") -> Layout:
        """Of the records, the accounts or a lookup."""
        path = self.path_of(book, table) if table else self.path
        now = self._now or datetime.now(UTC)
        if not table:
            return (
                replace(self._layout, pays=False, now=now) if self.is_samples(book.folder) else self._layout
            )
        if path and is_sample(path):
            return replace(sample_layout(book, now), table=table)
        with speaking_of(table):
            layout = layout_of(table_settings(self._settings, table))
        return replace(layout, table=table, pays=self._layout.pays)

    def is_read_plainly(self, book: Book, table: str) -> bool:
        """Whether its columns have the book's names, and its cells are read as the records' are."""
        return self.layout_for(book, table) == replace(self._layout, columns={}, values={}, table=table)

    def _named(self, table: str) -> str:
        return reveal(table_settings(self._settings, table).owed_records)

    def _records(self, book: Book) -> RecordSource:
        if self._remote:
            wanted = "reference" if book.record.reference else "identity"
            if (key := self._remote.key) != wanted:
                raise InputError(
                    f"OWED_RECORDS is asked by {key}, and this book finds its records by {wanted}"
                )
            mapper = Mapper(book, self._layout)
            listed = RemoteRecords(self._by_owner, mapper, self._warn) if self._by_owner else None
            return RemoteRecords(self._remote, mapper, self._warn, listed)
        if self.path is None:
            return open_records(book, now=self._now)
        marks_stale = self._marks_stale and not self.is_demo(book.folder)
        return WatchedFile(book, self.path, self.layout_for(book), self._warn_of, marks_stale=marks_stale)

    def _table(self, book: Book, table: str) -> TableSource | None:
        layout = self.layout_for(book, table)
        if path := self.path_of(book, table):
            marks_stale = self._marks_stale and not (self.is_demo(book.folder) or is_sample(path))
            return WatchedTable(book, path, layout, self._warn_of, marks_stale=marks_stale)
        if not is_url(self._named(table)):
            return None
        keys = (ACCOUNT,) if table == ACCOUNT else ("key",) * bool(found_by(book, table))
        with speaking_of(table):
            if (table, keys) not in self._tables:
                self._tables[table, keys] = open_remote(table_settings(self._settings, table), keys)
            return RemoteTable(self._tables[table, keys], book, layout, self._warn)

    def _warn_of(self, warnings: Sequence[str]) -> None:
        for each in first_few(warnings):
            self._warn(each)

    async def aclose(self) -> None:
        """It can still be used afterwards, as in another event loop."""
        for each in filter(None, (self._remote, self._by_owner, *self._tables.values())):
            await each.aclose()
