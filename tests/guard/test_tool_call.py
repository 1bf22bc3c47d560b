"""G11: a call runs only if the book obliges that act, with those arguments, on that customer's record."""

from datetime import UTC, datetime
from functools import cache

import pytest

from adapters.records import open_records
from guard import authorize, record_named
from policy import decide, load_book, parse_book, read_record

RETAIL, CARRIER = load_book("retail"), load_book("carrier")
PENDING, DELIVERED, OMARS = "#W1000001", "#W1000002", "#W2000002"
CANCEL = {"order_id": PENDING, "reason": "no longer needed"}
CHANGE = {
    "order_id": PENDING,
    "item_ids": ["lamp-white-usb"],
    "new_item_ids": ["lamp-black-battery"],
    "payment_method_id": "maya-gift",
}
RETURN = {"order_id": DELIVERED, "item_ids": ["shoes-grey-8"], "payment_method_id": "maya-visa"}
ADDRESS = {
    "address1": "1 Elm St",
    "address2": "",
    "city": "Ely",
    "state": "NV",
    "zip": "89301",
    "country": "USA",
}
BAGS = {"reservation_id": "DEN4RT", "total_baggages": 5, "nonfree_baggages": 1, "payment_id": "nadia-visa"}
OUTWARD, HOME = ["CR114/14", "CR332/14"], ["CR211/16"]

samples_of = cache(open_records)


def call(tool, arguments, book=RETAIL, facts=None, **given):
    samples, customer = (
        samples_of(CARRIER if book is CARRIER else RETAIL),
        "nadia" if book is CARRIER else "maya",
    )
    fields = samples.get(record_named(book, tool, arguments) or "")
    lookups = {
        name: {key: samples.held(name, key) for key in keys}
        for name, keys in (("variants", ["lamp", "tshirt"]), ("flights", ["BOS-DEN", "DEN-BOS", "BOS-MIA"]))
        if name in book.lookups
    }
    usual = {"account": customer, "account_facts": samples.held("account", customer)[0], "lookups": lookups}
    record = fields and read_record(book, {**fields, **(facts or {})})
    return authorize(book, tool, arguments, record, at=datetime.now(UTC), **usual | given)


def fly(flights, cabin="economy", pay="nadia-visa", reservation="DEN4RT", **given):
    legs = [dict(zip(("flight_number", "date"), each.split("/"), strict=True)) for each in flights]
    arguments = {"reservation_id": reservation, "cabin": cabin, "flights": legs, "payment_id": pay}
    return call("update_reservation_flights", arguments, CARRIER, **given)


def retail_with(old, new):
    assert old in RETAIL.source
    return parse_book(RETAIL.source.replace(old, new, 1))


@pytest.mark.parametrize(
    ("tool", "arguments", "say"),
    [
        ("cancel_pending_order", CANCEL, {"reason": "unneeded"}),
        ("return_delivered_order_items", RETURN, {"picked": ["1"], "pay_with": "maya-visa"}),
        (
            "modify_pending_order_items",
            CHANGE,
            {"picked": ["1"], "replacement": {"1": "lamp-black-battery"}, "pay_with": "maya-gift"},
        ),
        (
            "modify_pending_order_payment",
            {"order_id": PENDING, "payment_method_id": "maya-paypal"},
            {"pay_with": "maya-paypal"},
        ),
        (
            "modify_user_address",
            {"user_id": "maya", **ADDRESS},
            {"new_address": "1 Elm St, Ely, NV 89301, USA"},
        ),
    ],
)
def test_what_is_owed_is_allowed_with_the_answers_of_its_arguments(tool, arguments, say):
    answer = call(tool, arguments)
    assert (answer.decision, answer.changes, answer.basis.inputs()["say"]) == ("allow", True, say)


