"""The company: its orders, and the webhook and the tools through which its money moves."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import cycle
from typing import Any, Literal, NamedTuple

from aiohttp import web
from aiohttp.test_utils import TestServer
from mcp import MCPError
from mcp.types import INTERNAL_ERROR, CallToolRequestParams, CallToolResult

from benchmarks.chaos.weather import HANG, Weather
from tests.fakes.fulfilment import FakeFulfilment
from tests.fakes.mcp_server import TEXT, FakeMcpServer, said, tool

MUG, SMALL_LAMP = Decimal("40.00"), Decimal("45.00")
ACTS = {"cancel_pending_order": "cancel", "modify_pending_order_items": "change_items"}


@dataclass
class Order:
    """Of a lamp and a mug. Its record never shows what has been done, so only the ledger stops a repeat."""

    reference: str
    status: str
    lamp: Decimal
    owners: list[str] = field(default_factory=list)

    @property
    def total(self) -> Decimal:
        """Which is its ceiling."""
        return self.lamp + MUG

    @property
    def pays(self) -> dict[str, Decimal]:
        """For each act that is asked for in this run."""
        return {"cancel": self.total, "change_items": self.lamp - SMALL_LAMP, "return": self.lamp}

    def owes(self, act: str) -> bool:
        """As the retail policy reads. It owes one act at most."""
        return self.status == ("delivered" if act == "return" else "pending")

    def record(self) -> dict[str, Any]:
        items = [
            {"id": name, "variant": name, "product": name, "name": name, "options": "white", "price": price}
            for name, price in (("lamp", str(self.lamp)), ("mug", str(MUG)))
        ]
        owners = [f"account:{each}" for each in self.owners]
        facts = {"status": self.status, "total": str(self.total), "paid_with": "visa", "items": items}
        return {"reference": self.reference, "owners": owners, "zip": "05401", **facts}


class Job(NamedTuple):
    """Something that the company was asked to carry out."""

    by: Literal["webhook", "tool", "hand"]
    number: str | None
    """A tool is not told it."""
    act: str
    order: str
    paid: Decimal
    is_grant: bool = False


class Shop:
    def __init__(self, weather: Weather) -> None:
        self.orders: dict[str, Order] = {}
        self.jobs: list[Job] = []
        """As they arrived, repeats included."""
        self.looks = Counter[str]()
        """How often each order has been looked up."""
        self._weather = weather

    def sell(self, status: str) -> Order:
        number = len(self.orders)
        order = Order(f"#W{1_000_000 + number}", status, Decimal("50.25") + number % 40)
        return self.orders.setdefault(order.reference, order)

    def has_run(self, act: str, order: str) -> bool:
        return any((each.by, each.act, each.order) == ("tool", act, order) for each in self.jobs)

    async def open(self, stack: AsyncExitStack) -> tuple[dict[str, str], str]:
        """Returns the settings that lead to it, and the address of its tools."""
        app = web.Application()
        app.add_routes([web.get("/{table}/{key}", self._look_up)])
        source = (await stack.enter_async_context(TestServer(app, host="127.0.0.1"))).make_url("/")
        webhook = await stack.enter_async_context(_Webhook(self, self._weather))
        tools = await stack.enter_async_context(_Tools(self))
        env = {
            "OWED_RECORDS": f"{source}orders/{{reference}}",
            "OWED_ACCOUNTS": f"{source}accounts/{{account}}",
            "OWED_LOOKUP_VARIANTS": f"{source}variants/{{key}}",
            "OWED_LOOKUP_PRODUCTS": "none",
        }
        return env | webhook.env, tools.url

    async def _look_up(self, request: web.Request) -> web.StreamResponse:
        self.looks[request.match_info["key"]] += 1
        # The gate asks for variants after it has read the ledger, so a slow answer lets the bot come between.
        await asyncio.sleep(self._weather.random.uniform(0, 2 if "variants" in request.path else 0.1))
        return await self._weather.spoil(request, self._rows)

    async def _rows(self, request: web.Request) -> web.StreamResponse:
        table, key = request.match_info["table"], request.match_info["key"]
        if table == "accounts":
            card = {"id": "visa", "kind": "credit_card", "name": "Visa", "balance": None}
            return web.json_response({"id": key, "address": "1 Elm Road", "methods": [card]})
        if table == "variants":
            small = {"id": f"small-{key}", "product": key, "options": "small", "price": str(SMALL_LAMP)}
            return web.json_response([small | {"available": True}])
        return (
            web.json_response(self.orders[key].record()) if key in self.orders else web.Response(status=404)
        )


class _Webhook(FakeFulfilment):
    def __init__(self, shop: Shop, weather: Weather) -> None:
        super().__init__()
        self._shop, self._weather = shop, weather

    async def _hook(self, request: web.Request) -> web.StreamResponse:
        return await self._weather.spoil(request, self._take, ok_is_a_receipt=True)

    async def _take(self, request: web.Request) -> web.StreamResponse:
        answer = await super()._hook(request)
        if answer.status == 204 and (event := await request.json())["type"] == "commitment.requested":
            data, values = event["data"], event["data"]["values"]
            paid = Decimal(values.get("amount", 0)) - Decimal(values.get("charge", 0))
            job = Job("webhook", data["number"], data["act"], data["record"], paid, bool(data["granted_by"]))
            self._shop.jobs.append(job)
        return answer


class _Tools(FakeMcpServer):
    """They check nothing, and pay as often as they are called. Every fifth call has no clear end."""

    def __init__(self, shop: Shop) -> None:
        super().__init__()
        self._shop = shop
        self._ends = cycle(each for fault in ("500", "no answer", "nothing") for each in (fault, *[None] * 4))
        ids = {"type": "array", "items": TEXT}
        self.tools = [
            tool("cancel_pending_order", order_id=TEXT, reason=TEXT),
            tool(
                "modify_pending_order_items",
                order_id=TEXT,
                item_ids=ids,
                new_item_ids=ids,
                payment_method_id=TEXT,
            ),
        ]

    async def _call(self, context: Any, params: CallToolRequestParams) -> CallToolResult:
        assert params.arguments
        act, order = ACTS[params.name], self._shop.orders[params.arguments["order_id"]]
        if (fault := next(self._ends)) in (None, "no answer"):
            self._shop.jobs.append(Job("tool", None, act, order.reference, order.pays[act]))
        if fault is None:
            return said("done")
        await asyncio.sleep(0 if fault == "500" else HANG)
        raise MCPError(INTERNAL_ERROR, fault)
