"""`--account` and `--data`, and the account and lookups of a line."""

import json
from pathlib import Path

import pytest

from adapters.http.situation import FieldError, decide_line
from adapters.records import RecordFile, open_records
from tests.adapters.records.retailer import LAMPS, RETAIL, own_data
from tests.customer import NOW

SAY = {"picked": ["1"], "replacement": {"1": "lamp-black-battery"}, "pay_with": "maya-gift"}
CHANGE = {"request": "change_items", "record": "W1000001", "account": "maya", "say": SAY}
SAMPLES = open_records(RETAIL)


def test_answers_may_be_repeated_or_given_for_each_row_and_the_next_rows_are_listed(owed):
    flags = ["decide", "retail", "exchange", "--record", "W1000002", "--account", "maya"]
    flags += ["--say", "picked=1", "--say", "picked=2", "--say", "replacement.1=shoes-green-9"]
    told = owed(*flags).stdout
    assert "replacement.1: shoes-green-9  color: green, size: 9 (USD 94.90)" in told
    assert "--say replacement.2= takes:\n    bottle-steel-1000 " in told
    flags += ["--say", "replacement.2=bottle-glass-500"]
    assert owed(*flags, "--say", "pay_with=maya-visa", "--json").lines[0]["values"] == {"charge": "12.00"}


def test_what_is_shown_and_what_is_still_taken_are_explained(owed):
    flags = ("--record", "W1000003", "--account", "omar", "--data", own_data())
    assert (
        "tracking number: 009400111899223344550148" in owed("decide", "retail", "order_status", *flags).stdout
    )
    told = owed("decide", "retail", "change_address", "--record", "W1000001").stdout
    assert "change_address still takes new_address" in told


def test_a_lookup_with_no_source_fails_only_the_lines_that_need_it(owed):
    lines = [
        {"request": "cancel", "record": "W1000003"},
        {"request": "catalogue", "say": {"product": "lamp"}},
    ]
    flags = ("--batch", "-", "--records", own_data() / "records.json")
    first, second = owed("decide", "retail", *flags, stdin="\n".join(map(json.dumps, lines)), status=2).lines
    assert (first["verdict"], 'no source for the lookup "products"' in second["error"]) == ("refused", True)


@pytest.mark.parametrize(
    "line",
    [
        CHANGE,
        {"request": "catalogue", "say": {"product": "lamp"}},
        {"request": "order_status", "record": "W1000002", "account": "maya"},
        {"request": "change_account_address", "account": "maya", "say": {"new_address": "1 Elm St"}},
    ],
)
def test_a_decisions_inputs_derive_it_again_with_no_source(line):
    decision = decide_line(RETAIL, SAMPLES, line, NOW)
    again = decide_line(RETAIL, RecordFile([]), json.loads(json.dumps(decision.inputs())), NOW)
    assert (decision.verdict in ("owed", "told"), again.as_json()) == (True, decision.as_json())


def test_erased_text_is_given_as_its_digest():
    line = {"request": "change_address", "record": "W1000001", "say": {"new_address": {"digest": "ab" * 32}}}
    assert decide_line(RETAIL, SAMPLES, line, NOW).verdict == "owed"


@pytest.mark.parametrize(
    "wrong",
    [
        {"account": "nobody"},
        {"account": ["maya"]},
        {"account": {"methods": "none"}},
        {"lookups": []},
        {"lookups": {"stock": []}},
        {"lookups": {"variants": [LAMPS[0] | {"price": "cheap"}]}},
    ],
)
def test_a_wrong_account_or_lookup_names_its_field(wrong):
    with pytest.raises(FieldError) as error:
        decide_line(RETAIL, SAMPLES, CHANGE | wrong, NOW)
    assert error.value.field in wrong


def test_a_chat_on_the_samples_is_linked_again_after_new_and_another_name_is_a_guest(owed):
    lines = "What is my balance?\n/new\nWhat is my balance?\n"
    first, _, again = owed("chat", "retail", "--json", stdin=lines).lines
    assert ("14 Alder Row" in first["text"], again["text"]) == (True, first["text"])
    assert "Alder" not in owed("chat", "retail", "--as", "guest", stdin=lines).stdout
    assert "Alder" not in owed("chat", "retail", "--data", own_data(), stdin=lines).stdout


def test_a_chat_does_not_start_on_an_unknown_account_or_with_a_source_lacking(owed):
    assert 'no account "nobody"' in owed("chat", "retail", "--account", "nobody", status=2).stderr
    assert (
        "OWED_ACCOUNTS" in owed("chat", "retail", "--records", own_data() / "records.json", status=2).stderr
    )


def test_a_saved_chat_has_its_account_and_data_and_replays(owed):
    flags = ("--account", "omar", "--data", own_data(), "--save", "t.yaml")
    assert "Mesa Verde" in owed("chat", "retail", *flags, stdin="What is my balance?\n").stdout
    assert "account: omar\ndata: data\n" in Path("t.yaml").read_text()
    assert "1 passed" in owed("replay", "t.yaml").stdout


def test_my_other_order_gives_no_reason_for_cancelling_and_a_price_does(owed):
    asked = owed("chat", "retail", stdin="cancel my other order\nthe lamp one").stdout
    assert ("Why would you like to cancel it?" in asked, "you cannot cancel" in asked) == (True, False)
    assert "you cannot cancel" in owed("chat", "retail", stdin="cancel W1000001, it is too expensive").stdout
