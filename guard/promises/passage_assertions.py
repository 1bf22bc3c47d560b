"""What a passage says of each act, as far as patterns can tell. Whether that is so is no concern here."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from babel.numbers import get_currency_symbol

from guard.promises.passage_conditions import Conditions
from guard.promises.passage_topics import WORDS, act_patterns, plain, whole_words, without_innocent_words
from guard.review.values import value_of, value_patterns
from policy.analysis.assertion import Assertion, Figure, Window
from policy.book import Book

MAX_SENTENCE = 600
"""Characters that are read of one."""
MAX_READINGS = 8
"""Of one clause that lists several options, such as "monthly and annual plans"."""

_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+(?![a-z])|\n")
_BREAK = re.compile(WORDS["assertions"]["break"].replace("\n", ""))
_ANSWER = re.compile(r"(yes|no)\b(?=[,.!]|$)")
_YEAR = re.compile(
    r"\b20\d\d\b|\b(from|until|since|starting|next|last) (year|jan|feb|mar|apr|ju[nl]|aug|sep|oct|nov|dec)"
)
_PERCENT = r"\b\d{1,3}(?:\.\d+)? ?(?:%|percent\b)"


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(whole_words(WORDS["assertions"][name]))


def _has(name: str, text: str) -> bool:
    return bool(_pattern(name).search(text))


class _Clause(NamedTuple):
    text: str
    """With ACT, SPAN, SUM and PERCENT in place of those."""
    acts: list[str]
    spans: list[Window]
    sums: list[Decimal]
    percents: list[Decimal]


class _Reader:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._acts = {name: tuple(map(re.compile, each)) for name, each in act_patterns(book).items()}
        self._conditions = {name: Conditions(book, name) for name in book.acts}
        currency = book.conventions.currency
        values = value_patterns(currency)
        self._values = re.compile(f"(?P<span>{values['span']})|(?P<money>{values['money']})|{_PERCENT}")
        symbols = (plain(get_currency_symbol(currency, each.replace("-", "_"))) for each in book.languages)
        self._symbols = re.compile(rf"(?<=\d) ?(?:{'|'.join(map(re.escape, symbols))})(?!\w)")
        days = [each for language, each in WORDS["days"].items() if language in book.languages]
        self._foreign_days = re.compile(rf"\b(\d+)\.? (?:{'|'.join(days) or '(?!)'})\b")

    def read(self, title: str, heading: str, text: str) -> Iterator[Assertion]:
        topic = self._clause(self._plain(heading), [])
        sentences = [each for line in _SENTENCE_END.split(text) if (each := line.strip())]
        if heading.endswith("?") and sentences and (answer := _ANSWER.match(plain(sentences[0]))):
            # Only a bare answer is all about the question. A longer one brings its own terms.
            if len(sentences[0]) < 20 and not _has("hedge", plain(" ".join(sentences[1:2]))):
                stated = f"{'yes' if answer[1] == 'yes' else 'cannot'} {topic.text}"
                yield from self._said(topic._replace(text=stated), f"{heading} {sentences[0]}", "", "", "")
        elif not heading.endswith("?"):
            sentences.insert(0, heading)
        named = topic.acts or self._clause(self._plain(title), []).acts
        for sentence in (each for each in sentences if not each.endswith("?")):
            whole = self._plain(sentence)
            scene = topic.text
            for clause in self._clauses(whole, named):
                named = clause.acts or named
                if not clause.acts and (clause.sums or _has("claiming", clause.text)):
                    clause = clause._replace(acts=named)
                yield from self._said(clause, sentence, whole, topic.text, scene)
                scene += f" , {clause.text}"

    def _clauses(self, sentence: str, named: list[str]) -> Iterator[_Clause]:
        """One that only sets the scene goes with the next: "write after the trip, and we will refund you"."""
        parts, lead = [each.strip() for each in _BREAK.split(sentence) if each.strip()], ""
        for number, part in enumerate(parts, 1):
            clause = self._clause(f"{lead} {part}".strip(), named)
            is_a_lead = not (clause.acts or _has("denial", part) or _has("claiming", part)) and number < len(
                parts
            )
            lead = f"{lead} {part} ," if is_a_lead else ""
            if not is_a_lead:
                yield clause

    def _plain(self, sentence: str) -> str:
        text = without_innocent_words(plain(sentence[:MAX_SENTENCE]))
        text = self._symbols.sub(f" {self._book.conventions.currency.lower()}", text)
        return self._foreign_days.sub(r"can within \1 days", text)

    def _clause(self, text: str, named: list[str]) -> _Clause:
        spans, sums, percents = list[Window](), list[Decimal](), list[Decimal]()

        def marked(match: re.Match[str]) -> str:
            if not match.lastgroup:
                percents.append(Decimal(re.sub(r"[^\d.]", "", match[0])))
                return "PERCENT"
            value = value_of(match).value
            if match.lastgroup == "money":
                sums.append(abs(value))
                return "SUM"
            spans.append(Window(value.length, value.unit, match.string[match.end() :][:40]))
            return "SPAN"

        text = self._values.sub(marked, text)
        found = [(name, each.span()) for name, (own, _) in self._acts.items() for each in own.finditer(text)]
        loose = [
            (name, each.span()) for name, (_, asked) in self._acts.items() for each in asked.finditer(text)
        ]
        found += [each for each in loose if each[0] in named or _has("priced", text[each[1][1] :][:12])]
        # "Non-refundable fares" is a kind of record, where the book has that kind.
        found = [each for each in found if not self._conditions[each[0]].is_a_kind(text, *each[1])]
        # Where one name lies within another, the longer holds.
        kept = [one for one in found if not any(_is_within(one[1], other) for _, other in found)]
        for start, end in sorted({span for _, span in kept}, reverse=True):
            text = f"{text[:start]}{_marked(text[start:end])}{text[end:]}"
        return _Clause(text, list(dict.fromkeys(name for name, _ in kept)), spans, sums, percents)

    def _said(
        self, clause: _Clause, sentence: str, whole: str, heading: str, scene: str
    ) -> Iterator[Assertion]:
        """A denial keeps to the `scene` that the sentence has set: "after delivery, ... but not cancel"."""
        text = clause.text
        main = _pattern("condition").sub("", _pattern("free").sub("", _pattern("no_denial").sub("", text)))
        is_denied, figure = _has("denial", main), _figure(clause)
        window = _window(clause, is_denied)
        if not (
            window or _has("refusing", main) if is_denied else window or figure or _has("granting", text)
        ):
            return
        if not window and not figure and _has("delay", text) and clause.spans:
            return
        is_granted = not is_denied or window is not None
        for act in clause.acts:
            conditions = self._conditions[act]
            options = conditions.given(heading if is_granted else scene) | conditions.given(text)
            if not is_granted:
                is_sweeping = not clause.spans and not conditions.echoes_a_refusal(
                    f"{heading} {text}", options
                )
            else:
                is_sweeping = _has("sweeping", text) or (figure is not None and not figure.number)
            is_hedged = _has("hedge", whole or text) or (bool(clause.spans) and not window)
            for values in list(product(*options.values()))[:MAX_READINGS]:
                yield Assertion(
                    act,
                    sentence,
                    is_granted,
                    given=dict(zip(options, values, strict=True)),
                    unsaid=conditions.unsaid(f"{heading} {whole} {text}"),
                    is_sweeping=is_sweeping and not is_hedged,
                    window=window,
                    figure=None if is_denied else figure,
                    is_dated=bool(_YEAR.search(whole)),
                )


def _marked(name: str) -> str:
    """With the words that stood within it, which may hold a "not"."""
    if re.match(r"(non|un)\S*able", name):
        return "not ACT"
    inner = name.split()[1:-1]
    return " ".join([*inner, "ACT"] if {"be", "been", "is", "are"} & {*inner} else ["ACT", *inner])


def _is_within(inner: tuple[int, int], outer: tuple[int, int]) -> bool:
    return inner != outer and outer[0] <= inner[0] and inner[1] <= outer[1]


def _window(clause: _Clause, is_denied: bool) -> Window | None:
    """ "Within 30 days", or "not after 30 days"."""
    text = clause.text
    if len(clause.spans) != 1 or clause.spans[0].unit == "minute":
        return None
    if is_denied:
        return clause.spans[0] if _has("past_window", text) else None
    is_a_delay = _has("delay", text) and not _has("asking_within", text)
    return clause.spans[0] if _has("window", text) and _has("granting", text) and not is_a_delay else None


def _figure(clause: _Clause) -> Figure | None:
    text = clause.text
    if _has("other_sum", text):
        return None
    if len(clause.sums) == 1:
        return Figure(clause.sums[0], "fee" if _has("fee", text) else "sum", _has("rate", text))
    if clause.percents and not clause.sums:
        return Figure(clause.percents[-1 if re.search("ACT.*PERCENT", text) else 0], "percent")
    return Figure(Decimal(0), "fee") if not clause.sums and not clause.spans and _has("free", text) else None


@lru_cache(maxsize=32)
def _reader(book: Book) -> _Reader:
    return _Reader(book)


def assertions_in(book: Book, title: str, heading: str, text: str) -> list[Assertion]:
    return list(_reader(book).read(title, heading, text))
