"""Which rows are described: by name ("the lamp"), by what sets one apart ("blue, size M"), or by key."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from bot.reading import cues
from bot.reading.days import day_in, day_of
from bot.reading.naming import Named, named, stem
from guard.folding import words_of
from guard.wording.answers import short_name
from policy.book import Words
from policy.language.types import KEY, LABEL, MONEY, Type, Unknown

Row = Mapping[str, Any]

MIN_KEY = 5
"""A shorter key in a sentence may as well be a count or a size."""
_NUMBERS = words_of("zero one two three four five six seven eight nine ten eleven twelve")
_SAYS_NOTHING = frozenset(
    words_of(
        """a an the i id ill im it in on of for to and with my me one is yes no please pls ok okay
        actually sorry like want would take have get give go make use put that this instead then just thanks
        version option ones fine good great sure what whats which about how oh um hmm wait meant mean"""
    )
)
_BEFORE_A_NAME = frozenset(words_of("my our the to with on onto via using by use"))
_FOR = re.compile(
    r"\b(?:for|into|to(?! (?:change|exchange|swap|replace|switch|modify|have|get|do)\b))\b", re.I
)
_LEAVES_OUT = re.compile(r"\b(not(?! only)|dont|except|without|keep|other than|all but|everything but)\b")
_HEDGES = re.compile(
    r"\b(not|dont|except|without|instead of|rather than|other than|if|unless|or|but|original|same)\b"
)
_BY_PRICE = re.compile(
    r"\b(?:(?P<least>cheapest|least expensive|lowest price\w*)"
    r"|dearest|priciest|most expensive|highest price\w*)\b"
)


def by_name(labels: Sequence[str], text: str, verbs: Collection[str], nouns: Collection[str]) -> Named:
    """Only a row's name counts, since "the lamp, for a white one" does not ask about the white kettle."""
    return named([*map(short_name, labels)], text, verbs=verbs, nouns=nouns)


def by_key(rows: Sequence[Row], text: str) -> list[Row]:
    said = f" {' '.join(words_of(text))} "
    return [row for row in rows if len(row[KEY]) >= MIN_KEY and f" {' '.join(words_of(row[KEY]))} " in said]


def codes_in(text: str) -> set[str]:
    """Words such as an article's number. None, if the text may name one in order to leave it out."""
    words = words_of(text)
    is_hedged = _LEAVES_OUT.search(" ".join(words))
    return {each for each in words if len(each) >= MIN_KEY and any(map(str.isdigit, each)) and not is_hedged}


def has_code(row: Row, codes: Collection[str]) -> bool:
    return any(isinstance(each, str) and each.casefold() in codes for each in row.values())


class Fitting(NamedTuple):
    keys: tuple[str, ...] = ()
    is_sure: bool = False
    """One row fits, and the text asks for nothing that its label lacks."""
    is_unavailable: bool = False
    """They have asked for something, and no row that may be picked has it."""


def by_features(rows: Sequence[Row], allowed: Sequence[Row], type_: Type, text: str) -> Fitting:
    """`rows` are all that exist, so that "white" is not passed over where only black ones are `allowed`."""
    day, rest = day_in(text) if any(day_of(row[LABEL]) for row in rows) else ("", text)
    said = re.sub(r"(?<=. )no (?=\w)", "none ", " ".join(words_of(rest)))
    keys = {row[KEY] for row in allowed if day_of(row[LABEL]).endswith(day)}
    if keyed := by_key(rows, text):
        found = tuple(row[KEY] for row in keyed if row[KEY] in keys)
        return Fitting(found, len(keyed) == len(found) == 1, not found)
    labels = [_features(row, type_) for row in rows]
    words = {stem(each) for each in _BY_PRICE.sub("", said).split() if each not in _SAYS_NOTHING}
    features, by_price = (
        {word for word in words if any(word in each for each in labels)},
        _BY_PRICE.search(said),
    )
    if _HEDGES.search(said) or not (features or by_price or day):
        return Fitting()
    fitting = [row for row, label in zip(rows, labels, strict=True) if features <= label and row[KEY] in keys]
    if not fitting:
        return Fitting(is_unavailable=True)
    fitting = _by_price(fitting, type_, is_least=bool(by_price["least"])) if by_price else fitting
    return Fitting(tuple(row[KEY] for row in fitting), len(fitting) == 1 and words == features)


