"""`owed serve`: the bot on Slack and Discord."""

from typing import Annotated

import typer

from adapters.cli.options import BookName, DataFolder
from policy import InputError
from policy.mistakes import unknown

Only = Annotated[
    list[str] | None,
    typer.Option(
        metavar="ROLES",
        help="Of gateways, workers, http and channels such as slack, with commas. Default: all.",
    ),
]
Wait = Annotated[
    bool,
    typer.Option("--wait", help="If it cannot start, stay up and not ready until it can. For containers."),
]


def serve(book_name: BookName, only: Only = None, wait: Wait = False, data: DataFolder = None) -> None:
    """Run the bot on each platform whose tokens are set, and the HTTP service."""
    import logging

    from adapters.app import serve as app
    from adapters.app.waiting import serve_when_able
    from adapters.logs import configure_logs
    from adapters.redis.database import naming_outages
    from adapters.settings import read_settings

    roles = [role for each in only or () for role in each.replace(",", " ").lower().split()]
    known = app.known_roles()
    for role in roles:
        if role not in known:
            raise InputError(unknown("role", role, known))
    configure_logs(logging.INFO)
    with naming_outages():
        if wait:
            app.run(serve_when_able(book_name, roles, data))
        else:
            app.run(app.serve(book_name, read_settings(), roles, data=data))
