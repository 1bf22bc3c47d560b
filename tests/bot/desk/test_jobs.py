"""The desk, on commitments that have rows, typed text or an account."""

import pytest

from bot.desk.cards import case_card, commitment_card
from bot.desk.refusal import Refusal
from policy.data import NO_DATA
from policy.record import account_reference
from tests.shopping import DELIVERED, PENDING, RETAIL, Shopper, retail_with

EXCHANGE = ("exchange", DELIVERED, ("1", "2"), "shoes-green-9", "bottle-glass-500", "maya-gift")
GRANT = f"!grant exchange record={DELIVERED}"
ACCOUNT = account_reference("maya")


@pytest.fixture
async def me(memory):
    """Has a case open."""
    me = await Shopper(memory).link()
    await me.write("agent")
    return me


def lines(card):
    return {each.label: each.text for each in card.lines}


async def test_a_grant_takes_rows_and_is_what_the_customers_own_yes_would_be(me, database):
    entry = await me.agent(
        f"{GRANT} picked=1,2 replacement=1:shoes-green-9,2:bottle-glass-500 pay_with=maya-gift"
    )
    other = await Shopper(database, name="other").link()
    await other.ask_for(*EXCHANGE)
    await other.write("yes")
    (granted,), (own,) = await me.ledger(DELIVERED), await other.ledger(DELIVERED)
    assert (granted.terms, granted.offer.details) == (own.terms, own.offer.details)
    assert (granted.terms.values, granted.status, entry["exception"]) == (
        {"charge": "12.00"},
        "requested",
        None,
    )
    assert "you get color: green, size: 9 (USD 94.90)" in (await me.deliver())[0]


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ('"12 Elm Road, Leeds"', "12 Elm Road, Leeds"),
        ("“O'Brien House, a=b 2”", "O'Brien House, a=b 2"),
        ('"The ""Old"" Mill\nLeeds"', 'The "Old" Mill\nLeeds'),
    ],
)
async def test_a_grant_on_the_account_takes_text_in_quotes(me, typed, text):
    entry = await me.agent(f"!grant change_account_address new_address={typed}")
    (made,) = entry["commitments"]
    assert (made["record"], made["account"], [*made["answers"]["new_address"]]) == (None, "maya", ["digest"])
    assert (await me.ledger(ACCOUNT))[0].terms.answers == {"new_address": text}
    assert f"“{text}”" in (await me.deliver())[0]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (GRANT, r"answer to picked\. Write picked=KEY,\.\.\..*1 = Running Shoes .*3 = Keyboard"),
        (f"{GRANT} picked=9", r'picked="9" is not among the options.*2 = Water Bottle'),
        (f"{GRANT} picked=1,1", "named twice"),
        (f"{GRANT} picked=1", r"replacement=1:KEY.*for 1 = Running Shoes.*shoes-grey-9 = .*shoes-green-9"),
        (f"{GRANT} picked=1 replacement=1:shoes-grey-10", "not among the options.*shoes-grey-9"),
        (f"{GRANT} picked=1 replacement=shoes-grey-9", "such as 1:a,2:b"),
        (f"{GRANT} picked=1 replacement=1:shoes-grey-9", "pay_with=KEY.*maya-visa = Visa ending 4417"),
        (f"{GRANT} picked=1 replacement=1:shoes-grey-9 pay_with=omar-mastercard", "not among the options"),
        (f"{GRANT} picked=1 replacement=1:shoes-grey-9,2:x pay_with=maya-visa", '"2", which is not picked'),
        (f"!grant cancel record={PENDING}", r"reason=unneeded\|mistake\|other"),
        (f"!grant change_address record={PENDING}", 'Add new_address="..."'),
        (f"!grant change_address record={PENDING} new_address=Flat 2", "in quotes"),
        (f'!grant change_address record={PENDING} new_address="Flat 2', "not closed"),
        (f"!grant change_address record={PENDING} new_address={'x' * 201}", "5 to 200 characters"),
        (f"!grant change_account_address record={PENDING} new_address=x", "takes no record="),
        (f"!grant cancel record={ACCOUNT} reason=mistake", "Name a record"),
        ("!grant return record=#W2000001 picked=1 pay_with=maya-visa", "has not linked"),
    ],
)
async def test_a_grant_that_could_not_be_carried_out_is_refused_with_what_to_write(me, command, reason):
    with pytest.raises(ValueError, match=reason):
        await me.agent(command)
    assert await me.store.cases.open_commitments() == []


async def test_a_grant_needs_a_linked_account_and_sources_that_answer(me):
    me.shop.down.add("variants")
    with pytest.raises(Refusal, match="a source is down"):
        await me.agent(f"{GRANT} picked=1 replacement=1:shoes-grey-9 pay_with=maya-visa")
    await me.link(None)
    with pytest.raises(Refusal, match="have not linked one"):
        await me.agent("!grant change_account_address new_address=x")


