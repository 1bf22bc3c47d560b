"""Finds the passages that answer a question, by its words and by its meaning together."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adapters.articles.cache import IndexCache
from adapters.articles.index import Index, embedded, word_index
from adapters.articles.words import terms_of
from adapters.models.local.lexicon import Lexicon
from bot.articles import Found, label_of
from guard.passage import Passage
from policy import Book

if TYPE_CHECKING:
    from adapters.models.local.embedding import Embedder

MAX_FOUND = 5
_LOOKED_AT = 40
_TOO_CLOSE = 0.05
"""A passage that may not be quoted, and is this near the best, may be the true answer."""


class Scale(NamedTuple):
    """How a passage is scored, from 0 to 1, and what a score is enough for."""

    words: tuple[float, float]
    """The weights of a heading and of a text."""
    meaning: tuple[float, float]
    fits: float
    """Enough for its title to be offered."""
    answers: float
    """Enough to be quoted, with its lead over the next added."""
    lead: float
    """With less than this, the next is as likely."""
    near: float
    """One that is further behind the best is no rival."""


BOTH = Scale(words=(0.1, 0.2), meaning=(0.2, 0.5), fits=0.3, answers=0.48, lead=0.01, near=0.15)
WORDS_ALONE = Scale(words=(0.35, 0.65), meaning=(0, 0), fits=0.22, answers=0.46, lead=0.02, near=0.2)


class ArticleSearch:
    """What may not be quoted is searched too, so that its question does not get the next best answer."""

    def __init__(
        self,
        book: Book,
        passages: Sequence[Passage],
        quotable: Collection[Passage],
        index: Index | None = None,
        embedder: "Embedder | None" = None,
    ) -> None:
        self._language = book.languages[0]
        self._lexicon = Lexicon(book)
        self._passages = passages
        self._quotable = {each.digest: each for each in quotable}
        self._index = index or word_index(passages, self._language)
        self._embedder = embedder
        vectors = self._index.vectors
        self._meanings = None if vectors is None else np.array(BOTH.meaning, np.float32) @ vectors

    def passage(self, digest: str) -> Passage | None:
        return self._quotable.get(digest)

    def search(self, question: str) -> Found:
        scale, scores = self._scores(question)
        ranked: dict[str, tuple[Passage, float]] = {}
        for place in np.argsort(-scores, kind="stable")[:_LOOKED_AT]:
            passage = self._passages[place]
            # A customer could not tell two of one name apart.
            ranked.setdefault(label_of(passage), (passage, float(scores[place])))
        (best, score), *rest = ranked.values()
        if score < scale.fits or best.digest not in self._quotable:
            return Found()
        lead = score - max(rest[0][1] if rest else 0, scale.fits)
        is_sure = lead >= scale.lead and score + lead >= scale.answers
        is_sure &= all(each.digest in self._quotable for each, its in rest if its >= score - _TOO_CLOSE)
        rivals = [each for each, its in rest if its >= score - scale.near and each.digest in self._quotable]
        return Found((best, *rivals)[:MAX_FOUND], is_sure)

    def _scores(self, question: str) -> tuple[Scale, NDArray[np.float64]]:
        words = self._index.words.scores(terms_of(question, self._language), len(self._passages))
        # To a model that knows only English, any two texts in another language are alike.
        is_english = (self._lexicon.language(question) or self._language).startswith("en")
        if self._meanings is None or not (self._embedder and is_english):
            return WORDS_ALONE, WORDS_ALONE.words @ words
        # Not by BLAS, whose threads cost more than they save on a busy machine.
        meaning = np.einsum("pd,d->p", self._meanings, self._embedder.embed([question])[0])
        return BOTH, BOTH.words @ words + meaning


async def indexed(
    book: Book, passages: Sequence[Passage], embedder: "Embedder | None", folder: Path
) -> Index:
    """From the cache in that folder, where only what has changed is embedded."""
    language, digests = book.languages[0], [each.digest for each in passages]
    # A model is known by what it makes of a text, wherever its files are.
    cache = IndexCache(folder, embedder.embed(["help centre"]).tobytes() if embedder else b"", language)
    if index := await asyncio.to_thread(cache.get, digests):
        return index
    index = await asyncio.to_thread(word_index, passages, language)
    if embedder:
        known = await asyncio.to_thread(cache.vectors, digests)
        index = replace(index, vectors=await embedded(passages, embedder, known))
    await asyncio.to_thread(cache.put, index)
    return index
