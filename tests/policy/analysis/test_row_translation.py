"""The solver's view of text, accounts, lookups and choices over rows, held against the evaluator."""

import random
from dataclasses import replace

import pytest
import z3

from policy import Money
from policy.analysis.check import prove
from policy.analysis.diff import compare
from policy.analysis.example import Example, owed_values
from policy.analysis.norms import Norms
from policy.analysis.rows import RowAnswer
from policy.analysis.translation import Translation
from policy.analysis.world import World
from policy.evaluate.asking import taken_by
from policy.language.closures import TABLES
from policy.language.types import Unknown
from tests.books import small
from tests.customer import NOW
from tests.policy.analysis.test_translation import pins
from tests.sizes import size

TEXTS = ["a", "b", "7", "home"]
ROW = {"price": "money", "open": "bool"}
GRAMMAR = {
    "B": ["flag", "{T} == {T}", "{T} != 'home'", "{T} in ['a', '7']", "{T} == ' a'", "{T} == kind",
          "way.open", "not ({B})", "({B}) and ({B})", "({B}) or ({B})", "({B}) and ({B})", "{M} < {M}",
          "len({L}) > 1", "any(r.open for r in {L})", "all(r.price < limit for r in {L})",
          "any(swap[i].open or flag for i in picked)", "all(i.open or way.open for i in items)",
          "any(i.id == place for i in picked)", "sum(i.quantity for i in picked) >= 2",
          "(flag if way.open else {B})"],
    "T": ["place", "account.place", "typed", "way.id", "(place if {B} else 'b')"],
    "L": ["items", "picked", "account.ways", "extras", "stock[{T}]", "stock[n]", "stock[kind]",
          "[x for x in {L} if x.open]", "[x for x in {L} if x.price < way.price]"],
    "M": ["limit", "way.price", "sum(s.price for s in {L})", "sum(swap[i].price - i.price for i in picked)",
          "sum(i.price * i.quantity for i in picked)", "sum(swap[i].price for i in items)",
          "({M} if {B} else limit)"],
}  # fmt: skip


def expression(rng, kind, depth):
    forms = [form for form in GRAMMAR[kind] if depth > 0 or "{" not in form]
    text = rng.choice(forms)
    while "{" in text:
        head, _, rest = text.partition("{")
        text = head + expression(rng, rest[0], depth - 1) + rest[2:]
    return text


def random_parts(rng):
    def where(*conditions):
        return rng.choice([{}, *({"where": each} for each in conditions)]) | {"ask": "Which?"}

    choices = {
        "typed": {"type": "text", "ask": "What?"} | rng.choice([{}, {"max": 3}, {"pattern": "[a-z]+"}]),
        "picked": {"from": "items", "many": True} | where("row.open", "row.price < limit"),
        "swap": {"each": "picked", "from": "stock[item.sort]"} | where("row.open and row.id != item.id"),
        "way": {"from": rng.choice(["account.ways", "extras", "stock[place]"])}
        | where("row.id != place", "row.open or len(picked) > 1"),
    }
    takes = rng.sample(["typed", "picked", {"swap": "flag"}, {"way": "len(picked) > 1"}], rng.randint(0, 3))
    return {
        "facts": {
            "flag": "bool",
            "n": "int",
            "kind": {"one_of": ["a", "7"]},
            "limit": "money",
            "place": "text",
            "items": {"list": ROW | {"sort": "text", "quantity": "int"}, "key": "id"},
        },
        "account": {"place": "text", "ways": {"list": ROW | {"id": "text"}, "key": "id"}},
        "lookups": {
            "extras": {"fields": ROW, "key": "id"},
            "stock": {"by": "sort", "fields": ROW, "key": "id"},
        },
        "choices": choices,
        "acts": {"refund": {"says": "a refund"} | ({"takes": takes} if takes else {})},
    }


def random_rule(rng, number):
    norm = rng.choice(["obliged"] * 5 + ["forbidden"] * 3 + ["refer", "notice"])
    rule = {"when": expression(rng, "B", 2), norm: "refund"}
    rule |= {"values": {"amount": expression(rng, "M", 1)}} if rng.random() < 0.6 else {}
    return rule | ({"overrides": f"R{number}"} if number and rng.random() < 0.3 else {})


def random_rules(rng):
    return [random_rule(rng, number) for number in range(rng.randint(1, 3))]


def random_example(rng):
    def rows(**more):
        keys = rng.sample(TEXTS, rng.choice([0, 1, 2, 3, 4, 4]))
        return [
            {"id": key, "price": rng.randint(0, 3), "open": rng.random() < 0.7}
            | {name: rng.choice(each) for name, each in more.items()}
            for key in keys
        ]

    items = rows(sort=TEXTS, quantity=[1, 2, 3])
    facts = {"flag": rng.random() < 0.5, "n": rng.choice([7, -1]), "kind": rng.choice(["a", "7"])}
    facts |= {"limit": rng.randint(0, 4), "place": rng.choice(TEXTS), "items": items}
    keys = [each["id"] for each in items] or TEXTS
    picked = rng.sample(keys, rng.randint(1, min(2, len(keys))))
    answers = {"picked": picked, "way": rng.choice(TEXTS), "picked.quantity": {picked[0]: rng.choice("12")}}
    say = {name: each for name, each in answers.items() if rng.random() < 0.85} | {"typed": rng.choice(TEXTS)}
    say |= {"swap": {key: rng.choice(TEXTS) for key in picked}} if rng.random() < 0.85 else {}
    account = {"place": rng.choice(TEXTS), "ways": rows()}
    lookups = {"extras": rows(), "stock": {key: rows() for key in [*TEXTS, "-1"]}}
    return Example(facts, say, ("refund",) * (rng.random() < 0.15), NOW, (), account, lookups)


