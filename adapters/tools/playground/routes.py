"""The playground's own page, what it shows, and what its controls ask for."""

import asyncio
import json
import shlex
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from adapters.text import clean
from adapters.tools.playground.customers import Customer, customers_of
from adapters.tools.playground.desk_pane import AGENTS, DeskPane
from adapters.tools.playground.rehearsal import Rehearsal
from adapters.tools.playground.saving import save_transcript
from adapters.tools.playground.view import view_of
from adapters.tools.playground.visitors import Visitors
from policy import InputError
from policy.language.types import read_time
from policy.mistakes import quoted, unknown

STATIC = Path(__file__).with_name("static")
TICK = 20
"""Seconds after which a page is told the time again."""
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".html": "text/html"}
"""Not the system's own, which on Windows may call a script plain text."""


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Afresh(_Body):
    person: str
    account: str | None


class _Clock(_Body):
    to: str | None = None
    days: int = Field(default=0, ge=0, le=366)


class _Record(_Body):
    reference: str
    facts: dict[str, Any]


class _Desk(_Body):
    agent: str
    button: str | None = None
    text: str = ""
    under: str | None = None


Body = TypeVar("Body", bound=_Body)


class Routes:
    def __init__(self, visitors: Visitors) -> None:
        self._visitors = visitors

    def all(self) -> list[web.RouteDef]:
        files = {f"/playground/{each.name}": each for each in STATIC.iterdir() if each.suffix in _TYPES}
        return [
            _file("/", files.pop("/playground/index.html")),
            *(_file(*each) for each in files.items()),
            web.get("/playground/view", self._view),
            self._action("afresh", _Afresh, _start_afresh),
            self._action("clock", _Clock, _move_clock),
            self._action("record", _Record, _edit_record),
            self._action("desk", _Desk, _act_as_agent),
            self._action("transcript", _Body, _save),
        ]

    async def _view(self, request: web.Request) -> web.Response:
        """A page that has the latest revision already waits for the next."""
        rehearsal = await self._visitors.behind(request)
        if request.query.get("after") == str(rehearsal.revision):
            with suppress(TimeoutError):
                await asyncio.wait_for(rehearsal.news.wait(), TICK)
        async with rehearsal.lock:
            return web.json_response(await view_of(rehearsal), dumps=_dumps)

    def _action(
        self, name: str, shape: type[Body], act: Callable[[Rehearsal, Body], Awaitable[object]]
    ) -> web.RouteDef:
        async def handle(request: web.Request) -> web.Response:
            rehearsal = await self._visitors.behind(request)
            try:
                body = shape.model_validate_json(await request.read())
                async with rehearsal.lock:
                    answer = await act(rehearsal, body)
            except ValidationError as error:
                faults = (" ".join([*map(str, each["loc"]), each["msg"]]) for each in error.errors())
                raise web.HTTPBadRequest(text="; ".join(faults)) from None
            except InputError as error:
                raise web.HTTPUnprocessableEntity(text=str(error)) from None
            rehearsal.changed()
            return web.json_response(answer or {}, dumps=_dumps)

        return web.post(f"/playground/{name}", handle)


def _file(route: str, path: Path) -> web.RouteDef:
    body = path.read_bytes()

    async def handle(request: web.Request) -> web.Response:
        return web.Response(body=body, content_type=_TYPES[path.suffix], charset="utf-8")

    return web.get(route, handle)


def _dumps(value: object) -> str:
    return json.dumps(
        value, default=lambda each: each.isoformat() if isinstance(each, datetime) else str(each)
    )


async def _start_afresh(rehearsal: Rehearsal, body: _Afresh) -> None:
    customer, setup = Customer(body.person, body.account), rehearsal.setup
    if customer not in (rehearsal.customer, *customers_of(setup.open_book.current.listed, setup.customer)):
        raise InputError(f"there is no customer {quoted(body.account or body.person)}")
    await rehearsal.start(customer)


async def _move_clock(rehearsal: Rehearsal, body: _Clock) -> None:
    to = (rehearsal.clock() + timedelta(days=body.days)).isoformat() if body.days else body.to
    await rehearsal.move_clock(None if to is None else read_time(to, rehearsal.book.conventions))


async def _edit_record(rehearsal: Rehearsal, body: _Record) -> None:
    await rehearsal.edit(body.reference, body.facts)


async def _act_as_agent(rehearsal: Rehearsal, body: _Desk) -> dict[str, Any]:
    if body.agent not in AGENTS:
        raise InputError(unknown("agent", body.agent, AGENTS))
    await rehearsal.desk.sweep()
    desk = DeskPane(rehearsal)
    page = await (
        desk.press(body.agent, body.button)
        if body.button
        else desk.post(body.agent, clean(body.text), body.under)
    )
    return {"answer": page and asdict(page)}


async def _save(rehearsal: Rehearsal, body: _Body) -> dict[str, str]:
    path = await save_transcript(rehearsal)
    return {"path": str(path.resolve()), "command": f"owed replay {shlex.quote(str(path))}"}
