"""`owed doctor`: whether everything that `serve` or `mcp` needs is in order."""

import json
from functools import partial
from typing import Annotated

import typer

from adapters.cli.mcp import PassedNames, ServerWords
from adapters.cli.options import AsJson, BookName, DataFolder
from adapters.printing import printable


def doctor(
    book_name: BookName = "airline",
    server: ServerWords = None,
    as_json: AsJson = False,
    record: Annotated[
        str | None,
        typer.Option(
            help="Show this record as it is read: a reference that exists, or its owner's identity."
        ),
    ] = None,
    data: DataFolder = None,
    passed: PassedNames = None,
) -> None:
    """Check the book, Redis, the model, the records, the platforms or an MCP server. Exits 1 if any fails."""
    import asyncio
    import logging

    from adapters.app.doctor import examine
    from adapters.logs import configure_logs
    from adapters.settings import read_settings

    async def run() -> list[dict[str, str]]:
        checks, settings, of_server = [], read_settings(), None
        if server or passed:
            from adapters.app.proxy import examine_server
            from adapters.mcp.upstream import address_of

            of_server = partial(examine_server, address_of(server or (), passed or ()), settings)
        async for name, finding in examine(book_name, settings, record, data, of_server):
            checks.append({"check": name, **finding._asdict()})
            if not as_json:
                lines = "\n".join(filter(None, [finding.found, finding.fix])).replace("\n", "\n" + " " * 21)
                print(printable(f"{finding.status:<8} {name:<11} {lines}"), flush=True)
        return checks

    configure_logs(logging.ERROR)
    checks = asyncio.run(run())
    if as_json:
        print(json.dumps({"checks": checks}))
    raise typer.Exit(int(any(each["status"] == "failed" for each in checks)))
