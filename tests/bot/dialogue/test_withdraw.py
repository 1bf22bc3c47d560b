"""They regret a yes."""

import pytest

from adapters.webhook.sender import WebhookSender
from tests.books import carrier_taking_nothing
from tests.talking import GOODS, answer, do, start

RETURN = ["return ORD-1002"]


@pytest.fixture
async def me(customer):
    me = customer("shop")
    await me.write("return ORD-1002", start("return", "r1"))
    await me.write("yes")
    return me


async def hand_to_an_agent(me):
    await WebhookSender(me.store.cases, None, lambda: me.now).round()


@pytest.mark.parametrize("text", ["Wait, don't, I've changed my mind", "wait, I need it after all", "undo"])
@pytest.mark.parametrize(
    ("reply", "left", "says"), [("yes", [], "has been withdrawn"), ("no", RETURN, "withdrawn nothing")]
)
async def test_it_is_voided_once_they_confirm(me, text, reply, left, says):
    assert "Shall I withdraw" in await me.write(text, do("withdraw", commitment="c1"), weak=[do("drop")])
    assert await me.requested() == RETURN
    assert says in await me.write(reply)
    assert (await me.requested(), me.case_opened) == (left, None)


@pytest.mark.parametrize("text", ["thanks", "no thanks, that is all"])
async def test_a_goodbye_is_no_regret(me, text):
    assert "withdraw" not in await me.write(text, do("small_talk", remark="goodbye"))


async def test_one_that_may_have_left_gets_an_urgent_case(me):
    (made,) = me.turn.commitments
    await hand_to_an_agent(me)
    await me.write("Wait, don't, I've changed my mind", do("withdraw"))
    assert (me.case_opened.priority, me.case_opened.is_about(made.number)) == ("urgent", True)
    assert await me.requested() == RETURN


async def test_one_that_leaves_while_they_are_asked_is_not_called_withdrawn(me):
    await me.write("undo")
    await hand_to_an_agent(me)
    assert "has been withdrawn" not in await me.write("yes")
    assert (me.case_opened.priority, await me.requested()) == ("urgent", RETURN)


async def test_what_was_withdrawn_can_be_asked_for_again(me):
    await me.write("undo")
    await me.write("yes")
    await me.write("return ORD-1002", start("return", "r1"))
    await me.write("yes")
    assert [each.status for each in await me.ledger("ORD-1002")] == ["void", "requested"]


async def test_another_customer_cannot_withdraw_it_by_its_number(me, customer):
    other = customer("shop", name="someone-else")
    await other.write(f"withdraw {me.turn.commitments[0].number}", do("withdraw", commitment="c1"))
    await other.write("yes")
    assert await me.requested() == RETURN


async def test_of_several_only_the_row_that_they_name_is_withdrawn(customer):
    me = customer(GOODS)
    rows = [answer("item", f"r1.items.{each}") for each in (1, 2)]
    await me.write("Return the mugs and the lamp from ORD-1001", start("return", "r1"), *rows)
    await me.write("yes")
    await me.write(
        "Wait, I want to keep the lamp", do("withdraw", commitment="c2"), weak=[do("drop", task="r1.items.2")]
    )
    await me.write("yes")
    assert await me.requested() == ["sku-mugs"]


async def test_what_rests_on_it_is_named_and_falls_with_it(scripted):
    me = scripted(carrier_taking_nothing())
    asked = [
        start("change_flights"),
        start("compensation"),
        answer("same_route", "yes"),
        answer("complaint", "delayed"),
    ]
    await me.write("Change my flight on BIZ9DL, and I want compensation for the delay", *asked)
    await me.write("yes")
    change, compensation = me.turn.commitments
    assert compensation.number in await me.write(f"withdraw {change.number}")
    await me.write("yes")
    assert await me.requested() == []
