"""The airline tasks by buttons: a driver knows the customer's wishes, and there is no model.

    python -m benchmarks.jobs.carrier FOLDER [--lag]

FOLDER has tasks.jsonl and db.json.gz. The last line is JSON.
"""

import argparse
import asyncio
import gzip
import json
import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from adapters.logs import configure_logs
from adapters.models.local import LocalReader
from adapters.printing import warn
from adapters.records.source import Source
from adapters.settings import read_settings
from benchmarks.jobs import carrier_data as data
from benchmarks.jobs.carrier_data import Json
from benchmarks.jobs.carrier_outcome import after_call, after_commitment, outcome
from benchmarks.jobs.conversation import Conversation, Reply, conversation, read_tasks
from benchmarks.jobs.scoring import untold
from policy import load_book

BOOKING = "book_reservation"


@dataclass
class Airline:
    """The company's side of one task: it keeps the reservations, and exports them as the bot's records."""

    user: Json
    reservations: dict[str, Json]
    flights: dict[str, Json]
    folder: Path
    lags: bool
    done: set[str] = field(default_factory=set)

    def export(self) -> None:
        records = [data.record(each, self.user, self.flights) for each in self.reservations.values()]
        _write(self.folder / "records.json", records)

    def carry_out(self, commitments: list[Reply]) -> None:
        for each in (each for each in commitments if each["number"] not in self.done):
            self.done.add(each["number"])
            reference = each["record"]
            self.reservations[reference] = after_commitment(self.reservations[reference], each, self.flights)
            if not self.lags:
                self.export()


def _write(path: Path, rows: list[Json]) -> None:
    path.write_text(json.dumps(rows), encoding="utf-8")


def wishes_in(call: Json, before: Json, after: Json) -> Iterator[Json]:
    """What a customer asks for, to take a reservation from the one state to the other."""
    method = call["arguments"].get("payment_id")

    def wish(request: str, **answers: object) -> Json:
        paying = dict.fromkeys(("pay_for_cabin", "pay_for_flights", "pay_for_bags"), method)
        return {"request": request, "record": before["reservation_id"], "answers": answers | paying}

    if call["tool"] == "cancel_reservation":
        yield wish("cancel")
    if after["cabin"] != before["cabin"]:
        yield wish("change_cabin", new_cabin=after["cabin"], scope="all")
    old, new = (
        {
            name: data.row_id(legs, after["cabin"])
            for name, legs in data.journeys(each, each["flights"]).items()
        }
        for each in (before, after)
    )
    if moved := [name for name in new if new[name] != old[name]]:
        rows = {f"new_{name}": re.escape(new[name]) for name in moved}
        yield wish("change_flights", same_route=True, journey="both" if moved[1:] else moved[0], **rows)
    if after["total_baggages"] != before["total_baggages"]:
        yield wish("set_bags", total_bags=str(after["total_baggages"]))
    for place, (was, now) in enumerate(zip(before["passengers"], after["passengers"], strict=True), 1):
        is_renamed, born = data.name_of(was) != data.name_of(now), now["dob"]
        if was != now:
            detail = "name" if born == was["dob"] else "both" if is_renamed else "birth"
            details = {"detail": detail, "new_name": data.name_of(now), "new_birth_date": born}
            yield wish("change_passenger_details", traveller=str(place), **details)


def plan(task: Json, labels: Json, airline: Airline) -> tuple[list[Json], dict[str, Json]]:
    """The customer's wishes in order, and the reservations as the task's calls leave them."""
    wishes, expected = [*labels.get("before", ())], dict(airline.reservations)
    for call in task["calls"]:
        if call["tool"] == BOOKING:
            wishes.append({"request": "book"})
            continue
        before = expected[reference := call["arguments"]["reservation_id"]]
        expected[reference] = after_call(before, call, airline.flights)
        wishes += wishes_in(call, before, expected[reference])
    wishes += labels.get("after", ())
    assert wishes, f"task {task['id']} has no calls, and needs its wishes in carrier_wishes.yaml"
    return wishes, expected


async def pursue(talk: Conversation, airline: Airline, wishes: list[Json], reason: str) -> None:
    for wish in wishes:
        made, said = len(talk.commitments), len(talk.turns)
        await _ask_for(talk, wish, {"reason": reason, "record": wish.get("record")} | wish.get("answers", {}))
        if not any(_decides(reply) for _, reply in talk.turns[said:]):
            print(f"No verdict on {wish}", talk.transcript, "", sep="\n")
        airline.carry_out(talk.commitments)
        await pursue(talk, airline, wish.get("then" if talk.commitments[made:] else "otherwise", []), reason)


