import json
from pathlib import Path

import pytest

from policy import load_book

LOSS = """## Before you travel
You can have the bereavement fare if you ask before you fly.

## After you travel
A refund can be claimed within 90 days of travel.

## Contact
Write to us.
"""


@pytest.fixture(autouse=True)
def book():
    Path("air/articles").mkdir(parents=True)
    Path("air/book.yaml").write_text(load_book("airline").source, "utf-8")
    Path("air/articles/loss.md").write_text(LOSS, "utf-8")


def edit(file, old, new):
    Path(file).write_text(Path(file).read_text("utf-8").replace(old, new), "utf-8")


def states(owed):
    return [each["state"] for each in owed("articles", "air", "--all", "--json").lines[0]["passages"]]


def test_check_marks_a_contradiction_with_a_case_that_decide_confirms_and_fails_nothing(owed):
    before, after = owed("check", "air", "--json").lines[0]["passages"]
    assert (before["state"], before["acts"], before["contradictions"]) == (
        "waiting",
        ["bereavement_fare"],
        [],
    )
    (found,) = after["contradictions"]
    (decision,) = owed("decide", "air", "--batch", "-", "--json", stdin=json.dumps(found["example"])).lines
    assert (decision["verdict"], found["rules"]) == ("refused", ["REF-4"])


def test_a_contradicted_passage_is_approved_only_with_the_flag_and_check_keeps_saying_so(owed):
    assert "REF-4 refuses a refund" in owed("articles", "approve", "air", "loss.md", status=1).stderr
    assert states(owed) == ["approved", "waiting", "plain"]
    owed("articles", "air", "approve", "loss.md#after you travel", "--anyway", "--as", "Ana")
    report = owed("check", "air").stdout
    assert "approved by Ana on" in report
    assert "approved though it contradicts REF-4" in report

    edit("air/approvals.yaml", "  despite:\n  - REF-4\n", "")
    assert 'contradiction: loss.md says "A refund can' in owed("check", "air", status=1).stdout


def test_a_lapse_names_its_cause_and_a_new_approval_takes_the_old_ones_place(owed):
    owed("articles", "approve", "air", "air/articles/loss.md#Before you travel")
    edit("air/book.yaml", "when: flown or missed or", "when: flown or")
    assert "a rule on bereavement_fare has changed" in owed("articles", "air").stdout
    edit("air/articles/loss.md", "if you ask", "if you call")
    listed = owed("articles", "air").stdout
    assert "the passage has changed" in listed
    owed("articles", "approve", "air", listed.split()[0])
    assert Path("air/approvals.yaml").read_text("utf-8").count("- file:") == 1


def test_approving_a_file_undoes_no_rejection(owed):
    owed("articles", "reject", "air", "loss.md#After you travel", "loss.md#Contact")
    owed("articles", "approve", "air", "loss.md", "--anyway")
    assert states(owed) == ["approved", "rejected", "rejected"]


def test_a_wrong_name_and_a_broken_file_are_named_and_nothing_is_written(owed):
    assert 'did you mean "loss.md"' in owed("articles", "show", "air", "los.md", status=2).stderr
    Path("air/approvals.yaml").write_text("<<<<<<< HEAD\n", "utf-8")
    for command in (["check", "air"], ["articles", "approve", "air", "loss.md"]):
        assert "approvals.yaml:1: a merge is unfinished" in owed(*command, status=2).stderr
    assert Path("air/approvals.yaml").read_text("utf-8") == "<<<<<<< HEAD\n"
