"""Reads the parts of a book that declare names: facts, claims, choices, tables and definitions."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import pairwise
from typing import Any

from policy.book import Question, Text
from policy.language.expression import Expression
from policy.language.parser import AlreadyReported, Scope
from policy.language.reference_pattern import compile_reference
from policy.language.types import BOOL, COMPOUND, DECIMAL, INT, MONEY, SIMPLE, SLOT, TEXT, Type
from policy.load.document import Node
from policy.load.draft import Draft
from policy.mistakes import InputError, quoted, unknown

MAX_DEFINE_DEPTH = 20
MAX_TEXT = 500
"""The most characters of a typed text, unless the book says otherwise."""


def read_facts(draft: Draft, facts: Node) -> dict[str, Type | None]:
    for name, node in facts.entries.items():
        draft.declare(name, node)
    return {name: read_type(draft, node, facts) for name, node in facts.entries.items()}


def read_type(draft: Draft, node: Node, facts: Node) -> Type | None:
    if node["type"].text == "number":
        return INT
    if simple := SIMPLE.get(node.text or node["type"].text):
        draft.money_line = draft.money_line or (node.line if simple == MONEY else None)
        return simple
    if node["one_of"]:
        return _one_of(draft, node["one_of"])
    if node["list"]:
        return read_list(draft, node, node["list"], facts)
    if node["map"]:
        keys = _one_of(draft, facts[node["by"].text]["one_of"] if node["by"].text else node["by"])
        if keys is None:
            draft.report.add(node.line, 'a map needs "by": a list of its keys, or the name of a one_of fact')
        values = read_type(draft, node["map"], facts)
        return Type("map", keys.options, values) if keys and values else None
    if node and not {"type", "one_of", "list", "map"} & node.entries.keys():
        draft.report.add(node.line, 'no type is given; add "type" or "one_of"')
    return None


def read_list(draft: Draft, node: Node, fields: Node, facts: Node) -> Type | None:
    types = {name: read_type(draft, each, facts) for name, each in fields.entries.items()}
    known = {name: type_ for name, type_ in types.items() if type_}
    key, label = node["key"].text or None, node["label"].text or None
    if len(known) < len(types):
        return None
    showable = [*filter(None, [key]), *(name for name, each in known.items() if each.kind not in COMPOUND)]
    for slot in (each for each in SLOT.findall(label or "") if each not in showable):
        # No mistake, since a label may be the name of any column, braces and all.
        draft.report.warn(node["label"].line, unknown("field in the label:", slot, showable))
    counts = [name for name, each in known.items() if each == INT]
    quantity = draft.names(node["quantity"], "whole-number field", counts) or {"quantity"} & {*counts}
    return Type("list", fields=known, key=key, label=label, quantity=next(iter(quantity), None))


def _one_of(draft: Draft, node: Node) -> Type | None:
    options = list(node.entries) or [each.text for each in node if each.text]
    if len({option.casefold() for option in options}) < len(options):
        draft.report.add(node.line, "an option is listed twice; keep one")
    if node and not options:
        draft.report.add(node.line, "there are no options; list them")
    return Type("one_of", tuple(options)) if options else None


def read_questions(draft: Draft, book: Node) -> dict[str, Question | None]:
    """A choice over rows is None here, since its type follows from its `from`."""
    questions: dict[str, Question | None] = {}
    for section in ("claims", "choices"):
        for name, node in book[section].entries.items():
            draft.declare(name, node)
            if not node:
                draft.report.add(node.line, f'"{name}" needs a type and "ask"')
            is_claim = section == "claims"
            if node["from"] and is_claim:
                draft.report.add(node["from"].line, 'a claim cannot have "from"; move it to "choices"')
            for key in () if node["from"] else (each for each in ("where", "many", "each") if node[each]):
                draft.report.add(node[key].line, f'"{key}" needs "from", the list to choose from')
            type_ = None if node["from"] else read_type(draft, node, Node(node.line))
            questions[name] = read_question(draft, name, node, type_, is_claim=is_claim) if type_ else None
    return questions


def read_question(draft: Draft, name: str, node: Node, type_: Type, *, is_claim: bool) -> Question:
    labels = {option: Text({draft.languages[0]: option.replace("_", " ")}) for option in type_.options}
    labels |= {option: draft.text(label) for option, label in node["one_of"].entries.items() if label}
    words = {
        draft.constant(Node(each.line, answer), type_, name): draft.words(each)
        for answer, each in node["words"].entries.items()
        if not node["from"]
    }
    item = ["item"] * bool(node["each"])
    ask, says = draft.text(node["ask"], item), draft.text(node["says"], ["answer", *item])
    if node["says_no"] and type_ != BOOL:
        draft.report.add(node["says_no"].line, '"says_no" is only for a bool')
    least, most = _read_range(draft, node, type_, is_claim)
    says_no, pattern = draft.text(node["says_no"]), None
    with draft.at(node["pattern"]):
        if node["pattern"] and type_ != TEXT:
            raise InputError('"pattern" is only for text')
        pattern = compile_reference(node["pattern"].text, "pattern") if node["pattern"] else None
    return Question(name, type_, is_claim, ask, says, labels, words, least, most, says_no, pattern=pattern)


def _read_range(draft: Draft, node: Node, type_: Type, is_claim: bool) -> tuple[Any, Any]:
    """A number that a customer picks is never below zero, unless `min` says so."""
    if type_ not in (INT, DECIMAL, MONEY, TEXT):
        if edge := node["min"] or node["max"]:
            draft.report.add(edge.line, '"min" and "max" are only for a number, money or text')
        return None, None
    least, most = (
        draft.constant(node[edge], INT if type_ == TEXT else type_, edge) for edge in ("min", "max")
    )
    if type_ == TEXT:
        most = MAX_TEXT if most is None else most
    elif least is None and not is_claim:
        least = 0
    if least is not None and most is not None and least > most:
        draft.report.add(node["max"].line, f'"max" is below the least answer, {least}; no answer would fit')
    return least, most


def read_tables(draft: Draft, tables: Node) -> dict[str, Expression | None]:
    found: dict[str, Expression | None] = {}
    for name, node in tables.entries.items():
        draft.declare(name, node)
        found[name] = None
        with draft.at(node):
            type_, value = _read_table(draft, node, name)
            found[name] = Expression("const", type_, value=value)
    return found


def _read_table(draft: Draft, node: Node, name: str) -> tuple[Type, Any]:
    if node["bands"]:
        return _read_bands(draft, node["bands"], name)
    if not node.entries:
        number: Decimal | None = draft.constant(node, DECIMAL, name)
        if number is None:
            raise (
                AlreadyReported
                if node.text
                else InputError(f'"{name}" is empty; give it a number or entries')
            )
        return (DECIMAL, number) if "." in node.text else (INT, int(number))
    rows = {key: _read_table(draft, each, name) for key, each in node.entries.items()}
    shared = _shared([type_ for type_, _ in rows.values()], name)
    return Type("map", tuple(rows), shared), {key: value for key, (_, value) in rows.items()}


def _read_bands(draft: Draft, bands: Node, name: str) -> tuple[Type, Any]:
    edges = [draft.constant(band["below"], DECIMAL, name) for band in bands]
    rows = [_read_table(draft, band["value"], name) for band in bands]
    if not rows or edges[-1] is not None or None in edges[:-1]:
        raise InputError('every band needs "below", except the last, which takes all the rest')
    if any(low >= high for low, high in pairwise(edges[:-1])):
        raise InputError('list the bands with "below" rising')
    shared = _shared([type_ for type_, _ in rows], name)
    return Type("bands", of=shared), tuple(zip(edges, (value for _, value in rows), strict=True))


def _shared(types: list[Type], name: str) -> Type:
    first = types[0]
    if set(types) <= {INT, DECIMAL}:
        return DECIMAL if DECIMAL in types else INT
    if any(each.kind != first.kind or set(each.options) != set(first.options) for each in types):
        raise InputError(f"the rows of {quoted(name)} differ; give each the same keys")
    return Type(first.kind, first.options, _shared([each.of for each in types if each.of], name))


class Scopes:
    """What a condition can name: the book's own, and for an act with `per`, that list's `item`."""

    def __init__(
        self, draft: Draft, names: Mapping[str, Expression | None], acts: Collection[str], define: Node
    ):
        self._draft = draft
        self._nodes = define.entries
        self._read: dict[tuple[str, Expression | None], Expression | None] = {}
        self._reading: list[str] = []
        for name, node in self._nodes.items():
            draft.declare(name, node)
        self.book = Scope(names, acts, {name: partial(self._defined, name) for name in self._nodes})
        self._items = {
            name: Expression("name", replace(each.type, kind="item"), value="item")
            for name, each in names.items()
            if each and each.type.kind == "list" and each.op == "name"
        }

    def per(self, items: str | None) -> Scope:
        return self.book.having("item", self._items[items]) if items in self._items else self.book

    def check_unused(self) -> None:
        used = {name for name, _ in self._read}
        for name, node in self._nodes.items():
            if name not in used:
                self._draft.report.warn(node.line, f'nothing uses "{name}"')
                # Its author may have meant it for any list, so the one that it fits best is taken.
                fits = max(self._items, default=None, key=lambda each: self._fields_named(each, node))
                with self._draft.at(node):
                    self._defined(name, self.per(fits))

    def _fields_named(self, items: str, node: Node) -> int:
        return sum(f"item.{field}" in node.text for field in self._items[items].type.fields)

    def _defined(self, name: str, scope: Scope) -> Expression:
        if name in self._reading:
            cycle = " -> ".join([*self._reading[self._reading.index(name) :], name])
            raise InputError(f"the definitions form a cycle ({cycle}); write one of them without the other")
        if len(self._reading) >= MAX_DEFINE_DEPTH:
            raise InputError(f"definitions nest deeper than the limit of {MAX_DEFINE_DEPTH}")
        item = scope.names.get("item")
        if (name, item) not in self._read:
            self._reading.append(name)
            own = self.book.having("item", item) if item else self.book
            self._read[name, item] = self._draft.expression(self._nodes[name], own)
            self._reading.pop()
        if (expression := self._read[name, item]) is None:
            raise AlreadyReported
        return expression
