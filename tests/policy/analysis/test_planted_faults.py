"""Faults planted in the retail book are found, each with an example that `owed decide --batch` confirms."""

import json
from decimal import Decimal

import pytest

from adapters.http.situation import decide_line
from adapters.records import RecordFile, open_records
from adapters.records.linked import linked
from policy import InputError, read_record
from policy.analysis.ceiling import prove_ceiling
from policy.analysis.check import prove
from policy.analysis.diff import compare
from policy.analysis.impact import impacts
from policy.data import DATA, Data, row_source
from policy.evaluate.samples import sample_decisions
from tests.books import bars, owes, small
from tests.customer import NOW
from tests.policy.retail import ACCOUNT, LOOKUPS, ORDER, RETAIL, retail_with

WHERE = "where: row.available and row.id != item.variant"
SHORT = "pay_with.balance < difference"
ADR_2 = "    obliged: change_account_address\n"


def decided(book, example):
    return decide_line(book, RecordFile([]), json.loads(json.dumps(example)), NOW)


def rule(text):
    return "\nrules:\n", f"\nrules:\n  - {{id: NEW-1, text: So., {text}}}\n"


@pytest.mark.parametrize(
    ("edits", "request_"),
    [
        (
            (
                "can_change and pay_with.id == paid_with",
                "can_change and pay_with.id == paid_with and on_gift_card",
            ),
            "change_payment",
        ),
        (
            (
                "when: can_send_back\n    if: not is_short",
                "when: can_send_back and difference != money(7)\n    if: not is_short",
            ),
            "exchange",
        ),
        (
            (
                "when: can_send_back\n    if: pay_with",
                "when: can_send_back and len(picked) < 7\n    if: pay_with",
            ),
            "return",
        ),
        (
            (
                "when: can_change\n    obliged: change_address",
                "when: can_change and new_address != address\n    obliged: change_address",
            ),
            "change_address",
        ),
        ((ADR_2, f"{ADR_2}    when: new_address != account.address\n"), "change_account_address"),
        (
            (ADR_2, f"{ADR_2}    when: len([m for m in account.methods if m.kind == 'paypal']) < 2\n"),
            "change_account_address",
        ),
        # With no way of payment there is no answer to `pay_with`, and still a gap.
        (
            (
                "when: can_send_back\n    if: pay_with",
                "when: can_send_back and len(account.methods) > 0\n    if: pay_with",
            ),
            "return",
        ),
    ],
)
def test_a_gap_is_found(edits, request_):
    book = retail_with(*edits)
    (finding,) = prove(book, NOW).findings
    assert (finding.kind, finding.example["request"]) == ("gap", request_)
    assert decided(book, finding.example).verdict == "not_covered"


@pytest.mark.parametrize(
    ("edits", "rules"),
    [
        (("when: can_change and pay_with.id != paid_with", "when: can_change"), {"PAY-1", "PAY-2"}),
        (
            rule("forbidden: exchange, when: 'any(replacement[i].price > i.price for i in picked)'"),
            {"NEW-1", "EXC-1"},
        ),
        (
            rule("obliged: return, when: can_send_back and on_gift_card, values: {amount: total}"),
            {"NEW-1", "RET-2"},
        ),
    ],
)
def test_a_conflict_is_found(edits, rules):
    book = retail_with(*edits)
    (finding,) = prove(book, NOW).findings
    assert (finding.kind, set(finding.rules)) == ("conflict", rules)
    assert decided(book, finding.example).standing.doubt == "conflict"


@pytest.mark.parametrize(
    "never",
    [
        "any(not replacement[i].available for i in picked)",
        "any(replacement[i].id == i.variant for i in picked)",
        "len(picked) > len(items) or len(picked) == 0",
        "pay_with.balance > money(0) and all(m.balance <= money(0) for m in account.methods)",
        "any(any(i.product == j.product and len(variants[i.product]) != len(variants[j.product])"
        " for j in items) for i in items)",
    ],
)
def test_a_rule_that_the_rows_rule_out_is_dead(never):
    findings = prove(retail_with(*rule(f"refer: exchange, when: '{never}'")), NOW).findings
    assert [(each.kind, each.rules) for each in findings] == [("dead_rule", ("NEW-1",))]