def by_mention(rows: Sequence[Row], type_: Type, text: str) -> list[str]:
    """In a message about something else: "to my gift card", "with PayPal", but not "it was a gift"."""
    labels, found = [_features(row, type_) for row in rows], set[str]()
    known = set[str]().union(*labels)
    for words in (words_of(each) for each in cues.clauses(text)):
        if _HEDGES.search(" ".join(words)):
            continue
        for at, word in enumerate(words):
            run = {*takewhile(known.__contains__, map(stem, words[at + 1 :]))}
            if word in _BEFORE_A_NAME and run:
                found |= {row[KEY] for row, label in zip(rows, labels, strict=True) if run <= label}
    return [*found] if len(found) == 1 else []


def is_called(words: Words, text: str, *, denied: bool = False) -> bool:
    """Whether a clause has one of these phrases. One with a "not" counts only if it may be `denied`."""
    clauses = (f" {' '.join(words_of(each))} " for each in cues.clauses(text))
    phrases = [f" {' '.join(words_of(each))} " for group in words.values() for each in group]
    return any(
        each in clause for clause in clauses if denied or not _LEAVES_OUT.search(clause) for each in phrases
    )


def in_place_of(text: str) -> list[tuple[str, str]]:
    """Each wish, as what is given up and what is wanted: "swap the lamp", "a brass one"."""
    wishes = (_FOR.split(each, maxsplit=1) for each in re.split(r"[.;!?]\s|\band\b(?= (?:the|my)\b)", text))
    return [(before, "".join(after)) for before, *after in wishes]


def has_a_word_of(labels: Iterable[str], text: str) -> bool:
    said = {stem(each) for each in words_of(text) if each not in _SAYS_NOTHING}
    day, _ = day_in(text)
    return any((day and day_of(each)) or not said.isdisjoint(map(stem, words_of(each))) for each in labels)


def asks_by_price(text: str) -> bool:
    return bool(_BY_PRICE.search(" ".join(words_of(text))))


def _features(row: Row, type_: Type) -> set[str]:
    """The words of its label, and of its kind: a Visa is a credit card."""
    kinds = (row[name] for name, each in type_.fields.items() if each.kind == "one_of")
    texts = [row[LABEL], *(each for each in kinds if isinstance(each, str))]
    return {stem(word) for each in texts for word in words_of(each)}


def _by_price(rows: list[Row], type_: Type, *, is_least: bool) -> list[Row]:
    sums = [name for name, each in type_.fields.items() if each == MONEY]
    if len(sums) != 1 or not rows or any(isinstance(row[sums[0]], Unknown) for row in rows):
        return []
    edge = (min if is_least else max)(row[sums[0]] for row in rows)
    return [row for row in rows if row[sums[0]] == edge]


def count_in(text: str) -> str | None:
    """For an answer to "How many?"."""
    found = re.fullmatch(
        r"(?:(?:just|only|i want|id like) )*(\w+)(?: of (?:them|those|these|the \w+(?: \w+)?))?(?: please)?",
        " ".join(words_of(text)),
    )
    return _number(found[1]) if found and not re.search(r"[-−.,]\d", text) else None


def count_of(label: str, text: str) -> str | None:
    """ "Two of the four mugs", or "2 mugs"."""
    names, words = {*map(stem, words_of(short_name(label)))}, words_of(text)
    for at, word in enumerate(words):
        if stem(word) in names:
            before = " ".join(words[max(at - 4, 0) : at])
            found = re.search(r"(\w+) of (?:the|my|our|these|those)(?: \w+)?$", before)
            found = found or re.search(r"(?<!the )(?<!my )(?<!bought )(?<!ordered )\b(\w+)$", before)
            return _number(found[1]) if found else None
    return None


def _number(word: str) -> str | None:
    if word in _NUMBERS:
        return str(_NUMBERS.index(word))
    return word if word.isascii() and word.isdecimal() else None
