"""`owed replay`: transcripts on a fake model."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli.completion import books
from adapters.cli.opening import open_book
from adapters.cli.options import AsJson, Html, OtherBook
from adapters.printing import complain, printable, warn
from policy import InputError

if TYPE_CHECKING:
    from adapters.tools.replay.expecting import Result
    from adapters.tools.replay.running import Replayer


def replay(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...", autocompletion=books, help="Transcripts, folders, or shipped books."
        ),
    ],
    book_name: OtherBook = None,
    rewrites: Annotated[bool, typer.Option("--update", help="Rewrite the expectations that differ.")] = False,
    junit_path: Annotated[
        Path | None, typer.Option("--junit", metavar="FILE", help="Write JUnit XML.")
    ] = None,
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Run transcripts offline. Exits 1 on a difference, and 2 if a file is malformed."""
    import asyncio
    import logging

    from adapters.logs import configure_logs
    from adapters.tools.replay.finding import transcripts_in
    from adapters.tools.replay.junit import junit
    from adapters.tools.replay.running import Replayer
    from adapters.tools.replay.writing import save

    configure_logs(logging.WARNING)
    files, replayer = transcripts_in(paths), Replayer(open_book(book_name) if book_name else None)

    async def run() -> list[tuple["Result", list[str]]]:
        return [await _one(replayer, file, rewrites=rewrites, quiet=as_json) for file in files]

    outcomes = asyncio.run(run())
    results = [result for result, _ in outcomes]
    failed, turns = sum(bool(each.failures) for each in results), sum(len(each.turns) for each in results)
    if as_json:
        listed = [
            {"file": str(each.path), "failures": each.failures, "updated": changes}
            for each, changes in outcomes
        ]
        print(
            json.dumps(
                {"passed": len(results) - failed, "failed": failed, "turns": turns, "transcripts": listed}
            )
        )
    else:
        updated = f", {sum(bool(changes) for _, changes in outcomes)} updated" * rewrites
        print(f"{len(results) - failed} passed, {failed} failed{updated} ({turns} turn{'s' * (turns != 1)})")
    if junit_path:
        save(junit_path, junit(results))
    if html:
        from adapters.tools.reports import replay_page

        save(html, replay_page(results))
    raise typer.Exit(2 if any(each.error for each in results) else 1 if failed else 0)


async def _one(
    replayer: "Replayer", file: Path, *, rewrites: bool, quiet: bool
) -> tuple["Result", list[str]]:
    from adapters.tools.replay.expecting import Result
    from adapters.tools.replay.writing import update

    result, changes = await replayer.replay(file), []
    try:
        changes = update(result) if rewrites and not result.error else []
        result = await replayer.replay(file) if changes else result
    except InputError as error:
        result = Result(file, error=str(error))
    for warning in result.transcript.warnings if result.transcript else ():
        warn(str(warning))
    if result.error:
        complain(result.error)
    elif not quiet:
        for line in (*(f"updated {each}" for each in changes), *result.failures):
            print(printable(line))
    return result, changes
