"""`owed audit`: questions put to the log."""

import json
import sys
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from adapters.cli.opening import open_book
from adapters.cli.options import AsJson, Html, OtherBook, Reference, Since, Until
from adapters.cli.query import query_of, utc_time
from adapters.cli.stored import with_redis
from adapters.printing import printable
from policy import InputError
from policy.mistakes import quoted

if TYPE_CHECKING:
    from adapters.tools.audit.history import History

T = TypeVar("T")

Conversation = Annotated[
    str | None, typer.Option("--conversation", metavar="PERSON", help="Such as slack:T1:U1.")
]
Rule = Annotated[str | None, typer.Option("--rule", metavar="ID", help="A rule that decided, or was cited.")]
Source = Annotated[Path | None, typer.Option("--from", metavar="FILE", help="Read an archive, not Redis.")]

app = typer.Typer(help="Find, explain, check and export logged decisions.", rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def find(
    context: typer.Context,
    conversation: Conversation = None,
    record: Reference = None,
    rule: Rule = None,
    since: Since = None,
    until: Until = None,
    source: Source = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV: a row for each decision.")] = False,
    words: Annotated[
        bool, typer.Option("--words", help="Add customers' words to the CSV or the page.")
    ] = False,
    html: Html = None,
    as_json: Annotated[
        bool, typer.Option("--json", "--jsonl", help="Print JSON Lines: whole entries.")
    ] = False,
) -> None:
    if context.invoked_subcommand:
        if any((conversation, record, rule, since, until, source, as_csv, words, html, as_json)):
            raise InputError(f'put the options after "{context.invoked_subcommand}"')
        return
    from adapters.tools.audit.exporting import rows_of, write_csv

    if sum(map(bool, (as_csv, html, as_json))) > 1:
        raise InputError("choose one of --csv, --json and --html")
    query = query_of(since, until, conversation, record, rule)

    async def listed(history: "History") -> None:
        if html:
            from adapters.tools.replay.writing import save
            from adapters.tools.reports import audit_page

            save(html, await audit_page(history, query, with_words=words))
        elif as_csv:
            await write_csv(history, history.entries(query), sys.stdout, with_words=words)
        else:
            count = 0
            async for entry in history.entries(query):
                rows = [json.dumps(entry)] if as_json else [*map(_line, rows_of(entry))]
                count += len(rows)
                sys.stdout.writelines(f"{each}\n" for each in rows)
            if not count:
                print("No decision fits.", file=sys.stderr)

    _with_history(source, listed)


@app.command()
def explain(
    entry_id: Annotated[str, typer.Argument(metavar="ID", help="As `owed audit` lists it.")],
    source: Source = None,
    as_json: AsJson = False,
) -> None:
    """Say which version of which rule decided, on which facts, at what time."""
    from adapters.tools.audit.deriving import appeal

    async def explained(history: "History") -> None:
        if (entry := await history.get(entry_id.strip())) is None:
            raise InputError(f"there is no entry {quoted(entry_id)}; if it was archived, give --from FILE")
        (entry,) = await history.with_words([entry])
        lines = (
            [*appeal(entry, await history.book(entry["book"]))] if entry.get("book") else [entry["summary"]]
        )
        kept = {key: each for key, each in entry.items() if key != "files"}
        print(json.dumps(kept | {"explanation": lines}) if as_json else printable("\n".join(lines)))

    _with_history(source, explained)


@app.command()
def verify(
    book_name: OtherBook = None,
    conversation: Conversation = None,
    record: Reference = None,
    rule: Rule = None,
    since: Since = None,
    until: Until = None,
    source: Source = None,
    as_json: AsJson = False,
) -> None:
    """Derive decisions again, from their stored book or another. Exits 1 if any differs."""
    from adapters.tools.audit.deriving import Tally, differences

    query = query_of(since, until, conversation, record, rule)
    other, tally = open_book(book_name) if book_name else None, Tally()

    async def verified(history: "History") -> None:
        async for row in differences(history, query, other, tally):
            print(json.dumps(row) if as_json else printable("  ".join(row.values())))

    _with_history(source, verified)
    if not tally.derived:
        raise InputError("no decision fits, so nothing was checked")
    verb = "would differ" if other else "differ"
    print(
        json.dumps(asdict(tally))
        if as_json
        else f"{tally.derived:,} decisions derived again; {tally.differing:,} {verb}."
    )
    raise typer.Exit(int(bool(tally.differing)))


@app.command()
def archive(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new file, for JSON Lines.")],
    before: Annotated[str, typer.Option(metavar="DATE", help="The first day, or time, that stays.")],
) -> None:
    """Move old entries out of Redis, with their books. Those of open cases and commitments stay."""
    from adapters.tools.audit import exporting
    from adapters.tools.audit.history import Stored

    moved, left = with_redis(
        "decisions", lambda database: exporting.archive(Stored(database), utc_time(before), file)
    )
    print(
        printable(
            f"Moved {moved:,} entries to {file}."
            + f" {left:,} stay for open cases and commitments." * bool(left)
        )
    )


@app.command()
def erase(person: Annotated[str, typer.Argument(metavar="PERSON", help="Such as slack:T1:U1.")]) -> None:
    """Erase a person's words and typed text, and what agents wrote to and about them. Decisions stay."""
    from adapters.redis.log import Log

    if (erased := with_redis("words", lambda database: Log(database).erase(person.strip()))) is None:
        raise InputError(f"the log has nobody called {quoted(person)}; `owed audit` shows identities")
    print(
        f"Erased {erased.texts:,} texts. The platform's own copies, in their DMs and on the desk, are not "
        f"Owed's to erase. A message or a reply that is still in a queue is not reached."
    )
    if erased.needed:
        print(
            f"Typed text stays in {', '.join(erased.needed)}, which cannot be carried out without it. "
            "`owed serve` erases it within an hour of when that is done, or the commitment is voided."
        )


@app.command()
def transcript(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new file, for the transcript.")],
    case: Annotated[str | None, typer.Option(metavar="NUMBER", help="A case.")] = None,
    conversation: Conversation = None,
    since: Since = None,
    until: Until = None,
    words: Annotated[
        bool, typer.Option("--words", help="Add what customers and agents wrote, with details replaced.")
    ] = False,
) -> None:
    """Turn a case or a conversation into a transcript, without anyone's words."""
    import logging

    from adapters.logs import configure_logs
    from adapters.tools.audit.extracting import extract

    if bool(case) == bool(conversation):
        raise InputError("give either --case or --conversation")
    configure_logs(logging.WARNING)
    query = query_of(since, until, conversation)
    result = with_redis(
        "conversations", lambda database: extract(database, case, query, file, with_words=words)
    )
    note = "Details were replaced by pattern, so read it before you share it."
    print(printable(f"Wrote {file}. {note if words else 'Words were left out; --words adds them.'}"))
    if result.failures:
        print(printable("\n".join(["It does not replay as it was logged:", *result.failures])))
        raise typer.Exit(1)


def _with_history(source: Path | None, action: Callable[["History"], Awaitable[T]]) -> T:
    import asyncio

    from adapters.tools.audit.history import Archive, Stored

    async def archived(path: Path) -> T:
        return await action(Archive(path))

    return (
        asyncio.run(archived(source))
        if source
        else with_redis("decisions", lambda database: action(Stored(database)))
    )


def _line(row: dict[str, str]) -> str:
    asked = row["request"] + f" after {row['plan']}" * bool(row["plan"])
    parts = (
        row["id"],
        row["at"][:19],
        row["conversation"],
        row["record"] or "-",
        asked,
        row["verdict"],
        row["rules"],
    )
    more = (row["values"], row["commitment"], row["agent"] and f"by {row['agent']}", row["exception"])
    return printable("  ".join(filter(None, (*parts, *more))).replace("\n", " "))
