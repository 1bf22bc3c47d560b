"""The keys that finish a job: each mistake is named with its line, and none crashes the loader."""

import json
import random
from copy import deepcopy
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import policy
from policy import BookError, parse_book
from policy.language.types import LABEL
from tests.books import ask, bars, owes, small
from tests.policy.retail import RETAIL, changed

WHERE = "where: row.available and row.id != item.variant"
TAKES = "takes: [picked, pay_with]"
SHOWN = "      - total\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("from: items", "from: itmes", 'unknown fact "itmes"; did you mean "items"?'),
        ("from: items", "from: total", '"from" needs a list, not money'),
        ("from: items", "from: picked", 'unknown fact "picked"'),
        ("from: account.methods", "from: account.metods", 'did you mean "methods"?'),
        ("from: account.methods", "from: account", "name one of the account's facts"),
        ("from: variants[item.product]", "from: variants", "give it a key: variants[...]"),
        ("from: variants[item.product]", "from: variants[item.price]", "a lookup's key is text"),
        ("from: products", "from: products[paid_with]", "only a table or a map takes [...]"),
        ("many: yes", "many: some", "expected true or false"),
        ("many: yes", "max: 3", '"max" does not go with "from"'),
        ("each: picked", "each: pay_with", 'earlier choice with "many"'),
        (WHERE, "many: yes", '"many" does not go with "each"'),
        (WHERE, "where: row.availble", 'did you mean "available"?'),
        (WHERE, "where: row.price", "a condition needs a yes or no, not money"),
        (WHERE, "where: row.id < item.variant", "text has no order"),
        (WHERE, "where: pay_with.id == paid_with", 'unknown fact "pay_with"'),
        ("max: 200", "where: total > money(0)", '"where" needs "from"'),
        ("max: 200", "max: lots", "expected a whole number"),
        ("max: 200", "pattern: '[0-9'", "the pattern is not a regular expression"),
        ("ask: Which items?", "ask: Which of {item}?", "the slot {item} has no value"),
        (
            "suggest: [account.address, records.address]",
            "suggest: [total]",
            '"suggest" needs text, not money',
        ),
        (
            "suggest: [account.address, records.address]",
            "suggest: [records.total]",
            'unknown text fact "total"',
        ),
        (
            "difference: sum(replacement[i].price",
            "difference: sum(replacement.price",
            "only an item of a list has fields",
        ),
        (
            "difference: sum(replacement[i].price",
            "difference: sum(replacement[total].price",
            "looked up by a picked row",
        ),
        (TAKES, "takes: [picked, pay_wiht]", 'did you mean "pay_with"?'),
        (TAKES, "takes: [picked, {pay_with: total}]", "a condition needs a yes or no"),
        (
            "sets: {paid_with: pay_with}",
            "sets: {paid_with: picked}",
            '"paid_with" is text, and "picked" is a list',
        ),
        (
            "sets: {paid_with: pay_with}",
            "sets: {total: pay_with}",
            '"total" is money, and "pay_with" is an item',
        ),
        ("on: account", "on: acount", 'did you mean "account"?'),
        ("verb: cancel {record}", "verb: cancel {pickde}", 'did you mean "picked"?'),
        (SHOWN, "      - totl\n", 'did you mean "total"?'),
        (SHOWN, "      - total + total\n", "needs a name to be shown under"),
        (SHOWN, "      - replacement\n", "cannot be shown"),
        (SHOWN, "      - {as: paid}\n", 'lacks "value"'),
        ("proof_shows: [items]", "proof_shows: [itmes]", 'did you mean "items"?'),
        ("summary: [status, items]", "summary: [state]", 'unknown fact "state"'),
        ("disputes: offer_agent", "disputes: ignore", 'unknown value of "disputes"'),
        ("ceiling: total", "ceiling: sum(i.price for i in picked)", "only the facts of the record"),
        ('label: "{name} ({options})"', "quantity: price", 'unknown whole-number field "price"'),
        ("products: {fields: {name: text}, key: id,", "products: {fields: {name: text},", 'lacks "key"'),
        ("products: {fields: {name: text},", "products: {fields: {name: txet},", 'did you mean "text"?'),
        ("values: {amount: total}", "values: {amount: total, rows: picked}", "a value cannot be a list"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, message):
    line = RETAIL.source[: RETAIL.source.index(old)].count("\n") + 1
    with pytest.raises(BookError) as error:
        parse_book(changed(old, new))
    assert any(message in each.message and each.line == line for each in error.value.mistakes), error.value


ROWS = {"facts": {"items": {"list": {"price": "money"}}}}
ON_ACCOUNT = {"refund": {"says": "it", "on": "account"}}


