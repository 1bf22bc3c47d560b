"""What becomes of a reservation: by a task's calls, as tau2-bench prices them, and by Owed's commitments."""

from collections import Counter
from decimal import Decimal

from benchmarks.jobs.carrier_data import Json, flight_id, journeys, name_of

BAG_FEE = 50


def after_call(reservation: Json, call: Json, flights: dict[str, Json]) -> Json:
    given = call["arguments"]
    match call["tool"]:
        case "cancel_reservation":
            return reservation | {"status": "cancelled"}
        case "update_reservation_passengers":
            return reservation | {"passengers": given["passengers"]}
        case "update_reservation_baggages":
            charge = BAG_FEE * max(0, given["nonfree_baggages"] - reservation["nonfree_baggages"])
            changed = reservation | {"total_baggages": given["total_baggages"]}
        case _:
            changed = _flying(reservation, [*map(flight_id, given["flights"])], given["cabin"], flights)
            old, new = (sum(leg["price"] for leg in each["flights"]) for each in (reservation, changed))
            charge = (new - old) * len(reservation["passengers"])
    return _paying(changed, given["payment_id"], Decimal(charge))


def after_commitment(reservation: Json, commitment: Json, flights: dict[str, Json]) -> Json:
    """As a fulfilment system, it has nothing to go by but the commitment, and moves the sum that is in it."""
    answers, cabin = commitment["answers"], reservation["cabin"]
    match commitment["act"]:
        case "cancel":
            changed = reservation | {"status": "cancelled"}
        case "change_cabin":
            changed = _flying(
                reservation, [*map(flight_id, reservation["flights"])], answers["new_cabin"], flights
            )
        case "change_flights":
            ids: list[str] = []
            for journey, legs in journeys(reservation, reservation["flights"]).items():
                row = commitment["rows"].get(f"new_{journey}")
                ids += dict.fromkeys([row["first"], row["last"]]) if row else map(flight_id, legs)
            changed = _flying(reservation, ids, cabin, flights)
        case "set_bags":
            changed = reservation | {"total_baggages": int(answers["total_bags"])}
        case "change_passenger_details":
            passengers, place = [*reservation["passengers"]], int(answers["traveller"]) - 1
            first, _, last = answers.get("new_name", name_of(passengers[place])).partition(" ")
            born = answers.get("new_birth_date", passengers[place]["dob"])
            passengers[place] = {"first_name": first, "last_name": last, "dob": born}
            changed = reservation | {"passengers": passengers}
        case act:
            changed = reservation | {act: commitment["values"]}
    method = next((each for name, each in answers.items() if name.startswith("pay_for")), None)
    back_to = reservation["payment_history"][0]["payment_id"]
    return _paying(changed, method or back_to, Decimal(commitment["values"].get("charge", 0)))


def _flying(reservation: Json, ids: list[str], cabin: str, flights: dict[str, Json]) -> Json:
    """A flight that is kept in its cabin keeps its price."""
    kept = {flight_id(each): each for each in reservation["flights"] if cabin == reservation["cabin"]}
    names = ("origin", "destination", "flight_number", "date")
    legs = [
        kept.get(each)
        or {name: flights[each][name] for name in names} | {"price": flights[each]["prices"][cabin]}
        for each in ids
    ]
    return reservation | {"cabin": cabin, "flights": legs}


def _paying(reservation: Json, method: str, charge: Decimal) -> Json:
    payment = {"payment_id": method, "amount": charge}
    return reservation | {"payment_history": [*reservation["payment_history"], payment]}


def outcome(reservation: Json) -> Json:
    """With the payments summed for each method, since one call can take Owed two commitments."""
    paid = Counter[str]()
    for each in reservation["payment_history"]:
        paid[each["payment_id"]] += each["amount"]
    return reservation | {"payment_history": {method: each for method, each in paid.items() if each}}
