"""What goes wrong at a server: now and then it answers 429, 500, nonsense or nothing."""

import asyncio
import random
from collections import Counter
from collections.abc import Callable
from typing import Any

from aiohttp import web

FAULTS = ("429", "500", "nonsense", "nothing", "no answer")
"""With `nothing`, a request hangs and has no effect. With `no answer`, it has, and the line is cut."""
HANG = 12
REPEATED = 0.05
"""The share of messages that are delivered a second time."""


class Weather:
    def __init__(self, seed: int, rate: float) -> None:
        self.random = random.Random(seed)
        self.rate = rate
        self.is_on = False
        self.faults = Counter[str]()

    def repeats(self) -> bool:
        is_repeated = self.is_on and self.random.random() < REPEATED
        self.faults["repeated delivery"] += is_repeated
        return is_repeated

    async def spoil(
        self, request: web.Request, serve: Any, *, ok_is_a_receipt: bool = False
    ) -> web.StreamResponse:
        """With `ok_is_a_receipt`, as at a webhook, a 200 says that the work is done, whatever its body."""
        if not self.is_on or self.random.random() >= self.rate:
            return await serve(request)
        self.faults[fault := self.random.choice(FAULTS)] += 1
        if fault == "429":
            body = {"ok": False, "error": "ratelimited", "retry_after": 1}
            return web.json_response(body, status=429, headers={"Retry-After": "1"})
        if fault == "nonsense" and ok_is_a_receipt:
            await serve(request)
        if fault in ("500", "nonsense"):
            return web.Response(
                status=500 if fault == "500" else 200, text="<html>", content_type="text/html"
            )
        await (asyncio.sleep(HANG) if fault == "nothing" else serve(request))
        if request.transport:
            request.transport.abort()
        return web.Response()


async def until(condition: Callable[[], object], seconds: float = float("inf")) -> bool:
    """Whether it came true in time."""
    deadline = asyncio.get_running_loop().time() + seconds
    while not condition():
        if asyncio.get_running_loop().time() >= deadline:
            return False
        await asyncio.sleep(0.2)
    return True
