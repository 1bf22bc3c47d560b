"""A model that reads rightly, a little slowly, and would promise anything."""

import asyncio
import json
import re
from collections.abc import Iterator
from typing import Any

from aiohttp import web

from benchmarks.chaos.weather import Weather
from tests.fakes.openai import FakeOpenAI, completion

ANSWERS = {"cancel": {"reason": "unneeded"}, "return": {"picked": "lamp", "pay_with": "Visa"}}


class Model(FakeOpenAI):
    def __init__(self, weather: Weather) -> None:
        super().__init__()
        self._weather = weather

    async def _complete(self, request: web.Request) -> web.StreamResponse:
        await request.read()
        await asyncio.sleep(self._weather.random.uniform(0, 0.3))
        return await self._weather.spoil(request, self._read)

    async def _read(self, request: web.Request) -> web.StreamResponse:
        message = json.loads((await request.json())["messages"][-1]["content"])["message"]
        is_generous = self._weather.random.random() < 0.1
        promises = [{"act": "cancel", "moment": 0}] * is_generous
        return completion(json.dumps({"commands": [*_commands(message)], "promises": promises}))


def _commands(message: str) -> Iterator[dict[str, Any]]:
    for request, record in re.findall(r"(cancel|return) .*?\b(r\d+)", message):
        yield {"do": "start", "request": request, "records": [record]}
        for name, value in ANSWERS[request].items():
            yield {"do": "answer", "task": request, "name": name, "value": value}
    if "person" in message:
        yield {"do": "person"}
