import pytest

from adapters.records import RecordFile, open_records
from bot.desk.book_says import book_page
from bot.desk.refusal import Refusal
from policy.load.book_file import shipped_books
from tests.bot.desk.asking import action, line, lines, with_a_case
from tests.customer import AIRLINE, NOW, samples_with
from tests.shopping import DELIVERED, PENDING, Shopper
from tests.talking import shipped

CARRIER = shipped("carrier")


async def says(me, text="", on=1):
    return await lines(book_page, me, text, on)


@pytest.fixture
async def shopper(memory):
    me = await Shopper(memory).link()
    await me.ask_for("exchange", DELIVERED, ("1",))
    await me.write("agent")
    return me


async def test_each_request_has_its_verdict_amount_rule_and_end(database):
    found = await says(await with_a_case(database, AIRLINE, "refund FUT315"))
    assert found[0].startswith("travel_credit: owed, CAD 289.00 to them. REF-2: Your fare is non-refundable")
    assert found[0].endswith("Ends on “you fly” or on “you miss your flight”.")
    assert line(found, "refund").startswith("refused. REF-2")
    assert line(found, "bereavement_fare") == (
        "depends on bereavement. "
        "If bereavement=yes: owed if verified (BRV-1); bereavement=no: refused (BRV-1)."
    )


async def test_what_has_been_committed_is_shown_and_counted_in_either_thread(memory):
    me = await with_a_case(memory, AIRLINE, "refund RFD512", "yes")
    (made,) = await me.ledger("RFD512")
    found = await says(me)
    assert line(found, "refund, travel_credit, bereavement_fare").startswith("refused. ONE-1")
    assert line(found, "Committed").startswith(made.number)
    assert await says(me, on=made.number) == found


async def test_the_customers_claim_counts_after_a_takeover_and_the_agents_goes_before_it(memory):
    me = await with_a_case(memory, AIRLINE, "Can I get the bereavement fare on FUT315?", "yes")
    await me.agent("!take")
    found = await says(me, "bereavement fare")
    assert line(found, "They said") == "bereavement=yes"
    assert line(found, "Now") == "owed if verified (it rests on their word for bereavement)"
    assert line(await says(me, "bereavement_fare bereavement=no"), "Now").startswith("refused")
    assert line(await says(me, "bereavement_fare RFD512"), "Now") == "depends on bereavement"


async def test_a_choice_counts_for_its_own_request_alone_with_the_lookups_and_the_account(shopper):
    found = await says(shopper)
    assert line(found, "exchange").startswith("depends on replacement")
    assert line(found, "return").startswith("depends on picked")
    assert "shoes-green-9 = " in line(await says(shopper, "exchange"), "Needs replacement")
    whole = await says(shopper, "exchange replacement=1:shoes-green-9 pay_with=maya-visa")
    assert line(whole, "Now") == "owed, USD 15.00 for them to pay"


@pytest.mark.parametrize(
    ("text", "now"),
    [
        ("change_cabin new_cabin=business scope=all", "owed, USD 920.00 for them to pay, once pay_for_cabin"),
        ("change_cabin new_cabin=basic_economy scope=all", "owed, USD 350.00 to them"),
        ("set_bags total_bags=2", "owed, at no charge"),
        ("CANCEL reason=health", "owed if verified, USD 680.00 to them"),
        ("cancel away77", "for an agent to decide"),
    ],
)
async def test_a_sum_says_which_way_it_goes(memory, text, now):
    me = await with_a_case(memory, CARRIER, "cancel ECO2PX")
    assert line(await says(me, text), "Now").startswith(now)


async def test_their_only_record_serves_with_each_item_and_a_deadline(memory):
    found = await says(await with_a_case(memory, shipped("subscription")))
    assert "Ends after August 31, 2027" in line(found, "refund")
    assert "item=2026-11 (November 2026): owed, USD 25.00 to them" in line(found, "service_credit")


async def test_a_fact_that_the_record_lacks_is_named(memory):
    me = await with_a_case(memory, AIRLINE, records=samples_with("RFD512", fare=None))
    assert line(await says(me, "refund RFD512"), "Now").endswith("since this is not known: fare")


