"""`POST /v1/decide`, `/v1/review` and `/v1/authorize`, for other people's bots."""

import hmac
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any

from aiohttp import web
from pydantic import SecretStr

from adapters.book_reloader import BookReloader, LoadedBook
from adapters.http import bodies
from adapters.http.openapi import Operation, document
from adapters.http.situation import (
    FieldError,
    Line,
    decide_fetching,
    judged,
    parse_line,
    refuse_strange_keys,
    review_line,
)
from adapters.http.tool_call import authorize_line
from adapters.settings import reveal
from bot.gate import Gate
from bot.oversight import Oversight
from bot.ports import GateStore, Judge
from bot.records import RecordsDown
from policy import InputError

MAX_BODY = 256 * 1024

DECIDE = Operation("decide", "Decide what is owed.", bodies.Situation, bodies.Decision)
REVIEW = Operation("review", "Check a reply against what is owed.", bodies.Reply, bodies.Review)
AUTHORIZE = Operation(
    "authorize",
    "Say whether a tool call may run. Nothing is recorded.",
    bodies.ToolCall,
    bodies.Authorization,
)

_ERRORS = {
    400: "The body is not one JSON object, or a number or the nesting in it is past the limit.",
    401: "The token is missing or wrong.",
    413: f"The body is over {MAX_BODY // 1024} KiB.",
    422: "A field is wrong.",
    503: "No valid book is in force, or the record source is down.",
}

Answer = Callable[[LoadedBook, Line], Awaitable[dict[str, Any]]]


class Api:
    def __init__(
        self,
        reloader: BookReloader,
        token: SecretStr | None,
        judge: Judge | None,
        oversight: Oversight,
        ledgers: GateStore | None,
    ) -> None:
        self._reloader = reloader
        self._token = reveal(token).encode()
        self._judge = judge
        self._oversight = oversight
        self._ledgers = ledgers
        self._answers: dict[Operation, Answer] = {
            DECIDE: self._decide,
            REVIEW: self._review,
            AUTHORIZE: self._authorize,
        }

    def routes(self) -> list[web.RouteDef]:
        return [
            *(web.post(each.path, partial(self._serve, each)) for each in self._answers),
            *(web.get(path, _document) for path in ("/openapi.json", "/v1/openapi.json")),
        ]

    async def _decide(self, loaded: LoadedBook, line: Line) -> dict[str, Any]:
        return (await decide_fetching(loaded.book, loaded.records, line, datetime.now(UTC))).as_json()

    async def _review(self, loaded: LoadedBook, line: Line) -> dict[str, Any]:
        decision = await decide_fetching(loaded.book, loaded.records, line, datetime.now(UTC))
        return (await judged(review_line(decision, line), self._judge)).as_json()

    async def _authorize(self, loaded: LoadedBook, line: Line) -> dict[str, Any]:
        gate = Gate(loaded.book, loaded.records, self._ledgers, self._oversight)
        return (await authorize_line(gate, line)).as_json()

    async def _serve(self, operation: Operation, request: web.Request) -> web.Response:
        if not self._is_allowed(request):
            reason = (
                "send the header Authorization: Bearer, with OWED_API_TOKEN"
                if self._token
                else "OWED_API_TOKEN is not set"
            )
            return web.json_response({"error": reason}, status=401, headers={"WWW-Authenticate": "Bearer"})
        if (loaded := self._reloader.current) is None:
            return web.json_response({"error": "no valid book is in force", "book": None}, status=503)
        status, body = 200, {}
        try:
            line = parse_line(await request.clone(client_max_size=MAX_BODY).read())
            refuse_strange_keys(line, operation.takes.model_fields)
            body = await self._answers[operation](loaded, line)
        except web.HTTPRequestEntityTooLarge:
            reason = f"the body is larger than the limit of {MAX_BODY // 1024} KiB"
            status, body = 413, {"field": "body", "error": reason}
        except web.RequestPayloadError:
            status, body = 400, {"field": "body", "error": "the body is not encoded as its headers say"}
        except RecordsDown as error:
            status, body = 503, {"error": f"the record source is down: {error}"}
        except FieldError as error:
            status, body = 422, {"field": error.field, "error": str(error)}
        except InputError as error:
            status, body = 400, {"field": "body", "error": str(error)}
        return web.json_response(body | {"book": loaded.book.identity}, status=status)

    def _is_allowed(self, request: web.Request) -> bool:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        matches = hmac.compare_digest(given.strip().encode(errors="surrogateescape"), self._token)
        return bool(self._token) and scheme.lower() == "bearer" and matches


@cache
def openapi() -> dict[str, Any]:
    return document((DECIDE, REVIEW, AUTHORIZE), _ERRORS)


async def _document(request: web.Request) -> web.Response:
    return web.json_response(openapi())
