"""The `owed` command. Each command imports what is heavy only when it runs."""

import sys

import typer

from adapters.cli import (
    audit,
    cases,
    chat,
    check,
    decide,
    diff,
    doctor,
    evaluate,
    init,
    replay,
    review,
    serve,
    wordings,
)
from policy import InputError

app = typer.Typer(
    help="A support bot that promises only what a written policy grants.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(chat.chat)
app.command()(serve.serve)
app.command()(decide.decide)
app.command()(review.review)
app.command()(check.check)
app.command()(diff.diff)
app.command()(init.init)
app.command()(replay.replay)
app.command("eval")(evaluate.evaluate)
app.command()(audit.gaps)
app.command()(doctor.doctor)
app.command()(cases.pause)
app.command()(cases.resume)
app.add_typer(audit.app, name="audit")
app.add_typer(cases.app, name="cases")
app.add_typer(wordings.app, name="wordings")


def main() -> None:
    try:
        app(prog_name="owed")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
