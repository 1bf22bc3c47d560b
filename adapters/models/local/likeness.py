"""How like a text is to each request's examples, and to each kind of anchor."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import yaml

from adapters.models.local.lexicon import folded
from policy import Book
from policy.book import Request

if TYPE_CHECKING:
    from adapters.models.local.embedding import Embedder

_SHADOWED = 0.72
"""An anchor this like one of the book's examples is taken to be about the same thing, and is left out."""


class Scores(NamedTuple):
    """Cosines, each that of the nearest example."""

    requests: Mapping[str, float]
    anchors: Mapping[str, float]


@cache
def _anchors() -> dict[str, list[str]]:
    anchors: dict[str, list[str]] = yaml.load(
        Path(__file__).with_name("anchors.yaml").read_bytes(), yaml.CSafeLoader
    )
    return anchors


class Likeness:
    """For English, which is all that the default model knows."""

    def __init__(self, book: Book, embedder: "Embedder") -> None:
        self._embedder = embedder
        language = next((each for each in book.languages if each.startswith("en")), book.languages[0])
        self._requests = {
            name: embedder.embed(_examples(request, language)) for name, request in book.requests.items()
        }
        self._anchors = {}
        for kind, texts in _anchors().items():
            vectors = embedder.embed([*map(folded, texts)])
            clear = [
                all((own @ vector).max() < _SHADOWED for own in self._requests.values()) for vector in vectors
            ]
            if any(clear):
                self._anchors[kind] = vectors[clear]

    def knows(self, word: str) -> bool:
        return self._embedder.knows(word)

    def __call__(self, text: str) -> Scores:
        (vector,) = self._embedder.embed([text])
        requests, anchors = (
            {name: float((vectors @ vector).max()) for name, vectors in group.items()}
            for group in (self._requests, self._anchors)
        )
        return Scores(requests, anchors)


def _examples(request: Request, language: str) -> list[str]:
    return [folded(text) for text in (request.says[language], *request.examples.get(language, ()))]


def by_spelling(book: Book, language: str, text: str) -> Scores:
    """For any other language: the share of word stems that a text and an example have in common."""
    stems = _stems(text)
    return Scores(
        {
            name: max(
                2 * len(stems & own) / (len(stems) + len(own) or 1)
                for own in map(_stems, _examples(request, language))
            )
            for name, request in book.requests.items()
        },
        {},
    )


def _stems(text: str) -> set[str]:
    return {word[:5] for word in text.split() if len(word) > 2}
