"""Checks each thing that `owed serve` needs, and says how to mend it. It posts nothing to anyone."""

from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from redis.exceptions import RedisError

from adapters.app.assembly import local_reader
from adapters.app.preflight import PROXY, Preflight
from adapters.channels.registry import channels_set_up, token_choices
from adapters.finding import Finding, failed, fine, warned
from adapters.mail import diagnosis as mail
from adapters.models import diagnosis as models
from adapters.models.opening import open_chat
from adapters.records.diagnosis import diagnose
from adapters.records.table_diagnosis import diagnose_tables
from adapters.redis.database import inspect_database
from adapters.redis.log import Log
from adapters.settings import Settings
from policy import Book, InputError

LATEST_ENTRIES = 10_000


async def examine(
    book_name: str,
    settings: Settings,
    record: str | None = None,
    data: Path | None = None,
    server: Callable[[Book], AsyncIterator[Finding]] | None = None,
) -> AsyncIterator[tuple[str, Finding]]:
    """First all that `serve` looks at, and then what it would find out only as it ran.

    One that fails stops no other, except that the model and the records need a book.
    `record` is the reference, or the identity, whose record is shown.
    `server` checks an MCP server. With it, the set-up is checked for `owed mcp` in place of `serve`.
    """
    preflight, bad_rows = Preflight(settings, [PROXY] if server else [], data), list[str]()
    await preflight.run(book_name, bad_rows.append)
    for each in preflight.findings:
        yield each
    book = preflight.book
    records = _records(preflight, settings, record, bad_rows)
    checks: dict[str, AsyncIterator[Finding] | None]
    if server:
        checks = {"records": records, "server": server(book) if book else None}
    else:
        checks = {
            "model": _models(settings, book) if book else None,
            "records": records,
            "mail": mail.diagnose(settings, book, is_used=preflight.mail_server is not None),
            **_platforms(settings),
            "commitments": _commitments(settings),
            "helpdesk": _helpdesk(settings),
        }
    for name, findings in checks.items():
        if findings is None:
            continue
        try:
            async for finding in findings:
                if (name, finding) not in preflight.findings:
                    yield name, finding
        except InputError as error:
            if failed(str(error)) not in (each for _, each in preflight.findings):
                yield name, failed(str(error))
        except Exception as error:
            # Its message may hold a secret.
            found = f"the check itself failed ({type(error).__name__})"
            yield name, failed(found, "Check the addresses in the settings.")


async def _models(settings: Settings, book: Book) -> AsyncIterator[Finding]:
    for setting, for_judge in (("OWED_MODEL", False), ("OWED_JUDGE_MODEL", True)):
        async with open_chat(settings, for_judge=for_judge) as chat:
            if chat:
                async for each in models.diagnose(book, chat, settings, setting):
                    yield each
    if settings.owed_model and settings.owed_redis_url:
        for each in models.fallbacks(await _causes(settings), "in the last day"):
            yield each
    if await local_reader(settings, book).warm():
        yield fine("the local reader has its model")
    else:
        yield warned(
            "the local reader goes by keywords and spelling",
            "Let it reach the Hugging Face hub once, or set OWED_LOCAL_MODEL to a folder.",
        )


async def _causes(settings: Settings) -> list[str | None]:
    """From the log, which every process writes. A Redis that is down has its own finding."""
    with suppress(RedisError, InputError):
        async with inspect_database(settings) as database:
            entries = await Log(database).latest(datetime.now(UTC) - timedelta(days=1), LATEST_ENTRIES)
        return [
            each["fallback"]
            for each in entries
            if "fallback" in each and (each["fallback"] or (each["calls"] and each["reading"]))
        ]
    return []


async def _records(
    preflight: Preflight, settings: Settings, record: str | None, bad_rows: list[str]
) -> AsyncIterator[Finding]:
    book, source, records = preflight.book, preflight.source, preflight.records
    if not (book and source and records):
        return
    async with aclosing(source):
        async for each in diagnose(book, source, records, settings, record):
            if ("records", each) not in preflight.findings:
                yield each
        async for each in diagnose_tables(book, source, records, record or settings.owed_records_known):
            yield each
    for warning in bad_rows:
        yield warned(warning, "Until it is mended, its customer goes to an agent.")
    if source.path and not bad_rows:
        yield fine(f"{source.path} has no bad row")


def _platforms(settings: Settings) -> dict[str, AsyncIterator[Finding]]:
    found = {name: channel.diagnose(settings) for name, channel in channels_set_up(settings).items()}
    return found or {"platforms": _no_platform(settings)}


async def _no_platform(settings: Settings) -> AsyncIterator[Finding]:
    if settings.owed_api_token:
        fix = f"Set {', or '.join(token_choices())}."
        yield warned("no channel is set up, so only the API is served", fix)


async def _commitments(settings: Settings) -> AsyncIterator[Finding]:
    if settings.owed_webhook_url:
        yield fine("they go to the webhook, which was not called")
    elif settings.owed_desk:
        yield fine("they go to agents at the desk")


async def _helpdesk(settings: Settings) -> AsyncIterator[Finding]:
    if settings.owed_case_events_url:
        words = "with" if settings.owed_case_events_words else "without"
        yield fine(f"it gets the events of cases, {words} their conversations, and was not called")
