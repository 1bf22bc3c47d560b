"""How a transcript's records file is read: the `OWED_RECORDS_*` settings, as keys of its `settings`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from adapters.records import RecordFile, open_records
from adapters.records.files.folder import is_sample
from adapters.records.files.opening import open_table, sample_layout
from adapters.records.layout import Layout
from adapters.records.row_index import RowIndex
from adapters.records.source import layout_of
from adapters.settings import SettingError, Settings, read_settings
from policy import Book, InputError

KEYS = tuple(f"records_{each}" for each in ("map", "values", "dates", "decimal", "money", "zone", "encoding"))
IN_A_TRANSCRIPT = (
    'A transcript gives each OWED_RECORDS_* setting under "settings", as in records_map: "reference=Name"'
)


def layout_keys(settings: Settings) -> dict[str, str]:
    """Those that are set."""
    given = settings.model_dump(exclude_defaults=True)
    return {key: given[f"owed_{key}"] for key in KEYS if f"owed_{key}" in given}


def open_export(book: Book, path: Path, keys: Mapping[str, str], now: datetime) -> RecordFile:
    """The environment serves only for a file that cannot be read without it, so it alters no result."""
    try:
        return open_records(book, path, _layout(keys), now=now)
    except InputError as error:
        fault = error
    with suppress(SettingError):
        if not keys and (inherited := layout_keys(read_settings())):
            return open_records(book, path, _layout(inherited), now=now)
    raise InputError(f"{fault}. {IN_A_TRANSCRIPT}" if path.is_file() else str(fault))


def open_rows(book: Book, path: Path, table: str, keys: Mapping[str, str], now: datetime) -> RowIndex:
    """The accounts or a lookup, whose columns have the book's names."""
    layout = sample_layout(book, now) if is_sample(path) else _layout(keys)
    return open_table(book, path, replace(layout, columns={}, values={}, table=table))


def _layout(keys: Mapping[str, str]) -> Layout:
    fields: dict[str, Any] = {f"owed_{key}": each for key, each in keys.items()}
    return layout_of(Settings.model_construct(**fields))
