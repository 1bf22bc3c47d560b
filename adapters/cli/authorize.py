"""`owed authorize`: whether a tool call may run, or what the gate would have stopped in a file of them."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli.options import AccountId, AsJson, At, BookName, DataFolder, RecordsPath, Say
from adapters.printing import complain, printable, warn

if TYPE_CHECKING:
    from adapters.http.situation import Line
    from adapters.tools.authorize.trial import Trial


def authorize(
    book_name: BookName,
    tool: Annotated[str | None, typer.Argument(metavar="TOOL", help="One of the book's tools.")] = None,
    arguments: Annotated[str | None, typer.Option(metavar="JSON", help="The call's arguments.")] = None,
    account: AccountId = None,
    say: Say = None,
    batch: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Calls or conversations, or - for standard input."),
    ] = None,
    account_from: Annotated[
        str | None,
        typer.Option(
            metavar="ARGUMENT", help="For a log with no accounts: trust this argument of the model's."
        ),
    ] = None,
    records_path: RecordsPath = None,
    data: DataFolder = None,
    at: At = None,
    as_json: AsJson = False,
) -> None:
    """Say whether a model's tool call may run. Nothing is recorded. One call exits 1 unless it is allowed."""
    import asyncio
    import logging
    from datetime import UTC, datetime

    from adapters.cli.opening import open_book
    from adapters.logs import configure_logs
    from adapters.records.source import Source
    from adapters.settings import read_settings
    from adapters.tools.authorize.trial import Trial
    from bot.gate import Gate
    from policy import InputError
    from policy.language.types import read_time
    from policy.mistakes import quoted, unknown

    book, settings = open_book(book_name), read_settings()
    if not book.tools:
        raise InputError(f'{book.file} has no "tools", so it allows no call; see docs/gate.md')
    if batch is None and tool is None:
        raise InputError(f"name a tool ({', '.join(book.tools)}), or give --batch FILE")
    if batch is not None and (tool or arguments or say):
        raise InputError("with --batch, the tool, its arguments and the answers come from each line")
    if account_from and (batch is None or account):
        raise InputError("--account-from is for --batch, in place of --account")
    if account_from and account_from not in (
        known := {n for each in book.tools.values() for n in each.arguments}
    ):
        raise InputError(f"--account-from: {unknown('argument', account_from, sorted(known))}")
    if malformed := [pair for pair in say or () if "=" not in pair]:
        raise InputError(f"--say takes NAME=VALUE, not {quoted(malformed[0])}")
    answers = {name.strip(): value for name, _, value in (pair.partition("=") for pair in say or ())}

    configure_logs(logging.WARNING)
    now = read_time(at, book.conventions) if at else datetime.now(UTC)
    source = Source(settings, warn, records_path, data=data, now=now)
    # A batch on standard input may last for days.
    clock = (lambda: now) if at else (lambda: datetime.now(UTC))
    trial = Trial(Gate(book, source.for_book(book), None, settings.oversight, clock), account, account_from)

    async def run() -> int:
        try:
            if batch is not None:
                return await _each(trial, batch, as_json)
            return await _one(
                trial, {"tool": tool, "arguments": arguments, "account": account, "say": answers}, as_json
            )
        finally:
            await source.aclose()

    with asyncio.Runner() as runner:
        # `Runner.run` would take Ctrl-C for itself, and it would go unheard while standard input is read.
        raise typer.Exit(runner.get_loop().run_until_complete(run()))


async def _one(trial: "Trial", line: "Line", as_json: bool) -> int:
    from adapters.http.tool_call import authorize_line

    result = await authorize_line(trial.gate, line)
    rules = f" ({', '.join(result.rules)})" * bool(result.rules)
    print(
        json.dumps(result.as_json()) if as_json else printable(f"{result.decision}{rules}\n{result.reason}")
    )
    return int(result.decision != "allow")


async def _each(trial: "Trial", batch: Path, as_json: bool) -> int:
    from adapters.tools.authorize.batch_file import STANDARD_INPUT, entries_of
    from adapters.tools.authorize.report import Report

    report = Report()
    for entry in entries_of(batch):
        tried = await trial.of(entry)
        if not as_json:
            report.add(tried)
            continue
        if tried.error:
            complain(f"{batch}: {tried.place}: {tried.error}")
        # Whoever writes to standard input may wait for each answer.
        print(json.dumps(tried.as_json()), flush=batch == STANDARD_INPUT)
    if not as_json:
        print(printable("\n".join(report.lines())))
    return 0