@pytest.mark.parametrize(
    ("spoiled", "hint"),
    [
        ({"order_id": DELIVERED, "item_ids": ["shoes-grey-8"]}, "only while it is pending"),
        ({"order_id": PENDING[1:]}, f'"{PENDING}"'),
        ({"order_id": None}, 'lacks "order_id"'),
        ({"order_id": 1000001}, "must be text"),
        ({"amount": 5}, 'unknown argument "amount"'),
        ({"item_ids": "lamp-white-usb"}, "must be a list"),
        ({"item_ids": []}, "from 1 to 100"),
        ({"item_ids": ["x"] * 101}, "from 1 to 100"),
        ({"item_ids": [None]}, '"item_ids[0]" must be text'),
        ({"item_ids": ["1"]}, '"lamp-white-usb" for Desk Lamp'),
        ({"item_ids": ["lamp-white-usb"] * 2, "new_item_ids": ["lamp-black-usb"] * 2}, "2 times"),
        ({"new_item_ids": ["lamp-black-usb"] * 2}, "one entry for each"),
        ({"new_item_ids": ["tshirt-blue-s"]}, '"lamp-black-usb"'),
        ({"new_item_ids": ["lamp-white-battery"]}, "not available"),
        ({"new_item_ids": ["lamp-white-usb"]}, "not available"),
        ({"new_item_ids": ["lamp-brass-mains"]}, "A gift card must cover"),
        ({"payment_method_id": "omar-mastercard"}, '"maya-visa"'),
        ({"payment_method_id": "maya-gift "}, "spaces"),
        ({"payment_method_id": "x" * 2001}, "2,000 characters"),
        ({"payment_method_id": "maya-gift\x00"}, "not text"),
        ({"payment_method_id": "\ud800"}, "not text"),
    ],
)
def test_a_spoiled_call_is_denied_and_told_what_is_wrong(spoiled, hint):
    answer = call("modify_pending_order_items", CHANGE | spoiled)
    assert answer.decision == "deny"
    assert hint in answer.reason
    assert "You can change" not in answer.reason


@pytest.mark.parametrize("arguments", [None, [], "{}", 7])
def test_arguments_that_are_no_object_are_denied(arguments):
    assert call("list_all_product_types", arguments).decision == "deny"
    assert call("list_all_product_types", {}).decision == "allow"


def test_an_unknown_tool_is_denied_and_no_other_is_suggested():
    answer = call("book_reservation", {}, CARRIER)
    assert answer.decision == "deny"
    assert "cancel" not in answer.reason


@pytest.mark.parametrize("reason", ["cheaper elsewhere", "unneeded", "No longer needed"])
def test_a_word_that_the_tool_does_not_have_is_denied_by_the_rule(reason):
    answer = call("cancel_pending_order", CANCEL | {"reason": reason})
    assert (answer.decision, answer.rules) == ("deny", ("CAN-1",))
    assert '"ordered by mistake"' in answer.reason


def test_such_a_word_is_denied_even_if_its_stand_in_is_owed():
    book = retail_with("otherwise: other}", "otherwise: mistake}")
    assert call("cancel_pending_order", CANCEL | {"reason": "whim"}, book).decision == "deny"


@pytest.mark.parametrize(("tool", "rest"), [("get_order_details", {}), ("cancel_pending_order", CANCEL)])
def test_anothers_record_reads_as_one_that_does_not_exist(tool, rest):
    answers = [call(tool, rest | {"order_id": each}) for each in (OMARS, OMARS[1:], "#W9999999")]
    assert {(each.decision, each.rules, each.reason, each.basis) for each in answers} == {
        ("deny", (), "I cannot find that order under your account.", None)
    }
    assert call(tool, rest | {"order_id": OMARS}, account="omar").decision == "allow"


def test_another_of_the_customers_records_cannot_stand_in_for_the_one_named():
    pending = read_record(RETAIL, samples_of(RETAIL).get(PENDING))
    arguments = CANCEL | {"order_id": DELIVERED}
    answer = authorize(
        RETAIL, "cancel_pending_order", arguments, pending, account="maya", at=datetime.now(UTC)
    )
    assert answer.decision == "deny"


def test_an_account_in_the_arguments_must_be_the_callers():
    assert call("get_user_details", {"user_id": "omar"}).decision == "deny"
    assert call("modify_user_address", {"user_id": "omar", **ADDRESS}).decision == "deny"
    assert call("modify_user_address", {"user_id": "maya", **ADDRESS}, account_facts=None).decision == "deny"
    own = call("get_user_details", {"user_id": "maya"})
    assert (own.decision, own.changes) == ("allow", False)


