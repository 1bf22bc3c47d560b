"""A model on loopback that answers as it is told to, and counts each call's tokens."""

import json
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from aiohttp import web
from aiohttp.test_utils import TestServer

from benchmarks.gate import Json

Encode = Callable[[str], Sequence[object]]


class Call(NamedTuple):
    prompt: Sequence[object]
    completion: int


@dataclass(frozen=True)
class Usage:
    calls: int
    prompt: int
    repeated: int
    """Of the prompts' tokens, those that a provider's cache would hold."""
    completion: int

    @property
    def tokens(self) -> int:
        return self.prompt + self.completion


class Model:
    def __init__(self, encode: Encode) -> None:
        self.url = ""
        self.answer: Callable[[Json], Json]
        """From a request's body to the assistant's message."""
        self.calls: list[Call] = []
        self._encode = encode

    def follow(self, script: Iterator[Json]) -> None:
        self.answer = lambda body: next(script)

    def take_calls(self) -> list[Call]:
        calls, self.calls = self.calls, []
        return calls

    async def complete(self, request: web.Request) -> web.Response:
        body = await request.json()
        message = {"role": "assistant"} | self.answer(body)
        schemas = [compact(body[each]) for each in ("tools", "response_format") if each in body]
        prompt = "\n".join([*schemas, *(f"{each['role']}\n{_text(each)}" for each in body["messages"])])
        self.calls.append(Call(self._encode(prompt), len(self._encode(_text(message)))))
        finish = "tool_calls" if "tool_calls" in message else "stop"
        choices = [{"index": 0, "message": message, "finish_reason": finish}]
        return web.json_response(
            {"id": "c", "object": "chat.completion", "created": 0, "model": "m", "choices": choices}
        )


@asynccontextmanager
async def open_model(encode: Encode) -> AsyncIterator[Model]:
    model, app = Model(encode), web.Application()
    app.router.add_post("/v1/chat/completions", model.complete)
    async with TestServer(app, host="127.0.0.1") as server:
        model.url = str(server.make_url("/v1"))
        yield model


def usage_of(conversations: Sequence[Sequence[Call]]) -> Usage:
    """A cache holds what starts every prompt, and what a prompt shares with its conversation's last."""
    calls = [call for each in conversations for call in each]
    fixed, repeated = _shared([each.prompt for each in calls]), 0
    for each in conversations:
        for number, call in enumerate(each):
            repeated += _shared([each[number - 1].prompt, call.prompt]) if number else fixed
    prompt, completion = sum(len(each.prompt) for each in calls), sum(each.completion for each in calls)
    return Usage(len(calls), prompt, repeated, completion)


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _shared(prompts: list[Sequence[object]]) -> int:
    """How many tokens they all start with."""
    return len([*takewhile(lambda tokens: len({*tokens}) == 1, zip(*prompts, strict=False))])


def _text(message: Json) -> str:
    calls = (each["function"] for each in message.get("tool_calls") or ())
    return "\n".join(
        [*filter(None, [message.get("content")]), *(each["name"] + each["arguments"] for each in calls)]
    )
