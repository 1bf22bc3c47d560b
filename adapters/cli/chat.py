"""`owed chat`: the bot in a terminal."""

import io
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from adapters.cli.opening import open_book
from adapters.cli.options import AccountId, AsJson, At, BookName, DataFolder, RecordsPath
from adapters.printing import complain, printable, warn, wrapped
from policy import Book, InputError
from policy.book import ACCOUNT
from policy.language.types import read_time
from policy.mistakes import quoted

if TYPE_CHECKING:
    from adapters.records.source import Source
    from adapters.settings import Settings
    from adapters.tools.replay.recording import Recorder
    from bot.messages import Button, Post
    from bot.ports import Mailer, Records

NEW = "/new"
ME = "me"
PORT = 8765
_AFRESH: dict[str, object] = {
    "text": "",
    "buttons": [],
    "state": "idle",
    "decisions": [],
    "verdict": None,
    "rules": [],
    "sources": [],
    "wording": "book",
    "violations": [],
    "model_calls": 0,
    "commitment": None,
    "commitments": [],
    "question": None,
    "about": None,
    "options": [],
}


def chat(
    book_name: BookName,
    name: Annotated[str, typer.Option("--as", metavar="NAME", help="Chat as terminal:NAME.")] = ME,
    records_path: RecordsPath = None,
    data: DataFolder = None,
    account: AccountId = None,
    at: At = None,
    save_path: Annotated[
        Path | None, typer.Option("--save", metavar="FILE", help="Record a transcript.")
    ] = None,
    as_json: AsJson = False,
    web: Annotated[bool, typer.Option("--web", help="Chat in a browser, in the playground.")] = False,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help=f"With --web. Default: {PORT}.")
    ] = None,
) -> None:
    """Talk to the bot, as a rehearsal. The line /new starts afresh."""
    if web and (save_path or as_json):
        raise InputError(
            "--save is for the terminal; with --web, press Save as transcript"
            if save_path
            else "--json is for the terminal, and cannot go with --web"
        )
    if web:
        return _in_a_browser(book_name, name, records_path, data, account, at, PORT if port is None else port)
    if port is not None:
        raise InputError("--port needs --web")

    import asyncio
    import logging

    from adapters.app.assembly import assemble
    from adapters.channels.terminal import Terminal
    from adapters.cli.welcome import welcome
    from adapters.logs import configure_logs
    from adapters.records.source import Source
    from adapters.redis.database import naming_outages
    from adapters.redis.linking import link
    from bot.log import options_of, summary
    from bot.records import owned

    configure_logs(logging.WARNING)
    book, settings = open_book(book_name), _settings()
    clock = _clock(book, at)
    started = clock()
    source = Source(settings, warn, records_path, data=data, now=started)
    source.require_tables(book)
    records = source.for_book(book)
    if account is None and name == ME:
        account = _sample_account(book, source)
    interactive = sys.stdin.isatty() and not as_json

    # Lines are read outside the loop, so that Ctrl-C at the prompt ends the program at once.
    with asyncio.Runner() as runner, naming_outages():
        stack = AsyncExitStack()
        stack.push_async_callback(source.aclose)
        try:
            if account is not None:
                account = runner.run(_known_account(book, records, account))
            recorder = save_path and _recorder(save_path, book, started, name, account, source, settings)
            # A transcript is replayed with no mail, and a code would be another each time.
            mailer = None if recorder else runner.run(_mailer(stack, book, source, settings))
            parts = runner.run(stack.enter_async_context(assemble(settings, mailer=mailer)))
            runner.run(parts.bind(book))
            bot = runner.run(parts.bot(book, records, clock, warm=interactive, for_terminal=True))
            sent: list[Post] = []
            terminal = Terminal(
                parts.store, bot, name, clock, sent.append if as_json else partial(_show, book)
            )
            if account:
                runner.run(link(parts.store, terminal.person, account, clock()))
            if interactive:
                identities = [terminal.person, *[f"account:{account}"] * bool(account)]
                own = {} if source.is_remote else runner.run(owned(records, identities))
                samples_at = started if source.is_samples(book.folder) else None
                lines = welcome(book, account, [*own.values()], samples_at)
                print(printable("\n".join(lines)), end="\n\n", flush=True)
                runner.run(terminal.deliver())
            for line in _lines(interactive=interactive):
                if line.strip().lower() == NEW:
                    runner.run(parts.store.forget(terminal.person))
                    if account:
                        runner.run(link(parts.store, terminal.person, account, clock()))
                    print(json.dumps(_AFRESH) if as_json else "(A new conversation.)\n", flush=True)
                    if recorder:
                        recorder.add(line, None)
                    continue
                turn = runner.run(terminal.say(line))
                if recorder and turn:
                    recorder.add(line, turn)
                if as_json:
                    text = "\n\n".join(_rendered(book, post) for post in sent)
                    fields = summary(turn) | {"options": options_of(turn)} if turn else _AFRESH
                    print(json.dumps(fields | {"text": text}), flush=True)
                    sent.clear()
        finally:
            runner.run(stack.aclose())


