"""`ceiling`, `pays`, `charges`, `sets`, and the range of a number."""

from decimal import Decimal

import pytest

from policy import BookError, read_record
from policy.evaluate.payouts import UNKNOWN, ceiling_of, is_empty_payout, paid_out
from tests.books import ask, bars, owes, small

FACTS = {
    "price": "money",
    "count": "int",
    "size": {"one_of": ["s", "m"]},
    "lines": {"list": {"fee": "money"}},
}
CHOICES = {
    "wanted": {"one_of": ["s", "m"], "ask": "Which?"},
    "huge": {"one_of": ["s", "xl"], "ask": "Which?"},
    "n": {"type": "int", "ask": "How many?"},
}
PRICED = owes(values={"amount": "price", "fee": "money(5)", "parts": "count"})


def book(*rules, ceiling="price", choices=CHOICES, **keys):
    record = {"called": "order", "reference": "O[0-9]+", "ceiling": ceiling}
    acts = {"refund": {"says": "a refund", **keys}}
    return small(*rules or [PRICED], record=record, facts=FACTS, choices=choices, acts=acts)


@pytest.mark.parametrize(
    ("keys", "mistake"),
    [
        ({"ceiling": "count"}, '"ceiling" needs money, not a whole number'),
        ({"ceiling": "prise"}, 'did you mean "price"'),
        ({"ceiling": "price * n"}, 'only the facts of the record, and not "n"'),
        ({"ceiling": 'price if granted("refund") else money(0)'}, 'and not "granted"'),
        ({"ceiling": 'price if today < date("2027-01-01") else money(0)'}, 'and not "today"'),
        ({"pays": "amont"}, 'did you mean "amount"'),
        ({"pays": "price"}, 'unknown value "price"'),
        ({"pays": "parts"}, '"pays", in R1, needs money'),
        ({"charges": "charge"}, 'unknown value "charge"'),
        ({"pays": "fee", "charges": "fee"}, "both paid and charged"),
        ({"sets": {"sise": "s"}}, 'did you mean "size"'),
        ({"sets": {"size": "l"}}, "takes a constant, or the name of a claim or choice"),
        ({"sets": {"size": "n"}}, '"n" is a whole number'),
        ({"sets": {"size": "huge"}}, '"huge" can be "xl", and "size" cannot'),
        ({"sets": {"lines": "1"}}, "only a single value can be set"),
        ({"choices": {"n": {"type": "bool", "ask": "So?", "min": 1}}}, "only for a number, money or text"),
        ({"choices": {"n": {"type": "int", "ask": "So?", "max": -1}}}, "no answer would fit"),
    ],
)
def test_a_mistake_in_a_money_key_is_named_with_its_line(keys, mistake):
    with pytest.raises(BookError, match=r"^book\.yaml:\d+: ") as error:
        book(**keys)
    assert mistake in str(error.value)


def test_every_rule_that_obliges_an_act_must_give_what_it_pays():
    with pytest.raises(BookError, match='R2 obliges this act and gives no "amount"'):
        book(owes("count > 0", values={"amount": "price"}), owes("count <= 0"), pays="amount")
    assert book(owes("count > 0", values={"amount": "price"}), bars("count <= 0"), pays="amount")


@pytest.mark.parametrize(
    ("keys", "paid"),
    [
        ({}, None),
        ({"pays": "amount"}, 40),
        ({"charges": "fee"}, -5),
        ({"pays": "amount", "charges": "fee"}, 35),
    ],
)
def test_an_act_pays_out_what_it_pays_less_what_it_charges(keys, paid):
    made, sums = book(**keys), {"amount": Decimal(40), "fee": Decimal(5)}
    assert paid_out(made, made.acts["refund"], sums, read_record(made, {})) == paid


@pytest.mark.parametrize(("facts", "ceiling", "paid"), [({"price": "40"}, 40, 40), ({}, None, UNKNOWN)])
def test_an_act_whose_rules_state_no_amount_can_pay_a_fact(facts, ceiling, paid):
    made = book(owes(), pays="price")
    record = read_record(made, facts)
    assert (ceiling_of(made, record), paid_out(made, made.acts["refund"], {}, record)) == (ceiling, paid)
    assert ask(made, facts).values == {}


@pytest.mark.parametrize(
    ("keys", "sums", "is_empty"),
    [
        ({}, {"amount": 0}, True),
        ({}, {"amount": Decimal("0.01"), "fee": -1}, False),
        ({"pays": "fee"}, {"fee": -1}, True),
        ({"charges": "amount"}, {"amount": -1}, False),
    ],
)
def test_a_payout_must_be_above_zero_and_a_charge_need_not(keys, sums, is_empty):
    assert is_empty_payout(book(**keys).acts["refund"], sums) is is_empty


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ({}, "-1", "ask"),
        ({}, "0", "owed"),
        ({"type": "number"}, "-1", "ask"),
        ({"type": "money"}, "-0.01", "ask"),
        ({"min": -1}, "-1", "owed"),
        ({"min": 2}, "1", "ask"),
        ({"max": 10}, "10", "owed"),
        ({"max": 10}, "11", "ask"),
    ],
)
def test_a_number_outside_its_range_is_asked_for_again(question, answer, verdict):
    made = book(owes(values={"picked": "n"}), choices={"n": CHOICES["n"] | question})
    assert ask(made, {}, say={"n": answer}).verdict == verdict


def test_a_rule_that_refuses_a_negative_number_still_gives_its_reason():
    assert ask(book(owes("n >= 0"), bars("n < 0")), {}, say={"n": "-1"}).rules == ("R2",)


def priced_later(*notices, **keys):
    priced = {"notice": "refund", "when": "n > 0", "values": {"fee": "money(5) * n"}}
    rules = [owes(), *(priced | each for each in notices or [{}])]
    return book(*rules, **{"charges": "fee", "takes": ["n"]} | keys)


def test_a_notice_prices_what_an_act_takes_and_changes_no_verdict():
    open_, picked = (ask(priced_later(), {"price": 9}, say=say) for say in ({}, {"n": 2}))
    assert (open_.verdict, open_.values) == ("owed", {})
    assert (picked.verdict, picked.values["fee"].amount) == ("owed", 10)


@pytest.mark.parametrize(
    ("notices", "keys", "mistake"),
    [
        ([{}], {"takes": []}, 'unknown value "fee"'),
        ([{}, {"when": "n > 1"}], {}, 'the notices R2 and R3 both give "fee"'),
        ([{"values": {"fee": "n"}}], {}, "needs money"),
    ],
)
def test_only_one_notice_prices_an_act_and_only_one_that_takes_something(notices, keys, mistake):
    with pytest.raises(BookError, match=mistake):
        priced_later(*notices, **keys)
