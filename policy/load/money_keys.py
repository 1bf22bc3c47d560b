"""Reads what a book says of money: the record's `ceiling`, and an act's `pays`, `charges` and `sets`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from policy.book import ACCOUNT, Act, Formula, Question, Rule, Setting
from policy.language.operators import expect, noun
from policy.language.parser import Scope
from policy.language.types import MONEY, Type, read_value
from policy.load.document import Node
from policy.load.draft import Draft
from policy.mistakes import InputError, quoted, unknown


def read_ceiling(draft: Draft, node: Node, scope: Scope, facts: Mapping[str, Type | None]) -> Formula | None:
    with draft.at(node):
        return _sum_on_record(draft, node, scope, facts, '"ceiling"')
    return None


def with_money(
    draft: Draft,
    act: Act,
    node: Node,
    rules: Sequence[Rule],
    scope: Scope,
    facts: Mapping[str, Type | None],
    questions: Mapping[str, Question | None],
    account: Mapping[str, Type | None],
) -> Act:
    obliging = [rule for rule in rules if act.name in rule.norms.get("obliged", ())]
    states_money = any(each.expression.type == MONEY for rule in obliging for each in rule.values.values())
    with draft.at(node["pays"]):
        name = node["pays"].text
        if not states_money and (name in facts or name in scope.defines):
            act = replace(act, pays_unstated=_sum_on_record(draft, node["pays"], scope, facts, '"pays"'))
        else:
            act = replace(act, pays=_value_name(name, "pays", obliging))
    with draft.at(node["charges"]):
        name = node["charges"].text
        is_priced_later = act.takes and not any(name in rule.values for rule in obliging)
        notice = _pricing_notice(act, name, rules) if is_priced_later else []
        charges = _value_name(name, "charges", notice or obliging)
        act = replace(act, charges=charges, priced_by=notice[0].id if notice else None)
        if act.charges and act.charges == act.pays:
            raise InputError(f'"{act.pays}" cannot be both paid and charged; keep one')
    sets, settable, owner = {}, account if act.on_account else facts, f"{ACCOUNT}." * act.on_account
    for written, value in node["sets"].entries.items():
        with draft.at(value):
            if (fact := written.removeprefix(owner)) not in settable:
                raise InputError(unknown("fact of the account:" if owner else "fact", fact, settable))
            if type_ := settable[fact]:
                sets[owner + fact] = _setting(draft, fact, type_, value.text, questions)
    return replace(act, sets=sets)


def _sum_on_record(
    draft: Draft, node: Node, scope: Scope, facts: Mapping[str, Type | None], key: str
) -> Formula | None:
    if (expression := draft.expression(node, scope)) is None:
        return None
    expect(expression, key, MONEY)
    others = sorted(expression.names() - facts.keys())
    others += [each.op for each in expression.walk() if each.op in ("now", "today", "granted")]
    if others:
        raise InputError(f'{key} can use only the facts of the record, and not "{others[0]}"')
    return draft.formula(node.text, expression)


def _pricing_notice(act: Act, name: str, rules: Sequence[Rule]) -> list[Rule]:
    """The sides of the notice that prices what an act takes. Until one holds, the act is not offered."""
    sides = [rule for rule in rules if act.name in rule.norms.get("notice", ()) and name in rule.values]
    if len(ids := list(dict.fromkeys(rule.id for rule in sides))) > 1:
        raise InputError(f'the notices {ids[0]} and {ids[1]} both give "{name}"; keep it in one')
    return sides


def _value_name(name: str, key: str, obliging: Sequence[Rule]) -> str | None:
    """Every rule that obliges the act must give it, or some of its money would go uncounted."""
    if not name:
        return None
    known = dict.fromkeys(each for rule in obliging for each in rule.values)
    if name not in known:
        raise InputError(
            f'"{key}" names a value of the rules that oblige this act: {unknown("value", name, known)}'
        )
    for rule in obliging:
        if name not in rule.values:
            raise InputError(f'{rule.name} obliges this act and gives no "{name}"; add it to its "values"')
        expect(rule.values[name].expression, f'"{key}", in {rule.name},', MONEY)
    return name


def _setting(
    draft: Draft, fact: str, type_: Type, text: str, questions: Mapping[str, Question | None]
) -> Setting:
    if type_.kind in ("list", "map"):
        raise InputError(f'"{fact}" is {noun(type_)}, and only a single value can be set')
    if text not in questions:
        try:
            read_value(type_, text, fact, draft.conventions)
        except InputError as error:
            raise InputError(f'{error} ("sets" takes a constant, or the name of a claim or choice)') from None
        return Setting(constant=text)
    if text in type_.options:
        raise InputError(f"{quoted(text)} is both a question and an option of {fact}; rename one")
    if question := questions[text]:
        # A row sets a text to its key.
        if question.type.kind != type_.kind and (question.type.kind, type_.kind) != ("item", "text"):
            raise InputError(f'"{fact}" is {noun(type_)}, and "{text}" is {noun(question.type)}')
        if extra := [each for each in question.type.options if each not in type_.options]:
            raise InputError(f'"{text}" can be {quoted(extra[0])}, and "{fact}" cannot')
    return Setting(answer=text)
