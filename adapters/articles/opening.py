"""A book's articles, ready to be searched."""

import asyncio
from collections.abc import Sequence

from adapters.articles.approvals import quotable
from adapters.articles.cache import cache_folder
from adapters.articles.folder import FOLDER, read_articles
from adapters.articles.search import ArticleSearch, indexed
from adapters.models.local import LocalReader
from guard.passage import Passage
from policy import Book


def passages_beside(book: Book) -> tuple[Passage, ...]:
    return read_articles(book.folder / FOLDER) if book.folder else ()


async def open_articles(book: Book, passages: Sequence[Passage], local: LocalReader) -> ArticleSearch | None:
    """None for a book that has none. The embedding model is the local reader's."""
    if not passages:
        return None
    allowed = await asyncio.to_thread(quotable, book, passages)
    has_english = any(each.startswith("en") for each in book.languages)
    embedder = await local.embedder() if has_english else None
    index = await indexed(book, passages, embedder, cache_folder())
    return ArticleSearch(book, passages, allowed, index, embedder)
