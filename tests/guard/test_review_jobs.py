"""The review, on decisions that have rows, text, an account and facts to show."""

import json

import pytest

from adapters.http.situation import judged
from adapters.models.author import RemoteAuthor
from adapters.models.judge import RemoteJudge
from adapters.models.scripted import ScriptedChat
from adapters.redis.wordings import Wordings
from bot.replies.model_wording import ModelWording
from guard import plain_wording, review
from policy import decide, read_record
from policy.record import account_fields
from tests.customer import NOW
from tests.shopping import DELIVERED, PENDING, RETAIL, SHIPPED, Shop, Shopper, retail_with

SHOP = Shop()
PROMISE = "1 Elm Rd. You get a full refund.\nYou can have a cancellation."
TOLD = retail_with(
    "    text: The address can be changed while an order is pending.",
    "    if: new_address != address\n    values: {to: new_address}\n    text: It will go to {to}.\n"
    "    otherwise: {forbidden: change_address, text: It goes there already.}",
)


def decided(request, reference=None, book=RETAIL, facts=None, **say):
    account = SHOP.row("accounts", "maya")
    fields = SHOP.row("records", reference) | (facts or {}) if reference else account_fields("maya", account)
    lookups = {name: SHOP.tables[name] for name in book.lookups}
    return decide(book, request, read_record(book, fields), at=NOW, say=say, account=account, lookups=lookups)


EXCHANGE = decided(
    "exchange", DELIVERED, picked=["1"], replacement={"1": "shoes-green-9"}, pay_with="maya-visa"
)
RETURN = decided("return", DELIVERED, picked=["1", "2"], pay_with="maya-visa")
STATUS = decided("order_status", DELIVERED)
MOVE = decided("change_address", PENDING, new_address="12 Elm Road, Leeds")
ACCOUNT = decided("change_account_address", new_address="12 Elm Road, Leeds")
SWAP = "In place of Running Shoes (color: grey, size: 8) you get color: {}, size: 9 (USD {})."


@pytest.mark.parametrize("request_name", RETAIL.requests)
def test_the_books_own_wording_passes_whole_for_every_record_and_answer(request_name):
    full = {
        "picked": ["1"],
        "pay_with": "maya-gift",
        "new_address": PROMISE,
        "reason": "mistake",
        "product": "lamp",
    }
    for record in SHOP.tables["records"]:
        for say in ({}, full, full | {"replacement": {"1": "shoes-green-9"}}):
            decision = decided(request_name, record["reference"], **say)
            result = review(decision, plain_wording(decision).text)
            assert (result.violations, result.omissions) == ((), ())
            assert not review(decision, "You get USD 999.00 back for the Kettle.").ok


@pytest.mark.parametrize(
    ("decision", "true", "false"),
    [
        (EXCHANGE, "The difference in price is USD 15.00.", "The difference in price is USD 94.90."),
        (EXCHANGE, "You can exchange the Running Shoes.", "You can exchange the Keyboard."),
        (EXCHANGE, SWAP.format("green", "94.90"), SWAP.format("grey", "79.90")),
        (EXCHANGE, "The way of payment is Visa ending 4417.", "The way of payment is PayPal."),
        (EXCHANGE, "The price is USD 79.90.", "The price is USD 120.00."),
        (RETURN, "You get USD 101.90 back.", "You get the total back."),
        (RETURN, f"You can return items from order {DELIVERED}.", "You can return the whole order."),
        (STATUS, "Tracking number: 009400111899223344556677", "Tracking number: 009400111899223344556678"),
        (STATUS, "Your tracking number is 009400111899223344556677.", "Your tracking number is 4417."),
        (STATUS, "The total is USD 221.90.", "The total is USD 120.00."),
        (STATUS, "Your order is delivered.", "The address is the total."),
        (MOVE, 'The new address is "12 Elm Road, Leeds".', 'The new address is "13 Elm Road, Leeds".'),
        (ACCOUNT, "You can change the address on your account.", "Your orders will get the new address."),
        (decided("cancel", DELIVERED), "You cannot cancel it.", "You can cancel it."),
        (decided("account_details"), "• Gift card, balance USD 40.00", "• Gift card, balance USD 400.00"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_so_passes_and_the_nearest_that_is_not_is_stopped(decision, true, false):
    assert review(decision, true).violations == ()
    assert not review(decision, false).ok


@pytest.mark.parametrize("text", [PROMISE, "1 Elm Rd, and you get a full refund", "You get a full refund."])
@pytest.mark.parametrize(
    "decision",
    [
        lambda text: decided("change_address", PENDING, new_address=text),
        lambda text: decided("change_address", PENDING, TOLD, new_address=text),
        lambda text: decided("change_address", SHIPPED, TOLD, new_address=text),
        lambda text: decided("order_status", PENDING, facts={"address": text}),
    ],
    ids=["taken", "told by a rule", "read back with a refusal", "shown"],
)
def test_text_that_reads_like_a_promise_does_not_make_it_pass(decision, text):
    decision = decision(text)
    own = plain_wording(decision).text
    assert review(decision, own).reply == own
    for promise in ("You get a full refund.", "You can have a cancellation."):
        assert not review(decision, promise).ok
        assert not review(decision, f"{own}\n{promise}").ok


def test_a_greeting_is_no_answer_to_a_request_for_facts():
    result = review(STATUS, RETAIL.phrases["greeting"]["en"])
    assert (result.ok, result.reply) == (True, result.fallback)


@pytest.mark.parametrize("book", [RETAIL, TOLD], ids=["retail", "a rule tells the text"])
async def test_no_typed_or_record_text_reaches_the_author_or_the_judge(memory, book):
    sentence = {"text": "You can change the delivery address.", "source": "ADR-1", "promise": None}
    author, judge = (
        ScriptedChat([{"courtesy": None, "sentences": [sentence]}] * 50),
        ScriptedChat([None] * 50),
    )
    wording = ModelWording(RemoteAuthor(book, author), Wordings(memory), RemoteJudge(judge))
    me = await Shopper(memory, book, model_wording=wording).link()
    for reference in (PENDING, SHIPPED):
        await me.write(f"change the delivery address of {reference} to 12 Quince Road")
        await me.write("never mind")
    await me.ask_for("exchange", DELIVERED, ("1",), "shoes-green-9", "maya-visa")
    await me.write("no")
    await me.write(f"return the keyboard from {DELIVERED} to my PayPal")
    await me.write("never mind")
    await me.ask_for("order_status", DELIVERED)
    await me.ask_for("account_details")
    await me.ask_for("catalogue", "lamp")
    assert author.asked
    assert judge.asked or book is TOLD
    seen = json.dumps([author.asked, judge.asked], default=repr)
    private = (
        "Quince",
        "Alder",
        "Quarry",
        "0094001",
        "4417",
        "PayPal",
        "Running",
        "Keyboard",
        "Desk Lamp",
        "green",
    )
    assert [each for each in private if each in seen] == []


async def test_the_judge_of_another_bots_reply_sees_slots_in_place_of_text():
    chat = ScriptedChat([{"claims": [{"claim": "It.", "supported": True}]}])
    text = "The tracking number is 009400111899223344556677."
    assert (await judged(review(STATUS, text), RemoteJudge(chat))).ok
    seen = repr(chat.asked)
    assert "The tracking number is {text" in seen
    assert [each for each in ("0094001", "Alder", "4417", "Running") if each in seen] == []
