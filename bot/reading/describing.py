"""Which rows are described: by name ("the lamp"), by what sets one apart ("blue, size M"), or by key."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from bot.reading.naming import Named, named, stem
from guard.folding import words_of
from policy.language.types import KEY, LABEL, MONEY, Type, Unknown

Row = Mapping[str, Any]

MIN_KEY = 5
"""A shorter key in a sentence may as well be a count or a size."""
_NUMBERS = words_of("zero one two three four five six seven eight nine ten eleven twelve")
_SAYS_NOTHING = frozenset(words_of("a an the i it in on of for to and or with my me one is yes no please"))
_HEDGES = re.compile(r"\b(not|dont|except|without|instead of|rather than|other than|if|unless|or|but)\b")
_CHEAPEST = re.compile(r"\b(cheapest|least expensive|lowest price\w*)\b")
_DEAREST = re.compile(r"\b(dearest|priciest|most expensive|highest price\w*)\b")


def short_name(label: str) -> str:
    """ "Desk lamp", of "Desk lamp (white, USB)"."""
    return label.partition(" (")[0] or label


def by_name(labels: Sequence[str], text: str, verbs: Collection[str], nouns: Collection[str]) -> Named:
    """Only a row's name counts, since "the lamp, for a white one" does not ask about the white kettle."""
    return named([*map(short_name, labels)], text, verbs=verbs, nouns=nouns)


def by_key(rows: Sequence[Row], text: str) -> list[Row]:
    said = f" {' '.join(words_of(text))} "
    return [row for row in rows if len(row[KEY]) >= MIN_KEY and f" {' '.join(words_of(row[KEY]))} " in said]


def by_features(rows: Sequence[Row], type_: Type, text: str) -> list[Row]:
    """Those that have all that the text asks for. None, if it hedges or tells none from another."""
    said = re.sub(r"(?<=. )no (?=\w)", "none ", " ".join(words_of(text)))
    if keyed := by_key(rows, text):
        return keyed
    if _HEDGES.search(said):
        return []
    labels = [{*map(stem, words_of(row[LABEL]))} for row in rows]
    is_by_price = _CHEAPEST.search(said) or _DEAREST.search(said)
    words = {
        stem(each) for each in _CHEAPEST.sub("", _DEAREST.sub("", said)).split() if each not in _SAYS_NOTHING
    }
    features = {word for word in words if any(word in each for each in labels)}
    fitting = [row for row, label in zip(rows, labels, strict=True) if features <= label]
    if is_by_price:
        return _by_price(fitting, type_, is_least=bool(_CHEAPEST.search(said)))
    return fitting if features and (len(fitting) < len(rows) or len(rows) == 1) else []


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