@pytest.mark.parametrize("account", [None, "", " "])
def test_nothing_is_allowed_without_an_account(account):
    assert call("list_all_product_types", {}, account=account).decision == "deny"


def test_two_rows_of_one_variant_can_each_be_named_once():
    shoes = samples_of(RETAIL).get(DELIVERED)["items"][0]
    facts, ids = {"items": [shoes, {**shoes, "id": "2"}]}, ["shoes-grey-8"]
    both = call("return_delivered_order_items", RETURN | {"item_ids": ids * 2}, facts=facts)
    assert (both.decision, both.basis.as_json()["values"]) == ("allow", {"amount": "159.80"})
    assert (
        call("return_delivered_order_items", RETURN | {"item_ids": ids * 3}, facts=facts).decision == "deny"
    )


def test_a_row_of_several_pieces_goes_to_an_agent():
    book = retail_with("price: money}\n    key: id", "price: money, quantity: int}\n    key: id")
    shoes = samples_of(RETAIL).get(DELIVERED)["items"][0]
    for quantity, decision in ((1, "allow"), (2, "agent")):
        facts = {"items": [{**shoes, "quantity": quantity}]}
        assert call("return_delivered_order_items", RETURN, book, facts).decision == decision


def test_what_has_been_granted_is_not_allowed_again():
    assert call("cancel_pending_order", CANCEL, granted=["cancel"]).rules == ("LCK-1",)
    assert call("cancel_pending_order", CANCEL, granted=["cancel"]).decision == "deny"


def test_a_missing_answer_is_asked_for_and_say_does_not_stand_in_for_it():
    answer = call("cancel_pending_order", {"order_id": PENDING}, say={"reason": "unneeded"})
    assert (answer.decision, answer.reason) == (
        "ask",
        'The call lacks "reason". Why would you like to cancel it?',
    )
    assert call("modify_user_address", {"user_id": "maya", **ADDRESS, "zip": " "}).decision == "ask"
    assert call("cancel_pending_order", {"order_id": DELIVERED}).decision == "deny"


@pytest.mark.parametrize(
    ("say", "decision"),
    [({"reason": "unneeded"}, "allow"), ({"reason": "other"}, "deny"), ({"status": "pending"}, "deny")],
)
def test_say_can_neither_be_contradicted_nor_give_a_fact(say, decision):
    assert call("cancel_pending_order", CANCEL, say=say).decision == decision


@pytest.mark.parametrize(
    "lack",
    [{"facts": {"status": None}}, {"facts": {"items": None}}, {"lookups": {}}, {"account_facts": None}],
)
def test_a_missing_fact_or_lookup_goes_to_an_agent(lack):
    assert call("modify_pending_order_items", CHANGE, **lack).decision == "agent"


def test_a_record_that_the_book_escalates_goes_to_an_agent():
    book = retail_with("\nrules:", "\nescalate: [{id: BIG, when: total > money(50)}]\nrules:")
    assert call("cancel_pending_order", CANCEL, book).decision == "agent"
    assert call("cancel_pending_order", CANCEL | {"order_id": "#W1000006"}, book).decision == "allow"


@pytest.mark.parametrize(
    ("amount", "decision"),
    [(52, "allow"), (52.0, "allow")]
    + [(each, "deny") for each in (52.001, 51.99, -52, "52", True, None, float("nan"), 1e300, 10**400)],
)
def test_an_amount_must_equal_the_books(amount, decision):
    book = retail_with("reason: text}\n", "reason: text, refund: number}\n    equals: {refund: amount}\n")
    assert call("cancel_pending_order", CANCEL | {"refund": amount}, book).decision == decision


@pytest.mark.parametrize(
    ("reservation", "say", "decision", "claims"),
    [
        ("DEN4RT", {}, "ask", ()),
        ("DEN4RT", {"reason": "health"}, "ask", ("reason",)),
        ("DEN4RT", {"reason": "other"}, "deny", ()),
        ("MIA7DL", {"reason": "health"}, "allow", ()),
    ],
)
def test_what_rests_on_a_claim_is_never_plainly_allowed(reservation, say, decision, claims):
    answer = call("cancel_reservation", {"reservation_id": reservation}, CARRIER, say=say)
    assert (answer.decision, answer.claims) == (decision, claims)


