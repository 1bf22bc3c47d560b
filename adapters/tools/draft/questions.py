"""What a policy leaves open, as far as code can tell from its English and from the rules that quote it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from adapters.tools.draft.coverage import Coverage, Covered
from adapters.tools.draft.quantities import Quantity, quantities_in
from policy import Book
from policy.analysis.numbers import numbers_used, stray_numbers
from policy.book import Rule
from policy.language.expression import Expression

_LIMIT = re.compile(
    r"\b(within|up to|until|after|before|inside|between|under|over|first|for|have|from)\b[^,;:]{0,20}$",
    re.IGNORECASE,
)
_SUM_LIMIT = re.compile(r"\b(under|over|above|below|between( \S+ and)?) $", re.IGNORECASE)
_SETTLED_BEFORE = re.compile(r"\b(including|at least|at most|(more|less|fewer|later) than) $", re.IGNORECASE)
_SETTLED_AFTER = re.compile(r",? \(?(inclusive|or (more|less|fewer|over|under|longer))\b", re.IGNORECASE)
_START = re.compile(r"\b(of|from|after|before|since|following|prior|ahead|notice|old)\b", re.IGNORECASE)
_VAGUE = re.compile(
    r"\b(reasonabl[ey]|discretion|normally|usually|generally|typically|promptly|as soon as possible"
    r"|case.by.case|exceptional|excessive|in most cases|where possible|we may)\b",
    re.IGNORECASE,
)
_DECIDING = re.compile(
    r"\b(must|cannot|\w+n[’']t|never|nothing|only|unless|except|entitled|(in)?eligible|non-\w+able|if|until"
    r"|not? (be )?\w+(ed|able)|no refunds?|you (can|may|get))\b",
    re.IGNORECASE,
)


class OpenQuestion(NamedTuple):
    sentence: int | None
    """Its number. None for a question about the whole policy, or about a rule."""
    question: str
    asked_by: Literal["code", "model"] = "code"


def seems_to_decide(text: str) -> bool:
    return bool(_DECIDING.search(text) or any(quantities_in(text))) and not text.endswith("?")


def open_questions(book: Book, coverage: Coverage) -> Iterator[OpenQuestion]:
    for covered in coverage.sentences:
        for question in dict.fromkeys(_of_sentence(covered)):
            yield OpenQuestion(covered.sentence.number, question)
    stated = (each for covered in coverage.sentences for each in quantities_in(covered.sentence.text))
    kinds = {each.kind for each in stated if each.unit == "day"}
    if "" in kinds and (counted := kinds & {"business", "working"}):
        yield OpenQuestion(None, f"Some periods are in {min(counted)} days. Are the others in calendar days?")
    for rule, number in stray_numbers(book):
        if rule.norms:
            yield OpenQuestion(
                None, f"The text of {rule.id} states {number}, which it does not use. Should it?"
            )
    deciding = (rule for rule in book.rules if rule.norms.keys() - {"refer"})
    if unsourced := dict.fromkeys(rule.id for rule in deciding if not rule.sources):
        yield OpenQuestion(None, f"Which sentence is behind {', '.join(unsourced)}? No source is given.")


def _of_sentence(covered: Covered) -> Iterator[str]:
    text = covered.sentence.text
    if covered.status == "told":
        return
    for quantity in quantities_in(text):
        before, after = text[: quantity.start], text[quantity.start + len(quantity.written) :]
        is_settled = _SETTLED_BEFORE.search(before) or _SETTLED_AFTER.match(after)
        is_limit = (_LIMIT if quantity.is_period else _SUM_LIMIT).search(before)
        if is_limit and not is_settled:
            yield " ".join([_is_inside(quantity), *dict.fromkeys(_as_written(covered, quantity))])
        if is_limit and quantity.is_period and not _START.search(text):
            yield f"From when do the {quantity.written} run?"
        if covered.deciding and not quantity.is_among(numbers_used(covered.deciding)):
            yield f"Does {quantity.written} decide anything? It is not used by {', '.join(covered.ids)}."
    for vague in _VAGUE.finditer(text):
        yield f'Who decides what "{vague[0].lower()}" allows? A rule needs a limit, or refers to an agent.'


def _is_inside(quantity: Quantity) -> str:
    if quantity.unit == "day":
        return f"Is day {quantity.number} inside?"
    return f"On which side is exactly {quantity.written}?"


def _as_written(covered: Covered, quantity: Quantity) -> Iterator[str]:
    for rule in covered.deciding:
        sides = {
            takes_in
            for comparison, takes_in in _limits(rule.when.expression)
            if quantity.is_among(numbers_used([_only(rule, comparison)]))
        }
        if len(sides) == 1 and not rule.otherwise:
            yield f"{rule.id} {'takes it in' if sides.pop() else 'leaves it out'}."


def _limits(condition: Expression, *, is_negated: bool = False) -> Iterator[tuple[Expression, bool]]:
    """Each comparison, and whether it favours the condition where its two sides are equal."""
    if condition.op in ("<", "<="):
        yield condition, (condition.op == "<=") != is_negated
    elif condition.op in ("not", "and", "or"):
        for each in condition.args:
            yield from _limits(each, is_negated=is_negated != (condition.op == "not"))


def _only(rule: Rule, comparison: Expression) -> Rule:
    return replace(rule, when=replace(rule.when, expression=comparison), values={})
