"""A digest of all that decides one act, which a comment or a rule on another act leaves as it is."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256

from policy.book import Book, Formula, Question, Subject
from policy.language.expression import Expression
from policy.language.types import Type
from policy.load.subjects import names_behind


@lru_cache(maxsize=1024)
def fingerprint(book: Book, act: str) -> str:
    """People keep these in git, so what goes into one must not change from release to release."""
    subject = book.subjects[act]
    names = names_behind(subject, (event.possible for event in subject.events), book.questions)
    assumed = [each for each in book.assumptions if not names.isdisjoint(each.expression.names())]
    parts = {
        "act": _act(subject),
        "rules": _in_any_order(_rules(subject)),
        "events": {each.name: [_formula(each.possible), dict(each.sets)] for each in subject.events},
        "assume": _in_any_order(map(_formula, assumed)),
        "facts": {name: _type(type_) for name in names if (type_ := book.fact_type(name))},
        "questions": {name: _question(each) for name, each in book.questions.items() if name in names},
        "conventions": dict(_conventions(book, subject)),
    }
    return sha256(_spelled(parts).encode()).hexdigest()[:16]


def _spelled(part: object) -> str:
    return json.dumps(part, sort_keys=True, default=str)


def _in_any_order(parts: Iterable[object]) -> list[str]:
    return sorted(map(_spelled, parts))


def _act(subject: Subject) -> list[object]:
    act = subject.act
    assert act
    takes = {name: _formula(each) for name, each in act.takes.items()}
    money = [act.pays, _formula(act.pays_unstated), act.charges]
    return [act.per, act.repeatable, act.on_account, sorted(act.excludes), dict(act.sets), takes, money]


def _rules(subject: Subject) -> Iterator[object]:
    ids = {rule.id for rule, _ in subject.rules}
    for rule, norm in subject.rules:
        values = {name: _formula(each) for name, each in rule.values.items()}
        text = {language: " ".join(each.split()) for language, each in rule.text.items()}
        yield [rule.id, rule.title, norm, _formula(rule.when), values, sorted(rule.overrides & ids), text]


def _question(question: Question) -> list[object]:
    rows = question.rows
    picked = rows and [_formula(rows.source), _formula(rows.where), rows.many, rows.each]
    return [question.is_claim, _type(question.type), question.least, question.most, picked]


def _type(type_: Type) -> list[object]:
    """A row's fields count where a rule reads them, as part of its tree."""
    return [type_.kind, sorted(type_.options)]


def _formula(formula: Formula | None) -> object:
    return formula and _tree(formula.expression)


def _tree(expression: Expression) -> list[object]:
    """Definitions and tables have been written out in it."""
    return [expression.op, _type(expression.type), expression.value, *map(_tree, expression.args)]


def _conventions(book: Book, subject: Subject) -> Iterator[tuple[str, object]]:
    formulas = (each for rule, _ in subject.rules for each in (rule.when, *rule.values.values()))
    parts = [part for each in formulas for part in each.expression.walk()]
    ops, conventions = {each.op for each in parts}, book.conventions
    if any(each.type.kind == "money" for each in parts) or (subject.act and subject.act.is_counted):
        yield "money", [conventions.currency, conventions.rounding]
    if ops & {"today", "day_of"}:
        yield "zone", conventions.zone
    if "add_business_days" in ops:
        yield "calendar", [sorted(conventions.weekend), sorted(conventions.holidays)]