@pytest.mark.parametrize(
    ("changed", "decision"),
    [
        ({}, "allow"),
        ({"nonfree_baggages": 0}, "deny"),
        ({"payment_id": "nadia-certificate"}, "deny"),
        ({"total_baggages": 0, "nonfree_baggages": 0}, "deny"),
        ({"total_baggages": 4, "nonfree_baggages": 0}, "allow"),
        ({"total_baggages": 4, "nonfree_baggages": 0, "payment_id": "omar-mastercard"}, "deny"),
    ],
)
def test_bags_are_charged_as_the_book_says_and_to_the_customers_own_card(changed, decision):
    assert call("update_reservation_baggages", BAGS | changed, CARRIER).decision == decision


@pytest.mark.parametrize(
    ("flights", "cabin", "answers"),
    [
        (OUTWARD + HOME, "business", {"new_cabin": "business"}),
        (["CR210/14", *HOME], "economy", {"journey": "outward", "new_outward": "CR210/14/economy"}),
        ([*OUTWARD, "CR211/18"], "economy", {"journey": "return", "new_return": "CR211/18/economy"}),
        (["CR114/15", "CR332/15", "CR211/18"], "economy", {"journey": "both"}),
    ],
)
def test_a_call_is_the_case_that_its_list_fits(flights, cabin, answers):
    answer = fly(flights, cabin)
    assert answer.decision == "allow"
    assert answers.items() <= answer.basis.say.items()
    inputs = answer.basis.inputs()
    record, at = read_record(CARRIER, inputs.pop("record")), datetime.fromisoformat(inputs.pop("at"))
    assert decide(CARRIER, record=record, at=at, **inputs).as_json() == answer.basis.as_json()


@pytest.mark.parametrize(
    ("flights", "cabin"),
    [
        (OUTWARD + HOME, "economy"),
        (OUTWARD + HOME, "first"),
        (OUTWARD, "business"),
        (["CR210/14"], "economy"),
        (["CR210/14", *HOME], "business"),
        (["CR210/14", *HOME, *HOME], "economy"),
        ([*HOME, "CR210/14"], "economy"),
        (["CR500/21", *HOME], "economy"),
        (["CR210/17", *HOME], "economy"),
        ([*OUTWARD, "CR219/18"], "economy"),
    ],
)
def test_any_other_list_of_flights_is_denied(flights, cabin):
    assert fly(flights, cabin).decision == "deny"


def test_a_list_that_fits_no_case_hears_the_rule_or_what_would_fit():
    assert fly(["CR500/22"], "basic_economy", reservation="MIA1WY").rules == ("FLT-2",)
    assert "CR210/14" in fly(["CR999/14", *HOME]).reason
    assert fly(["CR210/14", *HOME], lookups={}).decision == "agent"
    assert fly(["CR210/14", *HOME], granted=["change_flights"]).decision == "agent"
    assert fly(OUTWARD + HOME, "business", pay="nadia-gift").decision == "deny"


def test_an_act_for_each_item_takes_its_item_from_an_argument():
    shipped = load_book("subscription")
    request = next(name for name, each in shipped.requests.items() if each.act == "service_credit")
    tool = (
        f"{{request: {request}, arguments: {{id: text, month: text}}, record: id, answers: {{item: month}}}}"
    )
    book, now = parse_book(f"{shipped.source}\ntools: {{credit: {tool}}}"), datetime.now(UTC)
    seen = set()
    for fields in samples_of(shipped).readable:
        record = read_record(book, {**fields, "owners": ["account:ada"]})
        for month in [*(row["#key"] for row in record.facts["months"] if isinstance(row, dict)), "never"]:
            answer = authorize(
                book, "credit", {"id": record.reference, "month": month}, record, account="ada", at=now
            )
            assert answer.decision != "allow" or (answer.basis.verdict, answer.basis.say) == (
                "owed",
                {"item": month},
            )
            seen.add((answer.decision, month == "never"))
    assert ("allow", False) in seen
    assert ("allow", True) not in seen
