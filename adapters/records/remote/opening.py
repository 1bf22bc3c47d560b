"""The service or the database that a setting names."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from pydantic import SecretStr

from adapters.records.layout import read_mapping
from adapters.records.remote.drivers import SQLALCHEMY, driver_for, install_command
from adapters.records.remote.keys import KnownKeys
from adapters.records.remote.records import RECORD_KEYS, Remote
from adapters.records.tables import setting_of
from adapters.settings import SettingError, Settings, reveal
from policy import InputError


def is_url(named: str) -> bool:
    return bool(re.match(r"[\w+]+://", named))


def _is_http(named: str) -> bool:
    return named.lower().startswith(("http://", "https://"))


def open_remote(settings: Settings, keys: Sequence[str] = RECORD_KEYS) -> Remote:
    """`keys` are the names that its one parameter may have."""
    url, timeout = reveal(settings.owed_records), settings.owed_records_timeout
    known = KnownKeys(settings.owed_records_known)
    if _is_http(url):
        from yarl import URL

        from adapters.proxies import proxy_for
        from adapters.records.remote.service import Service

        header, retries = reveal(settings.owed_records_header), settings.owed_records_retries
        path = read_mapping(settings.owed_records_map).get("records", "")
        try:
            URL(url)
        except ValueError:
            raise SettingError("OWED_RECORDS is not a valid URL") from None
        return Service(url, header, timeout, retries, known, path, proxy_for(url), keys)
    try:
        from adapters.records.remote.database import Database
    except ImportError:
        command = install_command([SQLALCHEMY, *driver_for(url)])
        raise SettingError(f"OWED_RECORDS is a database URL, which needs SQLAlchemy:\n  {command}") from None
    return Database(url, settings.owed_records_query, timeout, known, keys)


def by_owner(settings: Settings) -> Remote | None:
    """Another address at the records' service, or another query of their database."""
    url, named = reveal(settings.owed_records), reveal(settings.owed_records_by_owner)
    if not named:
        return None
    if _is_http(url) and not _is_same_service(url, named):
        raise SettingError("OWED_RECORDS_BY_OWNER must be a URL at the scheme, host and port of OWED_RECORDS")
    own = {"owed_records": SecretStr(named)} if _is_http(url) else {"owed_records_query": named}
    try:
        return open_remote(settings.model_copy(update=own | {"owed_records_known": None}), ["identity"])
    except InputError as error:
        raise SettingError(re.sub(r"OWED_RECORDS(_QUERY)?\b", "OWED_RECORDS_BY_OWNER", str(error))) from None


def table_settings(settings: Settings, table: str) -> Settings:
    """A query alone is put to the records' database. Their header, a secret, goes only to their service."""
    own = settings.of_table(setting_of(table))
    records, named = reveal(settings.owed_records), reveal(own.owed_records)
    if not named and own.owed_records_query and is_url(records) and not _is_http(records):
        own.owed_records = settings.owed_records
    if own.owed_records_header is None and _is_same_service(records, named):
        own.owed_records_header = settings.owed_records_header
    return own


def _is_same_service(one: str, other: str) -> bool:
    try:
        origins = {(each.scheme, each.hostname, each.port) for each in map(urlsplit, (one, other))}
    except ValueError:
        return False
    return _is_http(one) and len(origins) == 1
