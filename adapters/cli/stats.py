"""`owed cases stats`: the figures that a lead is asked for."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli.options import AsJson, Html
from adapters.cli.stored import with_redis
from adapters.printing import printable
from policy import InputError

if TYPE_CHECKING:
    from adapters.redis.database import Database

PeriodWords = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PERIOD]",
        help="today (the default), yesterday, 7d, week, month, a date, or DATE..DATE, on the book's clocks.",
    ),
]


def stats(period: PeriodWords = None, as_json: AsJson = False, html: Html = None) -> None:
    """Show how much the bot resolved, waits, hand-overs, money, stopped promises and satisfaction."""
    from pydantic_core import to_json

    from adapters.redis.books import Books
    from adapters.redis.cases import Cases
    from bot.desk.figures import Figures, figures_of, read_period
    from bot.desk.stats import page_of

    async def read(database: "Database") -> Figures:
        book = await Books(database).in_force(for_terminal=False)
        days = read_period(" ".join(period or ()), datetime.now(UTC), book.conventions.zone)
        return await figures_of(Cases(database), book, days)

    if as_json and html:
        raise InputError("choose one of --json and --html")
    figures = with_redis("cases", read)
    if html:
        from adapters.tools.replay.writing import save
        from adapters.tools.reports import figures_page

        save(html, figures_page(figures))
    elif as_json:
        print(to_json(figures, ensure_ascii=True).decode())
    else:
        page = page_of(figures)
        lines = (f"\n{each.label}: {each.text}" if each.label else f"  {each.text}" for each in page.lines)
        print(printable("\n".join([page.title, *lines])))
