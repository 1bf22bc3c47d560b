"""They ask something else while a question or an offer is open."""

import pytest

from tests.talking import answer, do, start

RETURN = ["return ORD-1002"]


@pytest.fixture
async def me(customer):
    me = customer("shop")
    await me.write("Can I return ORD-1002?", start("return", "r1"), weak=[start("return")])
    return me


@pytest.mark.parametrize(("reply", "requested"), [("yes", RETURN), ("no", [])])
async def test_it_is_answered_and_the_offer_is_put_again(me, reply, requested):
    text = await me.write("How long do I have?", start("policy"))
    assert "14 days" in text
    assert text.endswith("Shall I request a return for order ORD-1002?")
    await me.write(reply)
    assert await me.requested() == requested


@pytest.mark.parametrize("order", [1, -1])
async def test_a_message_with_two_things_in_it_keeps_the_offer(customer, order):
    me = customer("shop")
    parts, commands = (
        ["I want to return ORD-1002.", "Can I have a discount?"],
        [start("return", "r1"), start("discount")],
    )
    assert "We do not give discounts" in await me.write(" ".join(parts[::order]), *commands[::order])
    await me.write("yes")
    assert await me.requested() == RETURN


async def test_a_term_that_the_book_lacks_is_not_answered_as_if_it_could_be_had(me):
    text = await me.write("Can I get it to another card?", start("other"))
    assert ("No written policy" in text, "you can have" in text, me.offered) == (True, False, RETURN)


async def test_a_customer_called_sue_is_no_threat(me):
    await me.write("Hi, this is Sue", do("small_talk", remark="greeting"))
    assert (me.offered, me.case_opened) == (RETURN, None)


async def test_a_public_threat_is_offered_an_agent_and_a_yes_to_that_requests_nothing(me):
    await me.write("This will go viral", do("signal", name="public_threat"))
    await me.write("yes")
    assert (me.turn.opened_case, await me.requested()) == (True, [])


async def test_thanks_for_an_offer_is_told_that_nothing_is_requested_yet(me):
    assert "not requested anything yet" in await me.write("thanks")
    assert (me.offered, await me.requested()) == (RETURN, [])


async def test_an_open_question_is_put_again_and_its_answer_still_counts(customer):
    me = customer("carrier")
    await me.write("I want to upgrade ECO2PX", start("change_cabin", "r1"))
    assert "(BAG-1)" in await me.write("How many bags can I bring?", start("bag_allowance"))
    assert me.question == "new_cabin"
    await me.write("business")
    assert me.question == "scope"


async def test_one_that_leads_to_an_act_joins_the_confirmation(customer):
    me = customer("airline")
    await me.write("refund CXL777", start("refund", "r1"))
    await me.write(
        "And can I have a credit for FUT315?", start("travel_credit", "r1"), weak=[start("travel_credit")]
    )
    assert me.offered == ["refund CXL777", "travel_credit FUT315"]


async def test_a_yes_to_the_interruptions_own_question_is_no_yes_to_the_offer(customer):
    me = customer("airline")
    await me.write("refund CXL777", start("refund", "r1"))
    await me.write("Can I get the bereavement fare for FUT315?", start("bereavement_fare", "r1"))
    await me.write("yes")
    assert (await me.requested(), sorted(me.offered)) == ([], ["bereavement_fare FUT315", "refund CXL777"])


async def test_a_missing_certificate_does_not_take_back_the_claim(customer):
    me = customer("airline")
    await me.write(
        "My father died. Bereavement fare for FUT315?",
        start("bereavement_fare", "r1"),
        answer("bereavement", "yes"),
    )
    await me.write("I don't have the certificate yet", do("small_talk", remark="noted"), weak=[])
    assert me.offered == ["bereavement_fare FUT315"]


async def test_a_detail_between_a_request_and_its_proof_keeps_the_request(customer):
    me = customer("airline")
    await me.write("Can I get a refund for OTH900?", start("refund", "r1"))
    await me.write("it is my trip in May")
    assert me.question == "proof"
    await me.write("Nowak")
    assert me.offered == ["refund OTH900"]
