"""They change an answer or a record, and it is decided again."""

import pytest

from tests.books import carrier_taking_nothing
from tests.talking import GOODS, answer, do, start


@pytest.mark.parametrize(
    ("text", "right", "offered"),
    [
        ("Not RFD512, I meant FUT315", do("use", record="r2"), ["travel_credit FUT315"]),
        ("Sorry, I meant CXL777 rather than RFD512", do("use", record="r1"), ["refund CXL777"]),
        ("And CXL777 as well", start("refund", "r1"), ["refund RFD512", "refund CXL777"]),
    ],
)
async def test_another_record_replaces_the_first_unless_it_is_added(customer, text, right, offered):
    me = customer("airline")
    await me.write("refund RFD512", start("refund", "r1"))
    await me.write(text, right, weak=[])
    assert me.offered == offered


async def test_a_model_that_starts_on_the_record_ruled_out_is_overruled(customer):
    me = customer("airline")
    await me.write(
        "I want a refund, not for RFD512 but for CXL777",
        start("refund", "r2"),
        weak=[start("refund", "r1", "r2")],
    )
    assert me.offered == ["refund CXL777"]


@pytest.mark.parametrize(("text", "requested"), [("no wait yes", ["refund CXL777"]), ("yes wait no", [])])
async def test_the_last_word_counts(customer, text, requested):
    me = customer("airline")
    await me.write("refund CXL777", start("refund", "r1"))
    await me.write(text)
    assert await me.requested() == requested


async def test_a_yes_that_takes_back_a_no_gets_the_offer_again_and_commits_nothing(customer):
    me = customer("airline")
    await me.write("refund CXL777", start("refund", "r1"))
    await me.write("no")
    await me.write("no wait yes")
    assert (me.offered, await me.requested()) == (["refund CXL777"], [])


async def test_a_second_answer_corrects_the_first(customer):
    me = customer("airline")
    await me.write("bereavement fare for FUT315", start("bereavement_fare", "r1"))
    assert "you cannot have" in await me.write("no")
    await me.write("no wait yes", answer("bereavement", "yes"), weak=[])
    assert me.offered == ["bereavement_fare FUT315"]


async def test_a_yes_that_comes_with_a_change_is_no_yes(customer):
    me = customer(carrier_taking_nothing())
    await me.write("I want to add bags to ECO2PX", start("set_bags", "r1"))
    assert "USD 50.00" in await me.write("5")
    text = await me.write(
        "yes, but make it 6 bags in total", do("small_talk", remark="yes"), answer("total_bags", "6")
    )
    assert ("USD 100.00" in text, await me.requested()) == (True, [])
    await me.write("yes")
    assert [each.terms.answers for each in me.turn.commitments] == [{"total_bags": "6"}]


async def test_what_was_claimed_of_one_record_is_not_carried_to_another(customer):
    me = customer("airline")
    await me.write("bereavement fare for FUT315", start("bereavement_fare", "r1"))
    await me.write("yes")
    await me.write("Not FUT315, I meant RFD512", do("use", record="r2"))
    assert me.question == "bereavement"


@pytest.mark.parametrize(
    ("text", "offered"),
    [("Not the mugs, I meant the lamp", ["sku-lamp"]), ("and the lamp too", ["sku-mugs", "sku-lamp"])],
)
async def test_another_row_replaces_the_first_unless_it_is_added(customer, text, offered):
    me = customer(GOODS)
    await me.write("Return the mugs from ORD-1001", start("return", "r1"), answer("item", "r1.items.1"))
    await me.write(text, answer("item", "r1.items.2"), weak=[start("return")])
    assert me.offered == offered
