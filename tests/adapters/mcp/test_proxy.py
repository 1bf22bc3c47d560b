"""The real client, the proxy, a real Redis and a loopback server."""

import asyncio

import pytest
from mcp import Client, MCPError
from mcp.server import MCPServer
from mcp.types import ElicitResult

from adapters.mcp.upstream import text_of
from tests.fakes.mcp_server import TEXT, said, tool
from tests.fakes.redis_server import RedisServer

ORDER = "#W1000001"
CANCEL = "cancel_pending_order", {"order_id": ORDER, "reason": "no longer needed"}
ADDRESS = {"address1": "1 Elm St", "address2": "", "city": "Stowe", "state": "VT", "country": "USA"}
MOVE = "modify_pending_order_address", {"order_id": ORDER, **ADDRESS, "zip": "05672"}
YES = ElicitResult(action="accept", content={"confirm": True})

each_protocol = pytest.mark.parametrize("mode", ["legacy", "auto"])


def status(result):
    return result.meta["owed/report"]["status"]


async def outcomes(proxy):
    return [each.outcome for each in await proxy.cases.commitments_on(ORDER)]


def customer(reply=YES):
    async def answer(context, params):
        answer.shown.append(params.message)
        return reply

    answer.shown = []
    return answer


async def send(client, name, arguments, state=None, reply=YES):
    """One round of the newer protocol."""
    return await client.session.call_tool(
        name, arguments, input_responses={"confirm": reply}, request_state=state, allow_input_required=True
    )


@each_protocol
async def test_only_the_books_tools_are_listed_from_every_page_and_nothing_else_is_served(proxy, shop, mode):
    async with Client(proxy.server, mode=mode) as client:
        *passed, added = (await client.list_tools()).tools
        assert (passed, added.name) == (shop.tools[1:], "what_is_owed")
        for listing in (client.list_resources, client.list_prompts):
            with pytest.raises(MCPError, match="not found"):
                await listing()


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("issue_voucher", {"amount": 5}, "does not allow"),
        ("get_user_details", {"user_id": "maya"}, "no such tool"),
        ("get_order_details", {"order_id": "#W9999999"}, "order"),
        ("get_order_details", {"order_id": ORDER, "account": "omar"}, "account"),
        ("get_order_details", {"order_id": 7}, "order_id: 7 is not of type 'string'"),
        ("get_order_details", {}, "'order_id' is a required property"),
        ("get_order_details", {"order_id": "W" * 70_000}, "the limit is 65,536"),
        ("get_order_details", {"order_id": ORDER, "customer_says": "yes"}, "must be an object"),
        ("cancel_pending_order", CANCEL[1] | {"order_id": "#W1000002"}, "cancel"),
        ("what_is_owed", {"request": "cancel", "account": "omar"}, "'account' was unexpected"),
    ],
)
async def test_a_bad_call_is_denied_with_its_cause_and_never_sent(proxy, shop, name, arguments, cause):
    async with Client(proxy.server) as client:
        result = await client.call_tool(name, arguments)
    assert (result.is_error, status(result), shop.calls) == (True, "stopped", [])
    assert cause in text_of(result)


@pytest.mark.parametrize(("account", "is_passed"), [("maya", True), ("omar", False)])
async def test_a_record_is_read_by_its_owner_alone(proxy_for, shop, account, is_passed):
    async with Client((await proxy_for(account=account)).server) as client:
        read = await client.call_tool("get_order_details", {"order_id": ORDER})
        asked = {"request": "cancel", "record": ORDER, "customer_says": {"reason": "mistake"}}
        owed = await client.call_tool("what_is_owed", asked)
    assert (not read.is_error, bool(shop.calls), "52.00" in text_of(owed)) == (is_passed,) * 3


async def test_parallel_and_retried_calls_run_once(proxy, shop):
    async with Client(proxy.server) as client:
        results = await asyncio.gather(*(client.call_tool(*CANCEL) for _ in range(5)))
        results.append(await client.call_tool(*CANCEL))
    assert [text_of(each) for each in results if not each.is_error] == ["done"]
    assert (shop.calls, await outcomes(proxy)) == ([CANCEL], ["fulfilled"])


@each_protocol
@pytest.mark.parametrize(
    "reply",
    [
        YES,
        ElicitResult(action="decline"),
        ElicitResult(action="cancel"),
        ElicitResult(action="accept", content={"confirm": False}),
        ElicitResult(action="accept"),
    ],
)
async def test_the_books_confirmation_is_shown_and_only_a_yes_runs_the_call(proxy, shop, mode, reply):
    asked = customer(reply)
    async with Client(proxy.server, mode=mode, elicitation_callback=asked) as client:
        result = await client.call_tool(*CANCEL)
    [shown] = asked.shown
    assert "52.00" in shown
    expected = ("done", [CANCEL], ["fulfilled"]) if reply is YES else ("declined", [], [])
    assert (status(result), shop.calls, await outcomes(proxy)) == expected


async def test_a_yes_counts_only_for_the_call_that_was_shown(proxy, shop):
    async with Client(proxy.server, elicitation_callback=customer()) as client:
        state = (await send(client, *MOVE)).request_state
        for call, given in [((MOVE[0], MOVE[1] | {"zip": "10001"}), state), (CANCEL, state), (MOVE, "yes")]:
            with pytest.raises(MCPError, match="requestState"):
                await send(client, *call, given)
        assert shop.calls == []
        assert status(await send(client, *MOVE, state)) == "done"


