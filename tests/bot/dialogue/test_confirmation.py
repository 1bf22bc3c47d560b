"""One read-back for all the open offers, and one yes that commits all of them or none."""

import pytest

from policy import parse_book
from tests.books import bars, carrier_taking_nothing, owes, small
from tests.talking import GOODS, answer, shipped, start

BOTH = ["refund CXL777", "refund RFD512"]
UPGRADE = [start("change_cabin"), answer("new_cabin", "business"), answer("scope", "all")]


@pytest.fixture
async def me(scripted):
    me = scripted("airline")
    await me.write("refund CXL777 and RFD512", start("refund", "r1", "r2"))
    return me


@pytest.mark.parametrize(
    "text", ["yea", "sure thing, thanks", "Yes please, go ahead with all of that", "both"]
)
async def test_a_plain_yes_commits_all_and_needs_no_model(me, text):
    await me.write(text)
    assert (await me.requested(), len(me.turn.commitments), me.question) == (BOTH, 2, None)


@pytest.mark.parametrize(
    "text", ["yes?", "yeah right", "not sure", "yes if it goes to my other card", "maybe both"]
)
async def test_anything_less_commits_nothing(me, text):
    await me.write(text, {"do": "small_talk", "remark": "yes"})
    assert await me.requested() == []


async def test_each_act_and_the_total_are_read_back(me):
    assert me.turn.text.splitlines()[-4:] == [
        "1. A refund for booking CXL777 (CAD 356.20 to you).",
        "2. A refund for booking RFD512 (CAD 412.50 to you).",
        "In total, CAD 768.70 goes to you.",
        "Shall I request all of that?",
    ]


async def test_a_total_sets_what_is_paid_against_what_is_charged(scripted):
    me = scripted(carrier_taking_nothing())
    await me.write("Upgrade ECO2PX", *UPGRADE)
    await me.write("and bags on BAS1CX", start("set_bags", "r1"), answer("total_bags", "2"))
    assert "In total, you pay USD 1,020.00." in me.turn.text


async def test_no_total_is_given_that_would_leave_a_sum_out(scripted):
    me = scripted(carrier_taking_nothing())
    await me.write("Upgrade ECO2PX", *UPGRADE)
    await me.write("and bags on BAS1CX", start("set_bags", "r1"), answer("total_bags", "2"))
    assert "In total" not in await me.write("and cancel BIZ9DL", start("cancel", "r1"))
    assert len(me.offered) == 3


@pytest.mark.parametrize("reference", ["CXL777", "RFD512"])
async def test_if_one_price_has_changed_none_is_committed_and_all_is_read_back_again(me, reference):
    me.records.by_reference[reference]["price"] = "100.00"
    assert f"{reference} (CAD 100.00 to you)" in await me.write("yes")
    assert (await me.requested(), sorted(me.offered)) == ([], BOTH)
    await me.write("yes")
    assert await me.requested() == BOTH


async def test_if_one_is_no_longer_owed_none_is_committed_and_the_other_is_offered_alone(me):
    me.records.by_reference["RFD512"] |= {"boarded": True, "flown": True}
    await me.write("yes")
    assert (await me.requested(), me.offered) == ([], ["refund CXL777"])


async def test_if_one_ledger_changes_under_the_turn_neither_is_written_on_the_old_reading(me, scripted):
    other, answer_it = scripted("airline", name="other"), me.bot.answer
    await other.write("agent")

    async def overtaken(*arguments, **options):
        turn = await answer_it(*arguments, **options)
        if not await me.ledger("RFD512"):
            await other.agent("!grant travel_credit 5 record=RFD512")
        return turn

    me.bot.answer = overtaken
    await me.write("yes")
    assert await me.requested() == ["travel_credit RFD512"]


async def test_a_second_press_of_the_yes_makes_no_more(me):
    offer = me.turn
    numbers = [each.number for each in (await me.press(offer, "Yes")).commitments]
    again = await me.press(offer, "Yes")
    assert ([each in again.text for each in numbers], await me.requested()) == ([True, True], BOTH)


