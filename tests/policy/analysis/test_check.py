import pytest

from adapters.http.situation import decide_line
from adapters.records import RecordFile, samples_of
from policy import load_book
from policy.analysis.check import prove
from policy.analysis.numbers import stray_numbers
from policy.book_tests import run_book_tests
from policy.load.book_file import shipped_books
from tests.books import bars, owes, small
from tests.customer import NOW, airline_with

FACTS = {"price": "money", "on": "date", "at": "datetime", "n": "int", "rate": "decimal", "used": "bool"}
FACTS |= {"items": {"list": {"price": "money"}}}
CALENDAR = {"holidays": ["2026-12-25", "2027-01-01"], "until": "2027-12-31"}


def findings(*rules, **parts):
    book = small(*rules, facts=FACTS, calendar=CALENDAR, **parts)
    return book, prove(book, NOW).findings


@pytest.mark.parametrize("name", shipped_books())
def test_a_shipped_book_is_sound_and_its_tests_reach_every_rule(name):
    book = load_book(name)
    results = run_book_tests(book, samples_of(book))
    assert (prove(book, NOW).findings, results.failures, book.warnings, list(stray_numbers(book))) == (
        [],
        [],
        (),
        [],
    )
    assert results.reached == {*book.rules, *book.statements.values()}


@pytest.mark.parametrize(
    ("owed", "barred", "kinds"),
    [
        ("price <= money(100)", "price >= money(100)", ["conflict"]),
        ("price <= money(100)", "price >= money(100.01)", []),
        ("price <= money(100)", "price > money(100.01)", ["gap"]),
        ("rate <= 100", "rate >= 100.01", ["gap"]),
        ("percent(price, 10) <= money(1)", "price >= money(10.05)", []),
        ("percent(price, 10) <= money(1)", "price >= money(10.04)", ["conflict"]),
        ("now - at <= hours(24)", "now - at >= hours(24)", ["conflict"]),
        ("now - at < hours(24)", "now - at > hours(24)", ["gap"]),
        ("now - at < hours(24)", "now >= at + days(1)", []),
        ("today <= date(at)", "today > date(at)", []),
        ("now <= at", "today > date(at)", ["gap"]),
        # Only a day on which the clocks go back has more than 24 hours.
        ("today <= date(at)", "now >= at + hours(24) or today > date(at)", ["conflict"]),
        ("today <= add_months(on, 1)", "today > on + days(31)", ["gap"]),
        ("today <= add_months(on, 1)", "today > on + days(28)", ["conflict"]),
        ("today <= add_months(on, 1)", "today > on + days(29)", ["conflict", "gap"]),
        ("today <= add_months(on, n)", "today > add_months(on, n)", []),
        ("today <= add_business_days(on, 5)", "today > on + days(7)", ["conflict", "gap"]),
        ("any(i.price > money(5) for i in items)", "all(i.price < money(5) for i in items)", ["gap"]),
        ("len(items) < 9", "len(items) > 9", ["gap"]),
        ("not granted('refund')", "used", ["conflict", "gap"]),
    ],
)
def test_what_holds_for_one_cent_or_one_second_is_found_and_the_evaluator_agrees(owed, barred, kinds):
    book, found = findings(owes(owed), bars(barred))
    assert [each.kind for each in found] == kinds
    verdicts = [decide_line(book, RecordFile([]), each.example, None).verdict for each in found]
    assert verdicts == [{"conflict": "agent", "gap": "not_covered"}[kind] for kind in kinds]


def test_a_conflict_is_told_with_only_what_it_needs():
    (found,) = prove(
        airline_with('"refundable" and not flown and not missed', '"refundable" and not flown'), NOW
    ).findings[:1]
    assert found.rules == ("REF-1", "REF-5")
    assert (
        found.message == "REF-1 obliges refund and REF-5 forbids it when fare is refundable and missed is yes"
    )


def test_two_amounts_conflict_only_where_they_differ():
    full = owes(values={"amount": "price"})
    assert findings(full, owes("price <= money(50)", values={"amount": "min(price, money(50))"}))[1] == []
    _, (found,) = findings(full, owes("price <= money(50.01)", values={"amount": "min(price, money(50))"}))
    assert "two values of amount (50.01 and 50.00)" in found.message


def test_an_override_or_an_assumption_settles_a_conflict():
    assert findings(owes(), bars("used", overrides="R1"))[1] == []
    assert findings(owes("n >= 0"), bars("n < 0 or used"), assume=["n < 0 or not used"])[1] == []


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (owes("n > 3 and n < 4"), "R2 can never apply"),
        (owes("n < 0"), "R2 can never apply"),
        (bars("used"), "R2 is overridden wherever it holds: by R1"),
        ({"if": "n >= 0", "notice": "refund", "otherwise": {"notice": "refund", "text": "No."}}, None),
    ],
)
def test_a_dead_rule_is_named(rule, reason):
    overrides = {"overrides": "R2"} if "forbidden" in rule else {}
    _, (found,) = findings(owes(**overrides), rule, assume=["n >= 0"])
    assert (found.kind, found.rules) == ("dead_rule", ("R2",))
    assert found.message.startswith(reason or 'the "otherwise" of R2 can never apply')


def test_a_rule_for_lists_past_the_bound_is_not_called_dead():
    book = small(owes("len(items) <= 100"), bars("len(items) > 100"), facts=FACTS)
    proof = prove(book, NOW)
    assert (proof.findings, proof.bounds[0]) == ([], "the proofs hold for up to 25 entries in items")
    assert proof.bounds[1].startswith("R2 applies to no list that short")


def test_an_event_that_breaks_an_assumption_is_found_with_its_plan():
    book = airline_with("sets: {boarded: false, missed: true}", "sets: {missed: true}")
    (found,) = prove(book, NOW).findings
    assert (found.kind, found.example["plan"], found.example["record"]["boarded"]) == (
        "broken_assumption",
        ["miss"],
        True,
    )
    assert decide_line(book, RecordFile([]), found.example, None).standing.doubt == "assumption"


def test_assumptions_that_nothing_meets_prove_nothing():
    assert [each.kind for each in findings(owes(), assume=["n > 1", "n < 1"])[1]] == ["broken_assumption"]


def test_what_the_solver_cannot_settle_is_not_reported_as_proved():
    facts = dict.fromkeys("abc", "int")
    book = small(owes(), bars("a*a*a + b*b*b == c*c*c"), facts=facts, assume=["a > 0 and b > 0"])
    assert {each.kind for each in prove(book, NOW, patience=0.3).findings} == {"undecided"}


@pytest.mark.parametrize(
    ("text", "stray"),
    [
        ("Within 14 days, for 1,500.00 or 12.5%.", []),
        ("Within fourteen days of the 2nd.", ["2"]),
        ("Within 30 days, see REF-9.", ["30"]),
        ("A thirty-day window, for 100%.", ["thirty", "100"]),
    ],
)
def test_a_number_that_the_rule_does_not_use_is_noticed(text, stray):
    rule = owes(
        "today <= on + days(14) and price < money(1500)", values={"x": "percent(price, 12.5)"}, text=text
    )
    assert [number for _, number in stray_numbers(small(rule, facts=FACTS))] == stray
