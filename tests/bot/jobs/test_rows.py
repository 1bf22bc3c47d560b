import random

import pytest

from bot.log import summary
from tests.shopping import DELIVERED, OTHER_PENDING, PENDING, Shopper, retail_with
from tests.sizes import size
from tests.talking import answer, start

SHOES = {"picked": ["1"], "replacement": {"1": "shoes-green-9"}, "pay_with": "maya-visa"}


async def offered_green_shoes(maya):
    return await maya.ask_for("exchange", DELIVERED, "1", "shoes-green-9", "maya-visa")


async def test_an_exchange_is_finished_by_the_menus_and_its_commitment_has_the_rows(maya):
    await maya.ask_for("exchange", DELIVERED, ("1", "3"))
    assert (maya.question, summary(maya.turn)["about"]) == ("replacement", "1")
    assert maya.options == ["shoes-grey-9", "shoes-green-9"]
    await maya.pick("shoes-green-9")
    await maya.pick("keyboard-compact-quiet")
    text = await maya.pick("maya-paypal")
    assert all(each in text for each in ("USD 7.00 back to you", "color: green", "size: compact", "PayPal"))
    assert not maya.made
    await maya.write("yes")
    (made,) = maya.made
    assert made["answers"] == {
        "picked": ["1", "3"],
        "replacement": {"1": "shoes-green-9", "3": "keyboard-compact-quiet"},
        "pay_with": "maya-paypal",
    }
    assert (made["values"], made["status"]) == ({"charge": "-7.00"}, "requested")
    assert [each["variant"] for each in made["rows"]["picked"]] == ["shoes-grey-8", "keyboard-full-quiet"]
    assert made["rows"]["replacement"]["1"]["price"] == "94.90"


async def test_a_refusal_comes_before_any_question(maya):
    assert "RET-1" in await maya.write(f"I want to exchange the lamp from {PENDING}")
    assert maya.question is None
    assert not any(name == "variants" for name, _ in maya.shop.asked)


async def test_an_option_that_could_only_be_refused_is_not_offered_and_whoever_names_it_hears_why(maya):
    await maya.ask_for("return", DELIVERED, "2")
    assert maya.options == ["maya-visa", "maya-gift"]
    text = await maya.write("maya-paypal")
    assert "RET-2" in text
    assert "not possible" in text
    assert (maya.question, maya.options) == ("pay_with", ["maya-visa", "maya-gift"])


async def test_a_reason_that_is_refused_is_not_offered(maya):
    await maya.ask_for("cancel", PENDING)
    assert maya.options == ["unneeded", "mistake"]
    assert "only if you no longer need it" in await maya.write("other")
    assert not maya.offered


async def test_a_gift_card_is_offered_only_if_it_covers_the_difference(maya):
    await maya.ask_for("change_items", PENDING, "1", "lamp-brass-mains")
    assert "maya-gift" not in maya.options
    await maya.write("never mind")
    await maya.ask_for("change_items", PENDING, "1", "lamp-black-battery")
    assert "maya-gift" in maya.options


async def test_a_lone_option_is_read_back_and_not_asked_for(memory):
    omar = await Shopper(memory).link("omar")
    assert "Mastercard ending 0932" in await omar.ask_for("change_items", "#W2000002", "keyboard-full-quiet")
    assert omar.question == "confirm"


async def test_with_nothing_in_stock_the_bot_says_so_and_offers_an_agent(memory):
    omar = await Shopper(memory).link("omar")
    text = await omar.write("I want to exchange the kettle")
    assert "nothing that I can offer you for Kettle" in text
    assert omar.turn.conversation.agenda.question.kind == "agent"
    assert not omar.turn.conversation.agenda.tasks


async def test_where_every_way_of_payment_is_refused_the_rule_is_told(memory):
    omar = await Shopper(memory).link("omar")
    assert "PAY-1" in await omar.write("change the payment for #W2000002")
    assert not omar.offered


