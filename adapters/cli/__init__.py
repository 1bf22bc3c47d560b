"""The `owed` command. Each command imports what is heavy only when it runs."""

import sys

import typer

from adapters.cli import decide
from policy import InputError

app = typer.Typer(
    help="A support bot that promises only what a written policy grants.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.callback()(lambda: None)
app.command()(decide.decide)


def main() -> None:
    try:
        app(prog_name="owed")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