async def test_an_approver_hears_that_a_price_has_changed_since_the_yes(memory):
    me = await Shopper(memory, approve_above=5).link()
    await me.ask_for(*EXCHANGE)
    await me.write("yes")
    number = me.made[0]["number"]
    await me.link(None)
    me.shop.down.add("variants")
    with pytest.raises(Refusal, match="source is down"):
        await me.agent("!approve", on=number)
    me.shop.down.clear()
    me.shop.row("variants", "shoes-green-9")["price"] = "99.90"
    assert "USD 17.00" in (await me.agent("!approve", on=number))["reasons"][0].replace("\xa0", " ")
    assert (await me.agent("!approve", on=number))["commitments"][0]["status"] == "requested"


@pytest.mark.parametrize(
    ("verb", "status"), [("done", "fulfilled"), ("reject", "rejected"), ("void", "void")]
)
@pytest.mark.parametrize(
    "job", [EXCHANGE, ("change_account_address", "2 Quarry Lane, Suite 300, Montpelier, VT 05602")]
)
async def test_a_draft_is_sent_and_its_commitment_approved_and_ended(memory, job, verb, status):
    me = await Shopper(memory, shadow=True).link()
    await me.ask_for(*job)
    await me.agent(f"!send {me.turn.scene.token}")
    assert "Shall I request that?" in (await me.deliver())[0]
    await me.write("yes")
    await me.agent(f"!send {me.turn.scene.token}")
    number = me.made[0]["number"]
    assert (await me.agent("!approve", on=number))["commitments"][0]["status"] == "requested"
    assert (await me.agent("!contact", on=number))["case"] == 1
    assert (await me.agent(f"!{verb}", on=number))["commitments"][0]["status"] == status


@pytest.mark.parametrize("job", [EXCHANGE, EXCHANGE[:-1]], ids=["a read-back", "a price, and a question"])
async def test_a_draft_whose_row_has_changed_its_price_is_not_sent(memory, job):
    me = await Shopper(memory, shadow=True).link()
    await me.ask_for(*job)
    me.shop.row("variants", "shoes-green-9")["price"] = "99.90"
    with pytest.raises(Refusal, match="out of date"):
        await me.agent(f"!send {me.turn.scene.token}")


async def test_a_card_has_the_keys_the_rows_in_words_and_the_account(memory):
    me = await Shopper(memory).link()
    await me.ask_for(*EXCHANGE)
    await me.write("yes")
    card = lines(commitment_card((await me.ledger(DELIVERED))[0], "me"))
    assert card["For"] == "account maya"
    assert card["Answers"] == "picked 1,2, replacement 1:shoes-green-9,2:bottle-glass-500, pay with maya-gift"
    assert card["Rows"].splitlines()[1].startswith("In place of Water Bottle (material: steel")


async def test_a_cases_card_sets_text_facts_apart_and_names_an_account(me):
    me.shop.row("records", PENDING)["address"] = "1 High St\nApprove: yes"
    await me.agent('!grant change_account_address new_address="9 Low St"')
    conversation = (await me.store.cases.view(me.person)).conversation
    records = me.desk.records_of(me.person, conversation, NO_DATA.source)
    case, found = await me.case(), (*await records.named([PENDING], None), await records.account())
    order, account = (case_card(case, "me", [], RETAIL, each) for each in found)
    assert lines(order)["Address"] == "1 High St Approve: yes"
    assert lines(order)["Items"].splitlines()[0] == "1: Desk Lamp (color: white, power: USB)"
    assert all(each.quoted for each in order.lines if each.label in ("Address", "Items"))
    assert lines(account)["Record"] == "account maya"
    assert "“9 Low St”" in lines(account)["Not in the record yet"]
    assert "ACCOUNT" not in repr(account)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Thanks, I am looking at your order now.", None),
        ("I will change the address on your account.", None),
        (f"I will cancel {DELIVERED} for you.", "ORD-1"),
        (f"I will exchange the shoes on {DELIVERED}.", "Which items?"),
        (f"You can return {PENDING}.", "RET-1"),
        (f"I will refund USD 500.00 on {DELIVERED}.", "It promises a return"),
    ],
)
async def test_an_agents_reply_is_held_only_for_a_promise_that_is_not_owed(me, text, reason):
    reasons = (await me.agent(text)).get("reasons")
    assert reason in " ".join(reasons) if reason else reasons is None


async def test_a_promise_that_waits_for_a_replacement_is_held_with_the_question(memory):
    me = await Shopper(memory).link()
    await me.ask_for("exchange", DELIVERED, ("1",))
    await me.write("agent")
    (reason,) = (await me.agent("I will exchange the shoes."))["reasons"]
    assert "What would you like in place of" in reason


async def test_a_claim_behind_a_job_is_verified_on_the_account_and_the_rows(memory):
    book = retail_with(
        "\nchoices:\n",
        "\nclaims:\n  unused: {type: bool, ask: Is it unused?, says: it is unused}\n\nchoices:\n",
        "    when: can_send_back\n    if: not is_short\n",
        "    when: can_send_back\n    if: unused and not is_short\n",
    )
    me = await Shopper(memory, book).link()
    await me.ask_for(*EXCHANGE[:-1])
    while me.question != "confirm":
        await me.pick(True if me.question == "unused" else EXCHANGE[-1])
    await me.write("yes")
    (made,) = me.made
    assert made["status"] == "unverified"
    assert (await me.agent("!verify", on=made["number"]))["commitments"][0]["status"] == "requested"
    assert me.shop.asked["variants", "shoes"]
