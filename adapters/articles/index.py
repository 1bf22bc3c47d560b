"""All that a search needs of the passages, and how it is built."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from adapters.articles.progress import progress
from adapters.articles.words import WordIndex, terms_of
from bot.articles import label_of
from guard.passage import Passage

if TYPE_CHECKING:
    from adapters.models.local.embedding import Embedder

Vectors = NDArray[np.float32]

_BATCH = 20
"""Ctrl-C waits for this many passages."""


@dataclass(frozen=True, slots=True)
class Index:
    digests: NDArray[np.str_]
    words: WordIndex
    vectors: Vectors | None = None
    """For each passage, its heading's and its text's. None with no embedding model."""


def word_index(passages: Sequence[Passage], language: str) -> Index:
    headings = [terms_of(each.heading, language) for each in passages]
    texts = [terms_of(_whole(each), language) for each in passages]
    return Index(np.array([each.digest for each in passages]), WordIndex.of(headings, texts))


async def embedded(
    passages: Sequence[Passage], embedder: "Embedder", known: Mapping[str, Vectors]
) -> Vectors:
    """`known` has the vectors of those that were embedded before, by digest."""
    vectors = dict(known)
    new = [*{each.digest: each for each in passages if each.digest not in known}.values()]
    with progress(len(new)) as advance:
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            texts = [text for each in batch for text in (each.heading, _whole(each))]
            pairs = (await asyncio.to_thread(embedder.embed, texts)).reshape(len(batch), 2, -1)
            vectors.update(zip((each.digest for each in batch), pairs, strict=True))
            advance(len(batch))
    return np.array([vectors[each.digest] for each in passages])


def _whole(passage: Passage) -> str:
    return f"{label_of(passage)}\n{passage.text}"
