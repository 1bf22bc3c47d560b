import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from tests.customer import AIRLINE

GOOD = """\
book: airline
turns:
  - {customer: refund CXL777, reads: {requests: refund}, expect: {says: 356.20}}
"""


def write(**files):
    Path("transcripts").mkdir()
    for name, text in files.items():
        Path(f"transcripts/{name}.yaml").write_text(text, "utf-8")


def test_a_malformed_file_stops_no_other_and_junit_has_them_all(owed):
    write(
        a="turns: [",
        b=GOOD,
        c=GOOD.replace("356.20", "1.00").replace("refund CXL777", '"refund CXL777 \\e[2J"'),
    )
    done = owed("replay", "transcripts", "--junit", "out/junit.xml", status=2)
    assert done.stderr.startswith("transcripts/a.yaml:1: not valid YAML")
    assert (done.stdout.endswith("1 passed, 2 failed (2 turns)\n"), "\x1b" in done.stdout) == (True, False)
    cases = ElementTree.parse("out/junit.xml").iter("testcase")
    assert [[each.tag for each in case] for case in cases] == [["error"], [], ["failure"]]


def test_another_book_is_tried_on_the_same_conversations(owed):
    write(a=GOOD)
    Path("new.yaml").write_text(
        AIRLINE.source.replace("values: {amount: price}", "values: {amount: price - money(9)}"), "utf-8"
    )
    owed(
        "replay", "transcripts", OWED_REDIS_URL="redis://127.0.0.1:1", OWED_MODEL="unused", OWED_SHADOW="true"
    )
    assert (
        "347.20"
        in owed("replay", "transcripts", "--book", "new.yaml", "--json", status=1).lines[0]["transcripts"][0][
            "failures"
        ][0]
    )


def test_a_saved_chat_replays(owed):
    lines = [
        "refund OTH900",
        "Nowak",
        "yes",
        "where is it?",
        "/new",
        "no: #1 'really'",
        "",
        "null",
        "12.50",
        "agent",
    ]
    owed("chat", "airline", "--save", "saved.yaml", stdin="\n".join(lines), OWED_APPROVE_ABOVE="0")
    assert owed("replay", "saved.yaml").stdout == "1 passed, 0 failed (10 turns)\n"
    assert "must first approve" in Path("saved.yaml").read_text("utf-8")
    assert "exists already" in owed("chat", "airline", "--save", "saved.yaml", status=2).stderr


def test_pytest_collects_transcripts_in_a_users_repository():
    write(a=GOOD, b=GOOD.replace("356.20", "1.00"), of_another_tool="speakers: []")
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True, timeout=120)
    assert ("1 failed, 1 passed" in done.stdout, 'the reply lacks "1.00"' in done.stdout) == (True, True)


def test_eval_gates_on_the_score(owed):
    write(a=GOOD, b=GOOD.replace("356.20", "1.00"))
    assert "Replies right        3 of 6 (50%)" in owed("eval", "transcripts", "--min-score", "0.5").stdout
    total = owed("eval", "transcripts", "--min-score", "0.9", "-k", 2, "--json", status=1).lines[0]
    assert (total["score"], total["pass_k"], total["k"], total["calls"]) == (0.5, 0.5, 2, 0)
    assert "OWED_MODEL" in owed("eval", "hostile", "--baseline", status=2).stderr


def test_the_edges_of_a_users_book_can_be_written_and_replayed(owed):
    owed("init", "mine")
    owed("eval", "--edges", "mine", "--write", "mine/transcripts/edges")
    assert " 0 failed" in owed("replay", "mine").stdout
