"""A transcript whose records are a company's export."""

from dataclasses import fields
from pathlib import Path

import pytest

from adapters.records.layout import Layout
from adapters.tools.replay.layout import KEYS
from tests.books import owes, source

MAP = "reference=Name, price=Total"
TURN = "  - customer: refund O1\n    reads: {requests: refund}\n"


@pytest.fixture(autouse=True)
def shop():
    facts = {"price": "money", "status": {"one_of": ["open", "shipped"]}, "paid_at": "datetime"}
    rule = owes('status == "open" and now < paid_at + hours(2)', values={"amount": "price"})
    Path("book.yaml").write_text(source(rule, facts=facts))
    row = "O1;terminal:me;41250;Zażółć;10/12/2026 11:00"
    Path("orders.csv").write_text(f"Name;owners;Total;status;paid_at\n{row}\n", "cp1250")
    Path("plain.csv").write_text(
        "reference,owners,price,status,paid_at\nO1,terminal:me,412.50,open,2026-12-10 11:00\n"
    )


SETTINGS = {
    "OWED_RECORDS_MAP": MAP,
    "OWED_RECORDS_VALUES": "status: Zażółć=open",
    "OWED_RECORDS_DATES": "dmy",
    "OWED_RECORDS_DECIMAL": "comma",
    "OWED_RECORDS_MONEY": "minor",
    "OWED_RECORDS_ZONE": "UTC",
    "OWED_RECORDS_ENCODING": "cp1250",
}


def write(head, rest="    expect: {says: '412.50'}\n"):
    Path("t.yaml").write_text(f"book: book.yaml\nat: 2026-12-10T12:30:00Z\n{head}\nturns:\n{TURN}{rest}")


def test_a_transcript_has_a_key_for_all_of_a_layout():
    assert (
        len(KEYS)
        == len([each for each in fields(Layout) if each.name not in ("pays", "table", "now")])
        == len(SETTINGS)
    )


def test_a_saved_chat_replays_with_no_settings_and_with_others(owed):
    chat = (
        "chat",
        "book.yaml",
        "--records",
        "orders.csv",
        "--at",
        "2026-12-10T12:30:00Z",
        "--save",
        "t.yaml",
    )
    assert "412.50" in owed(*chat, stdin="refund O1\nyes\n", **SETTINGS).stdout
    assert owed("replay", "t.yaml").stdout == "1 passed, 0 failed (2 turns)\n"
    owed("replay", "t.yaml", OWED_RECORDS_MONEY="major")


def test_the_environment_serves_a_file_that_cannot_be_read_without_it(owed):
    write("records: orders.csv")
    assert "records_map" in owed("replay", "t.yaml", status=2).stderr
    owed("replay", "t.yaml", **SETTINGS)


def test_it_does_not_touch_one_that_can(owed):
    write("records: plain.csv", "    expect: {verdict: agent}\n")
    assert "records_map" in owed("replay", "t.yaml", **SETTINGS).stderr


def test_a_turn_settles_what_the_file_leaves_open(owed):
    changes = "    records: {O1: {paid_at: '%s'}}\n    expect: {verdict: %s}\n"
    for paid_at, verdict in (("2026-12-10T11:00:00Z", "owed"), ("2026-12-10T10:00:00Z", "not_covered")):
        write("records: plain.csv", changes % (paid_at, verdict))
        owed("replay", "t.yaml")


@pytest.mark.parametrize(
    ("head", "message"),
    [
        ("settings: {records_money: minor}", '"records_money" is for a file'),
        ("records: plain.csv\nsettings: {records_money: cents}", "minor"),
        ("records: plain.csv\nsettings: {records_zone: Mars/Base}", "Mars/Base"),
        ("records: plain.csv\nsettings: {records_encoding: runes}", "runes"),
    ],
)
def test_a_wrong_key_is_a_located_mistake(owed, head, message):
    write(head)
    error = owed("replay", "t.yaml", status=2).stderr
    assert (error.startswith("t.yaml:"), message in error) == (True, True)
