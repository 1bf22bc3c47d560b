"""The solver's view of a book, held against the evaluator on random books and records."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
import z3

from policy import Money
from policy.analysis.check import prove
from policy.analysis.example import Example, owed_values
from policy.analysis.loose_translation import LooseTranslation
from policy.analysis.norms import Norms
from policy.analysis.rows import Items
from policy.analysis.translation import Translation
from policy.analysis.world import World
from tests.books import small
from tests.customer import NOW

KINDS = ["a", "b", "c"]
PARTS = {
    "facts": {
        "flag": "bool",
        "kind": {"one_of": KINDS},
        "n": "int",
        "rate": "decimal",
        "price": "money",
        "on": "date",
        "at": "datetime",
        "items": {"list": {"price": "money", "flag": "bool", "by_kind": {"map": "money", "by": "kind"}}},
    },
    "claims": {"sworn": {"type": "bool", "ask": "Sworn?"}},
    "choices": {"pick": {"one_of": KINDS, "ask": "Which?"}},
    "tables": {
        "fee": {"a": 0, "b": 2.5, "c": 15},
        "band": {"bands": [{"below": 1, "value": 7}, {"below": 2.5, "value": 3}, {"value": 0}]},
    },
    "calendar": {"holidays": ["2026-10-26", "2026-11-02"]},
}
GRAMMAR = {
    "B": ["flag", "sworn", "kind == 'a'", "pick != kind", "pick in ['a', 'b']",
          "granted('refund')", "ITEM",
          "not ({B})", "({B}) and ({B})", "({B}) or ({B})", "{M} < {M}", "{M} >= {M}",
          "{I} == {I}", "{I} <= {I}",
          "{R} > {R}", "today <= {D}", "today == {D}", "now - at <= hours({I})", "now > at + days({I})",
          "any(i.flag and i.price > {M} for i in items)", "all(i.flag for i in items if i.price > price)"],
    "I": ["n", "count", "2", "-1", "band[rate]", "len(items)", "({I} + {I})", "min({I}, {I})",
          "({I} if {B} else {I})", "3 * {I}", "days_between(on, at)", "sum(i.flag for i in items)"],
    "R": ["rate", "1.5", "fee[pick]", "({R} - {I})", "max({R}, {R})"],
    "M": ["price", "spent", "money(0.05)", "money({R})", "percent({M}, 50)", "percent({M}, fee[kind])",
          "({M} - {M})", "prorate({M}, 1, 3)", "{M} * 1.5", "sum(i.by_kind[pick] for i in items)",
          "(price + 0.005)"],
    "D": ["on", "date(at)", "date('2026-10-25')", "({D} + days({I}))", "add_months({D}, 1)",
          "add_months(on, n)", "add_business_days({D}, 2)", "add_business_days(on, n)"],
}  # fmt: skip


def expression(rng, kind, depth, item, forms=None):
    forms = forms or [form for form in GRAMMAR[kind] if depth > 0 or "{" not in form]
    text = rng.choice(forms).replace("ITEM", "item.flag" if item else "flag")
    while "{" in text:
        head, _, rest = text.partition("{")
        text = head + expression(rng, rest[0], depth - 1, item) + rest[2:]
    return text


def random_book(rng, amount=None):
    """With `amount`, a form of the grammar, it has one rule, which always owes that."""
    item, rules = rng.random() < 0.3, []
    for number in range(rng.randint(2, 4)):
        rule = {
            "when": expression(rng, "B", 2, item),
            rng.choice(["obliged"] * 4 + ["forbidden"] * 2 + ["refer"]): "refund",
        }
        rule |= {"values": {"amount": expression(rng, "M", 2, item)}} if rng.random() < 0.7 else {}
        rules.append(rule | ({"overrides": f"R{number}"} if number and rng.random() < 0.3 else {}))
    if amount:
        rules = [{"obliged": "refund", "values": {"amount": expression(rng, "M", 3, item, [amount])}}]
    count = {"type": "int", "ask": "How many?"} | rng.choice([{}, {"min": -1}, {"min": 1, "max": 2}])
    spent = {"type": "money", "ask": "How much?"} | rng.choice([{}, {"min": 0}, {"max": "0.10"}])
    sets = {"sets": {"n": "count"}} if rng.random() < 0.5 else {}
    return small(
        *rules,
        **PARTS
        | {"choices": PARTS["choices"] | {"count": count}, "claims": PARTS["claims"] | {"spent": spent}},
        acts={"refund": {"says": "a refund"} | ({"per": "items"} if item else {}) | sets},
        assume=["n != 3"],
        timezone=rng.choice(["Europe/Warsaw", "America/St_Johns", "UTC"]),
        rounding=rng.choice(["half_up", "half_even", "half_down", "up", "down", "ceiling", "floor"]),
    )


def random_example(rng):
    def money():
        return str(Decimal(rng.randint(-15, 25)) / 100)

    def instant():
        return NOW.replace(month=10, day=24, hour=22) + timedelta(
            hours=rng.randint(-2, 50), seconds=rng.randint(-1, 1)
        )

    items = [
        {"price": money(), "flag": rng.random() < 0.5, "by_kind": {kind: money() for kind in KINDS}}
        for _ in range(rng.randint(1, 3))
    ]
    facts = {
        "flag": rng.random() < 0.5,
        "kind": rng.choice(KINDS),
        "n": rng.randint(-2, 3),
        "price": money(),
        "items": items,
    }
    facts |= {"rate": rng.choice(["0", "1", "2.5", "0.005"]), "at": instant().isoformat()}
    facts["on"] = (date(2026, rng.choice([8, 9, 10]), 22) + timedelta(days=rng.randint(0, 9))).isoformat()
    say = {"sworn": rng.random() < 0.5, "pick": rng.choice(KINDS), "item": "1"}
    say |= {"count": rng.randint(-2, 3), "spent": money()}
    return Example(facts, say, ("refund",) if rng.random() < 0.2 else (), instant())


def pins(world, term, value):
    if isinstance(term, Items):
        return [
            term.length == len(value),
            *(pin for pair in zip(term.members, value, strict=False) for pin in pins(world, *pair)),
        ]
    if isinstance(term, dict):
        return [pin for key in term for pin in pins(world, term[key], value[key])]
    return [
        term
        == (
            world.option(value)
            if isinstance(value, str)
            else z3.RealVal(str(value))
            if isinstance(value, Decimal)
            else value
        )
    ]


@pytest.mark.parametrize("seed", range(40))
def test_the_solver_and_the_evaluator_reach_the_same_verdict_and_amount(seed):
    rng = random.Random(seed)
    book = random_book(rng)
    world = World([book], NOW)
    norms = Norms(Translation(book, world), book.subjects["refund"])
    verdicts, amount = norms.verdicts, norms.value("amount") if norms.value_names else None
    solver = z3.Solver()
    solver.add(world.axioms)
    for _ in range(6):
        example = random_example(rng)
        moment = example.moment(book, "refund")
        standing = moment.standing("refund")
        solver.push()
        solver.add(
            pins(world, world.values, moment.state),
        )
        solver.add(world.now == moment.state["now"])
        solver.add(world.granted["refund"] == bool(example.granted))
        assert solver.check() == z3.sat
        solver.add(world.calendars.exact_near(solver.model()))
        assert solver.check() == z3.sat, "the calendar's bounds exclude the real calendar"
        agreed = [verdicts["owed" if standing.is_owed else standing.verdict]]
        if isinstance(owed := owed_values(standing).get("amount"), Money):
            agreed.append(amount == int(owed.amount * 100))
        assert solver.check(z3.Not(z3.And(agreed))) == z3.unsat, (book.source, example)
        solver.pop()


@pytest.mark.parametrize("seed", range(200, 240))
def test_the_loose_translation_never_rules_out_the_real_amount(seed):
    rng = random.Random(seed)
    book = random_book(
        rng, amount=rng.choice(["{M}", "prorate({M}, n, 2)", "percent({M}, {R})", "{M} + {R}"])
    )
    world = World([book], NOW)
    amount = Norms(LooseTranslation(book, world), book.subjects["refund"]).value("amount")
    solver = z3.Solver()
    solver.add(world.axioms)
    for _ in range(6):
        example = random_example(rng)
        state = example.moment(book, "refund").state
        real = book.rules[0].values["amount"].run(state).amount
        given = [*pins(world, world.values, state), world.now == state["now"]]
        assert solver.check(*given, amount == int(real * 100)) == z3.sat, (book.source, example)


@pytest.mark.parametrize("seed", range(100, 115))
def test_no_record_contradicts_a_proof(seed):
    rng = random.Random(seed)
    book = random_book(rng)
    found = prove(book, NOW).findings
    kinds = {each.kind for each in found}
    dead = {name for each in found if each.kind == "dead_rule" for name in each.rules}
    assert "undecided" not in kinds, book.source
    for _ in range(200):
        standing = random_example(rng).moment(book, "refund").standing("refund")
        assert standing.doubt != "conflict" or "conflict" in kinds
        assert standing.verdict != "not_covered" or "gap" in kinds
        assert dead.isdisjoint(standing.rules)
