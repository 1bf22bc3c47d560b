"""An answer outside `min` and `max` is asked for again, unless a rule refuses it."""

import pytest

from adapters.http.situation import decide_line
from adapters.records import RecordFile
from policy.analysis.check import prove
from policy.analysis.diff import compare
from policy.analysis.edges import edges
from policy.analysis.impact import impacts
from tests.books import bars, owes, small
from tests.customer import NOW


def counting(*rules, section="choices", **limits):
    return small(*rules, **{section: {"count": {"type": "int", "ask": "How many?"} | limits}})


@pytest.mark.parametrize(
    ("rules", "clean", "faulty", "kind"),
    [
        ([owes("count >= 0")], {}, {"min": -1}, "gap"),
        ([owes("count >= 0")], {"section": "claims", "min": 0}, {"section": "claims"}, "gap"),
        ([owes("count <= 5")], {"max": 5}, {"max": 6}, "gap"),
        ([owes(), bars("count > 5")], {"max": 5}, {"max": 6}, "conflict"),
    ],
)
def test_only_an_answer_in_range_can_be_a_gap_or_a_conflict(rules, clean, faulty, kind):
    assert prove(counting(*rules, **clean), NOW).findings == []
    assert [each.kind for each in prove(counting(*rules, **faulty), NOW).findings] == [kind]


def test_a_rule_that_refuses_a_negative_number_is_alive():
    proof = prove(counting(owes("count >= 0"), bars("count < 0")), NOW)
    assert (proof.findings, proof.warnings) == ([], [])


def test_any_other_rule_for_answers_out_of_range_gets_a_warning_and_no_finding():
    proof = prove(counting(owes("count >= 0"), {"when": "count < 0", "refer": "refund"}), NOW)
    assert (proof.findings, len(proof.warnings)) == ([], 1)
    assert 'R2 holds only for an answer outside "min" and "max"' in proof.warnings[0]


def test_a_narrower_range_is_a_loss_and_a_wider_one_a_gain():
    old, new = (counting(owes("count > -9"), max=most) for most in (6, 5))
    comparison = compare(old, new, NOW)
    (loss,) = comparison.differences
    assert (
        loss.message
        == "when the customer says that count is 6: owed (R1) becomes ask (count is out of range)"
    )
    assert [decide_line(book, RecordFile([]), loss.example, None).verdict for book in (old, new)] == [
        "owed",
        "ask",
    ]
    assert (loss.kind, comparison.notes) == ("loses", ["max changed: count"])
    assert [each.kind for each in compare(new, old, NOW).differences] == ["gains"]
    assert impacts(old, new, [{}], NOW)[0]["refund"].records == {"loses": 1, "unanswered": 1}
    assert impacts(old, old, [{}], NOW)[0]["refund"].records == {"unanswered": 1}


def test_a_range_that_cuts_off_only_what_is_refused_is_just_noted():
    rules = owes("count >= 0"), bars("count < 0")
    comparison = compare(counting(*rules), counting(*rules, min=-5), NOW)
    assert (comparison.differences, comparison.notes) == ([], ["min changed: count"])


def test_rules_that_differ_only_out_of_range_are_the_same():
    old, new = owes(values={"n": "min(count, 5)"}), owes(values={"n": "count"})
    assert compare(counting(old, max=5), counting(new, max=5), NOW).differences == []
    assert compare(counting(old, max=6), counting(new, max=6), NOW).differences


def test_the_edge_of_a_range_is_no_edge_of_a_rule():
    found = edges(counting(owes("count <= 5"), bars("count > 5"), min=3), NOW)
    sides = {side.say["count"] for edge in found if edge.moved == "count" for side in edge[3:]}
    assert sides == {"5", "6"}
