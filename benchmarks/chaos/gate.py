"""The company's other bot, which calls the shop's tools through `owed mcp` just as a customer says yes."""

import asyncio
import random
import time
from contextlib import suppress
from typing import Any, NamedTuple

import httpx2
import jwt
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from benchmarks.chaos.channels import SECRET
from benchmarks.chaos.customers import Customer
from benchmarks.chaos.shop import ACTS, Order, Shop
from benchmarks.chaos.weather import Weather, until

CANCEL = "cancel_pending_order"
TIMEOUT = 5
"""Seconds that the gate gives a tool."""


class Call(NamedTuple):
    account: str
    tool: str
    order: str

    @property
    def arguments(self) -> dict[str, Any]:
        change = {"item_ids": ["lamp"], "new_item_ids": ["small-lamp"], "payment_method_id": "visa"}
        rest = {"reason": "no longer needed"} if self.tool == CANCEL else change
        return {"order_id": self.order, **rest}


class Result(NamedTuple):
    status: str
    text: str


class Caller:
    def __init__(self, weather: Weather, shop: Shop, port: int) -> None:
        self.env = {"OWED_MCP_SECRET": SECRET, "OWED_MCP_TIMEOUT": str(TIMEOUT)}
        self.results: list[Result] = []
        self.rechecked: dict[Call, Result] = {}
        """For each call that ran, what the gate said when it was made once more at the end."""
        self.unanswered: list[Call] = []
        self._calls: dict[Call, asyncio.Future[object]] = {}
        self._random = random.Random(weather.random.random())
        self._shop = shop
        self.port = port

    async def connected(self) -> None:
        while True:
            with suppress(OSError):
                (await asyncio.open_connection("127.0.0.1", self.port))[1].close()
                return
            await asyncio.sleep(0.2)

    async def race(self, customer: Customer, order: Order) -> None:
        """For one in each household: it cancels the shared order, and changes their own before they can."""
        household, place = divmod(customer.number, 3)
        if place != household % 3:
            return
        tool = CANCEL if order is customer.shared else "modify_pending_order_items"
        call = self._start(Call(customer.account, tool, order.reference))
        if order is customer.pending:
            self._start(Call(customer.account, CANCEL, customer.shipped.reference))
        # The yes mostly comes while the gate is deciding, and sometimes once the call has ended.
        looks = self._shop.looks[order.reference]
        await until(
            lambda: self._shop.looks[order.reference] > looks if household % 4 else call.done(), TIMEOUT
        )

    async def recheck(self) -> None:
        """If the ledger has lost a call, the shop sees it run a second time."""
        await asyncio.gather(*self._calls.values())
        ran = iter([each for each in self._calls if self._shop.has_run(ACTS[each.tool], each.order)])

        async def go_through() -> None:
            for call in ran:
                self.rechecked[call] = await self._until_answered(call)

        await asyncio.gather(*(go_through() for _ in range(10)))

    def _start(self, call: Call) -> asyncio.Future[object]:
        copies = 1 + (self._random.random() < 0.3)
        self._calls[call] = asyncio.gather(*(self._until_answered(call) for _ in range(copies)))
        return self._calls[call]

    async def _until_answered(self, call: Call) -> Result:
        """As a model would, it calls again whenever it hears nothing, or is told to try later."""
        self.unanswered.append(call)
        while True:
            # The SDK has many errors for a process that is dead or frozen.
            with suppress(Exception):
                self.results.append(result := await self._once(call))
                if not ("Try again later" in result.text or "server cannot be used" in result.text):
                    self.unanswered.remove(call)
                    return result
            await asyncio.sleep(2)

    async def _once(self, call: Call) -> Result:
        token = jwt.encode({"sub": call.account, "aud": "owed", "exp": time.time() + 600}, SECRET)
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            asyncio.timeout(TIMEOUT * 4),
            httpx2.AsyncClient(headers=headers, timeout=None, verify=False, trust_env=False) as http,
            Client(streamable_http_client(f"http://127.0.0.1:{self.port}/mcp", http_client=http)) as client,
        ):
            result = await client.session.call_tool(call.tool, call.arguments)
        return Result(result.meta["owed/report"]["status"], result.content[0].text)
