"""Loads `english.toml`, and reduces words to their stems."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from snowballstemmer.english_stemmer import EnglishStemmer

_DATA: dict[str, Any] = tomllib.loads(Path(__file__).with_name("english.toml").read_text(encoding="utf-8"))

KINDS: dict[str, list[str]] = _DATA["kinds"] | {"filler": _DATA["filler"]}
FUNCTION_WORDS = {tuple(phrase.split()): kind for kind, phrases in KINDS.items() for phrase in phrases}
ALIKE: list[list[str]] = _DATA["alike"]
NOUNS: list[str] = _DATA["nouns"]
IRREGULAR: dict[str, str] = _DATA["irregular"]
LIGHT_VERBS = frozenset(_DATA["light_verbs"])
SYNONYMS: list[list[str]] = _DATA["synonyms"]
GIVES, TAKES = frozenset(_DATA["parties"]["gives"]), frozenset(_DATA["parties"]["takes"])

_DETERMINERS = frozenset(_DATA["determiners"])
_OWNERS = frozenset({*KINDS["our"], "their"})
_CONTRACTED = re.compile(rf"({'|'.join(sorted(_DATA['contractions'], key=len, reverse=True))})\b")
_PREFIXED = re.compile(r"\b(non|un)[- _](?=\w)")
_GREETED = re.compile(r"^(Hi|Hello|Hey) [A-Z][a-z]+(?=[,!.])")
AS_A_NOUN = "§"
"""Marks a word that English has as a verb, where it is a noun of the book's: "your stay", "the cover"."""
_WORD = re.compile(f"[a-z0-9]+{AS_A_NOUN}?")


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    whole = re.sub("|".join(_DATA["pieces"]), lambda name: _DATA["pieces"][name[0]], "|".join(patterns))
    grouped = f"(?:{re.sub(r'[(](?![?])', '(?:', whole)})(?![a-z])"
    return re.compile(grouped if whole.startswith("^") else rf"\b(?=[a-z]){grouped}")


@cache
def _patterns() -> tuple[re.Pattern[str], dict[str, re.Pattern[str]]]:
    return _any_of(_DATA["courtesies"]), {kind: _any_of(each) for kind, each in _DATA["openers"].items()}


def plainly(sentence: str) -> tuple[str, list[str]]:
    """In lower case, with courtesies and idioms gone; and the kinds of the openers that were taken out."""
    courtesies, openers = _patterns()
    text, found = courtesies.sub(",", _expanded(_GREETED.sub(r"\1", sentence).lower())), []
    for word, idioms in _DATA["idioms"].items():
        for idiom, meaning in idioms if word in text else ():
            text = re.sub(idiom, meaning, text)
    for kind, pattern in openers.items():
        text, count = pattern.subn(",", text)
        found += [kind] if count else []
    return text, found


def _expanded(text: str) -> str:
    is_plain = "'" not in text and "cannot" not in text
    return text if is_plain else _CONTRACTED.sub(lambda found: _DATA["contractions"][found[0]], text)


def words_in(text: str) -> list[str]:
    """With no determiners, and no word for whose a thing is."""
    return [word for word in words_with_owners(text) if word not in _OWNERS]


def words_with_owners(text: str) -> list[str]:
    text = _PREFIXED.sub(r"\1", _expanded(text.lower()))
    return [word for word in _WORD.findall(text) if word not in _DETERMINERS]


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    # The stemmer keeps "recovery" apart from "recovered". It also holds state, so threads cannot share one.
    word = word.removesuffix(AS_A_NOUN)
    root = re.sub(r"(?<=\w{3}er)(y|ies)$", "", IRREGULAR.get(word, word))
    return str(EnglishStemmer().stemWord(root))


def is_past(word: str) -> bool:
    return word.endswith("ed") or word in IRREGULAR


ACCOUNT, FOREVER, FREE, PART, OTHERWISE = map(stem, ("account", "forever", "free", "part", "elsewise"))
BUY, FEE, KEEP, MONEY, PAID, PAY, START, WAIT = map(
    stem, ("buy", "fee", "keep", "money", "paid", "pay", "start", "wait")
)
