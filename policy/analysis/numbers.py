"""Finds numbers that a text states and its rule does not use: the mark of a rule that was half changed."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal

from policy.book import SLOT, Book, Rule, Text
from policy.language.expression import Expression

_SPELLED = dict(enumerate("two three four five six seven eight nine ten eleven twelve".split(), 2))  # noqa: SIM905
_SPELLED |= {14: "fourteen", 15: "fifteen", 20: "twenty", 30: "thirty", 60: "sixty", 90: "ninety"}
_WORDS = {word: number for number, word in _SPELLED.items()}
_NUMBER = re.compile(
    rf"(?<![\w-])(\d+(?:[.,]\d+)*|(?:{'|'.join(_WORDS)})\b(?!-(?!day|hour|week|month)))", re.I
)


def stray_numbers(book: Book) -> Iterator[tuple[Rule, str]]:
    """A statement describes other rules, or what follows an act, so any number of those will do for it."""
    everywhere = numbers_used([*book.rules, *book.statements.values()])
    for written in (each for act in book.acts.values() for each in _stated(act.next)):
        everywhere |= _readings(written)
    for rule in (*book.rules, *book.statements.values()):
        used = numbers_used([rule]) if rule.norms else everywhere
        for written in dict.fromkeys(_stated(rule.text)):
            if used.isdisjoint(_readings(written)):
                yield rule, written


def _stated(text: Text) -> Iterator[str]:
    return (each for version in text.values() for each in _NUMBER.findall(SLOT.sub(" ", version)))


def _readings(written: str) -> set[Decimal]:
    """1,500 is one number in English and another in Polish."""
    if not written[0].isdigit():
        return {Decimal(_WORDS[written.lower()])}
    spellings = (written.replace(",", ""), written.replace(".", "").replace(",", "."))
    return {Decimal(each) for each in spellings if each.count(".") < 2}


def numbers_used(rules: Iterable[Rule]) -> set[Decimal]:
    formulas = (formula for rule in rules for formula in (rule.when, *rule.values.values()))
    return {Decimal(number).copy_abs() for formula in formulas for number in _written_in(formula.expression)}


def _written_in(expression: Expression) -> Iterator[int | Decimal]:
    if expression.op == "const" and expression.type.kind == "date":
        yield from date.fromordinal(expression.value).timetuple()[:3]
    elif expression.op == "const":
        yield from _leaves(expression.value)
    # The parser adds the 100 of a percentage, and the ones around money(n).
    implied = (
        expression.op == "share" and expression.args[2].op == "const" and expression.args[2].value in (1, 100)
    )
    for arg in expression.args[:2] if implied else expression.args:
        yield from _written_in(arg)


def _leaves(value: object) -> Iterator[int | Decimal]:
    if isinstance(value, dict | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _leaves(each)
    elif isinstance(value, int | Decimal) and not isinstance(value, bool):
        yield value
