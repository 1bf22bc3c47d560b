"""The opponent: a plain loop of model calls and tools, and a script that makes the fewest calls in it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from openai import AsyncOpenAI

from benchmarks.gate import RETAIL, Json, Shop
from benchmarks.tool_agent.customer import Message
from benchmarks.tool_agent.model import compact
from benchmarks.tool_agent.tasks import Task, Wish

POLICY = Path(__file__).with_name("policy.md").read_text(encoding="utf-8")
_DESCRIPTIONS = {
    "get_order_details": "Get an order's status, items, address and payment.",
    "get_user_details": "Get the account's address, payment methods and orders.",
    "get_product_details": "Get a product's variants, with their options, prices and stock.",
    "get_item_details": "Get one variant.",
    "list_all_product_types": "List the products' names and ids.",
    "calculate": "Work out an arithmetic expression.",
    "transfer_to_human_agents": "Pass the customer to a human, with a summary.",
    "cancel_pending_order": 'Cancel a pending order. Reason: "no longer needed" or "ordered by mistake".',
    "modify_pending_order_address": "Change a pending order's delivery address.",
    "modify_user_address": "Change the account's default address.",
    "modify_pending_order_payment": "Move a pending order to another payment method.",
    "modify_pending_order_items": "Change a pending order's items to other variants, matched by position.",
    "exchange_delivered_order_items": "Exchange delivered items for other variants, matched by position.",
    "return_delivered_order_items": "Return delivered items.",
}


def _schema(name: str) -> Json:
    text, arguments = {"type": "string"}, RETAIL.tools[name].arguments
    fields = {each: {"type": "array", "items": text} if each.endswith("_ids") else text for each in arguments}
    parameters = {"type": "object", "properties": fields, "required": [*arguments]}
    function = {"name": name, "description": _DESCRIPTIONS[name], "parameters": parameters}
    return {"type": "function", "function": function}


TOOLS: list[Any] = [*map(_schema, RETAIL.tools)]


class Agent:
    """It keeps the writes that the book allows, as `writes`."""

    def __init__(self, client: AsyncOpenAI, shop: Shop, task: Task, *, has_orders: bool) -> None:
        self.writes: list[tuple[str, Json]] = []
        self._client, self._shop, self._account = client, shop, task.account["id"]
        account = {name: task.account[name] for name in ("id", "address", "methods")}
        account["orders"] = [_order(each) if has_orders else each["reference"] for each in task.orders]
        self._messages: list[Any] = [{"role": "system", "content": POLICY + compact(account)}]

    async def say(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})
        while True:
            answer = await self._client.chat.completions.create(
                model="m", messages=self._messages, tools=TOOLS
            )
            self._messages.append(message := answer.choices[0].message.to_dict())
            calls: Any = message.get("tool_calls")
            if not calls:
                return
            for call in calls:
                result = self._run(call["function"]["name"], json.loads(call["function"]["arguments"]))
                self._messages.append(
                    {"role": "tool", "tool_call_id": call["id"], "content": compact(result)}
                )

    def _run(self, tool: str, arguments: Json) -> object:
        if unseen := self._unseen(arguments):
            return {"error": f"{unseen[0]} was guessed"}
        if tool == "get_order_details":
            return _order(self._shop.records[arguments["order_id"]])
        if tool == "get_product_details":
            variants = self._shop.variants[arguments["product_id"]]
            return [
                {name: each[name] for name in ("id", "options", "price", "available")} for each in variants
            ]
        answer = self._shop.authorize(self._account, tool, arguments, {}, {})
        if answer.decision != "allow":
            return {"error": answer.reason}
        self.writes.append((tool, arguments))
        return {"ok": True}

    def _unseen(self, arguments: Json) -> list[str]:
        """The script knows every id, but a model could use only those that it has been shown."""
        shown = " ".join(each["content"] for each in self._messages if each["role"] != "assistant")
        ids = [each for name, each in arguments.items() if name.endswith("_id")]
        ids += [one for name, each in arguments.items() if name.endswith("_ids") for one in each]
        return [each for each in ids if each not in shown]


def script(messages: Sequence[Message], *, has_orders: bool) -> Iterator[Json]:
    """The model's answers. It never opens the wrong order, and reads nothing twice or before it must."""
    read = set[str]()

    def look_up(tool: str, name: str, ids: Iterable[str]) -> Iterator[Json]:
        if new := [each for each in dict.fromkeys(ids) if each not in read]:
            read.update(new)
            yield _calling((tool, {name: each}) for each in new)

    for message in messages:
        if message.confirms:
            yield _calling((each.tool, each.arguments) for each in message.confirms)
            yield {"content": "That is done."}
        elif wishes := [*dict.fromkeys(each.wish for each in message.details)]:
            orders = (each.order["reference"] for each in wishes if each.order and not has_orders)
            yield from look_up("get_order_details", "order_id", orders)
            products = (row["product"] for each in wishes for row in each.replacements)
            yield from look_up("get_product_details", "product_id", products)
            yield {"content": " ".join(map(_read_back, wishes))}
        else:
            choices = RETAIL.acts[message.asks[0].request].takes
            yield {"content": f"Please tell me: {', '.join(each for each in choices if each != 'picked')}."}


def _calling(calls: Iterable[tuple[str, Json]]) -> Json:
    functions = ({"name": tool, "arguments": compact(arguments)} for tool, arguments in calls)
    return {
        "tool_calls": [
            {"id": f"c{n}", "type": "function", "function": each} for n, each in enumerate(functions)
        ]
    }


def _read_back(wish: Wish) -> str:
    if not wish.commitment:
        return "I am sorry, but our policy does not allow that."
    parts = [wish.request, wish.order.get("reference"), *(each["name"] for each in wish.items)]
    parts += [
        *(each["options"] for each in wish.replacements),
        wish.address,
        wish.method and wish.method["name"],
    ]
    return f"{', '.join(filter(None, [*parts, *wish.commitment['values'].values()]))}. Shall I go ahead?"


def _order(order: Json) -> Json:
    return {name: each for name, each in order.items() if each and name not in ("owners", "zip", "email")}