def _in_a_browser(
    book_name: str,
    name: str,
    records_path: Path | None,
    data: Path | None,
    account: str | None,
    at: str | None,
    port: int,
) -> None:
    import logging
    from contextlib import aclosing

    from adapters.app.serve import run
    from adapters.logs import configure_logs
    from adapters.records.source import Source
    from adapters.settings import read_settings
    from adapters.text import clean
    from adapters.tools.playground.customers import Customer
    from adapters.tools.playground.loopback import HOST, bound
    from adapters.tools.playground.open_book import OpenBook
    from adapters.tools.playground.server import serve_playground

    configure_logs(logging.WARNING)
    book, settings = open_book(book_name), read_settings()
    started = _clock(book, at)()
    source = Source(settings, warn, records_path, data=data, now=started)
    opened = OpenBook(book_name, source, settings)
    if account is None and name == ME:
        account = _sample_account(book, source)

    async def play() -> None:
        async with aclosing(source):
            known = None if account is None else await _known_account(book, opened.current.records, account)
            customer = Customer(f"terminal:{clean(name)}", known)
            with bound(port) as socket:
                address = f"http://{HOST}:{socket.getsockname()[1]}/"
                print(printable(f"The playground for the {book.name} book is at {address}"))
                print("It is a rehearsal, so nothing is paid or sent. Ctrl-C ends it.", flush=True)
                await serve_playground(socket, settings, opened, customer, started, is_clock_fixed=bool(at))

    run(play())


def _settings() -> "Settings":
    """With no Redis, unless the terminal is live: whoever types here can be any customer, at any time."""
    from adapters.risks import accepted_risks
    from adapters.settings import read_settings

    settings = read_settings()
    for each in accepted_risks(settings):
        warn(each.found)
    if settings.owed_redis_url is None or "live_terminal" in settings.owed_accept:
        return settings
    complain(
        "This is a rehearsal: nothing is written to OWED_REDIS_URL, and no agent or webhook hears of it. "
        "To make real cases and commitments, add live_terminal to OWED_ACCEPT."
    )
    return settings.model_copy(update={"owed_redis_url": None})


async def _mailer(
    stack: AsyncExitStack, book: Book, source: "Source", settings: "Settings"
) -> "Mailer | None":
    """Only a live terminal sends real mail, and never to a sample's address."""
    if not book.record.email:
        return None
    from adapters.mail.rehearsal import ShownMail
    from adapters.mail.sender import open_mailer
    from adapters.mail.server import mail_server

    if "live_terminal" not in settings.owed_accept or source.is_samples(book.folder):
        return ShownMail()
    return await stack.enter_async_context(open_mailer(mail_server(settings)))


def _sample_account(book: Book, source: "Source") -> str | None:
    """The first, if both the records and the accounts are a book's samples."""
    from adapters.records.files.folder import is_sample
    from adapters.records.files.opening import open_table

    path = source.path_of(book, ACCOUNT) if book.account else None
    if not (path and is_sample(path)):
        return None
    return next(iter(open_table(book, path, source.layout_for(book, ACCOUNT)).by_key), None)


async def _known_account(book: Book, records: "Records", given: str) -> str:
    """A book with no `account` knows one only as the owner of some record."""
    from adapters.text import clean
    from bot.records import RecordsDown

    account = clean(given).strip()
    try:
        is_known = account and await (
            records.account(account) if book.account else records.owned_by(f"account:{account}")
        )
    except RecordsDown as error:
        raise InputError(f"--account cannot be looked up: {error}") from None
    if not is_known:
        raise InputError(f"there is no account {quoted(given)}" + " that owns a record" * (not book.account))
    return account


def _recorder(
    path: Path,
    book: Book,
    at: datetime,
    name: str,
    account: str | None,
    source: "Source",
    settings: "Settings",
) -> "Recorder":
    from adapters.tools.replay.layout import layout_keys
    from adapters.tools.replay.recording import Recorder, settings_of

    if path.exists():
        raise InputError(f"{path} exists already; choose another name, or delete it")
    layout = layout_keys(settings) if source.path else {}
    return Recorder(path, book, at, name, account, source, settings_of(settings) | layout)


def _clock(book: Book, at: str | None) -> Callable[[], datetime]:
    fixed = read_time(at, book.conventions) if at else None
    return lambda: fixed or datetime.now(UTC)


def _lines(*, interactive: bool) -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
    if interactive:
        with suppress(ImportError):
            import readline  # noqa: F401
    with suppress(EOFError):
        while True:
            yield input("> " if interactive else "")


def _rendered(book: Book, post: "Post") -> str:
    """A menu is answered by typing a number or a label. A yes or a no needs none."""
    plain = {word.lower() for name in ("yes", "no") for word in book.phrases[name].values()}
    unlisted = (each for each in post.buttons if f"\n{_number(each)}. {each.label}" not in post.text)
    if all(button.label.lower() in plain for button in unlisted):
        return post.text
    return post.text + "\n" + "  ".join(f"[{_number(each)}] {each.label}" for each in post.buttons)


def _number(button: "Button") -> str:
    """It stays the same on every page. The pages themselves are turned by a word."""
    place = button.value.rpartition(":")[2]
    return str(int(place) + 1) if place.isdecimal() else button.label.lower()


def _show(book: Book, post: "Post") -> None:
    print(wrapped(_rendered(book, post)), end="\n\n", flush=True)
