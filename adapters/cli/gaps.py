"""`owed gaps`: what the book lacks, going by the log."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli.options import AsJson, Since, Until
from adapters.cli.query import query_of
from adapters.cli.stored import with_redis
from adapters.printing import printable
from policy import load_book

if TYPE_CHECKING:
    from adapters.redis.database import Database


def gaps(
    since: Since = None,
    until: Until = None,
    top: Annotated[int, typer.Option(min=1, help="How many to show.")] = 20,
    least: Annotated[
        int, typer.Option("--min", min=1, help="How often a question must have been asked.")
    ] = 2,
    book_name: Annotated[
        str | None,
        typer.Option("--book", metavar="BOOK", help="Look among its passages that are not approved."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Group what the bot could not answer and what the guard blocked, and say which fix each needs."""
    from adapters.articles.checking import approvals_beside
    from adapters.tools.audit.history import Stored
    from adapters.tools.gaps import Gap, Gaps

    query = query_of(since, until)
    approvals = approvals_beside(load_book(book_name)) if book_name else []

    async def gathered(database: "Database") -> list[Gap]:
        found, stored = Gaps(approvals, least), Stored(database)
        async for page in stored.log.pages():
            for entry in await stored.with_words(
                [each for each in page if "decisions" in each and query.fits(each)]
            ):
                found.add(entry, await stored.book(entry["book"]))
        return found.found()

    found = with_redis("conversations", gathered)
    if as_json:
        print(json.dumps({"gaps": [asdict(each) for each in found[:top]], "more": len(found[top:])}))
        return
    for gap in found[:top]:
        lines = [
            *(f"> {' '.join(each.split())}" for each in gap.examples),
            f"Fix: {gap.fix}",
            *(f"  {each}" for each in gap.how.splitlines()),
        ]
        print(printable("\n       ".join([f"{gap.count:>5}  {gap.what}", *lines])), end="\n\n")
    print(f"And {len(found[top:]):,} more; see --top." if found[top:] else f"Gaps: {len(found)}.")
