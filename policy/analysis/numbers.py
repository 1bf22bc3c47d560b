"""Finds numbers that a text states and its rule does not use: the mark of a rule that was half changed."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from policy.book import SLOT, Book, Rule, Text
from policy.language.expression import Expression

_SPELLED = dict(enumerate("two three four five six seven eight nine ten eleven twelve".split(), 2))  # noqa: SIM905
_SPELLED |= {14: "fourteen", 15: "fifteen", 20: "twenty", 30: "thirty", 60: "sixty", 90: "ninety"}
_WORDS = {word: number for number, word in _SPELLED.items()}
_NUMBER = re.compile(
    rf"(?<![\w-])(\d+(?:[.,]\d+)*|(?:{'|'.join(_WORDS)})\b(?!-(?!day|hour|week|month)))", re.I
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z\d])")
_CURRENCY = r"(?:[$€£¥]|\b[A-Z]{3}\b|\b(?:zł|dollar|euro|pound)\w*)"
_NEXT_WORD = re.compile(
    r"(?:st|nd|rd|th|\.)?(?: ?(?:to|or|-|–) ?\d+)?[ -]?(?:business |working |calendar )?(%|[^\W\d]+)"
)
_TIME = re.compile(r"hour|day|week|month|year", re.I)
_LIMIT = re.compile(r"\b(?:exception|deadline|window|time limit|cooling)", re.I)
_DELAY = re.compile(
    r"\b(?:takes?|arrives?|appears?|reach(?:es)?|processed|goes back|repl(?:y|ies)|answer)\b", re.I
)


def stray_numbers(book: Book) -> Iterator[tuple[Rule, str]]:
    for rule in book.rules:
        used = numbers_used([rule])
        for written in dict.fromkeys(each.written for each in _stated(rule.text)):
            if used.isdisjoint(_readings(written)):
                yield rule, written
    yield from _in_statements(book)


def _in_statements(book: Book) -> Iterator[tuple[Rule, str]]:
    """Opening hours and telephone numbers are no rule's business. An act's days and sums are."""
    statements = book.statements.values()
    following = [each for act in book.acts.values() for each in _stated(act.next)]
    known = numbers_used([*book.rules, *statements]).union(*(_readings(each.written) for each in following))
    roots = _roots_of_acts(book)
    ruled, told = _units_of(book.rules), {each.unit for each in following}

    def could_disagree(number: _Stated, statement: Rule) -> bool:
        if number.unit in _units_computed(statement) or (
            number.unit in ruled and _LIMIT.search(number.sentence)
        ):
            return True
        is_on_an_act = not roots.isdisjoint(_roots(number.sentence))
        return is_on_an_act and number.unit in (told if _DELAY.search(number.sentence) else ruled | told)

    for statement in statements:
        numbers = (each for each in _stated(statement.text) if each.unit and could_disagree(each, statement))
        for written in dict.fromkeys(each.written for each in numbers):
            if known.isdisjoint(_readings(written)):
                yield statement, written


class _Stated(NamedTuple):
    written: str
    unit: str
    """`time`, `money`, `%`, or the start of the next word."""
    sentence: str


def _stated(text: Text) -> Iterator[_Stated]:
    for version in text.values():
        for sentence in _SENTENCE_END.split(SLOT.sub(" ", version)):
            for each in _NUMBER.finditer(sentence):
                yield _Stated(each[0], _unit(sentence[: each.start()], sentence[each.end() :]), sentence)


def _unit(before: str, after: str) -> str:
    if re.search(f"{_CURRENCY} ?$", before) or re.match(f" ?{_CURRENCY}", after):
        return "money"
    word = _NEXT_WORD.match(after)
    return "" if not word else "time" if _TIME.match(word[1]) else word[1][:3].lower()


def _units_of(rules: Iterable[Rule]) -> set[str]:
    return {
        unit
        for rule in rules
        for unit in (*_units_computed(rule), *(each.unit for each in _stated(rule.text)))
    }


def _units_computed(rule: Rule) -> Iterator[str]:
    for part in (part for each in (rule.when, *rule.values.values()) for part in each.expression.walk()):
        if part.type.kind in ("days", "duration") or part.op in ("add_months", "add_business_days"):
            yield "time"
        elif part.op == "share":
            yield "money" if part.args[0].op == "const" else "%"


def _roots(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[^\W\d]{4,}", text.lower())}


def _roots_of_acts(book: Book) -> set[str]:
    requests = (each for each in book.requests.values() if each.act)
    phrases = [
        *(says for act in book.acts.values() for says in act.says.values()),
        *(phrase for each in requests for words in each.words.values() for phrase in words),
    ]
    # One word of a longer phrase, such as the "order" of "take this order back", names no act.
    short = (each for each in phrases if len(_roots(each)) <= 2)
    return set[str]().union(*map(_roots, short)) - _roots(" ".join(book.record.called.values()))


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
