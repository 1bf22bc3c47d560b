"""The book's articles in a replay, which has no embedding model, so a turn may say what the search finds."""

from dataclasses import dataclass

from adapters.articles.approvals import quotable
from adapters.articles.opening import passages_beside
from adapters.articles.search import ArticleSearch
from bot.articles import Found, name_of
from bot.ports import Articles
from guard.passage import Passage
from policy import Book, InputError
from policy.load.document import Node
from policy.mistakes import unknown


class ReplayedArticles:
    def __init__(self, book: Book) -> None:
        passages = passages_beside(book)
        self._named = {name_of(each): each for each in reversed(passages)}
        self._by_words = ArticleSearch(book, passages, quotable(book, passages)) if passages else None

    def for_turn(self, finds: Node) -> Articles | None:
        named = [each.text for each in finds["passages"]]
        for name in named:
            if name not in self._named:
                raise InputError(unknown("passage", name, self._named))
        if not (finds and self._by_words):
            return self._by_words
        allowed = [self._by_words.passage(self._named[name].digest) for name in named]
        passages = tuple(filter(None, allowed)) if allowed and allowed[0] else ()
        return _Scripted(self._by_words, Found(passages, finds["sure"].text.lower() in ("true", "yes")))


@dataclass(frozen=True, slots=True)
class _Scripted:
    articles: Articles
    found: Found

    def search(self, question: str) -> Found:
        return self.found

    def passage(self, digest: str) -> Passage | None:
        return self.articles.passage(digest)
