"""`owed init`, `check` and `diff`."""

import json
import shutil
from pathlib import Path


def edit(path, old, new):
    assert old in Path(path).read_text()
    Path(path).write_text(Path(path).read_text().replace(old, new))


def test_a_new_book_passes_check_and_chats_at_once(owed):
    owed("init", "my shop: $name")
    (report,) = owed("check", "my shop: $name", "--json").lines
    assert (report["findings"], report["warnings"], report["tests"]) == ([], [], {"passed": 3, "failed": 0})
    out = owed("chat", "my shop: $name", "--json", stdin="refund ORD-1001\nyes\nORD-1002").lines
    assert [line["verdict"] for line in out] == ["ask", "owed_if", "refused"]


def test_init_overwrites_nothing(owed):
    Path("records.json").write_text("mine")
    assert "already has records.json" in owed("init", ".", status=2).stderr
    assert ([path.name for path in Path().iterdir()], Path("records.json").read_text()) == (
        ["records.json"],
        "mine",
    )


def test_a_findings_example_can_be_given_to_decide(owed):
    owed("init", "new")
    edit("new/book.yaml", "today > delivered_on + days(30)", "today >= delivered_on + days(30)")
    (report,) = owed("check", "new", "--json", status=1).lines
    conflict = report["findings"][0]
    assert (conflict["kind"], conflict["rules"]) == ("conflict", ["REF-1", "REF-2"])
    assert "no act is in conflict" not in report["proved"]
    assert (
        owed("decide", "new", "--batch", "-", stdin=json.dumps(conflict["example"])).lines[0]["doubt"]
        == "conflict"
    )


def test_a_failed_test_exits_1_and_a_warning_or_a_bound_does_not(owed):
    owed("init", "new")
    edit("new/book.yaml", "Within 30 days of", "Within 60 days of")
    assert "states 60, which its rule does not use" in owed("check", "new").stdout
    edit("new/tests.yaml", "amount: 49.90", "amount: 50")
    assert "expected amount = 50, got 49.90" in owed("check", "new", status=1).stdout
    assert "bound: the proofs hold for up to 5 entries in segments" in owed("check", "carrier").stdout


def test_diff_tells_who_loses_and_counts_records_and_money(owed):
    owed("init", "old")
    shutil.copytree("old", "new")
    assert owed("diff", "old", "new").stdout == "proved: no change for refund\n"
    edit("new/book.yaml", "days(30)", "days(2)")
    lines = owed("diff", "old", "new", "--records", "old/records.json", status=1).stdout.splitlines()
    assert lines[1].startswith("  loses, for example when price is 100.00")
    assert lines[-2].startswith("1 of 2 records are affected")
    assert lines[-1] == "  refund: 1 losing; amount changes by -49.90 USD in all"


def test_check_warns_of_a_saved_reply_that_promises_outright(owed):
    owed("init", "new")
    added = """replies:
  sure: I will refund {record} in full.
  gift: Here is a voucher for your trouble.
  maybe: If the item is unused, you can have a refund.
  sorry: I am sorry, I cannot refund {record}.
"""
    edit("new/book.yaml", "replies:\n", added)
    line = Path("new/book.yaml").read_text().splitlines().index("replies:") + 2
    sure, gift = owed("check", "new", "--json").lines[0]["warnings"]
    assert f'book.yaml:{line}: the saved reply "sure" promises a refund outright' in sure
    assert f'book.yaml:{line + 1}: the saved reply "gift" promises a sum or a gift' in gift
