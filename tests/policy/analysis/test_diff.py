from decimal import Decimal

import pytest

from adapters.http.situation import decide_line
from adapters.records import RecordFile
from policy import InputError, load_book
from policy.analysis.diff import compare
from policy.analysis.impact import impacts
from policy.load.book_file import shipped_books
from tests.books import bars, owes, small
from tests.customer import AIRLINE, NOW, SAMPLES, airline_with


def window(days=14, amount="price", **parts):
    rules = owes(f"today <= on + days({days})", values={"amount": amount}), bars(f"today > on + days({days})")
    return small(
        *rules, **{"facts": {"on": "date", "price": "money"}, "assume": ["price > money(0)"]} | parts
    )


def kinds(old, new):
    return [(each.act, each.kind, each.value) for each in compare(old, new, NOW).differences]


@pytest.mark.parametrize("name", shipped_books())
def test_a_book_is_proved_the_same_as_itself(name):
    comparison = compare(load_book(name), load_book(name), NOW)
    assert (comparison.differences, comparison.notes, comparison.unchanged) == (
        [],
        [],
        list(load_book(name).acts),
    )


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (window(15), [("gains", None)]),
        (window(13), [("loses", None)]),
        (window(amount="price - money(0.01)"), [("falls", "amount")]),
        (window(amount="money(20)"), [("rises", "amount"), ("falls", "amount")]),
        (window(amount="percent(price, 100)"), []),
        (window(timezone="America/Toronto"), [("gains", None)]),
        (window(assume=["price > money(5)"]), [("loses", None), ("differs", None)]),
    ],
)
def test_who_gains_and_who_loses(new, expected):
    assert kinds(window(), new) == [("refund", *each) for each in expected]


def test_an_example_shows_its_difference_under_both_books():
    old, new = window(), window(13)
    (loss,) = compare(old, new, NOW).differences
    assert [decide_line(book, RecordFile([]), loss.example, None).verdict for book in (old, new)] == [
        "owed",
        "refused",
    ]
    assert loss.message.endswith(": owed (R1, amount 100.00) becomes refused (R2)")


def test_a_new_act_is_a_gain_and_a_removed_one_a_loss():
    acts = {"refund": {"says": "a refund"}, "gift": {"says": "a gift"}}
    old, new = small(owes()), small(owes(), {"obliged": "gift"}, acts=acts)
    assert (kinds(old, new), kinds(new, old)) == ([("gift", "gains", None)], [("gift", "loses", None)])


def test_a_change_that_moves_no_act_is_noted():
    new = airline_with("whatever your fare.", "on any fare.")
    assert compare(AIRLINE, new, NOW).notes == ["rules reworded: REF-3"]


def test_books_that_no_record_fits_both_of_are_refused():
    with pytest.raises(InputError, match='"on" has another type in each book'):
        compare(window(), small(owes(), facts={"on": "bool"}), NOW)


def test_records_affected_and_money_are_counted():
    new = airline_with(
        "    when: cancelled_by_airline\n    obliged: refund\n    values: {amount: price}",
        "    when: cancelled_by_airline\n    obliged: refund\n    values: {amount: price + money(25)}",
    )
    by_act, affected = impacts(AIRLINE, new, SAMPLES.by_reference.values(), NOW)
    assert (affected, by_act["refund"].records, by_act["refund"].money) == (
        1,
        {"differs": 1},
        {"amount": Decimal(25)},
    )


def test_a_record_counts_if_any_answer_would_move_it():
    new = airline_with(
        "    when: still_ahead\n    if: bereavement",
        "    when: still_ahead\n    if: bereavement and price > money(300)",
    )
    by_act, affected = impacts(AIRLINE, new, SAMPLES.by_reference.values(), NOW)
    assert (affected, by_act["bereavement_fare"].records) == (1, {"loses": 1})


def paying(ceiling="price", **keys):
    return small(
        owes(values={"amount": "price", "fee": "money(5)"}),
        record={"called": "order", "reference": "O[0-9]+"} | ({"ceiling": ceiling} if ceiling else {}),
        facts={"price": "money", "paid": "money", "open": "bool"},
        choices={"keep": {"type": "bool", "ask": "Keep it?"}},
        acts={
            "refund": {"says": "a refund"}
            | {key: each for key, each in ({"pays": "amount"} | keys).items() if each}
        },
    )


@pytest.mark.parametrize(
    ("new", "value", "ending", "note"),
    [
        (
            paying("price * 2"),
            "ceiling",
            "100.00 becomes a ceiling of 200.00",
            "ceiling changed: price becomes price * 2",
        ),
        (paying(None), "ceiling", "100.00 becomes no ceiling", "ceiling changed: price becomes none"),
        (paying(pays="fee"), "payout", "100.00 becomes a payout of 5.00", "pays changed: refund"),
        (paying(pays=None), "payout", "becomes standing outside the ceiling", "pays changed: refund"),
        (paying(charges="fee"), "payout", "100.00 becomes a payout of 95.00", "charges changed: refund"),
        (paying(sets={"open": False}), "sets", "nothing becomes setting open to no", "sets changed: refund"),
    ],
)
def test_a_changed_money_key_is_a_difference_with_an_example(new, value, ending, note):
    comparison = compare(paying(), new, NOW)
    (found,) = comparison.differences
    assert (found.kind, found.value, comparison.unchanged, comparison.notes) == ("differs", value, [], [note])
    assert found.message.endswith(ending)
    assert impacts(paying(), new, [{"price": 100}], NOW)[0]["refund"].records == {"differs": 1}


def test_a_ceiling_that_is_only_written_otherwise_is_just_noted():
    comparison = compare(paying(), paying("percent(price, 100)"), NOW)
    assert (comparison.differences, len(comparison.notes)) == ([], 1)


def test_a_ceiling_or_a_payout_may_read_a_fact_that_no_rule_does():
    assert kinds(paying(), paying("paid")) == [("refund", "differs", "ceiling")]
    old, new = (
        small(owes(), facts={"a": "money", "b": "money"}, acts={"refund": {"says": "it", "pays": name}})
        for name in "ab"
    )
    assert kinds(old, new) == [("refund", "differs", "payout")]
    assert impacts(old, new, [{"a": 1}], NOW)[1] == 1


def test_an_answer_that_is_set_differs_from_a_constant_where_it_is_another():
    (found,) = compare(paying(sets={"open": False}), paying(sets={"open": "keep"}), NOW).differences
    assert found.message.endswith("keep is yes: setting open to no becomes setting open to yes")
