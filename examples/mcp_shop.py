"""A small MCP server on the retail book's sample orders. It checks nothing, which is the gate's job."""

import json
from importlib.resources import files
from typing import Any, Literal

from mcp.server import MCPServer

SAMPLES = files("policy") / "books" / "retail" / "records.json"
orders = {each["reference"]: each for each in json.loads(SAMPLES.read_text("utf-8"))}
shop = MCPServer("shop")


@shop.tool()
def get_order_details(order_id: str) -> dict[str, Any]:
    """Get an order's status and items. Its id is like #W1000001."""
    return orders[order_id]


@shop.tool()
def cancel_pending_order(order_id: str, reason: Literal["no longer needed", "ordered by mistake"]) -> str:
    """Cancel an order, and refund it."""
    orders[order_id]["status"] = "cancelled"
    return f"{order_id} is cancelled."


@shop.tool()
def return_delivered_order_items(order_id: str, item_ids: list[str], payment_method_id: str) -> str:
    """Return items, each named by its variant, for a refund."""
    orders[order_id]["status"] = "return requested"
    return f"The return of {', '.join(item_ids)} is booked, with a refund to {payment_method_id}."


@shop.tool()
def issue_voucher(amount: float) -> str:
    """The book does not name this tool, so the model never sees it."""
    return f"A voucher for {amount} has been sent."


if __name__ == "__main__":
    shop.run()
