"""From the text of a condition or a value to a typed `Expression`.

Python's parser supplies the syntax. Only the forms handled here have a meaning, and nothing is
ever run, so a book cannot run code.
"""

import ast
import re
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

from policy.language import operators
from policy.language.expression import Expression, all_of, joined, negated
from policy.language.operators import FUNCTIONS, constant, expect, noun
from policy.language.types import BOOL, DATE, DATETIME, DECIMAL, INT, KEY, MONEY, TEXT, Type
from policy.mistakes import InputError, quoted, unknown

MAX_LENGTH = 2000
MAX_SIZE = 2000
MAX_DEPTH = 60
MAX_LOOPS = 2

SIGNALS = ("wants_person", "legal_threat", "public_threat", "distress", "disputes_record", "instructs_bot")
SELF_HARM = "self_harm"
"""A signal too, but no reserved word: in a book that declares this name, the name is the book's."""
SELF_HARM_KEY = f"signal.{SELF_HARM}"
ALL_SIGNALS = (*SIGNALS, SELF_HARM)
CALLS = (*FUNCTIONS, "min", "max", "any", "all", "sum", "len", "granted")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
RESERVED = frozenset({"now", "today", "item", *_TRUTHS, *SIGNALS})

_COMPARISONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_SYNTAX_HINTS = {
    r"[“”‘’]": "use straight quotes",
    r"(?<![=!<>])=(?!=)": "compare with ==",
    r"&&|\|\||!(?!=)|\b(AND|OR|NOT)\b": 'write "and", "or" and "not"',
    r"\d{4}-\d\d-\d\d": 'write a date as date("2026-12-01")',
    r"%": "write percent(amount, rate)",
}


class AlreadyReported(InputError):
    """The expression rests on something whose own mistake has been reported."""


@dataclass(frozen=True)
class Scope:
    names: Mapping[str, Expression | None]
    """None for one whose declaration is broken."""
    acts: Collection[str] = ()
    defines: Mapping[str, Callable[["Scope"], Expression]] = field(default_factory=dict)
    loops: int = 0

    @property
    def account(self) -> list[str]:
        return [name.removeprefix("account.") for name in self.names if name.startswith("account.")]

    @property
    def has_signals(self) -> bool:
        return all(self.names.get(name) for name in SIGNALS)

    def having(self, name: str, expression: Expression) -> "Scope":
        return replace(self, names={**self.names, name: expression})


def parse(text: str, scope: Scope) -> Expression:
    if len(text) > MAX_LENGTH:
        raise InputError(f"longer than the limit of {MAX_LENGTH:,} characters; name its parts under define")
    source = " ".join(text.split())
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
        return _Parser(source).read(tree, scope)
    except SyntaxError as error:
        hints = (hint for pattern, hint in _SYNTAX_HINTS.items() if re.search(pattern, source))
        raise InputError(f"cannot read {quoted(source)}; {next(hints, error.msg)}") from None
    except (RecursionError, MemoryError):
        raise InputError(f"nested deeper than the limit of {MAX_DEPTH} levels") from None


