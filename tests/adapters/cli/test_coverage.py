"""`owed check` on a book that quotes its policy, and what works on a draft."""

from tests.bikes import BOOK, POLICY, edited, saved


def test_check_fails_once_a_quoted_source_has_changed(owed):
    assert owed("check", saved(), "--json").lines[0]["findings"] == []
    found = owed("check", saved(policy=edited(POLICY, "3 days", "2 days")), status=1).stdout
    assert "changed source: bikes/book.yaml:19: DEP-1 quotes" in found


def test_coverage_is_part_of_the_json(owed):
    sentences = owed("check", saved(), "--coverage", "bikes/policy.md", "--json").lines[0]["coverage"][
        "sentences"
    ]
    assert (sentences[3]["status"], sentences[3]["rules"]) == ("enforced", ["DEP-2"])


def test_a_draft_is_checked_chatted_with_and_replayed(owed):
    folder = saved(book=f"draft: yes\n{BOOK}")
    assert "it is a draft" in owed("check", folder).stdout
    chat = owed("chat", folder, "--save", "bikes/transcripts/a.yaml", stdin="How long does it take?\n")
    assert "5 working days" in chat.stdout
    assert "1 passed" in owed("replay", folder).stdout