@pytest.mark.parametrize("key", ["shoes-grey-10", "shoes-grey-8", "lamp-black-usb"])
async def test_a_row_outside_from_and_where_is_no_answer(maya, key):
    await maya.ask_for("exchange", DELIVERED, "1")
    await maya.write(key)
    assert maya.question == "replacement"
    assert "replacement" not in maya.turn.conversation.agenda.tasks[0].say


async def test_a_changed_price_makes_a_new_offer(maya):
    await offered_green_shoes(maya)
    maya.shop.row("variants", "shoes-green-9")["price"] = "99.90"
    text = await maya.write("yes")
    assert not maya.made
    assert "Something has changed" in text
    await maya.write("yes")
    assert maya.made[0]["values"] == {"charge": "20.00"}


@pytest.mark.parametrize(
    "change", [lambda row: row.update(available=False), lambda row: row.update(product="x")]
)
async def test_a_row_that_vanished_before_the_yes_commits_nothing(maya, change):
    await offered_green_shoes(maya)
    change(maya.shop.row("variants", "shoes-green-9"))
    text = await maya.write("yes")
    assert not maya.made
    assert "not available" in text
    assert (maya.question, maya.options) == ("replacement", ["shoes-grey-9"])


@pytest.mark.parametrize("source", ["variants", "accounts"])
@pytest.mark.parametrize("at_the_yes", [False, True])
async def test_a_dead_source_goes_to_an_agent_and_commits_nothing(maya, source, at_the_yes):
    await (offered_green_shoes(maya) if at_the_yes else maya.ask_for("exchange", DELIVERED))
    maya.shop.down.add(source)
    assert "cannot check that right now" in await maya.write("yes" if at_the_yes else "1")
    assert maya.turn.opened_case
    assert not maya.made


async def test_a_dead_source_that_a_request_does_not_need_stops_nothing(maya):
    maya.shop.down |= {"accounts", "variants", "products"}
    await maya.ask_for("cancel", PENDING, "mistake")
    await maya.write("yes")
    assert [each["act"] for each in maya.made] == ["cancel"]


async def test_a_lookup_is_fetched_once_a_turn_and_only_for_the_picked_rows(maya):
    await maya.ask_for(
        "exchange", DELIVERED, ("1", "3"), "shoes-green-9", "keyboard-full-clicky", "maya-visa"
    )
    await maya.write("yes")
    asked = {key: count for key, count in maya.shop.asked.items() if key[0] != "records"}
    assert asked == {("accounts", "maya"): 1, ("variants", "shoes"): 1, ("variants", "keyboard"): 1}


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("the brass one please", "lamp-brass-mains"),
        ("I'd like black with a battery", "lamp-black-battery"),
        ("the cheapest", "lamp-black-usb"),
        ("give me the most expensive one", "lamp-brass-mains"),
        ("lamp-black-usb", "lamp-black-usb"),
    ],
)
async def test_a_row_can_be_described(maya, text, key):
    await maya.ask_for("change_items", PENDING, "1")
    await maya.write(text)
    assert maya.turn.conversation.agenda.tasks[0].say["replacement"] == {"1": key}


@pytest.mark.parametrize(
    "text", ["I want it in black", "not the brass one", "brass or black", "white, battery"]
)
async def test_a_description_that_singles_out_no_row_picks_none(maya, text):
    await maya.ask_for("change_items", PENDING, "1")
    await maya.write(text)
    assert maya.question == "replacement"


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("I want to return the shoes and the keyboard to my gift card", ["1", "3"]),
        (f"return everything in {DELIVERED} except the bottle, to my gift card", ["1", "3"]),
    ],
)
async def test_one_message_can_give_every_answer(maya, text, keys):
    await maya.write(text)
    assert maya.offered == [("return", {"picked": keys, "pay_with": "maya-gift"})]


async def test_what_was_read_back_can_be_corrected(maya):
    await maya.ask_for("return", DELIVERED, "1", "maya-visa")
    await maya.write("actually use the gift card")
    assert maya.offered == [("return", {"picked": ["1"], "pay_with": "maya-gift"})]
    await maya.write("and the keyboard too")
    assert maya.offered == [("return", {"picked": ["1", "3"], "pay_with": "maya-gift"})]
    await maya.write("not the shoes")
    assert maya.offered == [("return", {"picked": ["3"], "pay_with": "maya-gift"})]


