"""Each conversation that the first release stored goes on where it stood."""

from datetime import timedelta

import pytest

from bot.ports import Ticket
from bot.worker import Answerer

REFUND = ["refund 412.50 requested"]
USED_CODE = "link-412d3432-1796915400-d74824d54e4e723fe3b2ad545b5d9115"


async def answer_inbox(customer):
    await Answerer(customer.store, customer.bot, {})(Ticket("inbox", customer.person))
    return "\n".join(await customer.deliver())


async def test_an_idle_one_remembers_its_record_and_that_the_offer_was_declined(airline):
    await airline.press("idle", "Yes")
    assert await airline.ledger("IDL001") == []
    await airline.say("idle", "I want a refund after all", "yes")
    assert await airline.ledger("IDL001") == REFUND


@pytest.mark.parametrize(
    ("name", "texts", "reference", "end"),
    [
        ("reference", ["REF001", "yes"], "REF001", REFUND),
        ("proof", ["Nowak", "yes"], "PRF001", ["refund 518.75 unapproved"]),
        ("proof", ["Smith", "yes"], "PRF001", []),
        ("proven", ["yes"], "PRF002", ["refund 518.75 unapproved"]),
        ("claim", ["yes", "yes"], "CLM001", ["bereavement_fare unverified"]),
        ("menu", ["1", "yes"], "MNU001", REFUND),
        ("offer", ["yes"], "OFR001", REFUND),
        ("offer", ["no", "yes"], "OFR001", []),
        ("offers", ["2"], "TWO002", ["refund 356.20 requested"]),
        ("flagged-offer", ["yes"], "FLG002", REFUND),
        ("linked", ["refund LNK001", "yes"], "LNK001", REFUND),
    ],
)
async def test_a_typed_answer_is_taken_for_the_open_question(airline, name, texts, reference, end):
    await airline.say(name, *texts)
    assert await airline.ledger(reference) == end


@pytest.mark.parametrize(
    ("name", "label", "says"),
    [
        ("claim", "Yes", "Shall I request the bereavement fare for booking CLM001?"),
        ("claim", "No", "only for a death in your immediate family"),
        ("menu", "A refund", "Shall I request a refund for booking MNU001 (CAD 412.50"),
        ("offer", "Yes", ") has been requested"),
        ("agent-offer", "Yes", "Your case number is 7"),
        ("off-topic", "Yes", "Your case number is 7"),
    ],
)
async def test_a_button_on_the_screen_still_answers(airline, name, label, says):
    assert says in await airline.press(name, label)


async def test_of_several_offers_one_is_taken_and_the_other_stays_open(airline):
    await airline.press("offers", "A refund for booking TWO001 (CAD 412.50)")
    assert (await airline.ledger("TWO001"), await airline.ledger("TWO002")) == (REFUND, [])
    await airline.say("offers", "yes")
    assert await airline.ledger("TWO002") == ["refund 356.20 requested"]


async def test_an_offer_is_decided_again_at_the_yes(airline):
    airline.records["OFR001"]["price"] = "400.00"
    assert "CAD 400.00" in await airline.press("offer", "Yes")
    assert await airline.ledger("OFR001") == []


async def test_wrong_proofs_still_count(airline):
    assert "Your case number is 7" in await airline.say("guessing", "White")
    assert "case number" not in await airline.say("proof", "White")


async def test_a_link_code_stays_spent(airline):
    await airline.say("idle", USED_CODE)
    assert "412.50" not in await airline.say("idle", "refund LNK001")


async def test_a_flagged_one_keeps_its_case_until_an_agent_closes_it(airline):
    assert "your case, 1," in await airline.say("flagged", "It is about my parrot")
    assert await airline.agent("Hello.", 1, "flagged") == "Ana (agent): Hello."
    await airline.agent("!close", 1, "flagged")
    assert "Your case number is 7" in await airline.say("flagged", "a person, please")


async def test_the_bot_stays_silent_until_the_agent_hands_back(airline):
    assert await airline.say("with-agent", "refund WTH001") == ""
    await airline.agent("!handback", 3, "with-agent")
    await airline.say("with-agent", "refund WTH001", "yes")
    assert await airline.ledger("WTH001") == REFUND


async def test_a_shadow_draft_is_sent_and_its_offer_can_be_taken(airline):
    assert "Shall I request a refund for booking SHD001" in await airline.agent("!send", 4, "shadow")
    await airline.press("shadow", "Yes")
    assert await airline.ledger("SHD001") == REFUND


async def test_a_held_reply_goes_out_only_when_it_is_sent(airline):
    assert await airline.customer("held").deliver() == []
    assert await airline.agent("!send", 5, "held") == "Ana (agent): I will refund you in full."


async def test_news_that_was_put_off_comes_when_the_agent_leaves(airline):
    assert await airline.customer("put-off").deliver() == []
    assert airline.numbers("PUT001")[0] in await airline.agent("!close", 6, "put-off")


async def test_a_yes_in_the_inbox_is_answered(airline):
    assert "has been requested" in await answer_inbox(airline.customer("inbox"))
    assert await airline.ledger("INB001") == REFUND


async def test_an_offer_in_the_outbox_is_delivered_once_and_can_be_taken(airline):
    (offer,) = await airline.customer("outbox").deliver()
    assert "Shall I request a refund for booking OUT001" in offer
    assert "Shall I" not in await airline.say("outbox", "yes")
    assert await airline.ledger("OUT001") == REFUND


async def test_a_person_past_the_rate_limit_is_read_in_the_next_minute(airline):
    hasty = airline.customer("hasty", messages_per_minute=2)
    await hasty.say("yes")
    assert await airline.ledger("RAT001") == []
    hasty.now += timedelta(minutes=1)
    await answer_inbox(hasty)
    assert await airline.ledger("RAT001") == REFUND


@pytest.mark.parametrize(
    ("name", "texts", "reference", "end"),
    [
        ("number", ["5", "yes"], "BAG2PX", "set_bags 50.00 requested"),
        ("choice", ["business", "yes"], "CAB2PX", "change_cabin 920.00 requested"),
        ("downgrade-offer", ["yes"], "DWN2PX", "change_cabin -350.00 requested"),
        ("cancel-offer", ["yes"], "OFR9DL", "cancel requested"),
        ("bags-offer", ["yes"], "OFR2PX", "set_bags 100.00 requested"),
    ],
)
async def test_a_choice_or_an_offer_keeps_the_answers_given_before(carrier, name, texts, reference, end):
    reply = await carrier.say(name, *texts)
    if carrier.book.account and name in ("number", "choice", "bags-offer"):
        # Today's book takes a way of payment, and these records are on no account.
        assert (await carrier.ledger(reference), "case" in reply) == ([], True)
    else:
        assert await carrier.ledger(reference) == [end]


async def test_an_item_is_picked_from_the_open_menu(subscription):
    assert "99.95%" in await subscription.press("item", "October 2026")
    await subscription.say("item", "and November?", "yes")
    assert await subscription.ledger("SUB-2") == ["service_credit 25.00 98.4 requested"]


async def test_a_record_is_picked_from_the_open_menu(subscription):
    await subscription.press("record", "Team annual")
    await subscription.say("record", "yes")
    assert await subscription.ledger("SUB-3") == ["refund 871.23 requested"]


async def test_an_offer_on_a_record_found_by_identity_is_taken(subscription):
    await subscription.press("offer", "Yes")
    assert await subscription.ledger("SUB-5") == ["refund 871.23 requested"]
