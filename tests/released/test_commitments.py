"""Each commitment that the first release stored keeps its number, and is carried out once."""

from datetime import timedelta

import pytest

from tests.released.stored import SOON, STORED, rows_of

LATER = SOON + timedelta(hours=1)


async def test_one_that_is_due_goes_once_with_its_number_and_all_that_it_held(airline):
    (stored,) = [each for each in rows_of(STORED / "airline/commitments.jsonl") if each["record"] == "DUE001"]
    ((key, body),) = await airline.webhook("DUE001")
    assert (key, body["type"]) == (stored["number"], "commitment.requested")
    assert {name: body["data"][name] for name in stored} == stored
    assert await airline.sent("DUE001", LATER) == []


async def test_one_in_back_off_waits_out_its_time(airline):
    assert await airline.sent("BCK001") == []
    assert await airline.sent("BCK001", LATER) == airline.numbers("BCK001")


async def test_a_void_that_is_due_goes_out(airline):
    assert await airline.sent("VOI002") == [f"{airline.numbers('VOI002')[0]}-void"]


@pytest.mark.parametrize(("name", "reference"), [("sent", "SNT001"), ("by-hand", "HND001")])
async def test_one_that_is_being_carried_out_is_not_sent_and_can_be_finished(airline, name, reference):
    (number,) = airline.numbers(reference)
    assert await airline.sent(reference, LATER) == []
    assert "has been carried out" in await airline.agent("!done", number, name)
    assert await airline.ledger(reference) == ["refund 412.50 fulfilled"]


@pytest.mark.parametrize(
    ("name", "reference", "command"),
    [("unapproved", "APP001", "!approve"), ("unverified", "VER001", "!verify")],
)
async def test_a_held_one_goes_when_an_agent_lets_it(airline, name, reference, command):
    (number,) = airline.numbers(reference)
    assert await airline.sent(reference) == []
    assert number in await airline.agent(command, number, name)
    assert await airline.sent(reference) == [number]


@pytest.mark.parametrize(("name", "reference"), [("fulfilled", "FUL001"), ("due", "DUE001")])
async def test_to_ask_or_press_again_makes_no_second_one(airline, name, reference):
    (number,) = airline.numbers(reference)
    await airline.press(name, "Yes")
    assert number in await airline.say(name, f"refund {reference}")
    await airline.say(name, "yes")
    assert len(await airline.ledger(reference)) == 1
    assert "CAD 412.50" in await airline.say(name, number)


@pytest.mark.parametrize(
    ("name", "reference", "end"),
    [
        ("void", "VOI001", ["refund 412.50 void", "refund 412.50 requested"]),
        ("void-due", "VOI002", ["refund 412.50 void", "refund 412.50 unapproved"]),
        ("rejected", "REJ001", ["refund 412.50 rejected", "refund 412.50 unapproved"]),
    ],
)
async def test_after_a_withdrawn_one_the_next_waits_if_that_had_left(airline, name, reference, end):
    await airline.say(name, f"refund {reference}", "yes")
    assert await airline.ledger(reference) == end


async def test_two_that_are_due_on_one_record_go_in_order(carrier):
    assert len(numbers := carrier.numbers("DUE9DL")) == 2
    assert await carrier.sent("DUE9DL") == numbers


@pytest.mark.parametrize(("command", "goes"), [("!verify", True), ("!reject", False)])
async def test_one_that_rests_on_a_held_one_shares_its_fate(carrier, command, goes):
    numbers = carrier.numbers("RST2PX")
    await carrier.agent(command, numbers[0], "resting")
    assert await carrier.sent("RST2PX") == (numbers if goes else [])
    assert (await carrier.ledger("RST2PX"))[1] == f"compensation 100.00 {'requested' if goes else 'void'}"


async def test_a_fulfilled_downgrade_is_not_paid_again_while_its_record_lags(carrier):
    await carrier.say("lagging", "Downgrade all of LAG2PX to basic economy", "yes")
    assert await carrier.ledger("LAG2PX") == [
        "change_cabin -350.00 fulfilled",
        "change_cabin -350.00 unapproved",
    ]
    assert await carrier.sent("LAG2PX") == []


async def test_bags_wait_while_the_record_does_not_show_an_open_downgrade(carrier):
    await carrier.say("downgrading", "4 bags in total on OPN2PX", "yes")
    assert (await carrier.ledger("OPN2PX"))[1] == "set_bags 0.00 unapproved"


@pytest.mark.parametrize("shelf", ["shipped book"], indirect=True)
@pytest.mark.parametrize(
    ("cabin", "end"),
    [("economy", "set_bags 0.00 unapproved"), ("basic_economy", "set_bags 0.00 requested")],
)
async def test_bags_wait_until_the_record_shows_what_a_fulfilled_downgrade_sets(carrier, cabin, end):
    carrier.records["LAG2PX"]["cabin"] = cabin
    await carrier.say("lagging", "2 bags in total on LAG2PX", "yes")
    assert (await carrier.ledger("LAG2PX"))[1] == end


@pytest.mark.parametrize("shelf", ["shipped book"], indirect=True)
async def test_a_fulfilled_downgrade_counts_toward_a_ceiling_that_came_later(carrier):
    carrier.records["LAG2PX"] |= {"cabin": "basic_economy", "booked_at": SOON.isoformat()}
    await carrier.say("lagging", "I want to cancel LAG2PX", "yes")
    assert (await carrier.ledger("LAG2PX"))[1] == "cancel unapproved"


@pytest.mark.parametrize("shelf", ["shipped book"], indirect=True)
async def test_a_rule_that_came_later_sees_a_stored_cancellation(carrier):
    assert "(CAB-6)" in await carrier.say("cancelled", "Downgrade all of CXL2PX to basic economy")


@pytest.mark.parametrize("shelf", ["shipped book"], indirect=True)
async def test_an_open_downgrade_holds_no_act_that_the_cabin_has_no_bearing_on(carrier):
    carrier.records["OPN2PX"]["travellers"] = [{"id": "1", "name": "Ada Okafor"}]
    await carrier.say("downgrading", "Correct the date of birth on OPN2PX", "June 6, 1970", "yes")
    assert (await carrier.ledger("OPN2PX"))[1] == "change_passenger_details requested"


async def test_a_credited_month_is_not_credited_again(subscription):
    (number,) = subscription.numbers("SUB-1")
    assert number in await subscription.say("credited", "A service credit for November 2026")
    await subscription.say("credited", "yes")
    assert await subscription.ledger("SUB-1") == ["service_credit 25.00 98.4 fulfilled"]