async def test_a_model_answers_by_handles(read):
    picks = answer("picked", "r1.items.1", "exchange"), answer("pay_with", "account.methods.1")
    await read.write(f"Swap the trainers in {DELIVERED}, on my usual card", start("exchange", "r1"), *picks)
    await read.write("Something less dull", answer("replacement", "o2"))
    assert read.offered == [("exchange", SHOES)]


async def test_a_row_that_a_model_makes_up_is_asked_for(read):
    await read.write(
        f"Send back a thing from {DELIVERED}", start("return", "r1"), answer("picked", "r1.items.9")
    )
    assert read.question == "picked"


async def test_an_answer_is_for_the_order_that_was_asked_about_and_not_for_the_next(read):
    await read.write(f"Cancel {PENDING} and {OTHER_PENDING}", start("cancel", "r1", "r2"))
    await read.pick("mistake")
    assert read.question == "reason"
    text = await read.pick("unneeded")
    assert [each for _, each in read.offered] == [{"reason": "mistake"}, {"reason": "unneeded"}]
    assert "In total, USD 80.00 goes to you." in text


async def test_a_new_address_goes_before_the_change_of_items_that_would_end_it(maya):
    await maya.ask_for("change_items", PENDING, "2", "tshirt-blue-l", "maya-visa")
    await maya.write("also change the delivery address of this order to 9 Birch Way, Dover")
    await maya.write("yes")
    assert [each["act"] for each in maya.made] == ["change_address", "change_items"]


async def test_a_return_and_an_exchange_of_one_order_are_not_both_requested(maya):
    await offered_green_shoes(maya)
    await maya.write("also return the keyboard to my visa")
    await maya.write("yes")
    assert not maya.made
    assert "Keyboard" in await maya.write("2")
    await maya.write("yes")
    assert [each["act"] for each in maya.made] == ["return"]
    assert "cannot" in await maya.write(f"exchange the shoes from {DELIVERED}")


@pytest.fixture
async def with_mugs(memory):
    return await owner_of_mugs(memory)


async def owner_of_mugs(memory, *changes):
    book = retail_with(
        *changes,
        'options: text, price: money}\n    key: id\n    label: "{name}',
        'options: text, price: money, quantity: int}\n    key: id\n    label: "{name}',
        "sum(i.price for i in picked)",
        "sum(i.price * i.quantity for i in picked)",
    )
    shopper = await Shopper(memory, book).link()
    items = shopper.shop.row("records", DELIVERED)["items"]
    items[0].update(quantity=1)
    items[1].update(name="Mug", quantity=4, price="5.50")
    return shopper


@pytest.mark.parametrize("text", ["two of the four mugs", "2 mugs", "2 of my mugs"])
async def test_part_of_a_rows_quantity_can_be_named(with_mugs, text):
    assert "2 × Mug" in await with_mugs.write(f"I want to return {text} to my visa")
    await with_mugs.write("yes")
    assert with_mugs.made[0]["values"] == {"amount": "11.00"}
    assert with_mugs.made[0]["rows"]["picked"][0]["quantity"] == "2"


@pytest.mark.parametrize(
    ("text", "amount"), [("3", "96.40"), ("just one", "85.40"), ("all of them", "101.90")]
)
async def test_a_quantity_that_is_not_named_is_asked_for(with_mugs, text, amount):
    assert "How many" in await with_mugs.ask_for("return", DELIVERED, ("1", "2"))
    await with_mugs.write(text)
    await with_mugs.pick("maya-visa")
    await with_mugs.write("yes")
    assert with_mugs.made[0]["values"] == {"amount": amount}


