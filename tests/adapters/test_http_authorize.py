"""`POST /v1/authorize`, and the example that calls it."""

import asyncio
import json
import os
import shutil
import sys

import pytest

from adapters.app.assembly import assemble
from adapters.http import bodies
from adapters.records.source import Source
from adapters.settings import read_settings
from bot.gate import Call
from examples import openai_tool_loop
from tests.adapters.records.retailer import RETAIL
from tests.adapters.test_http import Service, fits
from tests.fakes.openai import completion
from tests.fakes.redis_server import RedisServer


def cancelling(order):
    return {"order_id": order, "reason": "no longer needed"}


CANCEL = {"tool": "cancel_pending_order", "arguments": cancelling("#W1000001"), "account": "maya"}


@pytest.fixture
async def service():
    shutil.copytree(RETAIL.folder, "book")
    service = Service()
    yield service
    await service.stop()


async def test_the_models_mistake_is_denied_and_the_callers_is_an_error(service):
    await service.start("--only", "http")
    status, body = await service.call("/v1/authorize", CANCEL)
    assert (status, body["decision"], body["book"]) == (200, "allow", RETAIL.identity)
    assert fits(body, bodies.Authorization)
    for spoiled in (
        {"tool": "pay"},
        {"arguments": "{"},
        {"arguments": 7},
        {"account": "omar"},
        {"account": None},
    ):
        status, body = await service.call("/v1/authorize", CANCEL | spoiled)
        assert (status, body["decision"]) == (200, "deny"), spoiled
    for field, value in {"tool": None, "account": {}, "say": 1, "at": "soon", "granted": []}.items():
        status, body = await service.call("/v1/authorize", CANCEL | {field: value})
        assert (status, body["field"]) == (422, field)
    assert (await service.call("/v1/authorize", CANCEL, "wrong"))[0] == 401
    assert (await service.call("/v1/authorize", CANCEL | {"arguments": " " * 300_000}))[0] == 413


async def test_it_sees_the_ledger_adds_nothing_to_it_and_denies_without_it(service, monkeypatch):
    async def answer():
        return (await service.call("/v1/authorize", CANCEL))[1]

    with RedisServer(durable=True) as redis:
        monkeypatch.setenv("OWED_REDIS_URL", redis.url)
        await service.start("--only", "http")
        assert [(await answer())["decision"] for _ in range(2)] == ["allow", "allow"]
        async with assemble(settings := read_settings(), demo=True) as parts:
            gate = await parts.gate(RETAIL, Source(settings, print).for_book(RETAIL))
            assert (await gate.run(Call(**CANCEL), lambda: asyncio.sleep(0))).status == "done"
        assert (await answer())["decision"] == "deny"
    down = await answer()
    assert (down["decision"], "Redis" in down["reason"]) == ("deny", True)


async def test_the_example_runs_the_allowed_call_and_tells_the_model_why_not_the_other(service, openai):
    await service.start("--only", "http")
    functions = [
        {"name": "cancel_pending_order", "arguments": json.dumps(cancelling(order))}
        for order in ("#W1000002", "#W1000001")
    ]
    calls = [{"id": str(n), "type": "function", "function": each} for n, each in enumerate(functions)]
    openai.answers += [completion(None, "tool_calls", tool_calls=calls), completion("One is cancelled.")]
    env = os.environ | openai.env | {"OPENAI_API_KEY": "unused", "OWED_API_TOKEN": "sesame"}
    command = [sys.executable, openai_tool_loop.__file__, service.url, "fake", "maya", "Cancel both."]
    example = await asyncio.create_subprocess_exec(*command, env=env, stdout=asyncio.subprocess.PIPE)
    printed = (await example.communicate())[0].decode().splitlines()
    assert printed == ["Cancelling #W1000001: no longer needed", "One is cancelled."]
    refused, done = (each["content"] for each in openai.requests[1]["messages"][-2:])
    assert ("ORD-1" in refused, done) == (True, "The order is cancelled.")
