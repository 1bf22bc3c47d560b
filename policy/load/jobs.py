"""Reads what lets a book finish a job: its account and lookups, choices over rows, `takes` and `show`."""

from collections.abc import Mapping
from dataclasses import replace

from policy.book import ACCOUNT, SLOT, Act, Formula, Lookup, Question, RowChoice, Shown, Text
from policy.language.closures import ROW
from policy.language.expression import Expression
from policy.language.operators import expect, noun
from policy.language.parser import Scope
from policy.language.types import BOOL, MONEY, TEXT, Type
from policy.load.document import Node
from policy.load.draft import Draft
from policy.load.vocabulary import read_list, read_question, read_type
from policy.mistakes import InputError, nearest, quoted, unknown

RECORDS = "records."
"""In `suggest`, it stands before a fact that is taken from each of the customer's own records."""


def read_account(draft: Draft, account: Node) -> dict[str, Type | None]:
    if account:
        draft.declare(ACCOUNT, account)
    return {
        name: read_type(draft, node, account)
        for name, node in account.entries.items()
        if draft.is_name(name, node)
    }


def read_lookups(draft: Draft, lookups: Node, facts: Node) -> dict[str, Lookup | None]:
    found: dict[str, Lookup | None] = {}
    for name, node in lookups.entries.items():
        draft.declare(name, node)
        type_ = read_list(draft, node, node["fields"], facts) if node["key"] else None
        names = [*node["fields"].entries, node["key"].text]
        for slot in (each for each in SLOT.findall(node["label"].text) if each not in names):
            draft.report.add(node["label"].line, unknown("field in the label:", slot, names))
        if (by := node["by"].text) and by not in names and (meant := nearest(by, names)):
            draft.report.warn(node["by"].line, f'{quoted(by)} is none of the fields; did you mean "{meant}"?')
        found[name] = Lookup(name, type_, node["by"].text or None) if type_ else None
    return found


def lookup_names(lookups: Mapping[str, Lookup | None]) -> dict[str, Expression | None]:
    """One with `by` is no list until it is given a key."""
    names: dict[str, Expression | None] = dict.fromkeys(lookups)
    for each in filter(None, lookups.values()):
        type_ = Type("lookup", of=each.type) if each.by else each.type
        names[each.name] = Expression("lookup", type_, value=each.name)
    return names


def read_row_choice(
    draft: Draft, name: str, node: Node, scope: Scope, questions: Mapping[str, Question | None]
) -> Question | None:
    """Its `from` and `where` may use the choices over rows that stand above it."""
    if wrong := [key for key in ("type", "one_of", "min", "max", "pattern", "suggest") if node[key]]:
        draft.report.add(node[wrong[0]].line, f'"{wrong[0]}" does not go with "from"; remove one')
    many, each = bool(draft.constant(node["many"], BOOL, "many")), node["each"].text or None
    if each:
        several = [other for other, one in questions.items() if not one or (one.rows and one.rows.many)]
        if each not in several:
            draft.report.add(node["each"].line, unknown('earlier choice with "many":', each, several))
        if many:
            draft.report.add(node["many"].line, '"many" does not go with "each"; remove one')
        if not (picked := questions.get(each)) or each not in several:
            return None
        scope = scope.having("item", Expression("name", replace(picked.type, kind="item"), value="item"))
    if (source := draft.expression(node["from"], scope)) is None:
        return None
    if source.type.kind != "list":
        hint = f"; give it a key: {source.value}[...]" if source.type.kind == "lookup" else ""
        draft.report.add(node["from"].line, f'"from" needs a list, not {noun(source.type)}{hint}')
        return None
    row = replace(source.type, kind="item")
    scope = scope.having("row", Expression("local", row, value=ROW))
    where = draft.condition(node["where"], scope)
    words = tuple(
        (draft.formula(condition, draft.condition(Node(said.line, condition), scope)), draft.words(said))
        for condition, said in node["words"].entries.items()
    )
    rows = RowChoice(
        draft.formula(node["from"].text, source),
        draft.formula(node["where"].text, where) if node["where"] else None,
        many,
        each,
        words,
    )
    type_ = Type("each", of=row) if each else source.type if many else row
    return replace(read_question(draft, name, node, type_, is_claim=False), rows=rows)


