"""Reads a book's tools, and holds each to the book: no argument is overlooked, and no answer is lacking."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from policy.book import SLOT, Act, Argument, Binding, Formula, Listing, Part, Question, Request, Subject, Tool
from policy.language.types import TEXT, Type, read_value
from policy.load.document import Node
from policy.load.draft import Draft
from policy.load.vocabulary import Scopes
from policy.mistakes import InputError, quoted, unknown

_NAME = re.compile(r"[A-Za-z0-9_./-]{1,128}")
_KINDS: dict[str, Any] = {"text": "string", "int": "integer", "number": "number", "bool": "boolean"}
_OF_A_CASE = ("request", "when", "answers", "equals", "lists", "unchecked")
_IDS = ("string", "integer")
_NUMBERS = ("number", "integer", "string")
_CARRIED_BY = {
    "bool": ("boolean",),
    "int": ("integer",),
    "decimal": _NUMBERS,
    "money": _NUMBERS,
    "item": _IDS,
}
"""The kinds of argument that can hold a value of each type. Any other type travels as a string."""


def read_tools(
    draft: Draft,
    tools: Node,
    requests: Mapping[str, Request],
    subjects: Mapping[str, Subject],
    questions: Mapping[str, Question | None],
    scopes: Scopes,
) -> dict[str, Tool]:
    acting = {name: subjects[each.act] for name, each in requests.items() if each.act}
    found = {}
    for name, node in tools.entries.items():
        before = len(draft.report.mistakes)
        cases = [_Reader(draft, name, each, questions, scopes).tool(acting) for each in _cases(draft, node)]
        # After another mistake, an answer may only seem to be lacking.
        if len(draft.report.mistakes) == before:
            _check_supplied(draft, cases, acting)
        found[name] = replace(cases[0], line=node.line, other_cases=tuple(cases[1:]))
    return found


def _cases(draft: Draft, tool: Node) -> list[Node]:
    """Each with the keys that they share."""
    cases = [*tool["cases"]]
    for case in cases:
        for key in (each for each in case.entries if each not in _OF_A_CASE or each in tool.entries):
            draft.report.add(case[key].line, f'"{key}" cannot stand in this case; give it once, for the tool')
    if cases and tool["reads"]:
        draft.report.add(tool["cases"].line, '"cases" does not go with "reads"; remove one')
    return [Node(each.line, tool.entries | each.entries) for each in cases] or [tool]


def _check_supplied(draft: Draft, cases: Sequence[Tool], acting: Mapping[str, Subject]) -> None:
    """What an act takes only at times may be left to another case of the same request."""
    for case in cases:
        if not (case.request and (act := acting[case.request].act)):
            continue
        given = {name for each in cases if each.request == case.request for name in each.answers}
        for name in dict.fromkeys((*(["item"] if act.per else []), *act.takes, *act.sets_from)):
            if name not in (given if act.takes.get(name) else case.answers):
                message = f'the act {act.name} takes "{name}", which {case.name} does not give'
                draft.report.add(case.line, f'{message}; add it under "answers"')


class _Reader:
    def __init__(
        self, draft: Draft, name: str, node: Node, questions: Mapping[str, Question | None], scopes: Scopes
    ) -> None:
        self.draft, self.name, self.node, self.questions, self.scopes = draft, name, node, questions, scopes
        self.mistake = draft.report.add
        optional = draft.names(node["optional"], "argument", node["arguments"].entries)
        self.arguments = {
            name: replace(self._argument(each), is_optional=name in optional)
            for name, each in node["arguments"].entries.items()
        }
        self.used: set[str] = set()

    def tool(self, acting: Mapping[str, Subject]) -> Tool:
        node, before = self.node, len(self.draft.report.mistakes)
        if not _NAME.fullmatch(self.name):
            self.mistake(node.line, f"{quoted(self.name)} cannot be a tool's name; use a-z, 0-9, _, - and .")
        if bool(node["reads"]) == bool(node["request"]):
            self.mistake(node.line, f'{self.name} needs either "reads", or "request" if it changes something')
        request = next(iter(self.draft.names(node["request"], "request with an act:", acting)), None)
        record, account = self._id("record"), self._id("account")
        answers, equals, lists = {}, {}, self._lists()
        if request and (act := acting[request].act):
            answers, equals = self._answers(act, acting[request], lists), self._equals(act, acting[request])
            self._check_whose("account" if act.on_account else "record")
        elif node["reads"]:
            self._check_whose(node["reads"].text)
            for key in filter(node.entries.get, ("answers", "equals", "lists", "when")):
                self.mistake(node[key].line, f'"{key}" does not go with "reads"; remove one')
        for name in self.draft.names(node["unchecked"], "argument", self.arguments):
            if name in self.used:
                self.mistake(node["unchecked"].line, f'"{name}" is checked, so it cannot be "unchecked"')
            elif request and self.arguments[name].kind not in ("string", "boolean"):
                message = f'"{name}" could hold an amount, so a tool that changes something must check it'
                self.mistake(node["unchecked"].line, message)
            self.used.add(name)
        # After another mistake, an argument may only seem to be overlooked.
        if len(self.draft.report.mistakes) == before:
            for name in (each for each in self.arguments if each not in self.used):
                self.mistake(
                    node["arguments"][name].line,
                    f'nothing accounts for the argument "{name}" of {self.name}; '
                    'name it under "record", "account", "answers", "equals", "lists" or "unchecked"',
                )
        when = self.draft.formula(node["when"].text, self.draft.condition(node["when"], self.scopes.book))
        return Tool(
            self.name, node.line, self.arguments, request, record, account, answers, equals, lists, when
        )

    def _argument(self, node: Node) -> Argument:
        if isinstance(node.value, dict):
            return Argument("object", fields={name: self._argument(one) for name, one in node.value.items()})
        if isinstance(node.value, list):
            if len(node.value) != 1:
                self.mistake(node.line, "a list has one type for all its entries, such as [text]")
            return Argument("array", self._argument(next(iter(node), Node(node.line))))
        return Argument(_KINDS.get(node.text, "string"))

    def _use(self, name: str, kinds: tuple[str, ...], *, many: bool = False, needed: bool = False) -> str:
        if name not in self.arguments:
            raise InputError(unknown("argument", name, self.arguments))
        self.used.add(name)
        argument = self.arguments[name]
        if many != bool(argument.of) or (argument.of or argument).kind not in kinds:
            types = (f"[{own}]" if many else own for own, kind in _KINDS.items() if kind in kinds)
            raise InputError(f'to be used here, the argument "{name}" must be {" or ".join(types)}')
        if needed and argument.is_optional:
            raise InputError(f'the argument "{name}" is checked here, so it cannot be "optional"')
        return name

    def _id(self, key: str) -> str | None:
        with self.draft.at(self.node[key]):
            return self._use(self.node[key].text, _IDS, needed=True) if self.node[key] else None
        return None

    def _check_whose(self, whose: str) -> None:
        node = self.node
        if whose == "record" and not node["record"]:
            self.mistake(node.line, f'{self.name} lacks "record"; name the argument that holds the reference')
        if whose != "record" and node["record"]:
            self.mistake(node["record"].line, f'{self.name} is about no record; remove "record"')

    def _answers(self, act: Act, subject: Subject, lists: Mapping[str, Listing]) -> dict[str, Binding]:
        nodes, found = self.node["answers"].entries, {}
        item = ["item"] if act.per else []
        usable = [*item, *(name for name in self.questions if name in subject.uses)]
        for name, node in nodes.items():
            with self.draft.at(node):
                if name not in usable:
                    raise InputError(unknown(f"claim or choice of the act {act.name}:", name, usable))
                if name in item:
                    found[name] = Binding((self._use(node.text or node["argument"].text, _IDS),))
                elif question := self.questions[name]:
                    found[name] = self._binding(question, node)
        for argument, listing in lists.items():
            for name in filter(None, (each.choice for each in listing.parts)):
                if name in found or name not in usable:
                    self.mistake(
                        self.node["lists"].line, f'"{name}" is answered twice, or is not used by the act'
                    )
                found[name] = Binding((argument,), is_listed=True)
        # A choice rests only on earlier ones.
        return {name: found[name] for name in usable if name in found}

    def _binding(self, question: Question, node: Node) -> Binding:
        ways = [key for key in ("argument", "join", "always") if node[key]]
        if not node.text and len(ways) != 1:
            raise InputError(f'"{question.name}" needs one of "argument", "join" and "always"')
        fitting = ["by"] if question.rows and not question.rows.each else []
        fitting += ["values", "otherwise"] if question.type.domain else []
        for key in node.entries.keys() - {*ways, *(fitting if node["argument"] else ())}:
            raise InputError(f'"{key}" does not go with this answer; remove it')
        if node["always"]:
            return Binding((), always=self._constant(question, node["always"]))
        if node["join"]:
            return self._joined(question, tuple(each.text for each in node["join"]))
        argument = node.text or node["argument"].text
        if rows := question.rows:
            if (by := node["by"].text) and by not in (texts := _texts(question.type)):
                raise InputError(unknown("text field", by, texts))
            if rows.each and not self.node["answers"][rows.each]:
                raise InputError(f'"{question.name}" is given for each of "{rows.each}"; add that too')
            return Binding((self._use(argument, _IDS, many=rows.many or bool(rows.each)),), by or None)
        values = {word: self._constant(question, each) for word, each in node["values"].entries.items()}
        otherwise = self._constant(question, node["otherwise"]) if node["otherwise"] else None
        kinds = ("string",) if values else _carrying(question.type)
        values = values or {each: each for each in question.type.options}
        return Binding((self._use(argument, kinds),), values=values, otherwise=otherwise)

    def _joined(self, question: Question, parts: tuple[str, ...]) -> Binding:
        if question.type != TEXT:
            raise InputError('"join" is only for text')
        if bare := [each for each in parts if not SLOT.search(each)]:
            raise InputError(f'a part names its arguments in braces, as in "{{{bare[0]}}}"')
        slots = dict.fromkeys(slot for part in parts for slot in SLOT.findall(part))
        return Binding(tuple(self._use(each, _IDS) for each in slots), join=parts)

    def _constant(self, question: Question, node: Node) -> str:
        if question.rows:
            raise InputError(f'"{question.name}" is a choice of rows, which an argument must name')
        read_value(question.type, node.text, question.name, self.draft.conventions)
        return node.text

    def _lists(self) -> dict[str, Listing]:
        found = {}
        for name, node in self.node["lists"].entries.items():
            with self.draft.at(node):
                spelled = node["as"].text or None
                entry = self.arguments[
                    self._use(name, ("object",) if spelled else _IDS, many=True, needed=True)
                ].of
                assert entry
                if {*SLOT.findall(spelled or "")} != entry.fields.keys():
                    raise InputError(
                        f'"as" must have each field of an entry in braces: {", ".join(entry.fields)}'
                    )
                parts = (self._part(rows, fields) for rows, fields in node["of"].entries.items())
                found[name] = Listing(spelled, tuple(filter(None, parts)))
        return found

    def _part(self, source: str, fields: Node) -> Part | None:
        if (rows := self.draft.expression(Node(fields.line, source), self.scopes.book)) is None:
            return None
        is_choice = source in self.questions
        if rows.type.kind != ("item" if is_choice else "list"):
            raise InputError(f"{quoted(source)} must be a list, or a choice of one row")
        if not fields:
            raise InputError(f"name the fields that hold the ids of {quoted(source)}")
        names = self.draft.names(fields, "text field", _texts(rows.type))
        return Part(self.draft.formula(source, rows), names, source if is_choice else None)

    def _equals(self, act: Act, subject: Subject) -> dict[str, Formula | str]:
        rules = (rule for rule, norm in subject.rules if norm == "obliged" or rule.is_price)
        values = {name: each.expression.type for rule in rules for name, each in rule.values.items()}
        found: dict[str, Formula | str] = {}
        scope = self.scopes.per(act.per)
        for name, node in self.node["equals"].entries.items():
            with self.draft.at(node):
                if node.text in values:
                    found[self._use(name, _carrying(values[node.text]), needed=True)] = node.text
                elif formula := self.draft.values(Node(node.line, {"value": node}), scope).get("value"):
                    found[self._use(name, _carrying(formula.expression.type), needed=True)] = formula
        return found


def _carrying(type_: Type) -> tuple[str, ...]:
    return _CARRIED_BY.get(type_.kind, ("string",))


def _texts(type_: Type) -> list[str]:
    return [name for name, each in type_.fields.items() if each == TEXT]
