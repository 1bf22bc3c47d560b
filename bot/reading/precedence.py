"""The book comes before the articles: a question that it decides is never answered from one."""

from dataclasses import replace

from bot.articles import Found, is_title_of
from bot.reading import cues
from bot.reading.commands import Start
from bot.reading.naming import stem
from bot.reading.reading import Reading, of_kind
from guard.folding import words_of
from policy import Book
from policy.book import Request


def asks_the_book(book: Book, reading: Reading | None) -> bool:
    starts = of_kind(Start, reading.commands if reading else ())
    return any(each.request in book.requests for each in starts)


def weighed(book: Book, found: Found, reading: Reading, text: str) -> Found:
    """A message that may be a request gets titles, where it or the best passage has a request's words."""
    if titled := [each for each in found.passages if is_title_of(each, text)]:
        return Found((titled[0],), is_sure=True)
    name = f"{found.passages[0].title} {found.passages[0].heading}"
    is_like_a_request = any(
        cues.mentions(each, name) or _has_words_of(each, text) for each in book.requests.values()
    )
    return replace(found, is_sure=False) if reading.unsure and is_like_a_request else found


def _has_words_of(request: Request, text: str) -> bool:
    """However far apart, as in "send the sweater back"."""
    said = {*map(stem, words_of(text))}
    return any(
        said.issuperset(map(stem, words_of(each))) for group in request.words.values() for each in group
    )