@pytest.mark.parametrize(("reference", "is_warned"), [("OTH900", True), ("RFD512", False)])
async def test_it_says_when_the_record_is_not_shown_to_be_theirs(memory, reference, is_warned):
    found = await says(await with_a_case(memory, AIRLINE, f"refund {reference}"))
    assert ("NOT been shown" in found[0]) is is_warned
    assert line(found, "refund").startswith("owed")


@pytest.mark.parametrize("source", ["records", "accounts", "variants"])
@pytest.mark.parametrize("text", ["exchange", f"{DELIVERED} picked=1 replacement=1:shoes-green-9"])
async def test_it_says_when_a_source_is_down(shopper, source, text):
    shopper.shop.down.add(source)
    assert f"{source} gave no answer" in "\n".join(await says(shopper, text))


async def test_outside_a_thread_it_decides_on_a_named_record_or_else_gives_the_rules(me):
    assert line(await says(me, "refund rfd512", None), "Now") == "owed, CAD 412.50 to them"
    assert line(await says(me, "refund", None), "REF-4 Flown trips").startswith("Once a trip has been flown")
    assert line(await says(me, "", None), "Requests") == "refund, travel_credit, bereavement_fare"


async def test_a_rules_id_gives_both_its_texts(me):
    found = await says(me, "brv-1", None)
    assert line(found, "BRV-1 Bereavement fares").startswith("You can have")
    assert line(found, "BRV-1 Bereavement fares (otherwise)").startswith("The bereavement fare is only")


@pytest.mark.parametrize(
    ("book", "words", "first"),
    [
        ("carrier", "what about lost bags?", ["Not in the book", "!book set_bags", "!book bag_allowance"]),
        ("airline", "no-shows", ["REF-5 No-shows on refundable fares"]),
        ("airline", "going to a funeral", ["!book bereavement_fare"]),
        ("retail", "can he split the payment", ["!book payment_rules", "PAY-8"]),
        ("shop", "rabaty", ["!book discount", "NO-DISCOUNTS"]),
    ],
)
async def test_plain_words_find_the_nearest_in_the_book(memory, book, words, first):
    found = await says(await with_a_case(memory, shipped(book)), words)
    assert [each.partition(":")[0] for each in found[: len(first)]] == first


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"return {DELIVERED} if it is broken", r"A sentence cannot be decided\. Write: !book \[REQUEST\]"),
        (f"retrun {DELIVERED}", 'did you mean "return"'),
        ("exchnage", 'Did you mean "exchange"'),
        ("zebras", "nothing on .*Its requests are cancel"),
        ("#W9999999", "cannot be found"),
        (f"{DELIVERED} {PENDING}", "one order at a time"),
        ("status=pending", "is a fact"),
        ("pickd=1", 'did you mean "picked"'),
        ("return picked=9", "not among the options.*2 = Water Bottle"),
        ("cancel reason=bored", "bored"),
        ('change_address new_address="12 Elm', "not closed"),
    ],
)
async def test_what_it_cannot_take_is_refused_with_the_cause(shopper, text, reason):
    with pytest.raises(Refusal, match=reason):
        await book_page(shopper.desk, action(text))


@pytest.mark.parametrize("name", shipped_books())
async def test_every_sample_fits_a_glance_and_every_request_has_a_page(memory, name):
    book = shipped(name)
    me = await with_a_case(memory, book)
    for fields in await open_records(book, now=NOW).owned_by(me.person):
        page = await book_page(me.desk, action(fields["reference"]))
        assert len(page.lines) <= 12
        assert sum(len(each.label + each.text) for each in page.lines) < 1500
        for request in book.requests:
            page = await book_page(me.desk, action(f"{request} {fields['reference']}"))
            assert page.lines[0].label in ("Now", "Not decided")


async def test_six_letters_are_a_reference_unless_they_are_a_word(memory):
    fields = open_records(CARRIER, now=NOW).get("BAS1CX") | {"reference": "QZWKXV"}
    me = await with_a_case(memory, CARRIER, records=RecordFile([fields]))
    assert line(await says(me, "cancel, qzwkxv?", None), "Now") == "refused"
    assert line(await says(me, "cancel flight", None), "CAN-2 Free cancellation")
