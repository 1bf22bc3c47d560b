"""Reads the parts of a book that use its names: events, acts, rules, statements, escalations and replies."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from policy.book import NORMS, REPLY_SLOTS, SLOT, Act, Escalation, Event, Rule, SavedReply
from policy.language import operators
from policy.language.expression import Expression, all_of, negated
from policy.language.parser import SIGNALS, Scope, parse
from policy.language.types import BOOL, DATE, DATETIME, Type
from policy.load.document import Node
from policy.load.draft import Draft
from policy.load.sources import read_sources
from policy.load.vocabulary import Scopes
from policy.mistakes import InputError, quoted, unknown

OTHER = "other"
"""What a reading calls a request, act or event that the book does not have."""


def named(draft: Draft, section: Node) -> Iterator[tuple[str, Node]]:
    for name, node in section.entries.items():
        if name == OTHER:
            draft.report.add(node.line, f'"{OTHER}" stands for all that the book lacks; choose another name')
        elif not node:
            draft.report.add(node.line, f"{quoted(name)} is empty; describe it, or remove it")
        draft.is_name(name, node)
        yield name, node


def read_events(
    draft: Draft, events: Node, scope: Scope, settable: Mapping[str, Type | None]
) -> dict[str, Event]:
    found = {}
    for name, node in named(draft, events):
        sets = {}
        for target, value in node["sets"].entries.items():
            if target not in settable:
                draft.report.add(value.line, unknown("fact or claim", target, settable))
            elif type_ := settable[target]:
                sets[target] = draft.constant(value, type_, target)
        possible = draft.formula(node["possible"].text, draft.condition(node["possible"], scope))
        says, recorded = draft.text(node["says"]), draft.text(node["recorded"])
        found[name] = Event(name, says, possible, sets, draft.words(node["words"]), recorded)
    return found


def read_acts(draft: Draft, book: Node, facts: Mapping[str, Type | None]) -> dict[str, Act]:
    lists = [name for name, type_ in facts.items() if type_ is None or type_.kind == "list"]
    groups = [draft.names(group, "act", book["acts"].entries) for group in book["exclusive"]]
    return {
        name: Act(
            name,
            draft.text(node["says"]),
            draft.words(node["words"]),
            per=next(iter(draft.names(node["per"], "list", lists)), None),
            repeatable=bool(draft.constant(node["repeatable"], BOOL, "repeatable")),
            excludes=tuple(other for group in groups if name in group for other in group if other != name),
            verb=draft.text(
                node["verb"], ["record", *["item"] * bool(node["per"]), *book["choices"].entries]
            ),
            next=draft.text(node["next"]),
            on_account=node["on"].text == "account",
        )
        for name, node in named(draft, book["acts"])
    }


def check_ids(draft: Draft, book: Node) -> None:
    lines: dict[str, int] = {}
    for node in (entry["id"] for section in ("statements", "rules", "escalate") for entry in book[section]):
        if node and not re.fullmatch(r"\w[\w.-]{0,39}", node.text):
            draft.report.add(node.line, f"{quoted(node.text)} cannot be an id; write one such as REF-1")
        elif node and node.text in lines:
            draft.report.add(
                node.line, f'duplicate id "{node.text}", also on line {lines[node.text]}; change one'
            )
        lines.setdefault(node.text, node.line)


def read_rules(draft: Draft, rules: Node, scopes: Scopes, acts: Mapping[str, Act]) -> tuple[Rule, ...]:
    ids = {node["id"].text: node for node in rules}
    found = tuple(rule for node in rules for rule in _read_rule(draft, node, scopes, acts, ids))
    try:
        TopologicalSorter({rule.id: sorted(rule.overrides) for rule in found}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"the overrides form a cycle ({' -> '.join(cycle)}); decide which rule wins"
        draft.report.add(ids[cycle[0]]["overrides"].line, message)
    return found


def _read_rule(
    draft: Draft, node: Node, scopes: Scopes, acts: Mapping[str, Act], ids: Mapping[str, Node]
) -> Iterator[Rule]:
    spoken = [each.text for side in (node, node["otherwise"]) for norm in NORMS for each in side[norm]]
    lists = {acts[name].per for name in spoken if name in acts}
    scope = scopes.per(lists.pop() if len(lists) == 1 else None)
    when = all_of(_effective(draft, node["effective"], scope), draft.condition(node["when"], scope))
    split = draft.condition(node["if"], scope)
    if ("if" in node.entries) != ("otherwise" in node.entries):
        draft.report.add(node.line, '"if" and "otherwise" go together; write both sides, or use "when" alone')
    overrides = frozenset(draft.names(node["overrides"], "rule", ids))

    def read_side(side: Node, condition: Expression, source: str) -> Rule:
        norms = {norm: draft.names(side[norm], "act", acts) for norm in NORMS if side[norm]}
        if not any(each for norm in NORMS for each in side[norm]):
            draft.report.add(
                side.line, "the rule says nothing of any act; add obliged, forbidden, refer or notice"
            )
        # The other side may show a value of the first without repeating it.
        shown = {
            slot
            for text in [side["text"], *side["text"].entries.values()]
            for slot in SLOT.findall(text.text)
        }
        values = {name: each for name, each in node["values"].entries.items() if name in shown}
        values |= side["values"].entries
        return Rule(
            node["id"].text,
            node["title"].text,
            side.line,
            draft.formula(" and ".join(filter(None, [node["when"].text, source])), all_of(when, condition)),
            norms,
            draft.values(Node(side.line, values), scope),
            draft.text(side["text"], values),
            overrides,
            otherwise=side is not node,
            sources=read_sources(draft, side["source"] or node["source"]),
        )

    yield read_side(node, split, node["if"].text and f"({node['if'].text})")
    if node["otherwise"]:
        yield read_side(node["otherwise"], negated(split), f"not ({node['if'].text})")


def _effective(draft: Draft, node: Node, scope: Scope) -> Expression:
    first, last = (draft.constant(node[edge], DATE, edge) for edge in ("from", "until"))
    limits = []
    with draft.at(node):
        if node and not (node["from"] or node["until"]):
            raise InputError('"effective" needs "from", "until" or both')
        if first and last and first > last:
            raise InputError('"from" is after "until", so the rule would never apply')
        by = operators.expect(parse(node["by"].text or "today", scope), '"by"', DATE, DATETIME)
        if node["by"] and by.reads_clock() and by.args:
            raise InputError('"by" takes a date of the record; leave it out to go by the clock')
        for op, day in ((">=", first), ("<=", last)):
            if day:
                limits.append(
                    operators.compare(op, operators.to_date(by), Expression("const", DATE, value=day))
                )
    return all_of(*limits)


def read_statements(draft: Draft, statements: Node, scope: Scope) -> dict[str, Rule]:
    return {
        node["id"].text: Rule(
            node["id"].text,
            node["title"].text,
            node.line,
            draft.formula(node["when"].text, draft.condition(node["when"], scope)),
            {},
            draft.values(node["values"], scope),
            draft.text(node["text"], node["values"].entries),
            sources=read_sources(draft, node["source"]),
        )
        for node in statements
    }


def read_escalations(draft: Draft, escalate: Node, scope: Scope) -> tuple[Escalation, ...]:
    signals = {signal: Expression("name", BOOL, value=signal) for signal in SIGNALS}
    scope = replace(scope, names={**scope.names, **signals})
    return tuple(
        Escalation(
            node["id"].text,
            draft.formula(node["when"].text, draft.condition(node["when"], scope)),
            node["priority"].text or "normal",
        )
        for node in escalate
    )


def read_replies(draft: Draft, replies: Node, ids: Iterable[str]) -> dict[str, SavedReply]:
    """Agents call for a reply, a rule or a statement alike by its name, in any case."""
    taken = {each.lower(): each for each in ids}
    for name, node in replies.entries.items():
        if draft.is_name(name, node) and name.lower() in taken:
            message = f'agents could not tell the reply "{name}" from "{taken[name.lower()]}"; rename it'
            draft.report.add(node.line, message)
        taken.setdefault(name.lower(), name)
    return {
        name: SavedReply(draft.text(node, REPLY_SLOTS), node.line) for name, node in replies.entries.items()
    }
