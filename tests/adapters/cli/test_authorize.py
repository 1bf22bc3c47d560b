"""`owed authorize`: one call, a file of calls, and recorded conversations."""

import json
from pathlib import Path

import pytest

from tests.adapters.records.retailer import own_data

PENDING, DELIVERED, OMARS = "#W1000001", "#W1000002", "#W2000002"


def cancel(order, **more):
    return {
        "tool": "cancel_pending_order",
        "arguments": {"order_id": order, "reason": "no longer needed"},
        **more,
    }


def pay_with(method):
    arguments = {"order_id": PENDING, "payment_method_id": method}
    return {"tool": "modify_pending_order_payment", "arguments": arguments}


def function(call):
    return {"name": call["tool"], "arguments": json.dumps(call["arguments"])}


def chat(*calls, **more):
    messages = [{"role": "user", "content": "Hello"}]
    for call in calls:
        messages += [
            {"role": "assistant", "content": None, "tool_calls": [{"id": "c", "function": function(call)}]},
            {"role": "tool", "tool_call_id": "c", "content": "ok"},
        ]
    return {"messages": messages, **more}


def lines(*entries):
    return "".join(f"{json.dumps(each)}\n" for each in entries)


def decisions(conversation):
    return [each["decision"] for each in conversation["calls"]]


@pytest.fixture
def batch(owed):
    def run(text, *flags):
        Path("batch").write_bytes(text if isinstance(text, bytes) else text.encode())
        done = owed("authorize", "retail", "--batch", "batch", "--json", *flags)
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


def test_one_call_exits_0_only_if_it_is_allowed(owed):
    flags = ["authorize", "retail", "cancel_pending_order", "--account", "maya", "--data", own_data()]
    assert owed(*flags, "--arguments", function(cancel(PENDING))["arguments"]).stdout.startswith("allow")
    refused = owed(*flags, "--arguments", function(cancel(DELIVERED))["arguments"], status=1)
    assert refused.stdout.startswith("deny (ORD-1, ORD-4)")


def test_each_line_in_gets_a_line_out_and_a_malformed_one_is_denied_with_its_cause(batch):
    good = cancel(PENDING, account="maya", say={})
    causes = {
        "{": "not JSON",
        "[]": "list of messages",
        "7": '"tool"',
        '{"tool": 7}': '"tool"',
        '{"tool": "caf\udce9"}': "UTF-8",
        json.dumps(good | {"tool": "wire_money"}): "wire_money",
        json.dumps(good | {"arguments": '{"order_id": '}): "not JSON",
        json.dumps(good | {"arguments": [PENDING]}): "one JSON object",
        json.dumps(good | {"account": {"id": "maya"}}): '"account"',
        json.dumps(good | {"account": None}): "not signed in",
        json.dumps(good | {"say": []}): '"say"',
        json.dumps(good | {"at": "soon"}): "soon",
    }
    text = "\n".join([*causes, lines(good, good)])
    *bad, first, second = batch(text.encode(errors="surrogateescape"))
    for result, cause in zip(bad, causes.values(), strict=True):
        assert (result["decision"], result["rules"], cause in result["reason"]) == ("deny", [], True), result
    assert ([*first], first["decision"], second) == (["decision", "rules", "reason"], "allow", first)


def test_the_lines_account_wins_and_anothers_record_reads_as_an_unknown_one(batch):
    text = lines(cancel(OMARS, account="omar"), cancel(OMARS), cancel("#W9999999"), cancel(PENDING))
    omars, anothers, unknown, own = batch(text, "--account", "maya")
    assert (omars["decision"], anothers["decision"], own["decision"]) == ("allow", "deny", "allow")
    assert anothers == unknown


def test_an_allowed_call_counts_in_its_own_conversation_alone_and_a_denied_one_in_none(batch):
    chats = [
        chat(cancel(PENDING), cancel(PENDING), pay_with("maya-paypal")),
        chat(pay_with("maya-gift"), pay_with("maya-paypal")),
    ]
    results = batch(lines(*chats), "--account", "maya")
    assert [*map(decisions, results)] == [["allow", "deny", "deny"], ["deny", "allow"]]


def test_an_argument_names_the_account_only_if_the_flag_says_so_and_then_only_the_first(batch):
    maya, omar = ({"tool": "get_user_details", "arguments": {"user_id": name}} for name in ("maya", "omar"))
    text = lines(chat(cancel(PENDING), maya, omar, cancel(OMARS)))
    assert decisions(*batch(text)) == ["deny"] * 4
    assert decisions(*batch(text, "--account-from", "user_id")) == ["allow", "allow", "deny", "deny"]


LEGACY = [{"role": "assistant", "function_call": function(cancel(PENDING))}]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (json.dumps([chat(cancel(PENDING)), LEGACY]), 2),
        ("\ufeff" + json.dumps([chat(cancel(PENDING)), LEGACY], indent=2).replace("\n", "\r\n"), 2),
        (lines(LEGACY, LEGACY), 2),
        (json.dumps(LEGACY, indent=2), 1),
        (json.dumps(chat(cancel(PENDING)), indent=2), 1),
    ],
    ids=["an array", "from Windows", "lists of messages", "one list", "one object"],
)
def test_conversations_are_read_however_the_file_holds_them(batch, text, count):
    assert [*map(decisions, batch(text, "--account", "maya"))] == [["allow"]] * count


def test_the_report_counts_by_tool_and_rule_and_names_what_it_could_not_read(owed):
    other_format = {"messages": [{"role": "assistant", "content": [{"type": "tool_use", "name": "x"}]}]}
    stopped = [chat(cancel(PENDING), cancel(DELIVERED), id=f"c{n}", account="maya") for n in range(3)]
    text = lines(*stopped, chat(), chat(pay_with("\x1b[2J")), other_format)
    report = owed("authorize", "retail", "--batch", "-", stdin=text).stdout
    for expected in (
        "Calls: 7\nWould have been stopped: 4 (deny 4)\nConversations: 5 (4 with a stopped call)\n",
        "Stopped with no account: 1.",
        "      6        3  cancel_pending_order\n",
        "cancel_pending_order (deny, ORD-1, ORD-4): 3\n  line 1 (c0): ",
        "Could not be read: 1\n  line 6: message 1 is not in OpenAI's chat format",
    ):
        assert expected in report
    assert "(c2)" not in report


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("airline refund", 'has no "tools"'),
        ("retail", "name a tool"),
        ("retail calculate --batch cut.json", "come from each line"),
        ("retail --batch cut.json --account-from userid", "user_id"),
        ("retail --batch cut.json", "cut.json:3: this is not JSON"),
        ("retail --batch none.json", "No such file"),
    ],
)
def test_a_mistake_in_the_flags_or_the_whole_file_is_named(owed, arguments, cause):
    Path("cut.json").write_text('[\n\n{"messages": [')
    assert cause in owed("authorize", *arguments.split(), status=2).stderr
