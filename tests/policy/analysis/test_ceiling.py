import random
from decimal import Decimal
from itertools import product

import pytest

from adapters.http.situation import decide_line
from adapters.records import RecordFile
from policy import load_book
from policy.analysis.ceiling import prove_ceiling
from policy.analysis.example import Example
from policy.analysis.orders import follow
from tests.books import bars, owes, small
from tests.customer import NOW
from tests.sizes import size

RECORD = {"called": "order", "reference": "O[0-9]+"}
FACTS = {"price": "money", "on": "date", "open": "bool", "n": "int", "items": {"list": {"price": "money"}}}
PROVED = ["no order of grants passes the ceiling"]


def book_of(*rules, ceiling="price", assume=("price >= money(0)",), refund=None, credit=None, **parts):
    acts = {"refund": {"says": "a refund", "pays": "amount"} | (refund or {})}
    acts |= {"credit": {"says": "a credit"} | credit} if credit is not None else {}
    record = RECORD | ({"ceiling": ceiling} if ceiling else {})
    requests = {name: {"act": name} for name in acts}
    return small(
        *rules, record=record, facts=FACTS, assume=list(assume), acts=acts, requests=requests, **parts
    )


def pays(amount, when="true", act="refund"):
    return {"when": when, "obliged": act, "values": {"amount": amount}}


def order_in(book):
    """The steps of the order found, each of which `owed decide` grants."""
    notes = [each for each in prove_ceiling(book, NOW, patience=100).notes if each.kind != "outside_ceiling"]
    if not notes:
        return None
    (note,) = notes
    assert note.kind == "ceiling_passed", note.message
    for step in note.steps:
        assert decide_line(book, RecordFile([]), step.example, None).standing.is_owed
    total = sum(Decimal(step.amount or 0) for step in note.steps)
    assert Decimal(note.steps[-1].total) == total > Decimal(note.ceiling)
    return note.steps


def acts_in(book):
    return [step.act for step in order_in(book) or ()]


@pytest.mark.parametrize(
    ("name", "acts"),
    [
        ("subscription", [{"refund", "service_credit"}]),
        ("carrier", [{"change_cabin", "cancel"}, {"change_flights", "cancel"}]),
    ],
)
def test_a_shipped_book_shows_two_payouts_that_are_each_within_the_ceiling(name, acts):
    book = load_book(name)
    steps, ceiling = order_in(book), Decimal(prove_ceiling(book, NOW).notes[0].ceiling)
    assert (len(steps), {step.act for step in steps} in acts) == (2, True)
    assert all(0 < Decimal(step.amount) <= ceiling for step in steps)


@pytest.mark.parametrize(("name", "limit"), [("airline", ", with no event between them"), ("permit", "")])
def test_a_shipped_book_that_cannot_pass_its_ceiling_is_proved_so(name, limit):
    proof = prove_ceiling(load_book(name), NOW)
    assert (proof.notes, proof.proved) == ([], [PROVED[0] + limit])


def test_one_cent_past_the_ceiling_is_found():
    assert acts_in(book_of(pays("price + money(0.01)"))) == ["refund"]
    assert prove_ceiling(book_of(pays("price")), NOW).proved == PROVED


def test_acts_that_end_each_other_cannot_add_up():
    rules, credit = (pays("price"), pays("price", act="credit")), {"pays": "amount"}
    assert sorted(acts_in(book_of(*rules, credit=credit))) == ["credit", "refund"]
    assert acts_in(book_of(*rules, credit=credit, exclusive=[["refund", "credit"]])) == []


def test_time_passes_between_grants_and_never_runs_back():
    early, late = pays("price", "today <= on"), pays("price", "today > on", "credit")
    assert acts_in(book_of(early, late, credit={"pays": "amount"})) == ["refund", "credit"]
    early = pays("price", "today <= on and granted('credit')")
    assert acts_in(book_of(early, late, credit={"pays": "amount"})) == []