@pytest.mark.parametrize("text", ["5", "0", "-1", "1.5"])
async def test_more_pieces_than_were_bought_are_no_answer(with_mugs, text):
    await with_mugs.ask_for("return", DELIVERED, "2")
    await with_mugs.write(text)
    assert with_mugs.question == "picked.quantity"


@pytest.mark.parametrize("seed", range(size(3, 6)))
async def test_no_run_of_buttons_pays_twice_or_past_the_policy(maya, seed):
    rng = random.Random(seed)
    for _ in range(70):
        options = maya.options if maya.turn else []
        options = [each for each in options if each not in ("person", "other")]
        if maya.question == "confirm" if maya.turn else False:
            await maya.write(rng.choice(["yes", "yes", "no", "1"]))
        elif options and maya.question and rng.random() < 0.9:
            await maya.pick(rng.choice(options))
        else:
            await maya.write(rng.choice(["help", "help", "help", "7 Oak Lane", "why", DELIVERED, PENDING]))
    assert maya.made
    for made in (each for each in maya.made if each["record"]):
        order = maya.shop.row("records", made["record"])
        assert order["status"] == ("delivered" if made["act"] in ("return", "exchange") else "pending")
        later = [each for each in maya.made[maya.made.index(made) + 1 :] if each["record"] == made["record"]]
        assert not later or made["act"] in ("change_address", "change_payment")


async def test_the_other_order_in_an_answer_moves_no_task(read):
    await read.write("Pay for both open orders another way", start("change_payment", "r1", "r6"))
    picks = answer("pay_with", "account.methods.1", "t1"), answer("pay_with", "account.methods.3", "t2")
    await read.write("Put each on the other order's card", *picks)
    assert sorted(each["pay_with"] for _, each in read.offered) == ["maya-paypal", "maya-visa"]


async def test_answers_that_stand_between_two_starts_are_each_for_their_own(read):
    first = start("cancel", "r1"), answer("reason", "mistake", "cancel")
    second = start("cancel", "r2"), answer("reason", "unneeded", "cancel")
    await read.write(
        f"Cancel {PENDING}, a slip, and {OTHER_PENDING}, which I can do without", *first, *second
    )
    assert [each["reason"] for _, each in read.offered] == ["mistake", "unneeded"]


async def test_the_words_of_their_own_rows_are_not_masked_as_names(read):
    read.shop.row("records", DELIVERED)["items"][0]["name"] = "Longboard"
    await read.write("Send back the Longboard, says Zelda", start("return"))
    assert '"Send back the Longboard, says [name]"' in read.model.asked[-1]


async def test_the_first_question_of_a_job_names_the_order_that_was_found(maya):
    assert f"for order {PENDING}: Why" in await maya.write("cancel the order with the lamp")


async def test_a_wish_that_no_option_meets_is_told_that_these_are_all(read):
    await read.ask_for("exchange", DELIVERED, "1")
    assert "These are all" in await read.write("Any in purple?", start("exchange", "r1"))


@pytest.mark.parametrize("text", ["and change article 77001 to 88002", "and I also want 88002"])
async def test_a_row_is_found_by_its_number_or_by_its_replacements(read, text):
    read.shop.row("records", PENDING)["items"][1]["variant"] = "77001"
    read.shop.row("variants", "tshirt-blue-l")["id"] = "88002"
    await read.ask_for("change_items", PENDING, "1", "lamp-black-usb", "maya-visa")
    await read.write(text, start("change_items", "r1"))
    assert read.offered[0][1]["replacement"] == {"1": "lamp-black-usb", "2": "88002"}


async def test_dropping_one_request_on_an_order_leaves_its_other(read):
    await read.ask_for("change_address", PENDING)
    await read.write("9 Birch Way", answer("new_address", "9 Birch Way"))
    await read.write("And cancel it", start("cancel", "r1"))
    commands = {"do": "drop", "task": "t1"}, start("cancel", "r2"), answer("reason", "mistake")
    await read.write(f"No, do not cancel {PENDING}. Cancel {OTHER_PENDING}, it was a mistake", *commands)
    assert [act for act, _ in read.offered] == ["change_address", "cancel"]