def test_an_assumption_about_the_record_hides_no_gap_on_the_account():
    book = retail_with(
        "\ndefine:", "\nassume: [total > money(0), total <= money(0) or len(account.methods) > 0]\ndefine:",
        ADR_2, f"{ADR_2}    when: len(account.methods) > 0\n",
    )  # fmt: skip
    (finding,) = prove(book, NOW).findings
    assert finding.example["record"] is None
    assert decided(book, finding.example).verdict == "not_covered"


def test_an_example_fits_the_length_and_the_pattern_of_a_text():
    code = {"type": "text", "ask": "Which?", "pattern": "[A-Z]{2}[0-9]+", "min": 7, "max": 9}
    book = small(owes("code == 'AB12345'"), bars("code == 'AB1'"), choices={"code": code})
    (finding,) = prove(book, NOW).findings
    assert decided(book, finding.example).verdict == "not_covered"


def test_each_list_that_was_bounded_is_named():
    assert [each.partition(" entries in ")[2] for each in prove(RETAIL, NOW).bounds] == [
        "items",
        "account.methods",
        "products",
        "variants, for each product",
    ]


SOUND = """
assume:
  - total >= sum(i.price for i in items)
  - all(i.price >= money(0) and all(v.price >= money(0) for v in variants[i.product]) for i in items)
define:"""


@pytest.mark.parametrize(
    ("kept", "assume"),
    [("swap[i].price", ("all(each.price >= money(0) for each in stock[...])",)), ("money(1)", None)],
)
def test_the_ceiling_on_picked_rows_is_proved_or_the_missing_assumption_is_named(kept, assume):
    book = small(
        owes(values={"amount": f"sum(i.price - {kept} for i in picked)"}),
        record={"called": "order", "reference": "O[0-9]+", "ceiling": "sum(i.price for i in items)"},
        facts={"items": {"list": {"price": "money"}, "key": "id"}},
        assume=["all(i.price >= money(0) for i in items)"],
        lookups={"stock": {"by": "item", "fields": {"price": "money"}, "key": "id"}},
        choices={
            "picked": {"from": "items", "many": True, "ask": "Which?"},
            "swap": {"each": "picked", "from": "stock[item.id]", "ask": "For what?"},
        },
        acts={"refund": {"says": "a refund", "pays": "amount"}},
    )
    proof = prove_ceiling(book, NOW, patience=150)
    assert [each.assume for each in proof.notes] == ([assume] if assume else [])
    assert proof.proved == ([] if assume else ["no order of grants passes the ceiling"])


def test_an_order_that_returns_the_same_items_twice_passes_the_ceiling():
    book = retail_with(
        "\ndefine:", SOUND,
        'granted("return") or granted("exchange")', 'granted("exchange")',
        "    pays: amount\n    sets: {status: locked}\n", "    pays: amount\n    repeatable: yes\n",
    )  # fmt: skip
    (note,) = prove_ceiling(book, NOW, patience=150).notes
    assert (note.kind, note.steps[0].act, len(note.steps)) == ("ceiling_passed", "return", 2)
    assert all(decided(book, step.example).verdict == "owed" for step in note.steps)
    assert Decimal(note.steps[-1].total) > Decimal(note.ceiling)


def on(acts, *kinds):
    return {(act, *kind) for act in acts.split() for kind in kinds}


LOSES, GAINS, OTHER = ("loses", None), ("gains", None), ("differs", None)


