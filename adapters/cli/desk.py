"""The desk, for commands: on the running bot's Redis, with the book that it last ran on."""

import getpass
import uuid
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypeVar

import typer

from adapters.cli.stored import with_redis_settings
from adapters.printing import warn

if TYPE_CHECKING:
    from adapters.settings import Settings
    from bot.change import Change
    from bot.desk.actions import Action
    from bot.desk.desk import Desk

T = TypeVar("T")

_READ_A_RECORD = ("show", "book", "customer", "saved", "proof")

AgentName = Annotated[
    str | None, typer.Option("--as", metavar="NAME", help="The name that customers see. Default: your login.")
]


class Seat(NamedTuple):
    desk: "Desk"
    action: "Action"
    is_blind: bool
    """This shell has only the book's samples, and the bot has real records."""


def at_the_desk(
    work: Callable[[Seat], Awaitable[T]],
    verb: str,
    number: str | None,
    text: str = "",
    name: str | None = None,
    records_path: Path | None = None,
) -> T:
    """Whoever can reach the Redis may act, as `terminal:NAME`."""
    from adapters.records import RecordFile
    from adapters.records.source import Source
    from adapters.redis.books import Books
    from adapters.redis.cases import Cases
    from adapters.redis.database import open_database
    from adapters.text import clean
    from bot.case import Agent
    from bot.desk.actions import Action, subject_of
    from bot.desk.desk import Desk, person_of

    name = clean(name or "").strip() or clean(getpass.getuser())
    subject = subject_of(clean(number)) if number is not None else None

    async def run(settings: "Settings") -> T:
        agent = Agent(f"terminal:{name}", name, f"terminal:{name}" in settings.owed_leads)
        action = Action(f"terminal:{uuid.uuid4()}", agent, verb, subject, clean(text).strip())
        async with (
            open_database(settings) as database,
            aclosing(Source(settings, warn, records_path, marks_stale=True)) as source,
        ):
            cases = Cases(database, timedelta(days=settings.owed_words_days), even_if_full=True)
            person = await person_of(cases, subject) if subject else ""
            books, for_terminal = Books(database), person.startswith("terminal:")
            book = await books.in_force(for_terminal=for_terminal)
            # This shell may lack the service's OWED_RECORDS, and a grant on a sample must never be paid.
            on_samples = verb == "grant" and source.is_demo(book.folder)
            demo = not for_terminal and (on_samples or await books.is_demo())
            has_samples = source.is_samples(book.folder)
            is_blind = has_samples and not (for_terminal or demo)
            # Samples say nothing of a real record: of its facts, its proof, or what has become of it.
            lacks_records = (
                has_samples if verb in ("verify", "approve") else is_blind and verb in _READ_A_RECORD
            )
            records = RecordFile([]) if lacks_records else source.for_book(book)
            desk = Desk(cases, lambda: (book, records), replace(settings.oversight, demo=demo))
            return await work(Seat(desk, action, is_blind))

    return with_redis_settings("cases", run)


def act(
    verb: str, number: str | None, text: str, name: str | None, records_path: Path | None = None
) -> "Change":
    from bot.desk.commands import doubt_about
    from bot.desk.inquiries import spelled_out

    async def work(seat: Seat) -> "Change":
        action = replace(seat.action, doubt=doubt_about(seat.action.text) if verb == "reply" else "")
        return await seat.desk.act(await spelled_out(seat.desk, action))

    return at_the_desk(work, verb, number, text, name, records_path)