@pytest.mark.parametrize("order", [1, -1])
async def test_the_acts_are_ordered_so_that_none_ends_another(scripted, order):
    me = scripted(carrier_taking_nothing())
    asked = [start("cancel"), start("change_cabin")][::order]
    await me.write("Do as we discussed with ECO2PX", *asked, *UPGRADE[1:], answer("reason", "health"))
    await me.write("yes")
    assert [each.terms.act for each in me.turn.commitments] == ["change_cabin", "cancel"]


async def test_an_act_that_another_opens_is_read_back_after_it_and_rests_on_it(scripted):
    me = scripted(carrier_taking_nothing())
    said = [answer("same_route", "yes"), answer("complaint", "delayed")]
    await me.write("Do as we discussed with BIZ9DL", start("compensation"), start("change_flights"), *said)
    await me.write("yes")
    change, compensation = me.turn.commitments
    assert (change.terms.act, compensation.terms.rests_on) == ("change_flights", (change.number,))


@pytest.mark.parametrize("text", ["2", "only the compensation"])
async def test_an_act_that_another_opens_cannot_be_had_without_it(scripted, text):
    me = scripted(carrier_taking_nothing())
    said = [answer("same_route", "yes"), answer("complaint", "delayed")]
    await me.write("Do as we discussed with BIZ9DL", start("compensation"), start("change_flights"), *said)
    await me.write(text, weak=[])
    assert me.offered != ["compensation BIZ9DL"]
    assert await me.requested() == []


def two_acts(*rules):
    acts = {"refund": {"says": "a refund"}, "repair": {"says": "a repair"}}
    return small(*rules, acts=acts, requests={name: {"act": name} for name in acts})


NO_REFUND_AFTER = [owes('not granted("repair")'), bars('granted("repair")')]
NO_REPAIR_AFTER = [
    {"when": 'not granted("refund")', "obliged": "repair"},
    {"when": 'granted("refund")', "forbidden": "repair"},
]
RECORDS = [{"reference": "O1", "owners": ["terminal:me"]}]


@pytest.mark.parametrize(
    ("pick", "requested"), [("1", ["refund O1"]), ("2", ["repair O1"]), ("yes", []), ("both", [])]
)
async def test_where_each_ends_the_other_they_are_asked_which(scripted, pick, requested):
    me = scripted(two_acts(*NO_REFUND_AFTER, *NO_REPAIR_AFTER), RECORDS)
    await me.write("Do as we discussed with O1", start("refund"), start("repair"))
    await me.write(pick)
    assert await me.requested() == requested
    assert bool(me.offered) != bool(requested)


@pytest.mark.parametrize(("request_", "is_told"), [("refund", True), ("repair", False)])
async def test_before_an_act_that_ends_another_they_are_told(scripted, request_, is_told):
    me = scripted(two_acts(owes(), *NO_REPAIR_AFTER), RECORDS)
    text = await me.write("Do as we discussed with O1", start(request_))
    assert ("Afterwards you could no longer have a repair" in text, "Afterwards" in text) == (
        is_told,
        is_told,
    )


@pytest.mark.parametrize(
    ("old", "new"), [("travel_credit", "voucher"), ("act: travel_credit", "act: travel_credit")]
)
async def test_an_act_that_a_new_book_renames_is_not_committed_under_its_old_name(scripted, old, new):
    me = scripted("airline")
    await me.write("a credit for FUT315", start("travel_credit", "r1"))
    book = parse_book(shipped("airline").source.replace(old, new))
    later = scripted(book, me.records.by_reference.values())
    await later.write("yes")
    assert (await me.requested(), later.case_opened) == (["travel_credit FUT315"] if old == new else [], None)
    assert bool(later.question) == (old != new)


async def test_a_renamed_act_whose_request_stays_is_offered_under_its_new_name(scripted):
    me = scripted(GOODS)
    await me.write("Return the lamp from ORD-1001", start("return", "r1"))
    source = GOODS.source.replace('"act": "return"', '"act": "take_back"').replace(
        '"obliged": "return"', '"obliged": "take_back"'
    )
    later = scripted(
        parse_book(source.replace('"return": {\n   "says"', '"take_back": {\n   "says"')),
        me.records.by_reference.values(),
    )
    await later.write("yes")
    assert (later.offered, await me.requested()) == (["sku-lamp"], [])
    await later.write("yes")
    assert [each.terms.act for each in later.turn.commitments] == ["take_back"]
