import pytest

from policy import load_book, parse_book
from policy.analysis.numbers import stray_numbers


def strays(name, old, new):
    source = load_book(name).source
    assert old in source
    return [(rule.id, number) for rule, number in stray_numbers(parse_book(source.replace(old, new)))]


@pytest.mark.parametrize(
    ("name", "text", "stray"),
    [
        ("shop", "Call 555 0199 from 9 to 5, 7 days a week.", []),
        ("shop", "Delivery takes 3 to 5 days and costs PLN 12. Your order ships in 24 hours.", []),
        ("shop", "Send a return to 12 Mill Road. A refund takes 5 days.", []),
        ("shop", "You can return it within 14 days.", []),
        ("shop", "You can return it within 30 days.", ["30"]),
        ("permit", "The office is at 4 Main Street, and a copy costs EUR 2.", []),
        ("permit", "A permit costs €50.", ["50"]),
        ("retail", "A refund takes 10 business days.", ["10"]),
    ],
)
def test_a_statements_number_is_noticed_only_where_the_book_has_another(name, text, stray):
    words = f'"{text}"' if name != "shop" else f'{{en: "{text}", pl: Tak.}}'
    found = strays(name, "statements:\n", f"statements:\n  - {{id: FAQ-1, text: {words}}}\n")
    assert found == [("FAQ-1", each) for each in stray]


def test_the_statements_that_a_changed_rule_has_left_behind_are_noticed():
    assert {("WINDOW", "14"), ("NO-EXCEPTIONS", "14")} <= {*strays("shop", "days(14)", "days(30)")}


@pytest.mark.parametrize("name", ["airline", "carrier", "permit", "retail", "shop", "subscription"])
def test_a_shipped_book_has_none(name):
    assert list(stray_numbers(load_book(name))) == []