def test_a_repeatable_act_adds_up_unless_what_it_sets_ends_it():
    rule = pays("money(40)", "open")
    assert acts_in(book_of(rule, ceiling="money(100)", refund={"repeatable": True})) == ["refund"] * 3
    book = book_of(rule, ceiling="money(100)", refund={"repeatable": True, "sets": {"open": False}})
    assert prove_ceiling(book, NOW).proved == ["no order of up to 6 grants passes the ceiling"]


def test_the_ceiling_is_that_of_the_record_before_any_grant():
    half = pays("percent(price, 50)", act="credit")
    book = book_of(pays("price"), half, refund={"sets": {"price": "0"}}, credit={"pays": "amount"})
    assert acts_in(book) == ["credit", "refund"]
    assert acts_in(book_of(pays("price"), refund={"sets": {"price": "0"}, "repeatable": True})) == []


def test_an_act_outside_the_ceiling_can_open_the_way():
    credit = {"obliged": "credit"}
    for when, keys in (("granted('credit')", {}), ("n == 7", {"sets": {"n": 7}})):
        book = book_of(pays("price * 2", when), credit | {"when": "n == 0"}, credit=keys)
        assert acts_in(book)[-1] == "refund"
    steps = order_in(book_of(pays("price * 2", "granted('credit')"), credit, credit={}))
    assert [(step.act, step.amount) for step in steps] == [("credit", None), ("refund", "200.00")]


def test_a_charge_makes_room_for_a_payout():
    def book(fee):
        charge = {"obliged": "credit", "values": {"fee": f"money({fee})"}}
        return book_of(pays("price + money(10)", "granted('credit')"), charge, credit={"charges": "fee"})

    assert (acts_in(book(10)), acts_in(book(9.99))) == ([], ["credit", "refund"])


def test_each_item_is_granted_once():
    steps = order_in(book_of(pays("money(30)"), ceiling="money(100)", refund={"per": "items"}))
    assert len({step.item for step in steps}) == len(steps) == 4
    again = ("refund", Example(steps[0].example["record"], {"item": steps[0].item}, (), NOW))
    assert follow(book_of(pays("money(30)"), refund={"per": "items"}), [again, again]) is None
    assume = ["all(i.price >= money(0) for i in items)"]
    book = book_of(
        pays("item.price"), ceiling="sum(i.price for i in items)", refund={"per": "items"}, assume=assume
    )
    assert prove_ceiling(book, NOW).proved == PROVED


def test_shares_of_every_item_are_proved_within_their_sum():
    def book(rate):
        return book_of(
            pays(f"percent(item.price, {rate}) if today > on else prorate(item.price, min(n, 30), 30)"),
            ceiling="sum(i.price for i in items)",
            refund={"per": "items"},
            assume=["n >= 0", "all(i.price >= money(0) for i in items)"],
        )

    assert prove_ceiling(book(80), NOW).proved == PROVED
    assert acts_in(book(101))


def test_an_order_is_found_after_the_calendar_has_run_out():
    book = load_book("subscription")
    assert prove_ceiling(book, NOW.replace(year=2030)).notes[0].kind == "ceiling_passed"


def test_an_answer_out_of_range_pays_nothing():
    def book(most):
        choices = {"count": {"type": "int", "ask": "How many?", "max": most}}
        return book_of(pays("money(10) * count"), ceiling="money(100)", choices=choices)

    assert (acts_in(book(10)), order_in(book(11))[0].example["say"]) == ([], {"count": 11})


def test_a_payout_of_zero_or_less_is_no_step():
    assert acts_in(book_of(pays("percent(price, 50)"), assume=())) == []


def test_an_order_that_needs_a_negative_number_names_the_assumption_that_rules_it_out():
    parts = {"ceiling": "sum(i.price for i in items)", "refund": {"per": "items"}}
    rule = pays("item.price", "n < 100")
    (note,) = prove_ceiling(book_of(rule, assume=(), **parts), NOW, patience=100).notes
    assert note.assume == ("all(each.price >= money(0) for each in items)",)
    assert note.message.endswith(f'add to "assume": {note.assume[0]}')
    assert prove_ceiling(book_of(rule, assume=note.assume, **parts), NOW, patience=100).proved == PROVED


