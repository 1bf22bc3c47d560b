"""`owed draft`: from a policy in prose to a book that waits for a person's review."""

import shlex
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli.init import name_for, schemas, write_files
from adapters.printing import complain, printable
from policy import InputError, parse_book

if TYPE_CHECKING:
    from adapters.settings import Settings
    from adapters.tools.draft.drafting import Drafting

Sample = Annotated[
    Path | None,
    typer.Option("--records", metavar="FILE", help="A sample, of which the model sees the fields alone."),
]


def draft(
    policy: Annotated[Path, typer.Argument(metavar="POLICY", help="Markdown, HTML or text.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    sample: Sample = None,
    rounds: Annotated[
        int, typer.Option(min=1, max=20, help="The most books that the model is asked for.")
    ] = 5,
) -> None:
    """Have the model write a book from a policy in prose. With no model, write its skeleton."""
    from adapters.records.source import layout_of
    from adapters.settings import read_settings
    from adapters.tools.draft.drafting import Drafting, for_drafting
    from adapters.tools.draft.edge_tests import edge_files
    from adapters.tools.draft.prose import read_prose
    from adapters.tools.draft.report import Report
    from adapters.tools.draft.sample import read_shapes
    from adapters.tools.draft.skeleton import skeleton

    settings, prose = for_drafting(read_settings()), read_prose(policy)
    shapes = read_shapes(sample, layout_of(settings), prose) if sample else {}
    copy = {prose.name: policy.read_bytes()}
    _claim(folder)
    name, now = name_for(folder), datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
    best = None
    if settings.owed_model:
        _run(drafting := Drafting(name, prose, shapes, now), settings, rounds)
        best = drafting.best
    book = (best and best.book) or parse_book(skeleton(name, prose, shapes))
    report = Report(book, prose, best.questions if best else ())
    files = {"book.yaml": book.source, f"{policy.stem}.report.txt": f"{report.as_text()}\n"}
    if best:
        files |= edge_files(book, now) if best.book else {"attempt.yaml": best.source}
    _claim(folder)
    write_files(folder, {**schemas(), **files, **copy})

    print(report.as_text(), end="\n\n")
    if best is None:
        print("No model is set in OWED_MODEL, so the book is a skeleton for you to fill in.")
    elif best.problems:
        kept = (
            "The book is not proved"
            if best.book
            else "No book loaded, so this is a skeleton. In attempt.yaml"
        )
        print(printable("\n  - ".join([f"{kept}:", *best.problems])))
    print(printable(f"Wrote {folder / 'book.yaml'}, as a draft. Read each rule against its source. Next:"))
    where, page = shlex.quote(str(folder)), shlex.quote(str(folder / prose.name))
    print(printable(f"  owed check {where} --coverage {page}\n  owed chat {where}"))
    raise typer.Exit(1 if best and best.problems else 0)


def _claim(folder: Path) -> None:
    """Before any tokens are spent, and again after, since a model takes minutes."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"{folder} is not empty, so nothing was written; name a new folder")
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None


def _run(drafting: "Drafting", settings: "Settings", rounds: int) -> None:
    """Whatever ends it early, an attempt that has been made is kept."""
    import asyncio
    import logging

    from adapters.logs import configure_logs
    from adapters.models.diagnosis import explained
    from adapters.models.failures import Failure
    from adapters.models.opening import open_chat

    async def run() -> None:
        async with open_chat(settings) as chat:
            assert chat
            await drafting.run(chat, rounds, complain)

    configure_logs(logging.ERROR)
    complain(
        f"Budget: {rounds} round{'s' * (rounds != 1)}, each of at most "
        f"{settings.owed_model_max_tokens:,} tokens written and {settings.owed_model_deadline:g} seconds"
    )
    try:
        asyncio.run(run())
    except Failure as failure:
        why = explained(failure, settings)
        if drafting.best is None:
            raise InputError(printable(f"{why}\nNothing was written.")) from None
        complain(why)
    except KeyboardInterrupt:
        if drafting.best is None:
            raise
        complain("Stopped, with the best attempt so far")
    complain(
        f"Spent: {drafting.rounds} of {rounds} rounds, {sum(each.tokens for each in drafting.calls):,} tokens"
    )