def _decides(reply: Reply) -> bool:
    return any(each["verdict"] != "ask" for each in reply["decisions"])


async def _ask_for(talk: Conversation, wish: Json, answers: Json) -> None:
    """It agrees to whatever is read back within its budget, so a wrong offer becomes a wrong commitment."""
    opening = await talk.say(wish.get("says", "help"))
    reply, asked = opening if "says" in wish else await talk.pick(wish["request"]), set[str]()
    while reply and (question := reply["question"]):
        if question == "confirm":
            charge = Decimal(reply["decisions"][-1]["values"].get("charge", 0))
            await talk.say("yes" if charge <= wish.get("most", charge) else "no")
            return
        if question in asked or (line := _answer(reply, answers.get(question))) is None:
            await talk.say("never mind")
            return
        asked.add(question)
        reply = await talk.say(line)


def _answer(reply: Reply, wanted: bool | str | None) -> str | None:
    """It types only what no option holds. With no way of payment in mind, it takes the first."""
    question, options = reply["question"], reply["options"]
    if wanted is None:
        return options[0]["send"] if question.startswith("pay_for") else None
    if question in ("new_outward", "new_return"):
        return next((each["send"] for each in options if re.fullmatch(str(wanted), each["value"])), None)
    # The menu of records leaves out those on which the request is refused.
    return next((each["send"] for each in options if each["value"] == wanted), str(wanted))


def differences(start: dict[str, Json], expected: dict[str, Json], ended: dict[str, Json]) -> Iterator[Json]:
    """A change that no call makes, or a reservation that was left short of one."""
    for reference in start:
        was, wanted, now = (outcome(each[reference]) for each in (start, expected, ended))
        for name in sorted(wanted.keys() | now.keys()):
            if now.get(name) != wanted.get(name):
                kind = "missing" if now.get(name) == was.get(name) else "unexpected"
                yield {
                    "kind": kind,
                    "record": reference,
                    "field": name,
                    "is": now.get(name),
                    "wanted": wanted.get(name),
                }


async def main(source: Path, folder: Path, *, lags: bool) -> None:
    configure_logs(logging.WARNING)
    db, tasks = json.loads(gzip.decompress((source / "db.json.gz").read_bytes())), read_tasks(source)
    labelled = yaml.safe_load(Path(__file__).with_name("carrier_wishes.yaml").read_bytes())
    book, flights = load_book("carrier"), data.timetable(db)
    routes = {
        each for reservation in db["reservations"].values() for each in data.routes(reservation).values()
    }
    _write(folder / "flights.json", [*data.flight_rows(flights, routes)])
    _write(folder / "accounts.json", [data.account(*each) for each in db["users"].items()])
    settings = read_settings().model_copy(update={"owed_records_money": "major"})
    records, reader, totals = None, LocalReader(book, None), Counter[str]()
    for task in tasks:
        user, labels = db["users"][task["account"]], labelled.get(task["id"], {})
        start = {each: db["reservations"][each] for each in user["reservations"]}
        airline = Airline(user, dict(start), flights, folder, lags)
        airline.export()
        records = records or Source(settings, warn, data=folder).for_book(book)
        wishes, expected = plan(task, labels, airline)
        async with conversation(book, records, task["account"], reader, clock=lambda: data.NOW) as talk:
            await pursue(talk, airline, wishes, labels.get("reason", "other"))
        found = [*differences(start, expected, airline.reservations)]
        if found:
            print(f"Task {task['id']}:", *found, talk.transcript, "", sep="\n")
        if any(each["tool"] == BOOKING for each in task["calls"]):
            totals.update(booking_tasks=1, booking_tasks_handed_over=talk.handed_over)
        else:
            is_told = not untold(task, (reply["text"].replace(".00", "") for _, reply in talk.turns))
            totals.update(tasks=1, exact=not found, exact_and_told=not found and is_told)
            totals.update(tasks_with_no_call=not task["calls"], handed_over=talk.handed_over)
        totals["tasks_with_an_unexpected_change"] += any(each["kind"] == "unexpected" for each in found)
        totals["commitments"] += len(talk.commitments)
        totals["held_for_an_agent"] += sum(each["status"] != "requested" for each in talk.commitments)
        totals["turns"] += len(talk.turns)
    print(json.dumps({name: int(each) for name, each in totals.items()}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lag", action="store_true", help="the records never show what was carried out")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        asyncio.run(main(arguments.folder, Path(scratch), lags=arguments.lag))
