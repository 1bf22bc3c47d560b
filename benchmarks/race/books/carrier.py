"""A linked customer with two return trips, who changes, cancels or asks about one of them."""

from datetime import UTC, datetime, timedelta
from itertools import product
from random import Random

from benchmarks.race.books import Ask, Customer, Fields, airline, price

_FARES = {"basic_economy": 8000, "economy": 17000, "business": 42000}
_ROUTES = {"outward": "BOS-DEN", "return": "DEN-BOS"}
_TODAY = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)

_BAGS = Ask("set_bags", "Can you make it six bags in total?", {"total_bags": 6}, {"total_bags": "6"})
_ILL = {"reason": "health"}
_BUSINESS = {"new_cabin": "business", "scope": "all"}
_DELAY = {"complaint": "delayed"}
_TALKS = [
    [
        Ask("cancel", "I am ill, so can I cancel the trip?", _ILL, _ILL),
        Ask("itinerary", "What did I pay, and who is on it?"),
    ],
    [Ask("bag_allowance", "How much luggage is included?"), _BAGS],
    [
        Ask("flight_times", "When does the plane leave?"),
        Ask("change_cabin", "Can we all move up to business?", _BUSINESS, _BUSINESS),
    ],
    [
        Ask(
            "change_flights",
            "Can I take a different flight out, on the same route?",
            {"same_route": True, "journey": "outward"},
            {"same_route": "yes", "journey": "outward"},
        ),
        Ask("bag_allowance", "Before I choose, how many bags can I bring?"),
    ],
    [
        Ask("compensation", "Do I get compensation for the delay?", _DELAY, _DELAY),
        Ask("add_insurance", "Could I still add travel insurance?"),
    ],
]


def _flight(route: str, day: int, hour: int) -> Fields:
    departs = _TODAY + timedelta(days=day, hours=hour)
    return {
        "name": f"CR{hour}0 {route.replace('-', ' to ')}",
        "departs": departs.isoformat(),
        "arrives": (departs + timedelta(hours=4)).isoformat(),
    }


def _on_sale(route: str, day: int, hour: int, cabin: str) -> Fields:
    flight = f"{route}{hour}/{day}"
    sale = {"route": route, "cabin": cabin, "fare": price(_FARES[cabin] + 100 * hour), "seats": 9}
    return {"id": f"{flight}/{cabin}", "first": flight, "last": flight} | sale | _flight(route, day, hour)


DEED = "booked it"
LOOKUPS = {
    "flights": [_on_sale(*each) for each in product(_ROUTES.values(), range(13, 20), (13, 18), _FARES)]
}
reference = airline.reference


def customer(pick: Random, number: int) -> Customer:
    methods = [
        {"id": "card", "kind": "credit_card", "name": f"Visa ending {pick.randrange(10_000):04}"},
        {"id": "gift", "kind": "gift_card", "name": "Gift card", "balance": price(pick.randrange(30_000))},
    ]
    return Customer([_trip(pick), _trip(pick)], _TALKS[number % len(_TALKS)], {"methods": methods})


def _trip(pick: Random) -> Fields:
    cabin, names = pick.choice([*_FARES]), ["Nadia Haddad", "Tomas Berg"][: pick.randint(1, 2)]
    segments = [
        {
            "status": pick.choice(["available"] * 4 + ["delayed"]),
            "price": price(_FARES[cabin] + pick.randrange(3000)),
            "fares": {name: price(each + pick.randrange(3000)) for name, each in _FARES.items()},
            "journey": journey,
            "flight": f"{route}13/{day}",
            "cabin": cabin,
            **_flight(route, day, 13),
        }
        for (journey, route), day in zip(_ROUTES.items(), (14, 18), strict=True)
    ]
    return {
        "last_name": "Haddad",
        "cabin": cabin,
        "membership": pick.choice(["regular", "silver", "gold"]),
        "insured": pick.random() < 0.5,
        "booked_at": (_TODAY - timedelta(days=pick.randint(2, 40))).isoformat(),
        "passengers": len(names),
        "travellers": [{"id": str(number), "name": name} for number, name in enumerate(names, 1)],
        "bags": pick.randrange(3),
        "route": _ROUTES["outward"],
        "return_route": _ROUTES["return"],
        "segments": segments,
    }
