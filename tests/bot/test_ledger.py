"""G10: money moves once. Each hold stands beside the nearest case that goes through."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from adapters.records import RecordFile
from adapters.redis.database import memory_database
from bot.change import Change
from bot.commitments.commitment import Asker, Offer, Terms
from bot.desk.cards import commitment_card
from bot.desk.refusal import Refusal
from bot.oversight import Oversight
from bot.records import STALE
from policy import load_book, parse_book
from tests.books import carrier_taking_nothing, owes, small
from tests.customer import AIRLINE, NOW, SAMPLES, Customer, airline_with, reads, samples_with

CARRIER, SUBSCRIPTION = carrier_taking_nothing(), load_book("subscription")
CANCEL = reads("cancel", say={"reason": "health"})


def edited(book, *removed):
    source = book.source
    for each in removed:
        assert each in source
        source = source.replace(each, "")
    return replace(parse_book(source), folder=book.folder)


KEYLESS_CARRIER = edited(
    CARRIER,
    "  ceiling: paid\n",
    "    pays: paid\n",
    "    charges: charge\n",
    "    sets: {cabin: new_cabin}\n",
)
KEYLESS_AIRLINE = edited(AIRLINE, ", ceiling: price", "pays: amount, ")


def cabin(name):
    return reads("change_cabin", say={"new_cabin": name, "scope": "all"})


async def takes(me, asked, text="ECO2PX please, I need that"):
    """The commitment that a yes makes, if there is an offer."""
    offer = await me.say(text, asked)
    return (await me.say("yes")).commitments[0] if "Shall I request" in offer.text else None


def shows(me, name, **more):
    """The source catches up with a change of cabin."""
    record = me.records.by_reference["ECO2PX"]
    segments = [each | {"price": each["fares"][name]} for each in record["segments"]]
    record |= {"cabin": name, "segments": segments, **more}


async def granted(me, text, reference="RFD512"):
    await me.say("a person, please")
    await me.agent(f"!grant {text} record={reference}")
    return (await me.ledger(reference))[-1]


@pytest.fixture
def traveller(memory):
    return Customer(memory, CARRIER)


async def test_a_downgrade_that_the_record_does_not_show_yet_is_not_offered_again(traveller):
    first = await takes(traveller, cabin("basic_economy"))
    assert (first.terms.values, first.status) == ({"charge": "-350.00"}, "requested")
    await traveller.agent("!done", first.number)
    for _ in range(2):
        assert await takes(traveller, cabin("basic_economy")) is None
        assert traveller.heard[-1].endswith("has been carried out.")


@pytest.mark.parametrize("unrelated", [{}, {"membership": "gold"}])
async def test_with_no_money_keys_a_second_downgrade_on_the_same_facts_is_held(memory, unrelated):
    me = Customer(memory, KEYLESS_CARRIER)
    first = await takes(me, cabin("basic_economy"))
    await me.agent("!done", first.number)
    me.records.by_reference["ECO2PX"] |= unrelated
    me.now += timedelta(minutes=1)
    again = await takes(me, cabin("basic_economy"))
    assert (again.status, again.approval) == (
        "unapproved",
        f"It could repeat {first.number}, which the record does not show yet. Check its amount",
    )


@pytest.mark.parametrize("book", [CARRIER, KEYLESS_CARRIER], ids=["keys", "none"])
async def test_once_the_record_shows_each_change_the_next_goes_through(memory, book):
    me, made = Customer(memory, book), []
    for name in ("business", "basic_economy", "business", "basic_economy"):
        made.append(await takes(me, cabin(name)))
        await me.agent("!done", made[-1].number)
        shows(me, name)
        me.now += timedelta(minutes=1)
    assert [each.status for each in made] == ["requested"] * 4
    assert len({each.number for each in made}) == 4


async def test_a_change_back_that_is_priced_on_a_lagging_record_is_held(traveller):
    await takes(traveller, cabin("basic_economy"))
    back = await takes(traveller, cabin("economy"))
    assert (back.terms.values, back.status) == ({"charge": "0.00"}, "unapproved")


async def test_no_downgrade_is_paid_after_a_cancellation(traveller):
    await takes(traveller, CANCEL)
    assert await takes(traveller, cabin("basic_economy")) is None
    assert "(CAB-6)" in traveller.heard[-1]


@pytest.mark.parametrize(
    ("has_caught_up", "approval"), [(False, "USD 1,030.00, past its ceiling of 680.00"), (True, "")]
)
async def test_a_cancellation_after_a_downgrade_counts_toward_the_first_ceiling(
    traveller, has_caught_up, approval
):
    await takes(traveller, cabin("basic_economy"))
    if has_caught_up:
        shows(traveller, "basic_economy")
    made = await takes(traveller, CANCEL)
    assert (made.approval.endswith(approval), bool(made.approval), made.ceiling) == (
        True,
        bool(approval),
        680,
    )


@pytest.mark.parametrize(("refund_on", "status"), [(10, "unapproved"), (16, "requested")])
async def test_a_service_credit_on_top_of_a_full_refund_is_held(memory, refund_on, status):
    me = Customer(memory, SUBSCRIPTION)
    me.now = datetime(2026, 9, refund_on, 15, tzinfo=UTC)
    assert (await takes(me, reads("refund"), "my money back")).status == "requested"
    credit = await takes(me, reads("service_credit"), "and a credit for September")
    assert (credit.terms.values["amount"], credit.status) == ("10.00", status)
    assert ("An agent must first approve it." in me.heard[-1]) == (status == "unapproved")


@pytest.mark.parametrize("removed", [[", ceiling: price"], [", ceiling: price", "    pays: amount\n"]])
async def test_with_no_ceiling_a_payout_for_another_act_is_held_and_one_for_another_item_is_not(
    memory, removed
):
    me = Customer(memory, edited(SUBSCRIPTION, *removed))
    me.now = datetime(2026, 9, 10, 15, tzinfo=UTC)
    asks = [
        ("service_credit", "credit for September"),
        ("service_credit", "credit for November"),
        ("refund", "money back"),
    ]
    made = [await takes(me, reads(request), text) for request, text in asks]
    assert [each.status for each in made] == ["requested", "requested", "unapproved"]


async def test_an_agents_own_amounts_outside_the_ceiling_are_added_up(traveller):
    grants = ("compensation 600", "change_flights 80 same_route=yes", "change_passenger_details 1")
    made = [await granted(traveller, each, "ECO2PX") for each in grants]
    assert [each.status for each in made] == ["requested", "requested", "unapproved"]


async def test_a_cancellation_is_taken_to_return_an_upgrade_that_the_record_does_not_show_yet(traveller):
    await takes(traveller, cabin("business"))
    cancellation = await takes(traveller, reads("cancel"))
    assert (cancellation.status, cancellation.paid) == ("requested", 680 + 920)


async def test_an_act_with_neither_key_stands_outside_the_ceiling(traveller):
    await takes(traveller, reads("cancel"), "cancel BIZ9DL")
    made = await takes(
        traveller, reads("compensation", say={"complaint": "cancelled"}), "and for the trouble?"
    )
    assert (made.terms.values, made.status) == ({"amount": "300.00"}, "requested")


async def test_a_payout_is_held_when_the_record_lacks_what_the_ceiling_needs(traveller):
    traveller.records.by_reference["BIZ9DL"]["segments"][0]["price"] = None
    assert "lacks a fact" in (await takes(traveller, reads("cancel"), "cancel BIZ9DL")).approval


async def test_decisions_see_what_a_commitment_sets_and_the_log_has_it(traveller):
    await takes(traveller, cabin("business"))
    turn = await traveller.say("my bags?", reads("bag_allowance"))
    assert turn.decisions[0].values == {"free_bags": 6}
    await traveller.say("a person, please")
    logged = (await traveller.store.cases.entries("case:1"))[-2]
    assert (logged["inputs"][0]["record"]["cabin"], logged["lagging"]) == (
        "business",
        {"ECO2PX": {"cabin": "economy"}},
    )


@pytest.mark.parametrize("verb", ["!void", "!reject"])
async def test_what_is_withdrawn_sets_nothing_and_takes_with_it_what_rested_on_the_fact(traveller, verb):
    upgrade = await takes(traveller, cabin("business"), "upgrade BAS1CX")
    cancellation = await takes(traveller, reads("cancel"), "now cancel it")
    assert (cancellation.status, cancellation.terms.rests_on) == ("requested", (upgrade.number,))
    await traveller.agent(verb, upgrade.number)
    assert (await traveller.ledger("BAS1CX"))[1].status == "void"
    assert (await traveller.say("cancel it", reads("cancel"))).decisions[0].verdict == "refused"


async def test_a_fact_is_set_until_the_source_has_shown_each_value_in_order(traveller):
    async def bags():
        return (
            (await traveller.say("my bags on ECO2PX?", reads("bag_allowance")))
            .decisions[0]
            .values["free_bags"]
        )

    await takes(traveller, cabin("business"))
    await takes(traveller, cabin("economy"))
    seen = [await bags()]
    for name in ("business", "economy", "business"):
        shows(traveller, name)
        seen.append(await bags())
    assert seen == [4, 4, 4, 6]


async def test_a_source_that_shows_something_else_sends_the_next_payout_to_an_agent_who_settles_it(traveller):
    await takes(traveller, cabin("business"))
    shows(traveller, "basic_economy")
    made = await takes(traveller, reads("cancel"))
    assert "set cabin to business, and the record shows basic_economy" in made.approval
    await traveller.agent("!approve", made.number)
    assert (await traveller.say("my bags?", reads("bag_allowance"))).decisions[0].values == {"free_bags": 2}


async def test_an_answer_that_only_sets_a_fact_is_asked_for_and_a_number_must_be_in_range(memory):
    book = small(
        owes(),
        facts={"boxes": "int"},
        choices={"count": {"type": "number", "max": 9, "ask": "How many?"}},
        acts={"refund": {"says": "new boxes", "sets": {"boxes": "count"}}},
    )
    me = Customer(memory, book, RecordFile([{"reference": "O1", "owners": ["terminal:me"], "boxes": 1}]))
    assert (await me.say("boxes for O1", reads("refund"))).text == "How many?"
    for wrong in ("-1", "10"):
        assert (await me.say(wrong)).text == "That number must be at least 0 and at most 9.\n\nHow many?"
    await me.say("0")
    assert (await me.say("yes")).commitments[0].terms.answers == {"count": "0"}


@pytest.mark.parametrize("book", [AIRLINE, KEYLESS_AIRLINE], ids=["keys", "none"])
@pytest.mark.parametrize(("price", "is_offered"), [("0.01", True), ("0", False), ("-5.00", False)])
async def test_a_payout_of_zero_or_less_goes_to_an_agent_and_is_never_requested(
    memory, book, price, is_offered
):
    me = Customer(memory, book, samples_with("CXL777", price=price))
    turn = await me.say("refund CXL777", reads("refund"))
    await me.say("yes")
    assert ("CAD" in turn.text, turn.opened_case) == (is_offered, not is_offered)
    assert len(await me.ledger("CXL777")) == is_offered


async def test_a_price_that_falls_to_zero_before_the_yes_is_not_committed(memory):
    me = Customer(memory, records=samples_with("CXL777"))
    await me.say("refund CXL777", reads("refund"))
    me.records.by_reference["CXL777"] |= {"price": "0"}
    assert ((await me.say("yes")).conversation.state, await me.ledger("CXL777")) == ("flagged", ())


async def test_a_currency_that_changes_before_the_yes_makes_a_new_offer(me):
    await me.say("refund CXL777", reads("refund"))
    later = Customer(me.database, airline_with("currency: CAD", "currency: USD"))
    turn = await later.say("yes")
    assert (turn.text.endswith("(USD 356.20 to you)?"), await me.ledger("CXL777")) == (True, ())


async def test_a_payout_is_held_when_an_earlier_one_is_in_another_currency(memory):
    me = Customer(memory, SUBSCRIPTION)
    await takes(me, reads("refund"), "my money back")
    euros = replace(parse_book(SUBSCRIPTION.source.replace("USD", "EUR")), folder=SUBSCRIPTION.folder)
    made = await takes(Customer(memory, euros), reads("service_credit"), "a credit for November")
    assert made.approval.endswith("is in USD")


@pytest.mark.parametrize(
    ("book", "grant", "reference", "status"),
    [
        (AIRLINE, "refund 99999", "RFD512", "unapproved"),
        (AIRLINE, "refund 412.51", "RFD512", "unapproved"),
        (AIRLINE, "refund 412.50", "RFD512", "requested"),
        (AIRLINE, "refund 100.00", "MOF240", "requested"),
        (AIRLINE, "bereavement_fare 99999", "RFD512", "unapproved"),
        (KEYLESS_AIRLINE, "refund 99999", "RFD512", "unapproved"),
        (KEYLESS_AIRLINE, "refund 100.00", "RFD512", "requested"),
        (CARRIER, "cancel 680.01", "ECO2PX", "unapproved"),
        (CARRIER, "cancel", "ECO2PX", "requested"),
        (CARRIER, "change_cabin -680.01 new_cabin=business", "ECO2PX", "unapproved"),
        (CARRIER, "change_cabin 0 new_cabin=business", "ECO2PX", "requested"),
        (CARRIER, "compensation 99999", "ECO2PX", "unapproved"),
        (CARRIER, "compensation 100", "ECO2PX", "requested"),
    ],
)
async def test_an_agents_grant_meets_the_same_ceiling(memory, book, grant, reference, status):
    assert (await granted(Customer(memory, book), grant, reference)).status == status


async def test_an_agents_own_charge_makes_no_room_until_it_is_collected(traveller):
    await granted(traveller, "set_bags 9999 total_bags=2", "ECO2PX")
    assert (await granted(traveller, "cancel 9999", "ECO2PX")).status == "unapproved"


@pytest.mark.parametrize(
    ("grant", "why"),
    [
        ("compensation 0", "more than zero"),
        ("change_cabin 5", "new_cabin"),
        ("set_bags 5 total_bags=-1", "range"),
    ],
)
async def test_a_grant_that_cannot_be_carried_out_is_refused(traveller, grant, why):
    with pytest.raises(Refusal, match=why):
        await granted(traveller, grant, "ECO2PX")


@pytest.mark.parametrize("name", ["Ana", "ana", "me"])
async def test_nobody_approves_their_own_grant_or_their_own_payout(me, name):
    made = await granted(me, "refund 99999")
    with pytest.raises(Refusal, match="another agent must approve"):
        await me.agent("!approve", made.number, name)
    await me.agent("!approve", made.number, "Ben")
    assert (await me.ledger("RFD512"))[0].status == "requested"


async def test_an_agent_approves_their_own_grant_once_that_risk_is_accepted(memory):
    me = Customer(memory, accepted=frozenset({"own_approval"}))
    await me.agent("!approve", (await granted(me, "refund 99999")).number)
    assert (await me.ledger("RFD512"))[0].status == "requested"


@pytest.mark.parametrize(("accepted", "status"), [((), "unapproved"), (("proof_alone",), "requested")])
async def test_a_commitment_by_someone_who_gave_only_the_proof_waits(memory, accepted, status):
    me = Customer(memory, accepted=frozenset(accepted))
    await me.say("refund OTH900", reads("refund"))
    await me.say("Nowak")
    assert (await me.say("yes")).commitments[0].status == status


@pytest.mark.parametrize(
    ("change", "news"),
    [
        ({"boarded": True, "flown": True}, "the book now gives no such thing (REF-4)"),
        ({"price": "100.00"}, "the book now gives a refund for booking RFD512 (CAD 100.00 to you) (REF-1)"),
        ({"boarded": True}, None),
    ],
)
async def test_an_approver_is_first_told_if_the_record_has_changed_what_is_owed(memory, change, news):
    me = Customer(memory, records=samples_with("RFD512"), approve_above=Decimal(1))
    made = await takes(me, reads("refund"), "refund RFD512")
    me.records.by_reference["RFD512"] |= change
    entry = await me.agent("!approve", made.number)
    if news:
        assert (news in entry["reasons"][0], entry["commitments"][0]["status"]) == (True, "unapproved")
        entry = await me.agent("!approve", made.number)
    assert entry["commitments"][0]["status"] == "requested"


async def test_a_verified_payout_waits_for_approval_if_the_trip_has_begun_meanwhile(traveller):
    made = await takes(traveller, CANCEL)
    traveller.records.by_reference["ECO2PX"]["segments"][0]["status"] = "landed"
    assert (
        "It still needs approval. The record has changed"
        in (await traveller.agent("!verify", made.number))["summary"]
    )


async def test_a_commitment_on_a_stale_source_waits_and_its_card_says_why(memory):
    me = Customer(memory, records=samples_with("RFD512", **{STALE: "The file is two days old"}))
    made = await takes(me, reads("refund"), "refund RFD512")
    assert "The file is two days old" in [each.text for each in commitment_card(made, "me").lines]


async def test_each_reply_of_a_demo_says_so(memory):
    me = Customer(memory, demo=True)
    await me.say("hello", private=False)
    await me.say("refund RFD512", reads("refund"), private=False)
    await me.agent("!done", (await me.say("yes")).commitments[0].number)
    await me.deliver()
    assert ["demo" in each for each in me.heard] == [True] * 5


async def number_after_a_loss(asked, text, book=AIRLINE, *, days=0, **facts):
    async with memory_database() as database:
        me = Customer(database, book)
        me.now += timedelta(days=days)
        for record in me.records.by_reference.values():
            record |= facts
        return (await takes(me, asked, text)).number


async def test_the_same_payout_has_the_same_number_after_redis_is_lost():
    first = await number_after_a_loss(reads("refund"), "refund RFD512")
    assert await number_after_a_loss(reads("refund"), "money back, rfd512", days=3, price="400") == first
    assert await number_after_a_loss(reads("refund"), "refund CXL777") != first
    async with memory_database() as database:
        assert (await granted(Customer(database), "refund 5")).number == first


async def test_an_amount_that_moves_with_the_clock_does_not_move_the_number():
    numbers = {
        await number_after_a_loss(reads("refund"), "money back", SUBSCRIPTION, days=each) for each in (0, 9)
    }
    assert len(numbers) == 1


async def test_a_repeatable_acts_number_goes_by_its_answers_and_the_facts_however_they_are_spelled():
    async def number(name, **facts):
        return await number_after_a_loss(cabin(name), "change ECO2PX", CARRIER, **facts)

    first = await number("business")
    assert await number("business", bags="1.0", booked_at="2026-12-01T14:00:00Z") == first
    assert first not in (await number("basic_economy"), await number("business", bags=2))


async def test_the_way_that_numbers_are_derived_never_changes():
    """A change would give a repeat a new key after an upgrade."""
    assert await number_after_a_loss(reads("refund"), "refund RFD512") == "0003-2417-7381"
    assert await number_after_a_loss(cabin("business"), "change ECO2PX", CARRIER) == "3676-5703-2442"


async def test_a_number_that_another_record_has_is_passed_over(database):
    number = await number_after_a_loss(reads("refund"), "refund RFD512")
    await database.redis.hset(database.key("commitment", number), "reference", "ABC123")
    assert (await takes(Customer(database), reads("refund"), "refund RFD512")).number != number


async def test_one_commit_holds_several_records_ledgers_or_none(database):
    cases, asker = Customer(database).store.cases, Asker("terminal:me", {}, "en", NOW, None, is_owner=True)

    async def refunding(reference):
        terms = Terms(reference, "refund", values={"amount": "1.00"})
        offer = Offer(terms, NOW, "a refund", amount=Decimal(1), sums=("amount",), currency="CAD")
        return (await cases.ledger(reference)).commit(
            offer, asker, AIRLINE, SAMPLES.get(reference), Oversight()
        )

    first, second, third = [await refunding(each) for each in ("RFD512", "CXL777", "FUT315")]
    assert await cases.store(Change(asker.person, NOW, ledgers=(first, second))) == "done"
    assert await cases.store(Change(asker.person, NOW, ledgers=(third, second))) == "stale"
    assert sorted(each.terms.reference for each in await cases.open_commitments()) == ["CXL777", "RFD512"]
