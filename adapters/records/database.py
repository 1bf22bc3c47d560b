"""Records from a company's database, through SQLAlchemy."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import Engine, create_engine, make_url, text
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from adapters.records.drivers import driver_for, install_command
from adapters.records.fields import Mapper
from adapters.records.remote import MAX_ROWS, Key
from bot.records import RecordsDown
from policy import InputError

CONNECTIONS = 8


class Database:
    """No failure quotes the URL, the query or its parameter."""

    def __init__(self, url: str, query: str, timeout: float) -> None:
        self._query = text(query)
        parameters = set(self._query.compile().params)
        if parameters not in ({"reference"}, {"identity"}):
            raise InputError("OWED_RECORDS_QUERY must be a query with one parameter, :reference or :identity")
        self.key: Key = "reference" if "reference" in parameters else "identity"
        self._engine = _engine(url)
        self._timeout = timeout
        # Threads of its own, so that a database that hangs takes none from anything else.
        self._threads = ThreadPoolExecutor(CONNECTIONS)

    async def aclose(self) -> None:
        self._engine.dispose()

    async def ask(self, value: str, mapper: Mapper) -> list[Any]:
        try:
            async with asyncio.timeout(self._timeout):
                return await asyncio.get_running_loop().run_in_executor(self._threads, self._rows, value)
        except (SQLAlchemyError, TimeoutError) as error:
            raise RecordsDown(f"the query failed ({type(getattr(error, 'orig', error)).__name__})") from None

    def _rows(self, value: str) -> list[Any]:
        """The transaction is never committed."""
        with self._engine.connect() as connection:
            rows = connection.execute(self._query, {self.key: value}).mappings().fetchmany(MAX_ROWS + 1)
            return [dict(each) for each in rows]


def _engine(url: str) -> Engine:
    try:
        parsed = make_url(url.replace("postgres://", "postgresql://", 1))
        if parsed.get_dialect().is_async:
            raise InputError(f"OWED_RECORDS: {parsed.drivername} is asynchronous; name a driver that is not")
        return create_engine(parsed, pool_pre_ping=True)
    except InputError:
        raise
    except (ArgumentError, ValueError):
        raise InputError("OWED_RECORDS is not a database URL such as postgresql://user@host/name") from None
    except ModuleNotFoundError as error:
        advice = f":\n  {install_command(packages)}" if (packages := driver_for(url)) else ""
        raise InputError(f"OWED_RECORDS needs the driver {error.name}{advice}") from None
    except ImportError as error:
        raise InputError(f"OWED_RECORDS: its driver is installed, and cannot be loaded: {error}") from None