def with_suggestions(
    draft: Draft, question: Question, node: Node, scope: Scope, facts: Mapping[str, Type | None]
) -> Question:
    formulas, of_records = [], []
    for each in node["suggest"]:
        with draft.at(each):
            if question.type != TEXT:
                raise InputError('"suggest" is only for text')
            if each.text.startswith(RECORDS) and RECORDS[:-1] not in scope.names:
                fact, texts = each.text.removeprefix(RECORDS), [one for one in facts if facts[one] == TEXT]
                if fact not in texts:
                    raise InputError(unknown("text fact", fact, texts))
                of_records.append(fact)
            elif expression := draft.expression(each, scope):
                is_written_out = expression.op == "const" and isinstance(expression.value, str)
                text = expression if is_written_out else expect(expression, '"suggest"', TEXT)
                formulas.append(draft.formula(each.text, text))
    return replace(question, suggest=tuple(formulas), suggest_from_records=tuple(of_records))


def with_takes(draft: Draft, act: Act, node: Node, scope: Scope, questions: Mapping[str, object]) -> Act:
    takes: dict[str, Formula | None] = {}
    for entry in node["takes"]:
        for name, when in entry.entries.items() or [(entry.text, None)]:
            if name not in questions:
                draft.report.add(entry.line, unknown("claim or choice", name, questions))
            else:
                takes[name] = draft.formula(when.text, draft.condition(when, scope)) if when else None
    return replace(act, takes=takes)


def with_draws(
    draft: Draft, act: Act, node: Node, scope: Scope, questions: Mapping[str, Question | None]
) -> Act:
    rows = (each for name in act.takes if (each := questions[name]) and each.type.kind == "item")
    balances = [
        f"{each.name}.{field}" for each in rows for field, type_ in each.type.fields.items() if type_ == MONEY
    ]
    draws = {}
    for balance, amount in node["draws"].entries.items():
        with draft.at(amount):
            if balance not in balances:
                raise InputError(unknown("sum of a row that the act takes:", balance, balances))
            if expression := draft.expression(amount, scope):
                name, _, field = balance.partition(".")
                draws[name, field] = draft.formula(amount.text, expect(expression, '"draws"', MONEY))
    return replace(act, draws=draws)


def read_shown(draft: Draft, node: Node, scope: Scope) -> tuple[Shown, ...]:
    shown: list[Shown] = []
    for entry in node:
        source = entry["value"] if entry.entries else entry
        if (expression := draft.expression(source, scope)) is None:
            continue
        if expression.type.kind in ("map", "bands", "lookup", "each"):
            draft.report.add(source.line, f"{noun(expression.type)} cannot be shown; pick one entry of it")
        name = _name_of(expression, source.text)
        if not (name or entry["as"]):
            hint = f"{{value: {source.text}, as: ...}}"
            draft.report.add(source.line, f"{quoted(source.text)} needs a name to be shown under: {hint}")
        label = draft.text(entry["as"]) or Text({draft.languages[0]: name.replace("_", " ")})
        names = (each for each in (name, label[draft.languages[0]], source.text) if each)
        # Its name is its key in a decision's JSON.
        if own := next((each for each in names if each not in {other.name for other in shown}), None):
            shown.append(Shown(own, label, draft.formula(source.text, expression)))
    return tuple(shown)


def _name_of(expression: Expression, source: str) -> str:
    if source.isidentifier():
        return source
    if expression.op == "filter":
        return _name_of(expression.args[0], "")
    if expression.op in ("name", "lookup", "field") and not expression.value.startswith("#"):
        return str(expression.value).rpartition(".")[2]
    return ""