async def test_a_cancellation_is_read_back_with_all_that_the_order_holds(maya):
    assert "all of it: Desk Lamp, T-Shirt." in await maya.write("cancel the lamp, I ordered it by mistake")


async def test_a_row_that_they_do_not_have_is_not_passed_over_in_silence(read):
    await read.ask_for("return", DELIVERED, "1", "maya-visa")
    assert "cannot tell which" in await read.write("Put it on my amex", answer("pay_with", "my amex"))
    assert read.question == "pay_with"


async def test_a_replacement_can_be_corrected_with_no_model(maya):
    await maya.ask_for("change_items", PENDING, ("1", "2"), "lamp-black-usb", "tshirt-blue-l", "maya-visa")
    await maya.write("actually red")
    assert maya.offered[0][1]["replacement"] == {"1": "lamp-black-usb", "2": "tshirt-red-m"}
    assert "did not get that" in await maya.write("actually hmm whatever")
    assert maya.offered[0][1]["replacement"] == {"1": "lamp-black-usb", "2": "tshirt-red-m"}


@pytest.mark.parametrize("text", ["cancel that", "never mind", "forget it", "none of those"])
async def test_a_job_can_be_dropped_at_a_question(maya, text):
    await maya.ask_for("return", DELIVERED, "1")
    assert "have not requested" in await maya.write(text)
    assert not maya.turn.conversation.agenda.tasks


@pytest.mark.parametrize("is_confirmed", [True, False])
async def test_one_gift_card_does_not_cover_two_requests_that_together_pass_its_balance(maya, is_confirmed):
    await maya.ask_for("change_payment", OTHER_PENDING, "maya-gift")
    if is_confirmed:
        await maya.write("yes")
    await maya.write("I want to exchange the shoes")
    await maya.pick("shoes-green-9")
    assert maya.options == ["maya-visa", "maya-paypal"]
    assert "does not cover this as well" in await maya.write("gift card")
    assert maya.question == "pay_with"


@pytest.mark.parametrize(("balance", "covers"), [("40.00", True), ("39.99", True), ("12.00", False)])
async def test_a_gift_card_covers_what_is_left_on_it_and_nothing_is_taken_off_twice(maya, balance, covers):
    maya.shop.row("variants", "shoes-green-9")["price"] = "91.90" if balance == "40.00" else "94.90"
    await maya.ask_for("change_payment", OTHER_PENDING, "maya-gift")
    await maya.write("yes")
    maya.shop.row("accounts", "maya")["methods"][1]["balance"] = balance
    await maya.ask_for("exchange", DELIVERED, "1", "shoes-green-9")
    assert ("maya-gift" in maya.options) == covers


async def test_a_balance_that_another_chat_has_drawn_on_since_the_offer_is_not_overdrawn(maya, memory):
    await maya.ask_for("exchange", DELIVERED, "1", "shoes-green-9", "maya-gift")
    elsewhere = await Shopper(memory, name="other").link()
    await elsewhere.ask_for("change_payment", OTHER_PENDING, "maya-gift")
    await elsewhere.write("yes")
    await maya.write("yes")
    assert (maya.made, maya.question) == ([], "pay_with")


async def test_a_row_that_is_refused_whole_can_still_be_taken_in_part(memory):
    rule = "if: pay_with.id == paid_with or on_gift_card"
    maya = await owner_of_mugs(memory, rule, "if: all(i.quantity <= 2 for i in picked if i.name == 'Mug')")
    assert "How many" in await maya.ask_for("return", DELIVERED, "2")
    assert "not possible" in await maya.write("3")
    await maya.pick("2")
    await maya.write("2")
    await maya.pick("maya-visa")
    assert maya.offered[0][1]["picked.quantity"] == {"2": "2"}


async def test_a_lone_option_is_asked_for_once_another_has_been_turned_down(maya):
    assert "PAY-1" in await maya.write(f"change the payment for {PENDING} to my visa")
    assert (maya.question, maya.options) == ("pay_with", ["maya-paypal"])


