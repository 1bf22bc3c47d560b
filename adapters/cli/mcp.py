"""`owed mcp`: the gate, in front of an MCP server."""

from typing import Annotated

import typer

from adapters.cli.options import AccountId, BookName, DataFolder

ServerWords = Annotated[
    list[str] | None,
    typer.Argument(metavar="[SERVER]...", help="The MCP server's URL, or its command after --."),
]
PassedNames = Annotated[
    list[str] | None,
    typer.Option("--pass-env", metavar="NAME", help="A variable that the server's command gets."),
]
Port = Annotated[
    int | None,
    typer.Option(metavar="N", min=0, max=65535, help="Serve streamable HTTP at /mcp, in place of stdio."),
]
Watch = Annotated[bool, typer.Option("--watch", help="Pass every call, and log what would be stopped.")]


def mcp(
    book_name: BookName,
    server: ServerWords = None,
    account: AccountId = None,
    port: Port = None,
    watch: Watch = False,
    passed: PassedNames = None,
    data: DataFolder = None,
) -> None:
    """Stand in front of an MCP server, and pass on only the calls that the book allows."""
    import asyncio
    import logging
    import signal

    from adapters.app import serve
    from adapters.app.proxy import run_proxy
    from adapters.logs import configure_logs
    from adapters.mcp.upstream import address_of
    from adapters.redis.database import naming_outages
    from adapters.settings import read_settings

    configure_logs(logging.INFO)
    settings, address = read_settings(), address_of(server or (), passed or ())
    proxying = run_proxy(
        book_name, settings, address, account=account, port=port, watch_only=watch, data=data
    )
    with naming_outages():
        if port is None:
            # The SDK reads standard input in a thread, which nothing can cancel.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            asyncio.run(proxying)
        else:
            serve.run(proxying)
