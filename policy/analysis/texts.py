"""Text, options and keys as whole numbers, which is enough since they can only be compared.

An option or a written-out text has its place in a list. A number's digits are a code below zero, since a key
may be a number in one place and text in another. Any other code is a text that no book names.
"""

import random
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import count, islice

import z3
from rstr.xeger import Xeger

from policy.analysis.calendars import Term
from policy.book import Question

UNNAMED = 10**6
"""No book has so many options."""
CODES = -(10**16), 10**9
"""Those that a record's or a customer's text can have."""

_DIGITS = re.compile(r"0|-?[1-9][0-9]{0,14}")
_TRIES = 200


class Texts:
    def __init__(self, questions: Sequence[Question], axioms: list[Term]) -> None:
        """`questions` are those that take text."""
        self._questions, self._axioms = questions, axioms
        self._codes: dict[str, int] = {}
        self._named: dict[int, str] = {}
        self._own: dict[int, int] = {}
        self._length = z3.FreshFunction(z3.IntSort(), z3.IntSort())
        patterns = dict.fromkeys(each.pattern for each in questions if each.pattern)
        self._fits = {each: z3.FreshFunction(z3.IntSort(), z3.BoolSort()) for each in patterns}
        self.answers: list[tuple[str, Term]] = []
        """Each text that stands for an answer, after its question's name."""

    def constant(self, text: str) -> Term:
        if text not in self._codes:
            # Text is stripped when it is read, and a blank one is unknown.
            code = len(self._codes) + (0 if text and text == text.strip() else CODES[1] + 1)
            if _DIGITS.fullmatch(text):
                code = 2 * int(text) if int(text) < 0 else -2 * int(text) - 1
            self._codes[text], self._named[code] = code, text
            self._axioms += [self._length(code) == len(text)] if self._questions else []
            words = " ".join(text.split())
            self._axioms += [fits(code) == each.fullmatch(words) for each, fits in self._fits.items()]
        return z3.IntVal(self._codes[text])

    @staticmethod
    def of_number(number: Term) -> Term:
        return z3.If(number < 0, 2 * number, -2 * number - 1)

    def admitted(self, question: Question, text: Term) -> Term:
        """It mirrors `Question.admits`. Of a pattern, the solver knows only which constants fit it."""
        length, fits = self._length(text), self._fits[question.pattern](text) if question.pattern else True
        return z3.And(length >= max(question.least or 0, 1), length <= question.most, fits)

    def answer(self, name: str, text: Term) -> None:
        self.answers.append((name, text))
        self._axioms.append(self._length(text) >= 1)

    def like_no_other(self, text: Term) -> Term:
        return text == UNNAMED + self._own.setdefault(text.get_id(), len(self._own))

    def named(self, code: int) -> str | None:
        if code < 0:
            return str((-code - 1) // 2 if code % 2 else code // 2)
        return self._named.get(code)

    def invented(self, code: int, hint: str, taken: Collection[str], model: z3.ModelRef) -> str:
        """A text for a code that has none. As an answer, it is admitted where the model says so."""
        names = {name for name, text in self.answers if model.eval(text, True).as_long() == code}
        wanted = [
            (each, z3.is_true(model.eval(self.admitted(each, z3.IntVal(code)), True)))
            for each in self._questions
            if each.name in names
        ]

        def is_free(text: str) -> bool:
            return bool(text) and text == text.strip() and text not in taken and text not in self._codes

        plain = next(filter(is_free, (f"{hint}-{number}" for number in count(1))))
        others = filter(is_free, _spellings(plain, [question for question, _ in wanted]))
        return next((each for each in others if all(one.admits(each) is so for one, so in wanted)), plain)


def _spellings(plain: str, questions: Sequence[Question]) -> Iterator[str]:
    yield plain
    edges = sorted({int(edge) for each in questions for edge in (each.least, each.most) if edge})
    for length in (edge + step for edge in edges if edge < 10**5 for step in (0, 1, -1)):
        yield plain[::-1].ljust(length, "x")[:length][::-1]
    for pattern in (each.pattern.pattern for each in questions if each.pattern):
        for repeats in (8, min(max(edges, default=0), 1000) + 8):
            invent = Xeger(random.Random(0), star_plus_limit=repeats)
            # It does not know all of the syntax.
            with suppress(KeyError, ValueError, IndexError):
                yield from islice((invent.xeger(pattern) for _ in count()), _TRIES)
