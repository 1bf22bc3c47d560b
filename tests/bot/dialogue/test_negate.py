"""Nothing is started for what is refused."""

import pytest

from tests.books import carrier_taking_nothing
from tests.customer import airline_with
from tests.talking import answer, do, start


@pytest.mark.parametrize(
    "text", ["Do not cancel it", "Please don't cancel my reservation", "I don't want to cancel"]
)
async def test_what_is_refused_is_not_offered(customer, text):
    me = customer("carrier")
    await me.write("BIZ9DL")
    await me.write(text, do("drop", task="cancel"), weak=[start("cancel")])
    assert me.offered == []


@pytest.mark.parametrize("text", ["Cancel it", "I cannot travel, so cancel it", "Why can't I cancel it?"])
async def test_a_no_elsewhere_in_the_message_refuses_nothing(customer, text):
    me = customer("carrier")
    await me.write("BIZ9DL")
    await me.write(text, start("cancel"))
    assert me.offered == ["cancel BIZ9DL"]


async def test_one_request_is_refused_and_the_other_started(customer):
    me = customer(carrier_taking_nothing())
    right, weak = (
        [do("drop", task="cancel"), start("change_flights", "r1")],
        [start("cancel"), start("change_flights")],
    )
    await me.write("BIZ9DL")
    await me.write("Do not cancel it, just change my flight", *right, weak=weak)
    await me.write("yes")
    assert me.offered == ["change_flights BIZ9DL"]


@pytest.mark.parametrize(
    ("text", "right", "is_opened"),
    [
        ("I don't want a human", do("small_talk", remark="noted"), False),
        ("No need for an agent", do("small_talk", remark="noted"), False),
        ("I want a human", do("person"), True),
        ("I don't want a bot, I want a human", do("person"), True),
    ],
)
async def test_a_case_is_opened_only_for_whoever_wants_a_person(customer, text, right, is_opened):
    me = customer("airline")
    await me.write(text, right, weak=[do("person")])
    assert me.turn.opened_case == is_opened


@pytest.mark.parametrize("text", ["agent", "I would like to talk to a person about this"])
@pytest.mark.parametrize(("reference", "priority"), [("CXL777", "urgent"), ("RFD512", "normal")])
async def test_a_request_for_a_person_goes_by_the_books_escalate_rules(
    customer, scripted, text, reference, priority
):
    rule = (
        "escalate: [{id: ESC-1, when: wants_person and cancelled_by_airline, priority: urgent}]\ncourtesies:"
    )
    me = customer(airline_with("courtesies:", rule), scripted("airline").records.by_reference.values())
    await me.write(f"refund {reference}", start("refund", "r1"))
    await me.write(text, do("person"))
    assert me.case_opened.priority == priority


async def test_only_wanting_an_upgrade_is_not_an_upgrade_of_only_some_flights(customer):
    me = customer("carrier")
    await me.write("I only want to upgrade ECO2PX", start("change_cabin", "r1"))
    await me.write("business")
    assert me.question == "scope"


async def test_an_upgrade_of_only_some_flights_is_refused(customer):
    me = customer("carrier")
    right = [start("change_cabin", "r1"), answer("new_cabin", "business"), answer("scope", "part")]
    assert "(CAB-4)" in await me.write("Upgrade only the outbound flight of ECO2PX to business", *right)


async def test_refusing_an_act_does_not_rule_its_record_out(customer):
    me = customer(carrier_taking_nothing())
    right = [do("drop", task="cancel"), start("change_flights", "r1")]
    await me.write("Do not cancel BIZ9DL, just change my flight", *right)
    await me.write("yes")
    assert me.offered == ["change_flights BIZ9DL"]
