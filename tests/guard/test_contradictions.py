import json
from functools import cache
from pathlib import Path

import pytest
import yaml

from guard.passage import Passage
from guard.promises.approval import approvals_of
from guard.promises.contradictions import Contradictions
from policy import load_book
from tests.customer import NOW
from tests.manual import ROOT


@cache
def finder(name):
    return Contradictions(load_book(name), NOW)


def passage(written):
    heading, _, text = written.rpartition(" | ")
    return Passage("loss.md", heading or "Help", "", None, text)


def labelled(name, label):
    books = yaml.safe_load((Path(__file__).with_name("passages") / f"{name}.yaml").read_text("utf-8"))
    return [(book, passage(each)) for book, by_label in books.items() for each in by_label[label]]


@pytest.mark.parametrize(
    ("book", "wrong", "right", "shown"),
    [
        (
            "airline",
            "A refund can be claimed within 90 days of travel.",
            "A refund cannot be claimed after travel.",
            "REF-4 refuses a refund when boarded is yes and flown is yes",
        ),
        (
            "airline",
            "Bereavement fares | Fly first. You can claim it once you are back home.",
            "Bereavement fares | You can claim it before you fly.",
            "BRV-2 refuses the bereavement fare",
        ),
        ("shop", "You can return it within 15 days.", "You can return it within 14 days.", "RET-2 refuses"),
        ("shop", "You have 13 days to send it back.", "You have two weeks to send it back.", "RET-1 grants"),
        ("shop", "Na zwrot masz 60 dni.", "Na zwrot masz 14 dni.", "delivered_on is 2026-10-11"),
        ("shop", "You cannot return sale items.", "We do not accept late returns.", "RET-1 grants a return"),
        ("permit", "A permit costs €75.", "From 2027 a permit costs €75.", "at EUR 60.00"),
        ("carrier", "Each extra bag costs $100.", "Two extra bags cost $100.", "at USD 50.00"),
    ],
)
def test_a_contradiction_has_its_rule_and_the_nearest_true_sentence_has_none(book, wrong, right, shown):
    (found,) = finder(book).of(passage(wrong))
    assert shown in found.message
    assert json.dumps(found.example)
    assert finder(book).of(passage(right)) == []


@pytest.mark.parametrize(("days", "rules"), [(29, [("REF-1",)]), (30, []), (31, [("REF-2",)])])
def test_a_refusal_for_another_reason_says_nothing_against_a_window(days, rules):
    starter = finder(str(ROOT / "adapters/cli/starter"))
    assert [each.rules for each in starter.of(passage(f"You can have a refund within {days} days."))] == rules


@pytest.mark.parametrize(("name", "least_found", "most_false"), [("tuned", 120, 0), ("fresh", 28, 2)])
def test_the_manuals_figures_hold(name, least_found, most_false):
    found, false = (
        sum(bool(finder(book).of(each)) for book, each in labelled(name, label))
        for label in ("contradicted", "faithful")
    )
    assert found >= least_found
    assert false <= most_false


def test_the_manuals_figure_for_promises_in_other_words_holds():
    books = yaml.safe_load((Path(__file__).with_name("passages") / "promises.yaml").read_text("utf-8"))
    found = (approvals_of(load_book(name), [*map(passage, each)], []) for name, each in books.items())
    assert sum(each.state == "waiting" for approvals in found for each in approvals) >= 30


def test_a_contradiction_waits_for_approval_whether_or_not_it_is_found():
    books = cache(load_book)
    wrong = [*labelled("tuned", "contradicted"), *labelled("fresh", "contradicted")]
    assert [each.text for book, each in wrong if approvals_of(books(book), [each], [])[0].is_quotable] == []
