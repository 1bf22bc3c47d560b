"""The airline of tau2-bench, in the carrier book's shapes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

Json = dict[str, Any]

ZONE = "-05:00"
NOW = datetime.fromisoformat(f"2024-05-15T15:00:00{ZONE}")
LONGEST_STOP = timedelta(hours=24)


def flight_id(leg: Json) -> str:
    return f"{leg['flight_number']}/{leg['date']}"


def row_id(legs: Sequence[Json], cabin: str) -> str:
    return f"{'+'.join(map(flight_id, legs))}/{cabin}"


def timetable(db: Json) -> dict[str, Json]:
    """Each flight on each day, by its id."""
    legs = (
        {name: flight[name] for name in ("flight_number", "origin", "destination")}
        | day
        | {"date": date}
        | {"departs": _time(date, flight["scheduled_departure_time_est"])}
        | {"arrives": _time(date, flight["scheduled_arrival_time_est"])}
        for flight in db["flights"].values()
        for date, day in flight["dates"].items()
    )
    return {flight_id(each): each for each in legs}


def _time(date: str, time: str) -> datetime:
    clock, _, days = time.partition("+")
    return datetime.fromisoformat(f"{date}T{clock}{ZONE}") + timedelta(days=int(days or 0))


def journeys(reservation: Json, legs: Sequence[Json]) -> dict[str, Sequence[Json]]:
    """The outward journey ends where the trip first reaches its destination."""
    if reservation["flight_type"] == "one_way":
        return {"outward": legs}
    turn = [each["destination"] for each in legs].index(reservation["destination"]) + 1
    return {"outward": legs[:turn], "return": legs[turn:]}


def routes(reservation: Json) -> dict[str, str]:
    ends = reservation["origin"], reservation["destination"]
    back = {"return_route": "-".join(ends[::-1])} if reservation["flight_type"] == "round_trip" else {}
    return {"route": "-".join(ends)} | back


def record(reservation: Json, user: Json, flights: dict[str, Json]) -> Json:
    segments = [
        {
            "status": flight["status"].replace(" ", "_"),
            "price": leg["price"],
            "fares": flight.get("prices"),
            "journey": journey,
            "flight": flight_id(leg),
            "name": "{flight_number} {origin} to {destination}".format_map(flight),
            "departs": flight["departs"].isoformat(),
            "arrives": flight["arrives"].isoformat(),
            "cabin": reservation["cabin"],
        }
        for journey, legs in journeys(reservation, reservation["flights"]).items()
        for leg in legs
        for flight in [flights[flight_id(leg)]]
    ]
    return routes(reservation) | {
        "reference": reservation["reservation_id"],
        "owners": [f"account:{reservation['user_id']}"],
        "last_name": user["name"]["last_name"],
        "cabin": reservation["cabin"],
        "membership": user["membership"],
        "insured": reservation["insurance"] == "yes",
        "booked_at": reservation["created_at"] + ZONE,
        "passengers": len(reservation["passengers"]),
        "travellers": [
            {"id": str(place), "name": name_of(each)}
            for place, each in enumerate(reservation["passengers"], 1)
        ],
        "bags": reservation["total_baggages"],
        "segments": segments,
    }


def name_of(passenger: Json) -> str:
    return f"{passenger['first_name']} {passenger['last_name']}"


def account(name: str, user: Json) -> Json:
    methods = [
        {
            "id": key,
            "kind": each["source"],
            "name": f"{each['brand']} ending {each['last_four']}"
            if "brand" in each
            else key.replace("_", " "),
            "balance": f"{each['amount']:.2f}" if "amount" in each else None,
        }
        for key, each in user["payment_methods"].items()
    ]
    return {"id": name, "methods": methods}


def flight_rows(flights: dict[str, Json], wanted: set[str]) -> Iterator[Json]:
    """Each way that is on sale to fly these routes, direct or with one stop, in each cabin."""
    leaving = defaultdict(list)
    for each in sorted(flights.values(), key=lambda each: each["departs"]):
        if each["status"] == "available":
            leaving[each["origin"]].append(each)
    for route in sorted(wanted):
        origin, destination = route.split("-")
        for first in leaving[origin]:
            onward = (
                [first, each]
                for each in leaving[first["destination"]]
                if each["destination"] == destination
                and timedelta(0) < each["departs"] - first["arrives"] <= LONGEST_STOP
            )
            for legs in [[first]] if first["destination"] == destination else onward:
                yield from (_row(route, legs, cabin) for cabin in first["prices"])


def _row(route: str, legs: Sequence[Json], cabin: str) -> Json:
    way = f"via {legs[0]['destination']}" if legs[1:] else "direct"
    return {
        "id": row_id(legs, cabin),
        "route": route,
        "cabin": cabin,
        "name": f"{' and '.join(each['flight_number'] for each in legs)}, {way}",
        "first": flight_id(legs[0]),
        "last": flight_id(legs[-1]),
        "departs": legs[0]["departs"].isoformat(),
        "arrives": legs[-1]["arrives"].isoformat(),
        "fare": f"{sum(each['prices'][cabin] for each in legs):.2f}",
        "seats": min(each["available_seats"][cabin] for each in legs),
    }
