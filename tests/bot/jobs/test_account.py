import pytest

from bot.records import STALE
from tests.shopping import DELIVERED, OTHER_PENDING, PENDING, RETAIL, SHIPPED, Shopper, retail_with
from tests.talking import do, start


async def test_where_is_my_order_gets_the_facts(maya):
    await maya.write("Where is my order?")
    assert len(maya.options) == 6
    text = await maya.pick(SHIPPED)
    assert maya.turn.decisions[0].verdict == "told"
    for fact in (
        "Status: processed",
        "009400111899223344550148",
        "2 Quarry Lane",
        "Backpack",
        "USD 58.00",
        "PayPal",
    ):
        assert fact in text
    assert maya.turn.posts[-1].private


async def test_a_fact_that_the_record_lacks_is_said_to_be_lacking(maya):
    assert "Tracking number: none on record" in await maya.write(f"where is my order {PENDING}")


async def test_someone_who_gave_only_the_proof_is_shown_no_text_but_what_the_book_lists(memory):
    guest = Shopper(memory)
    await guest.write(f"Where is my order {DELIVERED}?")
    text = await guest.write("05401")
    assert all(each in text for each in ("Status: delivered", "Running Shoes", "linked"))
    assert not any(each in text for each in ("Alder", "0094001", "Visa"))


async def test_a_list_that_is_named_by_its_text_is_withheld_too(memory):
    guest = Shopper(memory, retail_with("  proof_shows: [items]\n", ""))
    await guest.write(f"Where is my order {DELIVERED}?")
    assert "Shoes" not in await guest.write("05401")


async def test_a_rules_text_does_not_show_a_guest_what_is_withheld(memory):
    book = retail_with("values: {status: status}", "values: {status: address}")
    guest = Shopper(memory, book)
    await guest.write(f"cancel {DELIVERED}")
    assert "This one is (not shown)" in await guest.write("05401")


async def test_a_guest_is_suggested_no_address_and_their_change_waits_for_an_agent(memory):
    guest = Shopper(memory, retail_with("[account.address, records.address]", "[address, records.address]"))
    await guest.write(f"change the delivery address of {PENDING}")
    await guest.write("05401")
    assert (guest.question, guest.options) == ("new_address", [])
    await guest.write("9 Birch Way")
    await guest.write("yes")
    assert guest.made[0]["status"] == "unapproved"


@pytest.mark.parametrize("text", ["What is the balance on my gift card?", "Change my default address."])
async def test_a_guest_is_told_how_to_link_for_anything_on_the_account(memory, text):
    assert "must be linked" in await Shopper(memory).write(text)


async def test_someone_elses_order_is_never_refunded_to_the_linked_account(maya):
    await maya.write("return the kettle from #W2000001 to my gift card")
    assert "not on the account that you have linked" in await maya.write("85701")
    assert not maya.offered


async def test_an_act_on_the_account_has_no_record_and_is_seen_before_the_source_shows_it(maya):
    await maya.ask_for("change_account_address")
    await maya.write("9 Birch Way")
    await maya.write("yes")
    assert (maya.made[0]["record"], maya.made[0]["account"]) == (None, "maya")
    text = await maya.ask_for("account_details")
    assert all(each in text for each in ("Address: 9 Birch Way", "Gift card, balance USD 40.00"))
    maya.shop.row("accounts", "maya")["address"] = "9 BIRCH WAY, DOVER DE"
    assert "Address: 9 BIRCH WAY, DOVER DE" in await maya.ask_for("account_details")


async def test_an_address_can_be_changed_back_and_forth(maya):
    for address in ("1 First Street", "2 Second Street", "1 First Street"):
        await maya.ask_for("change_account_address")
        await maya.write(address)
        await maya.write("yes")
    assert len({each["number"] for each in maya.made}) == 3


async def test_an_offer_on_one_account_is_not_committed_on_another(maya):
    await maya.ask_for("change_account_address")
    await maya.write("9 Birch Way")
    await maya.link("omar")
    await maya.write("yes")
    assert not maya.made


async def test_the_catalogue_counts_only_what_is_available_and_needs_no_account(memory):
    text = await Shopper(memory).write("Which T-shirts do you have?")
    assert "Available (4):" in text
    assert "color: red, size: L" not in text


async def test_an_empty_list_is_said_to_be_empty(maya):
    maya.shop.row("variants", "kettle-steel")["available"] = False
    assert "Available: none" in await maya.ask_for("catalogue", "kettle")


async def test_the_menu_of_orders_says_what_each_holds_and_leaves_out_those_that_would_be_refused(maya):
    assert f"{PENDING} (pending; Desk Lamp, T-Shirt)" in "".join(
        [
            await maya.write("I want to cancel my order."),
            *(each.label for each in maya.turn.posts[-1].buttons),
        ]
    )
    assert maya.options == [PENDING, OTHER_PENDING]


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("cancel the order with the lamp", PENDING),
        ("cancel my water bottle order", OTHER_PENDING),
        ("I want to return the water bottle", DELIVERED),
    ],
)
async def test_an_order_is_found_by_what_is_in_it(maya, text, reference):
    await maya.write(text)
    assert maya.turn.conversation.agenda.tasks[0].reference == reference


async def test_a_row_in_two_orders_is_asked_about(maya):
    await maya.write("where is my order with the t-shirt?")
    assert maya.options == [PENDING, "#W1000005"]


async def test_the_last_order_is_meant_only_if_the_message_points_back_at_it(maya):
    await maya.write(f"where is my order {PENDING}")
    await maya.write("I want to return something.")
    assert maya.question == "record"
    await maya.write("never mind")
    await maya.write("cancel it")
    assert (maya.question, maya.turn.conversation.agenda.tasks[0].reference) == ("reason", PENDING)


@pytest.mark.parametrize(("disputes", "opens"), [("offer_agent", False), ("open_case", True)])
async def test_a_dispute_leaves_the_refusal_standing(memory, disputes, opens):
    book = retail_with("disputes: offer_agent", f"disputes: {disputes}")
    maya = await Shopper(memory, book, has_model=True).link()
    await maya.write(f"Cancel {SHIPPED}", start("cancel", "r1"))
    assert "only go by what our records show" in await maya.write(
        "It has not left!", do("signal", name="disputes_record")
    )
    assert (maya.turn.opened_case, maya.offered) == (opens, [])
    assert opens or maya.turn.conversation.agenda.question.kind == "agent"


async def test_an_act_on_an_account_from_a_stale_file_waits_for_an_agent(maya):
    maya.shop.row("accounts", "maya")[STALE] = "The file is two days old"
    await maya.ask_for("change_account_address")
    await maya.write("9 Birch Way")
    await maya.write("yes")
    assert (maya.made[0]["status"], maya.made[0]["approval"]) == ("unapproved", "The file is two days old")


async def test_the_fulfilment_system_gets_the_rows_that_a_guest_is_not_shown(memory):
    tools = RETAIL.source[RETAIL.source.index("\ntools:") : RETAIL.source.index("\nrules:")]
    book = retail_with(
        "  proof_shows: [items]\n", "", "takes: [reason]", "takes: [reason, picked]", tools, ""
    )
    guest = Shopper(memory, book)
    for text in (f"cancel {PENDING}", "05401", "1", "1", "yes"):
        await guest.write(text)
    assert guest.made[0]["rows"]["picked"][0]["variant"] == "lamp-white-usb"
