import sys
from contextlib import aclosing

import pytest
from mcp.types import ToolAnnotations

from adapters.mcp.diagnosis import compare, diagnose
from adapters.mcp.upstream import Upstream, UpstreamDown, address_of, text_of
from bot.gate import NotDone, NotSent
from policy import InputError, load_book
from tests.fakes.mcp_server import TEXT, tool

RETAIL = load_book("retail")
CHILD = """
import os
from mcp.server import MCPServer
server = MCPServer("child")
server.add_tool(lambda: " ".join(os.environ), name="names")
server.add_tool(lambda: os._exit(1), name="die")
server.run()
"""


async def test_a_command_gets_only_the_variables_that_are_named_and_is_started_again(monkeypatch):
    for name in ("OWED_REDIS_URL", "OPENAI_API_KEY", "SHOP_KEY"):
        monkeypatch.setenv(name, "made-up")
    async with aclosing(Upstream(address_of([sys.executable, "-c", CHILD], ["SHOP_KEY"]))) as upstream:
        await upstream.tools()
        with pytest.raises(Exception, match="closed") as died:
            await upstream.call("die", {})
        assert not isinstance(died.value, NotDone)
        await upstream.tools()
        names = set(text_of(await upstream.call("names", {})).split())
    assert names & {"OWED_REDIS_URL", "OPENAI_API_KEY", "SHOP_KEY"} == {"SHOP_KEY"}
    with pytest.raises(InputError, match="Owed's own"):
        address_of(["shop"], ["OWED_REDIS_URL"])


async def test_a_command_that_does_not_exist_is_named_as_the_cause(tmp_path):
    async with aclosing(Upstream(address_of([str(tmp_path / "shop")]))) as upstream:
        with pytest.raises(UpstreamDown, match="not found"):
            await upstream.tools()


async def test_a_call_that_could_not_connect_was_surely_not_done(shop):
    async with aclosing(Upstream(shop.url, "its-token")) as upstream:
        await upstream.tools()
        assert shop.headers[0]["authorization"] == "Bearer its-token"
        await shop.__aexit__()
        with pytest.raises(NotSent, match="did not reach"):
            await upstream.call("cancel_pending_order", {})


def returning(item_ids):
    return tool("return_delivered_order_items", order_id=TEXT, item_ids=item_ids, payment_method_id=TEXT)


@pytest.mark.parametrize(
    ("listed", "fault"),
    [
        (tool("get_order_details", order_id=TEXT), None),
        (tool("get_order_details", order_id={"anyOf": [{"type": "null"}, TEXT]}), None),
        (tool("get_order_details", order_id={"type": "integer"}), "string in the book, and integer"),
        (tool("get_order_details", order_id={"type": "words"}), "is not valid"),
        (tool("get_order_details", orderid=TEXT), "order_id"),
        (tool("get_order_details", order_id=TEXT, shop=TEXT), 'needs "shop"'),
        (tool("cancel_pending_order", order_id=TEXT, reason={"enum": ["no longer needed"]}), "by mistake"),
        (returning({"type": "array", "items": {"$ref": "#/properties/order_id"}}), None),
        (returning({"type": "array", "items": {"type": "integer"}}), "item_ids[] is string"),
    ],
)
def test_doctor_fails_a_schema_that_the_book_does_not_fit(listed, fault):
    findings = compare(RETAIL.tools[listed.name], listed)
    failures = " ".join(each.found for each in findings if each.status == "failed")
    assert fault in failures if fault else not failures


def test_doctor_fails_a_tool_that_reads_by_the_book_and_changes_by_the_server():
    listed = tool("get_order_details", order_id=TEXT)
    listed.annotations = ToolAnnotations(read_only_hint=False)
    [failure] = compare(RETAIL.tools[listed.name], listed)
    assert (failure.status, "changes something" in failure.found) == ("failed", True)


async def test_doctor_names_the_tools_that_either_side_lacks_and_calls_none(shop):
    async with aclosing(Upstream(shop.url)) as upstream:
        findings = [each async for each in diagnose(RETAIL, upstream)]
    expected = {"modify_user_address": "failed", "get_user_details": "warning", "issue_voucher": "ok"}
    assert {name: each.status for name in expected for each in findings if name in each.found} == expected
    assert shop.calls == []
