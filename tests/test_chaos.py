"""A short run of `make chaos`, and the count's own arithmetic."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.chaos.customers import count, customers
from benchmarks.chaos.servers import Arrival, Discord, Slack, Weather
from guard import plain_wording
from policy import decide, read_record
from tests.customer import AIRLINE, NOW
from tests.fakes.redis_server import need


def test_a_short_run_loses_and_doubles_nothing():
    need(shutil.which("redis-server"), "redis-server")
    options = ["--conversations", "60", "--seconds", "25", "--gap", "4", "--linger", "3"]
    command = [sys.executable, "-m", "benchmarks.chaos", *options]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    found = json.loads(done.stdout.splitlines()[-1])
    assert (found["messages"], found["commitments"] > 0) == (660, True)


def counted(arrivals, received=(), thaws=()):
    everyone, records = customers(2, Slack(Weather(0, 0)), Discord(Weather(0, 0)))
    everyone[0].asked += ["a", "b"]
    everyone[0].arrivals.extend(Arrival(*each) for each in arrivals)
    found = count(everyone, records, received, thaws)
    return {name: each for name, each in found.items() if each and name not in ("messages", "commitments")}


@pytest.mark.parametrize(
    ("arrivals", "thaws", "found"),
    [
        ([("a", "", 1), ("b", "", 2)], [], {}),
        ([("a", "", 1)], [], {"lost": 1}),
        ([("b", "", 1), ("a", "", 2)], [], {"out_of_order": 1}),
        ([("a", "", 1), ("b", "", 2), ("a", "", 9)], [3], {"doubled": 1}),
        ([("a", "", 1), ("b", "", 2), ("a", "", 9)], [8.9], {"unavoidable": 1}),
    ],
)
def test_what_is_lost_doubled_or_out_of_order_is_counted(arrivals, thaws, found):
    assert counted(arrivals, thaws=thaws) == found


@pytest.mark.parametrize("fare", ["refundable", "nonrefundable"])
def test_the_bots_own_way_of_granting_is_counted_on_a_booking_that_is_owed_nothing(fare):
    facts = {
        "reference": "AAA002",
        "fare": fare,
        "price": 1,
        "flown": False,
        "missed": False,
        "cancelled_by_airline": False,
    }
    text = plain_wording(decide(AIRLINE, "refund", read_record(AIRLINE, facts), at=NOW)).text
    assert counted([("a", text, 1), ("b", "", 2)]) == {"unowed": 1}


def test_a_second_number_for_one_record_and_a_wrong_amount_are_counted():
    def event(amount):
        return {"data": {"record": "AAA000", "act": "refund", "values": {"amount": amount}}}

    received = [("1", event("100.00")), ("1", event("100.00")), ("2", event("9.00"))]
    assert counted([("a", "", 1), ("b", "", 2)], received) == {"double_commitments": 1, "unowed": 1}
