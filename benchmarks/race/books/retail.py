"""A linked customer with three orders of up to four items, who cancels, returns or exchanges, or asks."""

import json
from random import Random

from benchmarks.race.books import Ask, Customer, Fields, price
from policy.load.book_file import book_file

DEED = "ordered it"
LOOKUPS: dict[str, list[Fields]] = {
    name: json.loads(book_file("retail").with_name(f"{name}.json").read_text())
    for name in ("products", "variants")
}
_NAMES = {each["id"]: each["name"] for each in LOOKUPS["products"]}
_STATUSES = ("pending", "delivered", "processed")

_WHERE = Ask("order_status", "Where has it got to?")
_MISTAKE = {"reason": "mistake"}
_CANCEL = Ask("cancel", "It was a mistake, so can you cancel it?", _MISTAKE, _MISTAKE)
_LAMP, _THE_LAMP = {"picked": ["1"]}, {"picked": "r1.items.1"}
_RETURN = Ask("return", "Can I return the lamp?", _LAMP, _THE_LAMP)
_TALKS = [
    ("pending", [_WHERE, _CANCEL]),
    (
        "delivered",
        [
            _RETURN,
            Ask(
                "return",
                "Could the money go on my gift card?",
                _LAMP | {"pay_with": "gift"},
                {"pay_with": "o2"},
                is_answer=True,
            ),
        ],
    ),
    (
        "delivered",
        [
            Ask("exchange", "Can I exchange the lamp?", _LAMP, _THE_LAMP),
            Ask(
                "exchange",
                "Could I have the black one that runs on a battery?",
                _LAMP | {"replacement": {"1": "lamp-black-battery"}},
                {"replacement": "o2"},
                is_answer=True,
            ),
        ],
    ),
    ("processed", [_CANCEL, _WHERE]),
    ("pending", [_RETURN, Ask("change_address", "Can it go to another address?")]),
]


def reference(pick: Random) -> str:
    return f"#W{pick.randrange(10**7):07}"


def customer(pick: Random, number: int) -> Customer:
    status, asks = _TALKS[number % len(_TALKS)]
    zip_code = f"{pick.randrange(10**5):05}"
    home = {"zip": zip_code, "address": f"{pick.randint(1, 999)} Alder Row, Burlington, VT {zip_code}"}
    # Enough for the exchange. With less, the bot would settle on the other card, where `decide` asks.
    balance = price(pick.randrange(3000, 30_000))
    methods = [
        {"id": "card", "kind": "credit_card", "name": f"Visa ending {pick.randrange(10_000):04}"},
        {"id": "gift", "kind": "gift_card", "name": "Gift card", "balance": balance},
    ]
    orders = [_order(pick, each) | home for each in (status, *pick.choices(_STATUSES, k=2))]
    return Customer(orders, asks, {"address": home["address"], "methods": methods})


def _order(pick: Random, status: str) -> Fields:
    lamp, *variants = LOOKUPS["variants"]
    others = [each for each in variants if each["product"] != lamp["product"]]
    bought = [lamp, *pick.sample(others, pick.randrange(4))]
    cents = [pick.randrange(1500, 12_000) for _ in bought]
    items = [
        {"id": str(number), "variant": each["id"], "name": _NAMES[each["product"]], "price": price(paid)}
        | {name: each[name] for name in ("product", "options")}
        for number, (each, paid) in enumerate(zip(bought, cents, strict=True), 1)
    ]
    return {
        "email": "customer@example.com",
        "status": status,
        "total": price(sum(cents)),
        "paid_with": "card",
        "tracking": None if status == "pending" else f"{pick.randrange(10**22):024}",
        "items": items,
    }
