"""`owed serve`: the platforms, the workers and the HTTP service, in one process or in several."""

import asyncio
import gc
import signal
from collections.abc import Callable, Collection, Coroutine, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import structlog
from redis.exceptions import RedisError

from adapters.app.assembly import Assembly, assemble
from adapters.app.preflight import Preflight
from adapters.app.webhooks import case_event_round, webhook_rounds
from adapters.book_reloader import BookReloader, LoadedBook
from adapters.channels.desk.pace import Pace
from adapters.channels.desk.writer import Writer
from adapters.channels.gateway import Wiring
from adapters.channels.registry import channels
from adapters.http import metrics
from adapters.http.api import Api
from adapters.http.server import health_routes, listening
from adapters.mail.sender import open_mailer
from adapters.reasons import reason_of
from adapters.redis.bookmarks import RedisBookmarks
from adapters.redis.books import Books
from adapters.redis.cards import Cards
from adapters.redis.dispatch import Dispatcher
from adapters.redis.gate import GateLedger
from adapters.redis.outage_log import OutageLog
from adapters.redis.typed_text import TypedText
from adapters.settings import SettingError, Settings
from adapters.webhook.callback import callback_route
from adapters.webhook.signing import signer_of
from bot.desk.card_sync import CardSync
from bot.desk.command_handler import CommandHandler
from bot.desk.desk import Desk
from bot.desk.second_thoughts import SecondThoughts
from bot.ports import CustomerPlatform, Platform, Ticket
from bot.worker import Answerer, Sender

ERRANDS_POLL = 0.5
SWEEP_POLL = 20
SPARE_TURNS = 16

Job = Callable[[], Coroutine[Any, Any, None]]

log = structlog.get_logger()


def known_roles() -> list[str]:
    return [*channels(), "gateways", "workers", "http"]


def run(main: Coroutine[Any, Any, None]) -> None:
    """Until a signal, on an event loop and with a garbage collector that suit a long-lived process."""
    gc.set_threshold(50_000)
    # There is no uvloop for Windows.
    (import_module("uvloop") if find_spec("uvloop") else asyncio).run(_until_signalled(main))


async def _until_signalled(main: Coroutine[Any, Any, None]) -> None:
    serving, loop = asyncio.create_task(main), asyncio.get_running_loop()
    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGINT", "SIGBREAK"):
            # Windows's loops have no `add_signal_handler`.
            signal.signal(each, lambda *_: serving.done() or loop.call_soon_threadsafe(serving.cancel))
    with suppress(asyncio.CancelledError):
        await serving


