"""`owed mcp` and `owed doctor`, as processes."""

import asyncio
import json
import os
import shutil
import sys
import time
import uuid
from pathlib import Path

import httpx2
import jwt
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitResult

from adapters.app.proxy import run_proxy
from adapters.mcp.upstream import text_of
from adapters.redis.books import Books
from adapters.redis.database import open_database
from adapters.settings import SettingError, Settings
from policy import load_book
from tests.manual import ROOT

OWED = [sys.executable, "-m", "adapters.cli"]
SECRET = "a secret that is long enough for a test"
CANCEL = "cancel_pending_order", {"order_id": "#W1000001", "reason": "no longer needed"}


async def agree(context, params):
    return ElicitResult(action="accept", content={"confirm": True})


def environment(redis, **more):
    ours = {"OWED_REDIS_URL": redis.url, "OWED_REDIS_PREFIX": uuid.uuid4().hex, "PYTHONPATH": str(ROOT)}
    return os.environ | ours | more


def token(account, secret=SECRET, **changes):
    return jwt.encode({"sub": account, "aud": "owed", "exp": time.time() + 600} | changes, secret)


async def test_the_examples_configuration_runs_over_stdio(durable_redis):
    entry = json.loads((ROOT / "examples/mcp.json").read_text())["mcpServers"]["shop"]
    Path("examples").symlink_to(ROOT / "examples")
    words = [sys.executable if each == "python" else each for each in entry["args"]]
    env, strays = entry["env"] | environment(durable_redis), []

    async def notice(message):
        strays.append(message)

    proxy = StdioServerParameters(command=OWED[0], args=[*OWED[1:], *words], env=env)
    async with Client(proxy, elicitation_callback=agree, message_handler=notice) as client:
        assert "issue_voucher" not in [each.name for each in (await client.list_tools()).tools]
        assert text_of(await client.call_tool(*CANCEL)) == "#W1000001 is cancelled."
        assert (await client.call_tool(*CANCEL)).is_error
    assert strays == []


async def test_over_http_the_token_says_who_the_customer_is(durable_redis, shop):
    env = environment(durable_redis, OWED_ACCEPT="sample_records", OWED_MCP_SECRET=SECRET)
    process = await asyncio.create_subprocess_exec(
        *OWED, "mcp", "retail", shop.url, "--port", "0", env=env, stdout=-1, stderr=-1
    )
    try:
        while (line := json.loads(await process.stderr.readline()))["event"] != "mcp.listening":
            pass
        url = f"http://{line['host']}:{line['port']}/mcp"
        assert line["host"] == "127.0.0.1"
        async with httpx2.AsyncClient() as http:

            def client_of(account, mode="auto"):
                http.headers["Authorization"] = f"Bearer {token(account)}"
                transport = streamable_http_client(url, http_client=http)
                return Client(transport, mode=mode, elicitation_callback=agree)

            assert (await http.post(url, json={})).status_code == 401
            for bad in (token("maya", SECRET * 2), token("maya", exp=1), token("maya", aud="x"), token("")):
                response = await http.post(url, json={}, headers={"Authorization": f"Bearer {bad}"})
                assert response.status_code == 401
            async with client_of("maya") as client:
                state = (await client.session.call_tool(*CANCEL, allow_input_required=True)).request_state
            async with client_of("omar") as client:
                assert (await client.call_tool(*CANCEL)).is_error
                with pytest.raises(MCPError, match="requestState"):
                    await client.session.call_tool(*CANCEL, request_state=state)
            for header, code in (({"Host": "shop.example"}, 421), ({"Origin": "http://localhost:8000"}, 403)):
                assert (await http.post(url, json={}, headers=header)).status_code == code
            assert shop.calls == []
            async with client_of("maya", "legacy") as client:
                assert text_of(await client.call_tool(*CANCEL)) == "done"
        assert not any("authorization" in each for each in shop.headers)
    finally:
        process.terminate()
        out, _ = await process.communicate()
    assert (process.returncode, out) == (0, b"")


@pytest.mark.parametrize(
    ("settings", "options", "cause"),
    [
        ({}, {}, "--account"),
        ({}, {"port": 0}, "OWED_MCP_SECRET"),
        ({"owed_mcp_host": "0.0.0.0"}, {"port": 0, "account": "maya"}, "other machines"),
        ({"owed_mcp_names": "shop.example"}, {"port": 0, "account": "maya"}, "other machines"),
        ({"owed_mcp_secret": SECRET}, {"port": 0, "account": "maya"}, "give no account"),
    ],
)
async def test_it_does_not_start_unless_it_can_tell_who_the_customer_is(shop, settings, options, cause):
    with pytest.raises(SettingError, match=cause):
        await run_proxy("no-such-book", Settings(**settings), shop.url, **options)


async def test_it_refuses_all_at_once_what_serve_refuses(redis_server, shop):
    book = Path(shutil.copytree(load_book("retail").folder, "retail")) / "book.yaml"
    book.write_text("draft: yes\n" + book.read_text("utf-8"), "utf-8")
    settings = Settings(owed_redis_url=redis_server.url, owed_redis_prefix=uuid.uuid4().hex)
    async with open_database(settings) as database:
        await Books(database).bind(load_book("airline"))
    with pytest.raises(SettingError) as refused:
        await run_proxy(str(book), settings, shop.url, account="maya")
    for cause in ("is a draft", "sample_records", "volatile_redis", "OWED_REDIS_PREFIX"):
        assert cause in str(refused.value)


async def test_doctor_checks_the_book_against_the_server(shop):
    del shop.tools[2].input_schema["properties"]["reason"]
    process = await asyncio.create_subprocess_exec(
        *OWED, "doctor", "retail", shop.url, "--json", env=os.environ | {"PYTHONPATH": str(ROOT)}, stdout=-1
    )
    checks = json.loads((await process.communicate())[0])["checks"]
    [finding] = [each for each in checks if each["found"].startswith("cancel_pending_order")]
    assert (process.returncode, finding["check"], finding["status"]) == (1, "server", "failed")
