"""A book while it is being read: turns nodes into texts, constants and formulas, or reports why not."""

import keyword
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from policy.book import SLOT, Formula, Text, Words
from policy.language.closures import compile_expression, compile_value
from policy.language.conventions import Conventions
from policy.language.expression import TRUE, Expression, is_solvable
from policy.language.operators import expect, noun
from policy.language.parser import RESERVED, Scope, parse
from policy.language.types import BOOL, COMPOUND, MONEY, Type, read_value
from policy.load.document import Node
from policy.mistakes import InputError, Report, quoted, unknown

MAX_PARTS = 200_000


@dataclass
class Draft:
    report: Report
    languages: tuple[str, ...] = ("en",)
    conventions: Conventions = field(default_factory=Conventions)
    declared: dict[str, int] = field(default_factory=dict)
    """The line of each name that a condition can use."""
    money_line: int | None = None
    parts: int = 0

    @contextmanager
    def at(self, node: Node) -> Iterator[None]:
        """Reports an `InputError` at this node's line, and carries on after the block."""
        try:
            yield
        except InputError as error:
            for message in str(error).splitlines():
                self.report.add(node.line, message)

    def is_name(self, name: str, node: Node) -> bool:
        if not (name.isidentifier() and name.isascii() and len(name) <= 50):
            self.report.add(node.line, f"{quoted(name)} cannot be a name; use up to 50 of a-z, 0-9 and _")
            return False
        return True

    def declare(self, name: str, node: Node) -> None:
        if keyword.iskeyword(name) or name in RESERVED:
            self.report.add(node.line, f'"{name}" is a word of the language; choose another name')
        elif name in self.declared:
            self.report.add(
                node.line, f'"{name}" is already a name, on line {self.declared[name]}; choose another'
            )
        elif self.is_name(name, node):
            self.declared[name] = node.line

    def names(self, node: Node, what: str, known: Collection[str]) -> tuple[str, ...]:
        for each in node:
            if each.text not in known:
                self.report.add(each.line, unknown(what, each.text, known))
        return tuple(dict.fromkeys(each.text for each in node if each.text in known))

    def constant(self, node: Node, type_: Type, name: str) -> Any:
        """None if it is missing or wrong."""
        with self.at(node):
            return read_value(type_, node.text, name, self.conventions) if node.text else None
        return None

    def by_language(self, node: Node) -> dict[str, Node]:
        if not node.entries:
            return {self.languages[0]: node} if node else {}
        for language, each in node.entries.items():
            if language not in self.languages:
                hint = ' (or put text that holds ": " in quotes)'
                self.report.add(each.line, unknown("language", language, self.languages) + hint)
        given = {language: node[language] for language in self.languages if language in node.entries}
        if given and (missing := [language for language in self.languages if language not in given]):
            self.report.add(node.line, f"missing translation; add {' and '.join(missing)}")
        return given

    def text(self, node: Node, slots: Collection[str] = ()) -> Text:
        versions = self.by_language(node)
        if node.text and len(self.languages) > 1:
            self.report.warn(
                node.line, f"{quoted(node.text)} is not translated, so every customer gets it as it is"
            )
        for each in versions.values():
            if each and not each.text:
                self.report.add(each.line, "the text is empty; write what the customer is told")
            if each.commented:
                self.report.warn(
                    each.line, f'the text ends at "#": {quoted(each.text)}; quote it if more was meant'
                )
            for slot in SLOT.findall(each.text):
                if slot not in slots:
                    self.report.add(
                        each.line, f"the slot {{{slot}}} has no value: {unknown('value', slot, slots)}"
                    )
        return Text({language: " ".join(each.text.split()) for language, each in versions.items()})

    def words(self, node: Node) -> Words:
        return {
            language: tuple(word.text for word in each) for language, each in self.by_language(node).items()
        }

    def expression(self, node: Node, scope: Scope) -> Expression | None:
        if not node:
            return None
        with self.at(node):
            expression = parse(node.text, scope)
            self.count(expression, node)
            if any(each.type == MONEY for each in expression.walk()):
                self.money_line = self.money_line or node.line
            return expression
        return None

    def count(self, expression: Expression, node: Node) -> None:
        self.parts += expression.size
        if self.parts > MAX_PARTS:
            self.report.add(
                node.line, f"the book's expressions have more parts than the limit of {MAX_PARTS:,}"
            )
            raise TooLarge

    def condition(self, node: Node, scope: Scope) -> Expression:
        """True if it is missing, or wrong and reported."""
        expression = self.expression(node, scope) or TRUE
        with self.at(node):
            if not is_solvable(expect(expression, "a condition", BOOL)):
                raise InputError(
                    "no deadline can be computed from this use of the clock; compare now or today with "
                    "a time that does not move, as in now <= booked_at + hours(24)"
                )
            return expression
        return TRUE

    def formula(self, source: str, condition: Expression) -> Formula:
        return Formula(source, condition, compile_expression(condition, self.conventions))

    def values(self, node: Node, scope: Scope) -> dict[str, Formula]:
        values = {}
        for name, each in node.entries.items():
            if not self.is_name(name, each) or (expression := self.expression(each, scope)) is None:
                continue
            if expression.type.kind in COMPOUND:
                self.report.add(each.line, f"a value cannot be {noun(expression.type)}; pick one entry of it")
            run = compile_value(expression, self.conventions)
            values[name] = Formula(each.text, expression, run, drifts=not is_solvable(expression))
        return values


class TooLarge(Exception):
    """Reading stops here; the report says why."""