def answer_pins(world, name, answer, say):
    given = say.get(name)
    terms = [answer.is_given == (given is not None)]
    if isinstance(given, dict):
        return terms + [answer.for_key(world.option(row)) == world.option(key) for row, key in given.items()]
    if given is None:
        return terms
    keys, counts = given if isinstance(given, list) else [given], say.get(f"{name}.quantity", {})
    terms += [answer.count(world.option(key)) == int(counts.get(key, 0)) for key in keys]
    return terms + pins(world, answer.keys, keys)


def pinned(world, example, state):
    terms = [world.granted["refund"] == bool(example.granted)]
    for name, value in world.values.items():
        is_rows = isinstance(value, RowAnswer)
        terms += answer_pins(world, name, value, example.say) if is_rows else pins(world, value, state[name])
    for name, term, rows in world.fetched.values():
        for key in example.lookups[name] if name == "stock" else [None]:
            is_that_key = key is None or term == world.option(key)
            terms.append(z3.Implies(is_that_key, z3.And(pins(world, rows, state[TABLES](name, key)))))
    return terms


@pytest.mark.parametrize("seed", range(size(12, 30)))
def test_the_solver_and_the_evaluator_agree_whether_rows_are_chosen_or_not(seed):
    rng = random.Random(seed)
    book = small(*random_rules(rng), **random_parts(rng))
    world = World([book], NOW)
    norms = Norms(Translation(book, world), book.subjects["refund"])
    verdicts, takes, chosen = norms.verdicts, norms.takes, norms.chosen
    amount, solver = norms.value("amount") if norms.value_names else None, z3.Solver()
    for _ in range(8):
        example = random_example(rng)
        moment = example.moment(book, "refund")
        standing, given = moment.standing("refund"), pinned(world, example, moment.state)
        solver.reset()
        solver.add(*world.axioms, *given)
        assert solver.check() == z3.sat
        is_known = {name: not isinstance(moment.state[name], Unknown) for name in chosen}
        agreed = [each.is_known == is_known[name] for name, each in chosen.items()]
        agreed += [term == (name in taken_by(moment, "refund")) for name, term in takes.items()]
        # What cannot be computed goes to an agent, which the proofs leave out as they do a question.
        same = verdicts["ask" if standing.doubt == "missing" else standing.verdict]
        if isinstance(owed := owed_values(standing).get("amount"), Money):
            same = z3.And(same, amount == int(owed.amount * 100))
        # The evaluator tries each row of an open choice. The solver comes to those as answers of their own.
        is_tried = "way" in chosen and not is_known["way"]
        agreed.append(
            z3.Or(same, z3.And(is_tried, chosen["way"].can_be_answered, verdicts["ask"]))
            if is_tried
            else same
        )
        assert solver.check(z3.Not(z3.And(agreed))) == z3.unsat, (book.source, example, standing)


@pytest.mark.parametrize("seed", range(100, size(105, 110)))
def test_no_input_contradicts_a_proof_over_rows(seed):
    rng = random.Random(seed)
    book = small(*random_rules(rng), **random_parts(rng))
    found = prove(book, NOW).findings
    kinds = {each.kind for each in found}
    dead = {name for each in found if each.kind == "dead_rule" for name in each.rules}
    assert "undecided" not in kinds, (book.source, found)
    for _ in range(200):
        standing = random_example(rng).moment(book, "refund").standing("refund")
        assert standing.doubt != "conflict" or "conflict" in kinds
        assert standing.verdict != "not_covered" or "gap" in kinds
        assert dead.isdisjoint(standing.rules)


@pytest.mark.parametrize("seed", range(200, size(204, 208)))
def test_no_input_gains_or_loses_where_diff_says_that_none_does(seed):
    rng = random.Random(seed)
    rules, parts = random_rules(rng), random_parts(rng)
    old = small(*rules, **parts)
    if rng.random() < 0.5:
        new = small(*rules[:-1], random_rule(rng, len(rules) - 1), **parts)
    else:
        new = small(*rules, **parts | {"choices": random_parts(rng)["choices"]})
    kinds = {each.kind for each in compare(old, new, NOW).differences}
    assert "undecided" not in kinds or old.questions["typed"].pattern != new.questions["typed"].pattern
    for _ in range(200):
        example = replace(random_example(rng), granted=())
        moments = [example.moment(book, "refund") for book in (old, new)]
        if any(all(isinstance(each.state[name], Unknown) for each in moments) for name in old.questions):
            continue
        was, now = (each.standing("refund").is_owed for each in moments)
        assert was == now or {"gains" if now else "loses", "undecided"} & kinds, (
            old.source,
            new.source,
            example,
        )
