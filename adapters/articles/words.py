"""Search by words: how much of a question a passage has, and how like its heading the question is."""

import math
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
import snowballstemmer
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from adapters.models.local.grammar import FUNCTION_WORDS
from guard.folding import words_of

_STEMMERS = {"en": "english", "es": "spanish", "fr": "french", "pl": "polish"}
_FUNCTION_WORD_WEIGHT = 0.3
"""A few articles are too few to show by themselves that "can" and "the" say little."""
_LONGEST_WORD = 24
_SHORTEST_SLIP = 6
# BM25's.
_SATURATION = 0.6
_LENGTH_SHARE = 0.6


def terms_of(text: str, language: str) -> list[str]:
    return [_term(word[:_LONGEST_WORD], language[:2]) for word in words_of(text)]


@lru_cache(maxsize=100_000)
def _term(word: str, language: str) -> str:
    if word in FUNCTION_WORDS or language not in _STEMMERS:
        return word
    return str(snowballstemmer.stemmer(_STEMMERS[language]).stemWord(word))


@dataclass(frozen=True, slots=True)
class WordIndex:
    """The passages that have the nth of `terms` are `places[starts[n]:starts[n + 1]]`."""

    terms: NDArray[np.str_]
    starts: NDArray[np.int64]
    places: NDArray[np.int32]
    in_text: NDArray[np.float32]
    """For each of `places`, BM25's weight for how often the term stands there, from 0 to 1."""
    in_heading: NDArray[np.float32]
    """And the term's share of that heading, whose shares make a unit vector."""

    @classmethod
    def of(cls, headings: Sequence[list[str]], texts: Sequence[list[str]]) -> "WordIndex":
        """Each text includes its heading."""
        counts = [*map(Counter, texts)]
        having = Counter(chain.from_iterable(counts))
        usual = sum(map(len, texts)) / len(texts) or 1
        postings: dict[str, list[tuple[int, float, float]]] = {term: [] for term in sorted(having)}
        for place, (heading, text, counted) in enumerate(zip(headings, texts, counts, strict=True)):
            shares = {term: _rarity(term, having[term], len(texts)) for term in heading}
            length = math.hypot(*shares.values()) or 1
            damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * len(text) / usual)
            for term, count in counted.items():
                postings[term].append((place, count / (count + damping), shares.get(term, 0) / length))
        rows = np.array([*chain.from_iterable(postings.values())], np.float32).reshape(-1, 3)
        starts = np.cumsum([0, *map(len, postings.values())])
        return cls(np.array([*postings], str), starts, rows[:, 0].astype(np.int32), rows[:, 1], rows[:, 2])

    def scores(self, question: list[str], size: int) -> NDArray[np.float64]:
        """Two rows, for headings and for texts, from 0 to 1. A word that no passage has lowers them all."""
        scores, weights = np.zeros((2, size)), []
        for term in dict.fromkeys(question):
            at = self._place_of(term)
            rows = slice(0, 0) if at is None else slice(*self.starts[at : at + 2])
            weights.append(weight := _rarity(term, rows.stop - rows.start, size))
            scores[0, self.places[rows]] += weight * self.in_heading[rows]
            scores[1, self.places[rows]] += weight * self.in_text[rows]
        return scores / [[math.hypot(*weights) or 1], [sum(weights) or 1]]

    def _place_of(self, term: str) -> int | None:
        """A long word that no passage has may be a slip for one that begins alike."""
        at = int(self.terms.searchsorted(term))
        if at < len(self.terms) and self.terms[at] == term:
            return at
        if len(term) < _SHORTEST_SLIP or not term.isalpha():
            return None
        first, last = self.terms.searchsorted([term[:2], term[:2] + chr(sys.maxunicode)])
        meant = process.extractOne(term, self.terms[first:last].tolist(), scorer=OSA.distance, score_cutoff=1)
        return int(first + meant[2]) if meant else None


def _rarity(term: str, having: int, size: int) -> float:
    rarity = math.log(1 + (size + 1) / (having + 1))
    return rarity * _FUNCTION_WORD_WEIGHT if term in FUNCTION_WORDS else rarity
