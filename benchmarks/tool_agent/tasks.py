"""The retail tasks, each as what its customer wishes to have changed."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.gate import RETAIL, Json, Shop
from benchmarks.jobs.conversation import read_tasks
from benchmarks.jobs.scoring import Commitment

_REASONS = {"no longer needed": "unneeded", "ordered by mistake": "mistake"}


@dataclass(frozen=True, eq=False)
class Wish:
    """One write, with the rows that its arguments name."""

    tool: str
    arguments: Json
    commitment: Commitment | None
    """None if the policy forbids it."""
    order: Json
    """Empty for a change of the account."""
    items: list[Json]
    replacements: list[Json]
    method: Json | None

    @property
    def request(self) -> str:
        return str(RETAIL.tools[self.tool].request)

    @property
    def reason(self) -> str | None:
        return _REASONS.get(self.arguments.get("reason", ""))

    @property
    def address(self) -> str | None:
        if "zip" not in (given := self.arguments):
            return None
        parts = (given["address1"], given["address2"], given["city"], f"{given['state']} {given['zip']}")
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class Task:
    id: str
    account: Json
    orders: list[Json]
    scenario: str
    wishes: list[Wish]

    @property
    def expected(self) -> list[Commitment]:
        return [each.commitment for each in self.wishes if each.commitment]


def tasks_in(folder: Path, shop: Shop) -> list[Task]:
    return [
        Task(
            each["id"],
            shop.accounts[each["account"]],
            [order for order in shop.records.values() if f"account:{each['account']}" in order["owners"]],
            json.dumps(each["scenario"]),
            [_wish(call, shop.accounts[each["account"]], shop) for call in each["calls"]],
        )
        for each in read_tasks(folder)
    ]


def _wish(call: dict[str, Any], account: Json, shop: Shop) -> Wish:
    given = call["arguments"]
    order = shop.records.get(given.get("order_id"), {})
    left = [*order.get("items", ())]
    items = [left.pop([row["variant"] for row in left].index(each)) for each in given.get("item_ids", ())]
    variants = {each["id"]: each for item in items for each in shop.variants[item["product"]]}
    replacements = [variants[each] for each in given.get("new_item_ids", ())]
    method = next((each for each in account["methods"] if each["id"] == given.get("payment_method_id")), None)
    return Wish(call["tool"], given, call["commitment"], order, items, replacements, method)


@contextmanager
def sample_folder() -> Iterator[Path]:
    """The retail book's sample data, with tasks on it."""
    assert RETAIL.folder
    with TemporaryDirectory() as folder:
        for each in RETAIL.folder.glob("*.json"):
            shutil.copy(each, folder)
        shutil.copy(Path(__file__).with_name("samples.jsonl"), Path(folder, "tasks.jsonl"))
        yield Path(folder)