async def test_a_question_that_was_declined_cannot_be_answered_again(proxy, shop):
    async with Client(proxy.server, elicitation_callback=customer()) as client:
        state = (await send(client, *MOVE)).request_state
        assert status(await send(client, *MOVE, state, ElicitResult(action="decline"))) == "declined"
        assert (await send(client, *MOVE, state)).input_requests
    assert shop.calls == []


async def test_a_tools_own_error_rejects_the_commitment(proxy, shop):
    async def refuse():
        return said("The warehouse has it.", is_error=True)

    shop.answer = refuse
    async with Client(proxy.server) as client:
        result = await client.call_tool(*CANCEL)
    assert (result.is_error, status(result), await outcomes(proxy)) == (True, "failed", ["rejected"])
    assert "The warehouse has it." in text_of(result)


@pytest.mark.parametrize("fault", ["silence", "dropped", "protocol error", "output", "output on the server"])
async def test_an_unclear_end_leaves_it_open_for_an_agent_and_is_not_run_again(proxy_for, shop, fault):
    other = MCPServer("other")

    @other.tool()
    def cancel() -> int:
        return "cancelled"

    async def answer():
        match fault:
            case "silence":
                await asyncio.Event().wait()
            case "dropped":
                shop.drop_connections()
            case "protocol error":
                raise MCPError(-32602, "invalid")
            case "output on the server":
                async with Client(other) as client:
                    return await client.call_tool("cancel")
        return said("done", structured_content={})

    shop.answer = answer
    if fault == "output":
        shop.tools[2].output_schema = {"type": "object", "required": ["refund"]}
    proxy = await proxy_for(seconds=0.5 if fault == "silence" else 30)
    async with Client(proxy.server) as client:
        first, again = await client.call_tool(*CANCEL), await client.call_tool(*CANCEL)
    assert (status(first), first.is_error, again.is_error, shop.calls) == ("in_doubt", True, True, [CANCEL])
    assert "Do not call it again" in text_of(first)
    assert [each.outcome for each in await proxy.cases.open_commitments(for_agents=True)] == [None]


async def test_a_call_whose_client_gives_up_is_still_settled(proxy, shop):
    arrived, released = asyncio.Event(), asyncio.Event()

    async def slowly():
        arrived.set()
        await released.wait()
        return said("done")

    shop.answer = slowly
    async with Client(proxy.server, mode="legacy") as client:
        calling = asyncio.create_task(client.call_tool(*CANCEL))
        await arrived.wait()
        calling.cancel()
        await asyncio.wait([calling])
        await client.list_tools()
        released.set()
    assert await outcomes(proxy) == ["fulfilled"]


async def test_a_dead_server_denies_with_no_commitment_and_is_used_again_once_it_is_back(proxy, shop):
    async with Client(proxy.server) as client:
        await client.list_tools()
        await shop.__aexit__()
        denied = await client.call_tool(*CANCEL)
        assert (status(denied), await outcomes(proxy)) == ("stopped", [])
        assert "no connection could be made" in text_of(denied)
        await shop.__aenter__()
        assert status(await client.call_tool(*CANCEL)) == "done"


async def test_a_dead_redis_denies(proxy_for, shop):
    with RedisServer() as redis:
        proxy = await proxy_for(redis=redis.url)
    async with Client(proxy.server) as client:
        result = await client.call_tool(*CANCEL)
    assert (status(result), shop.calls) == ("stopped", [])


async def test_without_redis_it_passes_what_reads_and_nothing_that_changes(proxy_for, shop):
    async with Client((await proxy_for(redis=None)).server) as client:
        assert (await client.call_tool(*CANCEL)).is_error
        await client.call_tool("get_order_details", {"order_id": ORDER})
    assert [name for name, _ in shop.calls] == ["get_order_details"]


async def test_watching_stops_nothing_and_commits_nothing(proxy_for, shop):
    proxy, asked = await proxy_for(watch=True), customer()
    async with Client(proxy.server, elicitation_callback=asked) as client:
        results = [await client.call_tool("issue_voucher", {"amount": 5.5}), await client.call_tool(*CANCEL)]
    assert [each.meta["owed/report"]["decision"] for each in results] == ["deny", "allow"]
    assert (shop.calls, asked.shown) == ([("issue_voucher", {"amount": 5.5}), CANCEL], [])
    assert await outcomes(proxy) == []


async def test_a_tool_gains_an_argument_for_answers_that_it_has_no_place_for(proxy_for, shop):
    shop.tools = [tool("cancel_reservation", reservation_id=TEXT)]
    async with Client((await proxy_for("carrier")).server) as client:
        listed, _ = (await client.list_tools()).tools
    assert listed.input_schema["properties"]["customer_says"]["properties"]
    assert listed.input_schema["required"] == ["reservation_id"]


async def test_the_customers_answers_reach_the_gate_and_not_the_server(proxy, shop):
    name, arguments = CANCEL
    async with Client(proxy.server) as client:
        for reason, is_error in (("mistake", True), ("unneeded", False)):
            result = await client.call_tool(name, arguments | {"customer_says": {"reason": reason}})
            assert result.is_error == is_error
    assert shop.calls == [CANCEL]
