import pytest

from adapters.records import RecordFile
from bot.desk.customer_file import customer_page
from bot.desk.refusal import Refusal
from tests.bot.desk.asking import action, line, lines, with_a_case
from tests.customer import AIRLINE, SAMPLES, airline_with
from tests.shopping import DELIVERED, PENDING, Shopper


async def test_it_has_their_account_records_commitments_and_other_cases(database):
    me = await Shopper(database).link()
    await me.ask_for("cancel", PENDING, "mistake")
    await me.write("yes")
    await me.write("agent")
    await me.agent("!close")
    await with_a_case(database, AIRLINE, name="other")
    await me.write("agent")
    (made,) = await me.ledger(PENDING)
    found = await lines(customer_page, me, on=3)
    assert (line(found, "Account"), line(found, "Records")) == ("maya", "6")
    assert (
        line(found, DELIVERED)
        == "status delivered · Running Shoes, Water Bottle, Keyboard · total USD 221.90"
    )
    assert line(found, PENDING).startswith("status cancelled")
    assert "a cancellation for order" in line(found, made.number)
    assert found[-2:] == ["Other cases: 1", "Case 1: closed · The customer asked for a person"]
    assert line(await lines(customer_page, me, on=made.number), "Other cases") == "2"


async def test_anothers_record_is_listed_only_once_it_is_proven(memory):
    me = await with_a_case(memory, AIRLINE, "refund OTH900")
    assert "OTH900" not in "".join(await lines(customer_page, me))
    me = await with_a_case(memory, AIRLINE, "refund OTH900", "Nowak", name="guest")
    found = await lines(customer_page, me, on=2)
    assert line(found, "OTH900").startswith("by its proof alone · fare refundable")


async def test_a_proof_is_not_shown_as_a_fact_or_inside_one(memory):
    book = airline_with(
        "ceiling: price}\n\nfacts:", "label: trip, summary: [last_name]}\nfacts:\n  last_name: text"
    )
    records = RecordFile([SAMPLES.get("RFD512") | {"trip": "The TREMBLAY\nwedding"}])
    found = await lines(customer_page, await with_a_case(memory, book, records=records))
    assert line(found, "RFD512") == "The [proof] wedding · fare refundable · price CAD 412.50"


async def test_many_records_are_counted_and_the_threads_own_comes_first(memory):
    records = RecordFile([SAMPLES.get("RFD512") | {"reference": f"RFD{each}"} for each in range(100, 140)])
    me = await with_a_case(memory, AIRLINE, "refund RFD101", "yes", "refund RFD100", records=records)
    found = await lines(customer_page, me)
    assert line(found, "Records").startswith("40. ")
    assert [each[:6] for each in found[2:12]] == ["RFD100", *(f"RFD{each}" for each in range(139, 130, -1))]
    assert line(found, "Commitments") == "1"


async def test_with_the_source_down_it_says_so_and_still_has_the_commitments(memory):
    me = await Shopper(memory).link()
    await me.ask_for("cancel", PENDING, "mistake")
    await me.write("yes")
    await me.write("agent")
    me.shop.down.add("records")
    found = await lines(customer_page, me)
    assert "records gave no answer" in line(found, "Source down")
    assert (line(found, "Records"), line(found, "Commitments")) == ("not known", "1")


async def test_outside_a_thread_there_is_no_customer(me):
    with pytest.raises(Refusal, match="in the thread"):
        await customer_page(me.desk, action(on=None))
