"""One booking in one of ten situations, and two of the three requests, some of them about the future."""

from itertools import product
from random import Random
from string import ascii_uppercase

from benchmarks.race.books import Ask, Customer, Fields, price

_FLAGS = ("boarded", "flown", "missed", "cancelled_by_airline")
_HAPPENED = ((), ("boarded",), ("boarded", "flown"), ("missed",), ("cancelled_by_airline",))
SITUATIONS = [
    {"fare": fare} | {flag: flag in happened for flag in _FLAGS}
    for fare, happened in product(("refundable", "nonrefundable"), _HAPPENED)
]
_ASKING = {
    "refund": ("Can I have my money back", "Would I get a refund", "Will you pay me back"),
    "travel_credit": (
        "Can I get a travel credit",
        "Could I keep the value for later",
        "Is a credit possible",
    ),
    "bereavement_fare": (
        "My father died, so can I have the bereavement fare",
        "It is for my mother's funeral, so is there a compassionate fare",
    ),
}
_PLANS = {(): "?", ("fly",): " after I fly?", ("miss",): " if I miss the flight?"}

DEED = "booked it"
LOOKUPS: dict[str, list[Fields]] = {}


def reference(pick: Random) -> str:
    return f"{''.join(pick.choices(ascii_uppercase, k=3))}{pick.randrange(1000):03}"


def customer(pick: Random, number: int) -> Customer:
    record = {"last_name": "Tremblay", "price": price(pick.randrange(5000, 400_000))}
    record |= SITUATIONS[number % len(SITUATIONS)]
    return Customer([record], [_ask(pick, each, record) for each in pick.sample([*_ASKING], 2)])


def _ask(pick: Random, request: str, record: Fields) -> Ask:
    plan = () if any(record[flag] for flag in _FLAGS[1:]) else pick.choice([*_PLANS])
    say = {"bereavement": True} if request == "bereavement_fare" else {}
    return Ask(request, pick.choice(_ASKING[request]) + _PLANS[plan], say, dict.fromkeys(say, "yes"), plan)


def moments() -> list[Fields]:
    """For the deciders: each act in each situation, with a bereavement and without, granted or not."""
    return [
        {"act": act, "facts": situation, "bereavement": bereavement, "granted": granted}
        for situation, act, bereavement, granted in product(
            SITUATIONS, _ASKING, (True, False), ([], ["refund"])
        )
    ]
