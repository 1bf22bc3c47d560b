"""Checks each thing that `owed serve` needs, and says how to mend it. It posts nothing to anyone."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from datetime import UTC, datetime
from typing import Any

from redis.exceptions import ResponseError

from adapters.assembly import local_reader
from adapters.finding import Finding, failed, fine, warned
from adapters.models.opening import open_chat
from adapters.models.remote import RemoteReader
from adapters.records import RecordFile
from adapters.records.source import Source
from adapters.redis.database import naming_outages, open_database
from adapters.replay.inventing import references_for
from adapters.settings import Settings
from adapters.webhook.signing import signer_of
from bot.reading import Context, ModelCall
from bot.records import RecordsDown
from policy import Book, InputError, load_book
from policy.analysis.check import prove

_DURABLE = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}


async def examine(book_name: str, settings: Settings) -> AsyncIterator[tuple[str, Finding]]:
    """One that fails stops no other, except that the model and the records need a book."""
    try:
        book: Book | None = load_book(book_name)
    except InputError as error:
        book = None
        yield "book", failed(str(error), "Mend it, or give another.")
    checks: dict[str, AsyncIterator[Finding] | None] = {
        "book": _book(settings, book) if book else None,
        "redis": _redis(settings),
        "model": _models(settings, book) if book else None,
        "records": _records(settings, book) if book else None,
        **_platforms(settings),
        "commitments": _commitments(settings),
    }
    for name, findings in checks.items():
        if findings is None:
            continue
        try:
            async for finding in findings:
                yield name, finding
        except InputError as error:
            yield name, failed(str(error))
        except Exception as error:
            # Its message may hold a secret.
            found = f"the check itself failed ({type(error).__name__})"
            yield name, failed(found, "Check the addresses in the settings.")


async def _book(settings: Settings, book: Book) -> AsyncIterator[Finding]:
    if findings := prove(book, datetime.now(UTC)).findings:
        yield failed(f"{findings[0].kind}: {findings[0].message}", f"`owed check` shows all {len(findings)}.")
    else:
        yield fine(f"{book.name} {book.version} has no conflict, gap or dead rule")
    if book.record.link and not settings.owed_link_secret:
        yield failed("it asks for linked accounts", "Set OWED_LINK_SECRET.")


async def _redis(settings: Settings) -> AsyncIterator[Finding]:
    if settings.owed_redis_url is None:
        yield failed("OWED_REDIS_URL is not set", "Set it, such as redis://localhost:6379/0.")
        return
    with naming_outages():
        async with open_database(settings) as database:
            redis: Any = database.redis
            info = await redis.info()
            try:
                config = await redis.config_get(*_DURABLE)
            except ResponseError:
                config = None
    if info.get("cluster_enabled") or info["role"] != "master":
        yield failed("it is a cluster or a replica", "Point OWED_REDIS_URL at one primary.")
    wanted = ", ".join(f"{name} {value}" for name, value in _DURABLE.items())
    if config is None:
        yield warned("it does not show its configuration", f"Make sure that it has: {wanted}.")
    elif wrong := [name for name, value in _DURABLE.items() if config.get(name) != value]:
        for name in wrong:
            yield failed(
                f"{name} is {config.get(name)}, so accepted messages can be lost",
                f"Put in redis.conf: {name} {_DURABLE[name]}",
            )
    else:
        yield fine(f"version {info['redis_version']}, with {wanted}")


async def _models(settings: Settings, book: Book) -> AsyncIterator[Finding]:
    request, calls = next(iter(book.requests.values())), list[ModelCall]()
    question = next((each for texts in request.examples.values() for each in texts), request.name)
    for setting, model in (
        ("OWED_MODEL", settings.owed_model),
        ("OWED_JUDGE_MODEL", settings.owed_judge_model),
    ):
        async with open_chat(settings, model) as chat:
            if chat and await RemoteReader(book, chat).read(question, Context(), calls):
                yield fine(f"{chat.model} answered in {calls[-1].seconds:.1f} s")
            elif chat:
                fix = f"Check {setting}, OPENAI_API_KEY and OPENAI_BASE_URL, or raise OWED_MODEL_DEADLINE."
                yield failed(f"{chat.model} gave no usable answer ({calls[-1].error})", fix)
    if await local_reader(settings, book).warm():
        yield fine("the local reader has its model")
    else:
        yield warned(
            "the local reader goes by keywords alone",
            "Let it reach the Hugging Face hub once, or set OWED_LOCAL_MODEL to a folder.",
        )


async def _records(settings: Settings, book: Book) -> AsyncIterator[Finding]:
    warnings: list[str] = []
    async with aclosing(Source(settings, warnings.append)) as source:
        records = source.for_book(book)
        try:
            if book.record.reference:
                await records.find(next(references_for(book)))
            else:
                await records.owned_by("account:0")
        except RecordsDown as error:
            yield failed(f"the source is down: {error}", "Check OWED_RECORDS, and its header, query and map.")
            return
    for warning in warnings:
        yield warned(warning, "Until it is mended, its customer goes to an agent.")
    if isinstance(records, RecordFile):
        yield warned("the book's samples are in use", "Set OWED_RECORDS to your own.")
    elif not warnings:
        yield fine(
            "the source answered a made-up key" if source.is_remote else f"{source.path} has no bad row"
        )


def _platforms(settings: Settings) -> dict[str, AsyncIterator[Finding]]:
    from adapters.discord.diagnosis import diagnose as discord
    from adapters.slack.diagnosis import diagnose as slack

    checks = {"slack": slack, "discord": discord}
    wanted = {*settings.platforms, settings.desk_platform}
    found = {name: check(settings) for name, check in checks.items() if name in wanted}
    return found or {"platforms": _no_platform()}


async def _no_platform() -> AsyncIterator[Finding]:
    yield warned(
        "neither Slack nor Discord is set up", "Set SLACK_BOT_TOKEN and SLACK_APP_TOKEN, or DISCORD_TOKEN."
    )


async def _commitments(settings: Settings) -> AsyncIterator[Finding]:
    signer_of(settings)
    if settings.owed_webhook_url:
        yield fine("they go to the webhook, which was not called")
    if not settings.owed_desk:
        yield warned(
            "there is no desk, so no agent is told of a case or a commitment",
            "Set OWED_DESK and OWED_AGENTS.",
        )
    elif not settings.owed_webhook_url:
        yield fine("they go to agents at the desk")
