"""Jobs whose price, or whose need for an answer, is known only once the customer has picked."""

import pytest

from adapters.records import open_records
from bot.reading.quotations import own_words
from tests.customer import NOW
from tests.shopping import Shopper
from tests.talking import answer, do, shipped, start

CARRIER = shipped("carrier")
BACK = "Change my return flight on DEN4RT, same route"


class Traveller(Shopper):
    def __init__(self, database, **options):
        super().__init__(database, CARRIER, **options)
        samples = open_records(CARRIER, now=NOW)
        self.shop.tables = {
            "records": [*map(dict, samples.readable)],
            "accounts": [*samples.held("account", "nadia")],
        }

        async def rows(lookup, key):
            return samples.held(lookup, key)

        self.shop.rows = rows

    @property
    def is_handed_over(self):
        return (self.turn.conversation.state, self.offered, self.made) == ("flagged", [], [])


@pytest.fixture
async def nadia(memory):
    return await Traveller(memory).link("nadia")


async def test_a_commitment_has_the_new_flights_their_price_and_the_way_of_payment(nadia):
    await nadia.write(BACK)
    assert "USD 20.00" in await nadia.pick("CR211/18/economy")
    assert nadia.options == ["nadia-visa", "nadia-gift"]
    await nadia.pick("nadia-gift")
    await nadia.write("yes")
    (made,) = nadia.made
    assert (made["values"], made["answers"]["pay_for_flights"]) == ({"charge": "20.00"}, "nadia-gift")
    assert made["rows"]["new_return"]["first"] == "CR211/18"


@pytest.mark.parametrize(
    ("text", "picked"),
    [
        ("December 28", "CR211/18/economy"),
        ("the 26th of Dec", "CR219/16/economy"),
        ("2026-12-26", "CR219/16/economy"),
    ],
)
async def test_a_day_picks_the_one_flight_that_leaves_on_it(nadia, text, picked):
    await nadia.write(BACK)
    await nadia.write(text)
    assert nadia.turn.decisions[-1].say["new_return"] == picked


async def test_a_day_with_several_flights_narrows_the_menu_and_one_with_none_says_so(nadia):
    await nadia.write("Change my outbound flight on DEN4RT, same route")
    assert "not available" in await nadia.write("30 December")
    await nadia.write("25 December")
    assert nadia.options == ["CR210/15/economy", "CR114+CR332/15/economy"]


async def test_flights_that_were_picked_for_the_other_journey_do_not_reach_the_commitment(nadia):
    await nadia.write(BACK)
    await nadia.pick("CR219/16/economy")
    await nadia.write("actually make it the outbound flight")
    await nadia.pick("CR114+CR338/14/economy")
    await nadia.write("yes")
    (made,) = nadia.made
    assert (made["values"], [*made["rows"]]) == ({"charge": "-50.00"}, ["new_outward"])


async def test_a_new_cabin_and_new_flights_are_never_both_priced_on_the_old_fares(nadia):
    await nadia.write("Downgrade all of DEN4RT to basic economy and change my return flight, same route")
    await nadia.pick("CR219/16/economy")
    await nadia.write("yes")
    assert (nadia.made, len(nadia.offered)) == ([], 2)
    await nadia.write("2")
    await nadia.write("yes")
    assert [each["act"] for each in nadia.made] == ["change_flights"]


async def test_a_journey_that_has_begun_goes_to_an_agent_and_the_other_can_still_change(nadia):
    trip = nadia.shop.row("records", "DEN4RT")
    trip["segments"] = [trip["segments"][0] | {"status": "landed"}, *trip["segments"][1:]]
    await nadia.write(BACK)
    assert nadia.question == "new_return"
    await nadia.write("never mind")
    assert "(FLT-5)" in await nadia.write("Change my outbound flight on DEN4RT, same route")
    assert nadia.is_handed_over


async def test_an_answer_that_a_correction_leaves_with_no_use_is_dropped(memory):
    me = await Traveller(memory, has_model=True).link("nadia")
    await me.write("Wrong name on MIA1WY", start("change_passenger_details", "r1"), answer("detail", "name"))
    await me.write("Nadia Berg", answer("new_name", "[name]"))
    await me.write("no, the date of birth", do("small_talk", remark="no"), answer("detail", "birth"))
    await me.write("6th of June 1970")
    assert [answers for _, answers in me.offered] == [
        {"traveller": "1", "detail": "birth", "new_birth_date": "1970-06-06"}
    ]


def test_a_mark_that_stands_for_two_names_quotes_neither():
    assert own_words("[name]", "change [name] to [name]", "change Mei Lee to Mei Garcia") is None
    assert own_words("[name]", "it should be [name]", "it should be Mei Garcia") == "Mei Garcia"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Upgrade all of ECO2PX to business", "USD 920.00"),
        ("Make it 5 bags in total on ECO2PX", "USD 50.00"),
        ("Change my flight on ECO2PX, same route", "(FLT-1)"),
        ("My name is misspelt on ECO2PX", "(PAX-1)"),
        ("I want to book a flight", "(NEW-1)"),
    ],
)
async def test_where_linking_cannot_help_they_hear_the_answer_and_get_an_agent(memory, text, told):
    me = Traveller(memory)
    reply = await me.write(text)
    assert (told in reply, "link" in reply, me.is_handed_over) == (True, False, True)


async def test_someone_who_gave_the_proof_of_an_accounts_reservation_is_asked_to_link_in_order_to_pay(memory):
    me = Traveller(memory)
    await me.write("Upgrade all of DEN4RT to business")
    reply = await me.write("Haddad")
    assert ("USD 1,310.00" in reply, "must be linked" in reply, me.offered) == (True, True, [])


async def test_a_gift_card_is_not_offered_for_more_than_an_earlier_change_has_left_on_it(nadia):
    await nadia.write("Upgrade all of MIA1WY to economy")
    await nadia.pick("nadia-gift")
    await nadia.write("yes")
    await nadia.write("Make it 5 bags in total on DEN4RT")
    assert nadia.offered == [("set_bags", {"total_bags": "5", "pay_for_bags": "nadia-visa"})]
