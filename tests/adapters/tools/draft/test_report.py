"""What counts as enforced, and the questions that code asks."""

import pytest

from adapters.tools.draft.prose import read_prose
from adapters.tools.draft.report import Report
from policy import load_book, parse_book
from tests.bikes import BOOK, POLICY, edited, saved

QUOTE = "bring the bike back within 3 days of pick-up"


def report(book=BOOK, policy=POLICY):
    return Report(parse_book(book), read_prose(saved(book, policy) / "policy.md"))


def statuses(**files):
    return [(each["status"], *each["rules"]) for each in report(**files).as_json()["sentences"]]


def questions(**files):
    return [each["question"] for each in report(**files).as_json()["questions"]]


def test_each_sentence_is_enforced_told_or_left_out():
    assert statuses() == [
        ("left_out",),
        ("enforced", "DEP-1"),
        ("enforced", "DEP-1"),
        ("enforced", "DEP-2"),
        ("told", "PAY-1"),
    ]
    assert report().summary == "policy.md: 5 sentences, 3 enforced, 1 told, 1 left out"


def test_a_notice_tells_and_enforces_nothing():
    book = edited(BOOK, "overrides: [DEP-1]\n    forbidden: refund", "notice: refund")
    assert statuses(book=book)[3] == ("told", "DEP-2")


@pytest.mark.parametrize(
    ("old", "new", "place", "why"),
    [
        ("days(3)", "days(30)", 1, "no rule on its act uses 3 days"),
        (QUOTE, "deposit", 1, "several sentences"),
        (QUOTE, "Bike hire", 1, "a heading"),
        (QUOTE, '"' + " ".join(POLICY.replace("#", "").split()) + '"', 1, "runs over 5 sentences"),
        ("  refund: {act: refund, examples: [I want my deposit back.]}\n", "", 1, "no request leads to it"),
        ("  timing: {tell: PAY-1, examples: [How long does it take?]}\n", "", 4, "no request leads to it"),
    ],
)
def test_a_quote_alone_does_not_cover_a_sentence(old, new, place, why):
    book = edited(BOOK, old, new)
    assert statuses(book=book)[place] == ("left_out",)
    assert why in report(book).as_text().partition("Quotes that do not count")[2]


@pytest.mark.parametrize(
    ("stated", "used", "status"),
    [
        ("two weeks", "days(14)", "enforced"),
        ("two weeks", "days(21)", "left_out"),
        ("forty-eight hours", "days(2)", "enforced"),
        ("thirty (30) days", "days(3)", "left_out"),
        ("1,000 days", "days(1000)", "enforced"),
    ],
)
def test_a_period_may_be_used_in_another_unit(stated, used, status):
    book = edited(edited(BOOK, QUOTE, f'"within {stated}"'), "days(3)", used)
    assert statuses(book=book, policy=edited(POLICY, "3 days", stated))[1][0] == status


def test_an_open_edge_is_asked_about_with_the_side_that_the_rule_takes():
    assert "Is day 3 inside? DEP-1 takes it in." in questions()
    assert "Is day 3 inside? DEP-1 leaves it out." in questions(book=edited(BOOK, "today <=", "today <"))
    settled = ("within 3 days", "within 3 days inclusive")
    assert not any(
        "inside" in each for each in questions(book=BOOK.replace(*settled), policy=POLICY.replace(*settled))
    )


@pytest.mark.parametrize(
    ("sentence", "question"),
    [
        ("Locks are replaced within 9 days.", "From when do the 9 days run?"),
        ("Hires over €200 get a lock.", "On which side is exactly €200?"),
        ("Reasonable wear is free.", 'Who decides what "reasonable" allows?'),
    ],
)
def test_code_asks_what_a_sentence_leaves_open(sentence, question):
    assert not any(each.startswith(question) for each in questions())
    assert any(each.startswith(question) for each in questions(policy=f"{POLICY}\n{sentence}"))


def test_days_of_two_kinds_are_asked_about():
    question = "Some periods are in working days. Are the others in calendar days?"
    assert question in questions()
    assert question not in questions(policy=edited(POLICY, "working ", ""))


def test_a_sum_that_stands_beside_the_quote_and_is_not_used_is_asked_about():
    policy = edited(POLICY, "your deposit if", "your deposit, less €5, if")
    assert "Does €5 decide anything? It is not used by DEP-1." in questions(policy=policy)


def test_a_book_with_no_sources_covers_nothing_and_is_asked_for_them():
    text = Report(load_book("shop"), read_prose(saved() / "policy.md")).as_text()
    assert "0 enforced, 0 told, 5 left out" in text
    assert "[left out, and seems to decide] We return your deposit" in text
    assert "Which sentence is behind RET-1, RET-2?" in text