@pytest.mark.parametrize(
    ("edits", "expected", "note"),
    [
        ((SHORT, "pay_with.balance <= difference"), on("change_items exchange", LOSES), None),
        ((SHORT, "not (difference <= pay_with.balance)"), set(), None),
        (
            ("sum(i.price for i in picked)}", "sum(i.price for i in picked) - money(1)}"),
            on("return", ("falls", "amount")),
            None,
        ),
        (
            (WHERE, "where: row.id != item.variant"),
            on("change_items exchange", GAINS, OTHER),
            "where changed: replacement",
        ),
        (
            ("from: items\n", "from: '[i for i in items if i.price < money(500)]'\n"),
            on("change_items exchange", LOSES, OTHER) | on("return", LOSES),
            "from changed: picked",
        ),
        (
            ("variants[item.product]", "variants[item.variant]"),
            on("change_items exchange", GAINS, LOSES, OTHER, ("rises", "charge"), ("falls", "charge")),
            "from changed: replacement",
        ),
        (
            ("max: 200", "max: 100"),
            on("change_address change_account_address", LOSES),
            "max changed: new_address",
        ),
        (
            ("max: 200", "max: 200\n    pattern: '.*[0-9]{5}'"),
            on("change_address change_account_address", LOSES),
            "pattern changed: new_address",
        ),
        (
            ("takes: [picked, pay_with]", "takes: [picked, {pay_with: total > money(0)}]"),
            on("return", ("differs", "takes")),
            "takes changed: return",
        ),
        (
            ("    sets: {paid_with: pay_with}", "    sets: {paid_with: gift}"),
            on("change_payment", ("differs", "sets")),
            "sets changed: change_payment",
        ),
    ],
)
def test_diff_finds_who_gains_and_who_loses(edits, expected, note):
    new = retail_with(*edits)
    comparison = compare(RETAIL, new, NOW)
    assert {(each.act, each.kind, each.value) for each in comparison.differences} == expected
    assert comparison.notes == ([note] if note else [])
    for each in (each for each in comparison.differences if each.kind in ("gains", "loses")):
        owed = [decided(book, each.example).verdict == "owed" for book in (RETAIL, new)]
        assert owed == [each.kind == "loses", each.kind == "gains"]


def test_diff_notes_what_changes_no_grant():
    new = retail_with(
        "proof_shows: [items]", "proof_shows: [items, address]",
        "  email: email\n", "",
        "disputes: offer_agent", "disputes: open_case",
        "      - total\n", "",
    )  # fmt: skip
    comparison = compare(RETAIL, new, NOW)
    assert comparison.differences == []
    assert comparison.notes == [
        "proof_shows changed: items becomes address and items",
        "email changed: email becomes none",
        "disputes changed: offer_agent becomes open_case",
        "show changed: order_status",
    ]


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        (("by: product", "by: options"), '"variants" has another type'),
        (('    key: id\n    label: "{name} (', '    key: variant\n    label: "{name} ('), 'another "key"'),
        (("    on: account\n", ""), 'another "on"'),
    ],
)
def test_books_whose_rows_cannot_be_matched_are_not_compared(edits, message):
    with pytest.raises(InputError, match=message):
        compare(RETAIL, retail_with(*edits), NOW)


def test_the_impact_on_records_tries_their_rows():
    data = {DATA: Data(ACCOUNT, row_source(RETAIL, LOOKUPS))}
    records = [ORDER | data, ORDER | {"status": "cancelled"} | data, ORDER]
    new = retail_with("sum(i.price for i in picked)}", "sum(i.price - money(1) for i in picked)}")
    by_act, affected = impacts(RETAIL, new, records, NOW)
    assert affected == 1
    assert (by_act["return"].records, by_act["return"].money) == (
        {"differs": 1, "unanswered": 1},
        {"amount": -2},
    )


def test_sample_decisions_reach_every_act_and_all_that_is_shown():
    records = [read_record(RETAIL, each) for each in linked(open_records(RETAIL, now=NOW))]
    ends = {(each.request.name, each.verdict) for each in sample_decisions(RETAIL, records, NOW)}
    assert {(name, "owed" if each.act else "told") for name, each in RETAIL.requests.items()} <= ends
