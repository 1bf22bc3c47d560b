"""Records from a company's database, through SQLAlchemy."""

import asyncio
import math
import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from sqlalchemy import Engine, QueuePool, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, SQLAlchemyError

from adapters.reasons import reason_of
from adapters.records.mapping.mapper import Mapper
from adapters.records.remote.drivers import driver_for, install_command, time_limits
from adapters.records.remote.keys import KnownKeys
from adapters.records.remote.query_thread import QueryThread, hold_connection, release_connection
from adapters.records.remote.records import MAX_ROWS, RECORD_KEYS, Refused
from adapters.records.rows import Doubtful, Row
from bot.records import RecordsDown
from policy import InputError
from policy.mistakes import quoted

CONNECTIONS = 8
MAX_THREADS = 100
"""With those that were given up on, and that their driver has not yet let go."""

_CAUSES = re.compile(
    "connection refused|authentication failed|access denied|too many (clients|connections)|does not exist"
    "|(failed to resolve|could not translate) host|no such (table|column|file or directory)"
    "|database is locked|unable to open database file"
)
"""Drivers have one kind of error for all of these. The rest of its message may quote the URL."""


class Database:
    """No failure quotes the URL, the query or its parameter."""

    def __init__(
        self, url: str, query: str, timeout: float, known: KnownKeys, keys: Sequence[str] = RECORD_KEYS
    ) -> None:
        """The query must have one of the `keys` as its parameter, if there are any."""
        self._query = text(query)
        parameters = set(self._query.compile().params)
        if not query or parameters not in ([{each} for each in keys] or [set()]):
            wanted = "one parameter, " + " or ".join(f":{each}" for each in keys) if keys else "no parameter"
            raise InputError(f"OWED_RECORDS_QUERY must be a query with {wanted}")
        self.key = next(iter(parameters), "")
        self.known = known
        self._engine = _engine(url, timeout)
        # Ahead of SQLAlchemy's own listener, whose first questions to a server can hang too.
        event.listen(self._engine, "connect", hold_connection, insert=True)
        event.listen(self._engine, "checkout", hold_connection)
        event.listen(self._engine, "checkin", release_connection)
        self._timeout = timeout
        self._places = asyncio.Semaphore(CONNECTIONS)
        self._threads: list[QueryThread] = []

    async def aclose(self) -> None:
        self._engine.dispose()
        # A semaphore belongs to one event loop.
        self._places = asyncio.Semaphore(CONNECTIONS)

    async def ask(self, value: str, mapper: Mapper) -> list[Row]:
        try:
            async with asyncio.timeout(self._timeout), self._places:
                self._threads = [each for each in self._threads if each.is_alive()]
                if len(self._threads) >= MAX_THREADS:
                    raise RecordsDown(
                        f"{MAX_THREADS} queries hang; give the driver a timeout in OWED_RECORDS"
                    )
                self._threads.append(thread := QueryThread(partial(self._rows, value)))
                return await thread.rows()
        except (SQLAlchemyError, OSError) as error:
            failure = Refused if isinstance(error, DataError) else RecordsDown
            raise failure(f"the query failed ({_cause(getattr(error, 'orig', error))})") from None

    def _rows(self, value: str, thread: QueryThread) -> list[Row]:
        try:
            return self._run(value)
        except DBAPIError as error:
            # The pool's connections were stale, and it has dropped them. This takes the place of its ping,
            # which runs before a connection is handed over, and so could not be cut.
            if not error.connection_invalidated or thread.is_abandoned:
                raise
        return self._run(value)

    def _run(self, value: str) -> list[Row]:
        """The transaction is never committed."""
        with self._engine.connect() as connection:
            if connection.dialect.name == "postgresql":
                # It goes on with a query whose client has left, and each would keep one of its connections.
                connection.exec_driver_sql(f"set local statement_timeout = {math.ceil(self._timeout) * 1000}")
            result = connection.execute(self._query, {self.key: value} if self.key else {})
            names, rows = result.keys(), result.fetchmany(MAX_ROWS + 1)
            return [Row(0, _cells(names, each)) for each in rows]


def _cause(error: Exception) -> str:
    known = _CAUSES.search(str(error).lower())
    return f"{type(error).__name__}: {known[0]}" if known else reason_of(error)


def _cells(names: Iterable[str], values: Iterable[Any]) -> dict[str, Any]:
    """A join can give two columns one name, such as an order's price and an item's."""
    cells: dict[str, Any] = {}
    for name, value in zip(names, values, strict=True):
        if name in cells and cells[name] != value:
            value = Doubtful(f"two columns are called {quoted(name)}; rename one in OWED_RECORDS_QUERY")
        cells[name] = value
    return cells


def _engine(url: str, timeout: float) -> Engine:
    try:
        parsed = make_url(url.replace("postgres://", "postgresql://", 1))
        if parsed.get_dialect().is_async:
            raise InputError(f"OWED_RECORDS: {parsed.drivername} is asynchronous; name a driver that is not")
        arguments = {
            name: math.ceil(timeout)
            for name in time_limits(parsed.get_driver_name())
            if name not in parsed.query
        }
        if parsed.get_backend_name() == "sqlite":
            arguments["check_same_thread"] = False
        # A connection that hangs must not keep a new one from being made.
        return create_engine(
            parsed, connect_args=arguments, poolclass=QueuePool, pool_size=CONNECTIONS, max_overflow=-1
        )
    except InputError:
        raise
    except (ArgumentError, ValueError):
        raise InputError("OWED_RECORDS is not a database URL such as postgresql://user@host/name") from None
    except ModuleNotFoundError as error:
        advice = f":\n  {install_command(packages)}" if (packages := driver_for(url)) else ""
        raise InputError(f"OWED_RECORDS needs the driver {error.name}{advice}") from None
    except ImportError as error:
        raise InputError(f"OWED_RECORDS: its driver is installed, and cannot be loaded: {error}") from None