@pytest.mark.parametrize(
    ("rule", "parts", "message"),
    [
        (owes(), {"acts": ON_ACCOUNT}, 'add "account" at the top'),
        (owes("len(items) > 0"), {"acts": ON_ACCOUNT, "account": {"name": "text"}}, 'uses the fact "items"'),
        (owes(), {"claims": {"broken": {"from": "items", "ask": "Which?"}}}, 'move it to "choices"'),
        (
            owes(),
            {"requests": {"refund": {"act": "refund", "show": ["items"]}}},
            '"show" does not go with "act"',
        ),
        (owes(), {"lookups": {"items": {"fields": {"n": "int"}, "key": "id"}}}, '"items" is already a name'),
        (
            owes(),
            {"choices": {"n": {"type": "int", "ask": "?", "pattern": "1"}}},
            '"pattern" is only for text',
        ),
    ],
)
def test_keys_that_do_not_go_together_are_a_mistake(rule, parts, message):
    with pytest.raises(BookError, match=message):
        small(rule, **ROWS | parts)


def test_a_slip_in_a_label_is_a_warning():
    (warning,) = parse_book(changed("{name} ({options})", "{nmae} ({options})")).warnings
    assert 'did you mean "name"?' in warning.message


def as_an_editor_reads(source):
    """As YAML 1.2, in which `yes` is a word and no boolean."""
    return YAML(typ="safe", pure=True).load(source)


SCHEMA = json.loads(Path(policy.__file__).with_name("book.schema.json").read_text())
KINDS = {bool: ["boolean"], int: ["integer", "number"], float: ["number"], list: ["array"], dict: ["object"]}


def fits(value, schema):
    """The loader holds a book to the schema's keys. An editor holds each value to its type too."""
    if "$ref" in schema:
        return fits(value, SCHEMA["$defs"][schema["$ref"].rpartition("/")[2]])
    if "anyOf" in schema or "type" not in schema:
        return any(fits(value, each) for each in schema["anyOf"]) if "anyOf" in schema else True
    if not any(kind in schema["type"] for kind in KINDS.get(type(value), ["string"])):
        return False
    if isinstance(value, dict):
        known, others = schema.get("properties", {}), schema["additionalProperties"]
        return all(fits(each, known.get(key, others)) for key, each in value.items())
    return all(fits(each, schema["items"]) for each in value) if isinstance(value, list) else True


def test_the_editors_schema_accepts_the_retail_book_and_not_a_value_of_another_type():
    assert fits(as_an_editor_reads(RETAIL.source), SCHEMA)
    assert not fits(as_an_editor_reads(changed("many: yes", "many: 2")), SCHEMA)


def places(node):
    for key, each in node.items() if isinstance(node, dict) else enumerate(node):
        if key not in ("words", "examples", "rules"):
            yield node, key
            yield from places(each) if isinstance(each, dict | list) else ()


JUNK = [None, -1, "zzz", [], {}, [["a"]], {"picked": "zzz"}, [{"picked": None}], ["item"], "row", "account"]
JUNK += ["items", "picked", "replacement", "variants"]


@pytest.mark.parametrize("seed", range(3))
def test_a_book_with_keys_lost_or_mistyped_loads_or_has_located_mistakes(seed):
    rng, whole, refused = random.Random(seed), as_an_editor_reads(RETAIL.source), 0
    for _ in range(20):
        document = deepcopy(whole)
        for _ in range(rng.randint(1, 4)):
            node, key = rng.choice([*places(document)])
            value, way = node.pop(key), rng.randrange(3)
            if way and isinstance(node, list):
                node.insert(key, deepcopy(rng.choice(JUNK)))
            elif way:
                node |= {f"{key}s": value} if way == 1 else {key: deepcopy(rng.choice(JUNK))}
        source = json.dumps(document, indent=1)
        try:
            parse_book(source)
        except BookError as error:
            refused += 1
            assert all(each.message and 0 < each.line <= source.count("\n") for each in error.mistakes)  # noqa: PT017
    assert refused > 10


@pytest.mark.parametrize("name", ["account", "row", "records", "text", "quantity", "lookups"])
def test_a_fact_may_still_have_a_name_that_the_language_has_since_taken_up(name):
    book = small(owes(f"{name} > 1"), bars(f"{name} <= 1"), facts={name: "int"})
    assert [ask(book, {name: each}).verdict for each in (2, 1)] == ["owed", "refused"]
    assert ask(book, {name: 2}).inputs()["record"][name] == "2"


def test_a_loop_may_still_call_its_entry_account_or_row():
    when = "any(account.price > money(0) and all(row.price > money(0) for row in items) for account in items)"
    assert ask(small(owes(when), **ROWS), {"items": [{"price": 1}]}).verdict == "owed"


@pytest.mark.parametrize("label", ["name {en}", "{price}", "{}", "{"])
def test_a_label_may_still_be_a_column_with_braces_in_its_name(label):
    book = small(owes(), facts={"items": {"list": {"price": "money"}, "label": label}})
    record = ask(book, {"items": [{"price": 1, label: "Lamp"}]}).record
    assert record.facts["items"][0][LABEL] == "Lamp"
    assert record.given["items"] == [{"price": "1", label: "Lamp"}]
