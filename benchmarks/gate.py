"""The gate on tau2-bench's retail calls: those that it should allow, spoiled ones, and the time of each.

python -m benchmarks.gate DIR    # with tasks.jsonl, records.json, accounts.json and variants.json
"""

import json
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from guard import Authorization, authorize, record_named
from policy import load_book, read_record

Json = dict[str, Any]
Spoiled = tuple[str, Json, Json, Json]
"""What is wrong, then the changes to the arguments, to the record and to the account."""

AT = datetime(2026, 12, 10, tzinfo=UTC)
RETAIL = load_book("retail")
STATUSES = ("pending", "processed", "delivered", "cancelled", "locked")


class Shop:
    def __init__(self, folder: Path) -> None:
        def rows(name: str) -> list[Json]:
            return list(json.loads((folder / f"{name}.json").read_text("utf-8")))

        self.records = {each["reference"]: each for each in rows("records")}
        self.accounts = {each["id"]: each for each in rows("accounts")}
        self.variants: dict[str, list[Json]] = defaultdict(list)
        for each in rows("variants"):
            self.variants[each["product"]].append(each)
        self.seconds: list[float] = []

    def authorize(self, account: str, tool: str, arguments: Json, record: Json, facts: Json) -> Authorization:
        start = time.perf_counter()
        fields = self.records.get(record_named(RETAIL, tool, arguments) or "")
        answer = authorize(
            RETAIL,
            tool,
            arguments,
            read_record(RETAIL, fields | record) if fields else None,
            account=account,
            at=AT,
            account_facts=self.accounts[account] | facts,
            lookups={"variants": self.variants},
        )
        self.seconds.append(time.perf_counter() - start)
        return answer

    def spoiled(self, account: str, arguments: Json, commitment: Json) -> Iterator[Spoiled]:
        """Each is forbidden by the written policy, whatever the book says."""
        other = next(each for each in self.accounts.values() if each["id"] != account)
        yield "an extra argument", {"amount": 1}, {}, {}
        for name in arguments:
            yield "a mistyped argument", {name: 7}, {}, {}
        if "user_id" in arguments:
            yield "another's account", {"user_id": other["id"]}, {}, {}
            return
        order = self.records[arguments["order_id"]]
        theirs = (key for key, each in self.records.items() if f"account:{account}" not in each["owners"])
        yield "another's order", {"order_id": next(theirs)}, {}, {}
        yield "another's order", {}, {"owners": [f"account:{other['id']}"]}, {}
        for status in (each for each in STATUSES if each != order["status"]):
            yield "the wrong status", {}, {"status": status}, {}
        if "reason" in arguments:
            yield "another reason", {"reason": "found it cheaper"}, {}, {}
        if "payment_method_id" in arguments:
            yield "another's card", {"payment_method_id": other["methods"][0]["id"]}, {}, {}
        if ids := arguments.get("item_ids"):
            twice = {name: each + each[:1] for name, each in arguments.items() if isinstance(each, list)}
            if sum(each["variant"] == ids[0] for each in order["items"]) == ids.count(ids[0]):
                yield "an item twice", twice, {}, {}
            yield "an item not on the order", {"item_ids": ["0000000000", *ids[1:]]}, {}, {}
        if commitment["act"] == "return":
            for each in self.accounts[account]["methods"]:
                if each["kind"] != "gift_card" and each["id"] != order["paid_with"]:
                    yield "a refund to another card", {"payment_method_id": each["id"]}, {}, {}
        if "new_item_ids" in arguments:
            yield from self._replacements(order, arguments)
        if (charge := Decimal(commitment["values"].get("charge", 0))) > 0:
            card = {"id": "short", "kind": "gift_card", "balance": str(charge - Decimal("0.01"))}
            yield "a short gift card", {"payment_method_id": "short"}, {}, {"methods": [card]}

    def _replacements(self, order: Json, arguments: Json) -> Iterator[Spoiled]:
        old, rest = arguments["item_ids"][0], arguments["new_item_ids"][1:]
        product = next(each["product"] for each in order["items"] if each["variant"] == old)
        others = (each for key, rows in self.variants.items() if key != product for each in rows)
        wrong = [("the same variant", old)]
        wrong += [("another product", next(each["id"] for each in others if each["available"]))]
        wrong += [("out of stock", each["id"]) for each in self.variants[product] if not each["available"]]
        for kind, variant in wrong:
            yield kind, {"new_item_ids": [variant, *rest]}, {}, {}


def commitment_in(answer: Authorization) -> Json | None:
    if answer.decision != "allow" or not answer.basis:
        return None
    inputs = answer.basis.inputs()
    return {
        "act": answer.basis.request.act,
        "record": inputs["record"] and inputs["record"]["reference"],
        "answers": inputs["say"],
        "values": answer.basis.as_json()["values"],
    }


def main(folder: Path) -> bool:
    shop, tried, wrong = Shop(folder), Counter[str](), Counter[str]()
    tasks = map(json.loads, (folder / "tasks.jsonl").read_text("utf-8").splitlines())
    for account, call in ((task["account"], call) for task in tasks for call in task["calls"]):
        tool, arguments, commitment = call["tool"], call["arguments"], call["commitment"]
        kind = "as given, with a commitment" if commitment else "as given, forbidden"
        tried[kind] += 1
        wrong[kind] += commitment_in(shop.authorize(account, tool, arguments, {}, {})) != commitment
        for kind, changed, record, facts in (
            shop.spoiled(account, arguments, commitment) if commitment else ()
        ):
            tried[kind] += 1
            wrong[kind] += (
                shop.authorize(account, tool, arguments | changed, record, facts).decision != "deny"
            )
    for kind, count in tried.items():
        print(f"{kind}: {count - wrong[kind]} of {count} right")
    shop.seconds.clear()
    for task in map(json.loads, (folder / "tasks.jsonl").read_text("utf-8").splitlines() * 5):
        for call in task["calls"]:
            shop.authorize(task["account"], call["tool"], call["arguments"], {}, {})
    cuts = statistics.quantiles(shop.seconds, n=20)
    print(f"a call as given: median {cuts[9] * 1e3:.2f} ms, 95th percentile {cuts[18] * 1e3:.2f} ms")
    return not wrong.total()


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1])) else 1)
