"""A fact that the source left open is explained to the agent, and not to the customer."""

from adapters.records import RecordFile
from benchmarks.long_lists import subscription
from bot.desk.cards import case_card
from policy import load_book
from policy.data import NO_DATA
from policy.record import DOUBTS
from tests.customer import Customer, reads, samples_with

WHY = "orders.csv:2: price may be in cents; set OWED_RECORDS_MONEY"


async def test_the_case_and_its_card_say_why(memory):
    doubts = {"price": WHY, "fare": "orders.csv:2: another cause"}
    me = Customer(memory, records=samples_with("CXL777", price=None, **{DOUBTS: doubts}))
    turn = await me.say("refund CXL777", reads("refund"))
    case = turn.conversation.case
    assert (case.reason, "cents" in turn.text) == (f"The record lacks a fact: price. {WHY}", False)
    (case_record,) = await me.desk.records_of(me.person, turn.conversation, NO_DATA.source).named(
        ["CXL777"], None
    )
    card = case_card(case, "me", [], me.bot.book, case_record)
    assert [each.text for each in card.lines if each.label == "Left open"] == [*doubts.values()]


async def test_a_field_of_a_list_has_its_lists_reason(memory):
    record = subscription(1) | {DOUBTS: {"months": WHY}}
    del record["months"][0]["fee"]
    me = Customer(memory, load_book("subscription"), RecordFile([record]))
    turn = await me.say("a credit?", reads("service_credit"))
    assert turn.conversation.case.reason == f"The record lacks a fact: months.fee. {WHY}"
