"""`owed review`: checks anyone's reply against a decision."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from adapters.cli.options import (
    AccountId,
    AsJson,
    At,
    Batch,
    BookName,
    DataFolder,
    Granted,
    Plan,
    RecordsPath,
    Reference,
    RequestName,
    Say,
)
from adapters.printing import printable
from policy import InputError

if TYPE_CHECKING:
    from adapters.settings import Settings
    from guard import Review


def review(
    book_name: BookName,
    request: RequestName = None,
    text: Annotated[str | None, typer.Option("--text", metavar="TEXT", help="The reply to check.")] = None,
    record: Reference = None,
    plan: Plan = "",
    say: Say = None,
    granted: Granted = "",
    batch: Batch = None,
    records_path: RecordsPath = None,
    data: DataFolder = None,
    account: AccountId = None,
    at: At = None,
    as_json: AsJson = False,
) -> None:
    """Check any bot's reply against what is owed. Exits 1 if a sentence has no support."""
    from adapters.cli.situation import Situations
    from adapters.http.situation import Line, review_line

    situations = Situations(book_name, records_path, data, at)
    line = situations.from_flags(request, record, plan, say, granted, account, batch)
    if (text is None) == (batch is None):
        raise InputError("give the reply with --text, or on each line of --batch")

    def answer(line: Line) -> dict[str, Any]:
        result = _with_judge(review_line(situations.decide(line), line), situations.settings)
        return result.as_json() | {"book": situations.book.identity}

    with situations:
        if batch is not None:
            raise typer.Exit(situations.answer_each(batch, answer))
        result = answer(line | {"text": text})
    print(json.dumps(result) if as_json else printable(_told(result)))
    raise typer.Exit(0 if result["ok"] else 1)


def _with_judge(result: "Review", settings: "Settings") -> "Review":
    if settings.owed_judge_model is None:
        return result
    import asyncio
    import logging

    from adapters.http.situation import judged
    from adapters.logs import configure_logs
    from adapters.models.opening import open_judge

    async def run() -> "Review":
        async with open_judge(settings) as judge:
            return await judged(result, judge)

    configure_logs(logging.WARNING)
    return asyncio.run(run())


def _told(result: dict[str, Any]) -> str:
    lines = ["ok" if result["ok"] else "not ok"]
    lines += [f"  {each['sentence']}\n    {each['reason']}" for each in result["violations"]]
    lines += [f"leaves out: {', '.join(result['omissions'])}"] if result["omissions"] else []
    if not result["ok"] or result["omissions"]:
        lines += ["", "The book's wording:", result["fallback"]]
    return "\n".join(lines)