def test_numbers_in_a_map_or_an_inner_list_are_ruled_out_too():
    parts = {
        "record": RECORD | {"ceiling": "sum(sum(p.price for p in i.parts) + i.fees['a'] for i in items)"},
        "facts": {
            "items": {"list": {"parts": {"list": {"price": "money"}}, "fees": {"map": "money", "by": ["a"]}}}
        },
        "acts": {"refund": {"says": "a refund", "per": "items", "pays": "amount"}},
    }
    rule = pays("sum(p.price for p in item.parts)", "len(items) == 1")
    (note,) = prove_ceiling(small(rule, **parts), NOW, patience=100).notes
    assert prove_ceiling(small(rule, assume=list(note.assume), **parts), NOW, patience=100).proved == PROVED


def test_what_the_solver_cannot_settle_is_a_note_and_no_proof():
    facts = {"price": "money"} | dict.fromkeys("abc", "int")
    book = small(
        pays("price * 2", "a*a*a + b*b*b == c*c*c"),
        record=RECORD | {"ceiling": "price"},
        facts=facts,
        assume=["a > 0 and b > 0"],
        acts={"refund": {"says": "a refund", "pays": "amount"}},
    )
    proof = prove_ceiling(book, NOW, patience=0.2)
    assert ([each.kind for each in proof.notes], proof.proved) == (["ceiling_undecided"], [])


@pytest.mark.parametrize(
    ("ceiling", "keys", "rule", "kinds"),
    [
        (None, {"pays": "amount"}, pays("price"), ["no_ceiling"]),
        (None, {}, pays("price"), ["no_ceiling"]),
        (None, {}, owes(values={"count": "n"}), []),
        (None, {}, bars(values={"paid": "price"}), []),
        ("price", {}, owes(), ["unused_ceiling"]),
        ("price", {}, pays("price"), ["unused_ceiling", "outside_ceiling"]),
        ("price", {"pays": "price"}, owes(), []),
    ],
)
def test_money_that_no_ceiling_limits_is_noted(ceiling, keys, rule, kinds):
    record = RECORD | ({"ceiling": ceiling} if ceiling else {})
    book = small(rule, record=record, facts=FACTS, acts={"refund": {"says": "a refund"} | keys})
    assert [each.kind for each in prove_ceiling(book, NOW).notes] == kinds


@pytest.mark.parametrize("seed", range(size(15, 30)))
def test_an_order_is_found_exactly_when_trying_every_order_finds_one(seed):
    rng = random.Random(seed)
    conditions = ["true", "open", "not open", "granted('credit')", "not granted('refund')", "n == 1", "pick"]

    def keys():
        sets = rng.choice([{}, {}, {"open": False}, {"open": "pick"}, {"n": 1}])
        money = rng.choice(["pays", "pays", "charges"])
        return (
            {"says": "it", money: "amount"}
            | ({"sets": sets} if sets else {})
            | rng.choice([{}, {"per": "items"}])
        )

    book = small(
        *(
            pays(f"money({rng.choice([-40, 0, 30, 40, 60])}) + money(10) * n", rng.choice(conditions), act)
            for act in ("refund", "credit")
        ),
        record=RECORD | {"ceiling": "money(70) + money(10) * n"},
        facts=FACTS,
        choices={"pick": {"type": "bool", "ask": "Well?"}},
        assume=["n in [0, 1]", "len(items) == 2"],
        acts={"refund": keys(), "credit": keys()},
        requests={"refund": {"act": "refund"}, "credit": {"act": "credit"}},
        **rng.choice([{}, {}, {"exclusive": [["refund", "credit"]]}]),
    )

    def passes(facts, asked):
        order = follow(book, asked) if asked else None
        if asked and (order is None or order.grants[-1].total > order.ceiling):
            return order is not None
        return any(
            passes(facts, [*asked, (act, Example(facts, {"pick": pick, "item": item}, (), NOW))])
            for act, pick in product(book.acts, (True, False))
            for item in ("12" if book.acts[act].per else "1")
        )

    records = ({"open": is_open, "n": n, "items": [{}, {}]} for is_open, n in product((True, False), (0, 1)))
    assert bool(order_in(book)) == any(passes(facts, []) for facts in records), book.source
