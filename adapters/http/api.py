"""`POST /v1/decide` and `POST /v1/review`, for other people's bots."""

import hmac
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web
from pydantic import SecretStr

from adapters.book_reloader import BookReloader
from adapters.http.situation import FieldError, Line, decide_fetching, judged, parse_line, review_line
from adapters.settings import reveal
from bot.ports import Judge
from bot.records import RecordsDown
from policy import Decision, InputError
from policy.mistakes import unknown

MAX_BODY = 256 * 1024
OPENAPI = Path(__file__).with_name("openapi.json")

_SITUATION = ("request", "record", "facts", "account", "lookups", "plan", "say", "granted", "at")

Answer = Callable[[Decision, Line], Awaitable[dict[str, Any]]]


class Api:
    def __init__(self, reloader: BookReloader, token: SecretStr | None, judge: Judge | None) -> None:
        self._reloader = reloader
        self._token = reveal(token).encode()
        self._judge = judge

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/v1/decide", partial(self._serve, _SITUATION, self._decide)),
            web.post("/v1/review", partial(self._serve, (*_SITUATION, "text", "language"), self._review)),
            *(web.get(path, _document) for path in ("/openapi.json", "/v1/openapi.json")),
        ]

    async def _decide(self, decision: Decision, line: Line) -> dict[str, Any]:
        return decision.as_json()

    async def _review(self, decision: Decision, line: Line) -> dict[str, Any]:
        return (await judged(review_line(decision, line), self._judge)).as_json()

    async def _serve(self, keys: tuple[str, ...], answer: Answer, request: web.Request) -> web.Response:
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
            # A key that is misspelled and ignored, such as the plan, would change the answer.
            if strange := [key for key in line if key not in keys]:
                raise FieldError(strange[0][:60], unknown("key", strange[0], keys))
            decision = await decide_fetching(loaded.book, loaded.records, line, datetime.now(UTC))
            body = await answer(decision, line)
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


async def _document(request: web.Request) -> web.StreamResponse:
    return web.FileResponse(OPENAPI)