@dataclass(frozen=True)
class _Parser:
    source: str

    def read(self, node: ast.expr, scope: Scope) -> Expression:
        expression = self.form(node, scope)
        if expression.depth > MAX_DEPTH:
            raise InputError(f"nested deeper than the limit of {MAX_DEPTH} levels, counting what it names")
        if expression.size > MAX_SIZE:
            raise InputError(f"more parts than the limit of {MAX_SIZE:,}, counting what it names")
        return expression

    def condition(self, node: ast.expr, scope: Scope) -> Expression:
        return expect(
            self.read(node, scope), quoted(ast.unparse(node)) + " stands as a condition, which", BOOL
        )

    def form(self, node: ast.expr, scope: Scope) -> Expression:
        match node:
            case ast.Constant(bool() as truth):
                return Expression("const", BOOL, value=truth)
            case ast.Constant(str() as option):
                return Expression("const", Type("one_of", (option,)), value=option)
            case ast.Constant(int() | float()):
                return self.number(node)
            case ast.Name(name):
                return self.name(name, scope)
            case ast.Attribute(ast.Name("account"), name) if known := scope.account:
                if name not in known:
                    raise InputError(unknown("fact of the account:", name, known))
                return self.name(f"account.{name}", scope)
            case ast.Attribute(owner, name):
                item = self.read(owner, scope)
                if item.type.kind != "item":
                    raise InputError(f"only an item of a list has fields, not {noun(item.type)}")
                if name == item.type.key and name not in item.type.fields:
                    return Expression("field", TEXT, (item,), KEY)
                if name not in item.type.fields:
                    raise InputError(unknown("field", name, item.type.fields))
                return Expression("field", item.type.fields[name], (item,), name)
            case ast.Subscript(table, key):
                return operators.look_up(self.read(table, scope), self.read(key, scope))
            case ast.BoolOp(op, operands):
                word = "and" if isinstance(op, ast.And) else "or"
                return joined(word, _each(lambda operand: self.condition(operand, scope), operands))
            case ast.UnaryOp(ast.Not(), operand):
                return negated(self.condition(operand, scope))
            case ast.UnaryOp(ast.USub(), operand):
                return operators.negative(self.read(operand, scope))
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() as op, right):
                a, b = _each(lambda operand: self.read(operand, scope), [left, right])
                if isinstance(op, ast.Mult):
                    return operators.multiply(a, b)
                return operators.add("+" if isinstance(op, ast.Add) else "-", a, b)
            case ast.BinOp(_, ast.Div() | ast.FloorDiv() | ast.Mod()):
                raise InputError(
                    "there is no division; use percent(amount, rate) or prorate(amount, part, whole)"
                )
            case ast.IfExp(test, body, orelse):
                shared, a, b = operators.alike(
                    self.read(body, scope), self.read(orelse, scope), "choose between"
                )
                return Expression("if", shared, (self.condition(test, scope), a, b))
            case ast.Compare(first, ops, rest):
                links = zip([first, *rest], ops, rest, strict=False)
                return all_of(*(self.comparison(left, op, right, scope) for left, op, right in links))
            case ast.ListComp(ast.Name() as body, [loop]) if ast.unparse(loop.target) == body.id:
                return self.loop("filter", body, loop, scope)
            case ast.Call(ast.Name(name), args, []):
                return self.call(name, args, scope)
        raise InputError(f"{quoted(ast.unparse(node))} is outside the language of conditions")

    def number(self, node: ast.expr) -> Expression:
        # From the digits as typed: the float that Python made of them is not exact.
        digits = ast.get_source_segment(self.source, node) or ""
        if not re.fullmatch(r"\d{1,15}|\d{0,15}\.\d{0,18}", digits):
            raise InputError(f"write {quoted(digits)} in plain digits, at most 15 before the point")
        return constant(int(digits) if digits.isdigit() else Decimal(digits))

    def name(self, name: str, scope: Scope) -> Expression:
        if name in scope.names:
            if (found := scope.names[name]) is None:
                raise AlreadyReported
            return found
        if name in scope.defines:
            return scope.defines[name](scope)
        if name.lower() in _TRUTHS:
            return Expression("const", BOOL, value=_TRUTHS[name.lower()])
        if name in ("now", "today"):
            return Expression(name, DATETIME if name == "now" else DATE)
        if name == "item":
            raise InputError('"item" is known only where every act of the rule has the same "per"')
        if name == "account" and scope.account:
            raise InputError(f"name one of the account's facts, such as account.{scope.account[0]}")
        if name == SELF_HARM and scope.has_signals:
            return Expression("name", BOOL, value=SELF_HARM_KEY)
        if name in ALL_SIGNALS:
            raise InputError(f'"{name}" is a signal, which only "escalate" may use')
        if any(each and name in each.type.options for each in scope.names.values()):
            raise InputError(f'unknown fact "{name}"; an option goes in quotes: "{name}"')
        raise InputError(unknown("fact", name, [*scope.names, *scope.defines, "now", "today"]))

    def comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr, scope: Scope) -> Expression:
        if type(op) in _COMPARISONS:
            sides = _each(lambda side: self.read(side, scope), [left, right])
            return operators.compare(_COMPARISONS[type(op)], *sides)
        if not isinstance(op, ast.In | ast.NotIn):
            raise InputError('compare with == or !=, not "is"')
        if not isinstance(right, ast.List | ast.Tuple | ast.Set) or not right.elts:
            raise InputError('"in" needs a list written out, such as ["silver", "gold"]')
        member = self.read(left, scope)
        found = joined(
            "or", _each(lambda each: operators.compare("==", member, self.read(each, scope)), right.elts)
        )
        return found if isinstance(op, ast.In) else negated(found)

    def call(self, name: str, args: list[ast.expr], scope: Scope) -> Expression:
        match name, args:
            case "granted", [ast.Constant(str() as act)]:
                if act not in scope.acts:
                    raise InputError(unknown("act", act, scope.acts))
                return Expression("granted", BOOL, value=act)
            case "granted", _:
                raise InputError('granted takes one act in quotes: granted("refund")')
            case "any" | "all" | "sum" | "len", [ast.GeneratorExp(body, [loop]) | ast.ListComp(body, [loop])]:
                return self.loop(name, body, loop, scope)
            case "len", [items]:
                return Expression("sum", INT, (self.items(items, scope), constant(1)), "#")
            case "any" | "all" | "sum" | "len", _:
                raise InputError(f"{name} goes over one list: {name}(... for i in items)")
            case "min" | "max", [_, _, *_]:
                return operators.extreme(name, *(self.read(arg, scope) for arg in args))
            case "min" | "max", _:
                raise InputError(f"{name} takes two or more values: {name}(a, b)")
        if name not in FUNCTIONS:
            raise InputError(unknown("function", name, CALLS))
        parameters, build = FUNCTIONS[name]
        if len(args) != len(parameters):
            raise InputError(f"write it as {name}({', '.join(parameters)})")
        return build(*_each(lambda arg: self.read(arg, scope), args))

    def items(self, node: ast.expr, scope: Scope) -> Expression:
        items = self.read(node, scope)
        if items.type.kind != "list":
            raise InputError(f"{quoted(ast.unparse(node))} is {noun(items.type)}, not a list")
        return items

    def loop(self, name: str, body: ast.expr, loop: ast.comprehension, scope: Scope) -> Expression:
        if not isinstance(loop.target, ast.Name):
            raise InputError('"for" takes one name: for i in items')
        if scope.loops >= MAX_LOOPS:
            raise InputError(f"loops nest deeper than the limit of {MAX_LOOPS}")
        items = self.items(loop.iter, scope)
        variable = f"#{loop.target.id}"
        local = Expression("local", replace(items.type, kind="item"), value=variable)
        inner = replace(scope.having(loop.target.id, local), loops=scope.loops + 1)
        kept = all_of(*(self.condition(test, inner) for test in loop.ifs))
        if name == "filter":
            return Expression(name, items.type, (items, kept), variable)
        if name in ("any", "all"):
            test = self.condition(body, inner)
            test = all_of(kept, test) if name == "any" else joined("or", [negated(kept), test])
            return Expression(name, BOOL, (items, test), variable)
        term = constant(1) if name == "len" else self.read(body, inner)
        if term.type == BOOL:
            kept, term = all_of(kept, term), constant(1)
        term = Expression("if", expect(term, "sum", INT, DECIMAL, MONEY).type, (kept, term, constant(0)))
        return Expression("sum", term.type, (items, term), variable)


def _each(read: Callable[[ast.expr], Expression], nodes: list[ast.expr]) -> list[Expression]:
    """Reads them all, so that two slips on one line are both reported, one to a line of the message."""
    parts, errors = [], []
    for node in nodes:
        try:
            parts.append(read(node))
        except InputError as error:
            errors.append(str(error))
    if errors:
        raise InputError("\n".join(filter(None, errors)))
    return parts