@pytest.mark.parametrize(
    ("text", "replacement"),
    [
        ("exchange the shoes for green size 9", {"1": "shoes-green-9"}),
        (
            "I want to swap the shoes for the green ones and the keyboard for a compact one",
            {"1": "shoes-green-9", "3": "keyboard-compact-quiet"},
        ),
        ("exchange the shoes for size 9", {"1": None}),
        ("exchange the shoes for a keyboard", {"1": None}),
    ],
)
async def test_what_is_wanted_in_a_rows_place_is_taken_if_it_singles_one_out(maya, text, replacement):
    await maya.write(text)
    say = maya.turn.conversation.agenda.tasks[0].say
    assert {key: say.get("replacement", {}).get(key) for key in say["picked"]} == replacement


@pytest.mark.parametrize("text", ["original payment method", "same card as before"])
async def test_a_row_can_be_called_by_the_books_words(maya, text):
    await maya.write("return everything except the keyboard")
    await maya.write(text)
    assert maya.offered == [("return", {"picked": ["1", "2"], "pay_with": "maya-visa"})]


async def test_a_reason_that_is_denied_is_not_given_and_one_that_was_refused_can_be_replaced(maya):
    await maya.write(f"cancel {PENDING}, I did not order it by mistake")
    assert maya.question == "reason"
    await maya.write("too slow")
    await maya.write("I don't need it")
    assert maya.offered == [("cancel", {"reason": "unneeded"})]


async def test_a_count_is_not_priced_before_it_is_given_and_can_be_corrected(with_mugs):
    assert "USD" not in await with_mugs.write("return the mugs to my visa")
    await with_mugs.write("three")
    assert "2 × Mug" in await with_mugs.write("make it 2")


async def test_a_count_in_an_answer_is_no_place_in_the_menu(with_mugs):
    await with_mugs.ask_for("return", DELIVERED)
    await with_mugs.write("3 mugs and the shoes")
    say = with_mugs.turn.conversation.agenda.tasks[0].say
    assert (sorted(say["picked"]), say["picked.quantity"]) == (["1", "2"], {"2": "3"})


async def test_a_task_that_moves_to_another_order_takes_the_answers_that_came_with_it(read):
    read.shop.row("records", OTHER_PENDING)["status"] = "delivered"
    await read.ask_for("return", DELIVERED, "2", "maya-visa")
    picks = answer("picked", "r6.items.1", "t1"), answer("pay_with", "account.methods.2", "t1")
    await read.write(
        "No, the big bottle, onto the voucher", {"do": "use", "task": "t1", "record": "r6"}, *picks
    )
    (task,) = read.turn.conversation.agenda.tasks
    assert (task.reference, task.say) == (OTHER_PENDING, {"picked": ["1"], "pay_with": "maya-gift"})


async def test_the_books_words_find_a_row_that_a_model_cannot(read):
    await read.ask_for("return", DELIVERED, "1")
    read.model.answers.append({"commands": []})
    await read.write("The one I originally paid with, please.")
    assert read.offered[0][1]["pay_with"] == "maya-visa"


async def test_options_that_an_earlier_pick_rules_out_are_explained_and_that_pick_is_kept(maya):
    del maya.shop.row("accounts", "maya")["methods"][::2]
    maya.shop.row("accounts", "maya")["methods"][0]["balance"] = "10.00"
    order = maya.shop.row("records", PENDING)
    order["items"] = [order["items"][0], order["items"][0] | {"id": "2"}]
    maya.shop.row("variants", "lamp-brass-mains")["price"] = "35.00"
    text = await maya.ask_for("change_items", PENDING, ("1", "2"), "lamp-black-battery")
    assert all(each in text for each in ("some options are left out", "ITM-1", "item 2 of 2"))
    assert "not possible" in await maya.write("black with a battery")
    assert maya.turn.conversation.agenda.tasks[0].say["replacement"] == {"1": "lamp-black-battery"}
    assert maya.options == ["lamp-black-usb", "lamp-brass-mains"]