async def serve(
    book_name: str,
    settings: Settings,
    only: Collection[str] = (),
    *,
    data: Path | None = None,
    pace: Pace | None = None,
    before_listening: Job | None = None,
) -> None:
    """Until cancelled. A platform's role both listens and sends; `workers` answers."""
    preflight, pace = Preflight(settings, only, data), pace or Pace()
    async with AsyncExitStack() as stack:
        await preflight.run(book_name, lambda warning: log.warning("records.warning", warning=warning))
        preflight.refuse_if_failed()
        roles, source, reloader = preflight.roles, preflight.source, preflight.reloader
        assert source
        assert reloader
        stack.push_async_callback(source.aclose)
        preflight.log_warnings()
        signer = signer_of(settings)
        mailer = await stack.enter_async_context(open_mailer(preflight.mail_server, metrics.count_mail))
        parts = await stack.enter_async_context(assemble(settings, demo=preflight.is_demo, mailer=mailer))
        desk = Desk(parts.store.cases, reloader.in_force, parts.oversight)
        cards = Cards(parts.database)
        handler = CommandHandler(desk, cards)
        # A worker signs in only to show typing, and the desk's process to fetch names and files.
        wanted = {
            name: channel
            for name, channel in channels().items()
            if name in roles or (roles & {"workers", settings.desk_platform} and channel.is_set_up(settings))
        }
        bookmarks = RedisBookmarks(parts.database)
        # One that sends fetches agents' files from the desk's platform, and can start while that is down.
        for_files = {
            name: channel
            for name, channel in channels().items()
            if name == settings.desk_platform and roles & channels().keys() and channel.is_set_up(settings)
        }
        second_thoughts = SecondThoughts(desk.store, cards, bookmarks)
        wiring = Wiring(
            settings, parts.store, bookmarks, handler, pace, parts.database, second_thoughts=second_thoughts
        )
        gateways = {}
        for name, channel in (wanted | for_files).items():
            gateways[name] = gateway = channel.gateway(replace(wiring, is_alone=wanted.keys() == {name}))
            stack.push_async_callback(gateway.close)
            await gateway.open()
        # After signing in, so that a start with a wrong token binds nothing.
        if reloader.current:
            await parts.bind(reloader.current.book)
        listeners = [gateway for name, gateway in gateways.items() if name in roles]
        public = [gateway for gateway in listeners if wanted[gateway.name].is_public]
        routes = [route for gateway in listeners if gateway not in public for route in gateway.routes()]
        is_called_by_platform = bool(routes)
        if "http" in roles:
            ledgers = GateLedger(parts.store.cases) if settings.owed_redis_url else None
            routes += Api(reloader, settings.owed_api_token, parts.judge, parts.oversight, ledgers).routes()
        routes += (
            [callback_route(signer, desk)] if signer and "http" in roles and settings.owed_redis_url else []
        )
        health = health_routes(parts.database if settings.owed_redis_url else None, reloader, listeners)
        if before_listening:
            await before_listening()
        try:
            port = (
                await stack.enter_async_context(listening(settings, [*health, *routes])) if routes else None
            )
        except SettingError as error:
            # Several processes may share a machine, if nobody has asked for what the port would serve.
            is_wanted = "http" in only or settings.owed_api_token or is_called_by_platform or signer
            if is_wanted or "owed_http_port" in settings.model_fields_set:
                raise
            log.warning("http.unavailable", reason=str(error))
            port = None
        public_ports = {
            f"{each.name}_port": await stack.enter_async_context(
                listening(settings, each.routes(), each.name)
            )
            for each in public
        }

        jobs: list[Job] = [gateway.listen for gateway in listeners]
        if listeners:
            jobs.append(sending(parts, {gateway.name: gateway for gateway in listeners}, gateways))
        for board in filter(None, (gateway.board for gateway in listeners)):
            card_sync = CardSync(desk, cards, board, gateways)
            jobs.append(Writer(handler.queue, cards, card_sync, board, pace).run)
        if "workers" in roles:
            jobs += [partial(_every, ERRANDS_POLL, each) for each in await webhook_rounds(stack, parts)]
            jobs.append(partial(_every, ERRANDS_POLL, await case_event_round(stack, parts, desk)))
            jobs.append(partial(_every, SWEEP_POLL, desk.sweep))
            jobs.append(partial(_every, SWEEP_POLL, lambda: TypedText(parts.database).expire(desk.clock())))
        jobs += (
            await answering(parts, reloader, gateways)
            if "workers" in roles
            else [partial(reloader.watch, partial(_keep_binding, parts))]
        )
        try:
            async with asyncio.TaskGroup() as group:
                for job in jobs:
                    group.create_task(job())
                log.info(
                    "serving",
                    book=reloader.current and reloader.current.book.identity,
                    roles=sorted(roles),
                    port=port,
                    **public_ports,
                    demo=parts.demo,
                    accepted=sorted(settings.owed_accept),
                )
        except* SettingError as errors:
            raise errors.exceptions[0] from None


def sending(
    parts: Assembly, platforms: Mapping[str, Platform], sources: Mapping[str, CustomerPlatform] | None = None
) -> Job:
    return Dispatcher(parts.database, "outbox", [*platforms], Sender(parts.store, platforms, sources)).run


async def answering(parts: Assembly, reloader: BookReloader, platforms: Mapping[str, Platform]) -> list[Job]:
    assert reloader.current
    answerer = Answerer(
        parts.store, await parts.bot(reloader.current.book, reloader.current.records, warm=True), platforms
    )

    async def adopt(loaded: LoadedBook) -> None:
        answerer.bot = await parts.bot(loaded.book, loaded.records, warm=True)

    async def answer(ticket: Ticket) -> None:
        if turn := await answerer(ticket):
            metrics.count(turn)

    # Turns that could only queue for the model are left for other workers. The spare ones may need no model.
    settings = parts.settings
    at_once = settings.owed_model_calls_at_once + SPARE_TURNS if settings.owed_model else None
    dispatcher = Dispatcher(parts.database, "inbox", [*channels()], answer, at_once=at_once)
    return [dispatcher.run, partial(reloader.watch, adopt)]


async def _every(seconds: float, job: Job) -> None:
    outages = OutageLog(job.__qualname__)
    while True:
        try:
            await job()
        except RedisError as error:
            outages.note(error)
        except Exception as error:
            log.error("job.failed", job=job.__qualname__, error=type(error).__name__, reason=reason_of(error))
        await asyncio.sleep(seconds)


async def _keep_binding(parts: Assembly, loaded: LoadedBook) -> None:
    """Where no worker runs, a book needs no other preparing."""
    if parts.settings.owed_redis_url:
        await Books(parts.database).bind(loaded.book)
