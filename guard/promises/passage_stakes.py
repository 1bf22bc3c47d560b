"""Whether a passage keeps clear of money and entitlement, in whatever words it might promise them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from guard.folding import folded
from guard.promises.passage_topics import (
    WORDS,
    any_form,
    compiled,
    pattern_of,
    plain,
    whole_words,
    without_innocent_words,
)
from guard.review.english import FUNCTION_WORDS, words_in
from guard.review.reviewer import checked_language
from policy.book import Book, Words

_STAKES: dict[str, str] = WORDS["stakes"]


class _Finders(NamedTuple):
    harmless: Any
    anywhere: Any
    dealings: Any
    in_dealings: Any


def stake_in(book: Book, text: str) -> str:
    """The first words that touch on either, if any do."""
    finders = _finders(book)
    words = finders.harmless.sub(b"thing", without_innocent_words(plain(text)).encode())
    found = finders.anywhere.search(words)
    if not found and finders.dealings.search(words):
        found = finders.in_dealings.search(words)
    return found[0].decode() if found else ""


@lru_cache(maxsize=32)
def _finders(book: Book) -> _Finders:
    def any_of(*kinds: str) -> str:
        return whole_words("|".join(_STAKES[each] for each in kinds))

    names = [(language, book.record.called[language]) for language in book.languages]
    dealings = [any_of("company", "purchase"), whole_words(re.escape(plain(book.name)))]
    stakes = [any_of("giving", "owning", "mishap", "period", "undertaking"), *_asked_in_examples(book)]
    return _Finders(
        compiled(any_of("harmless")),
        compiled(any_of("money", "favour")),
        compiled("|".join([*dealings, pattern_of(book, names)])),
        compiled("|".join([*stakes, pattern_of(book, _own_words(book))])),
    )


def _own_words(book: Book) -> Iterator[tuple[str, str]]:
    lists: list[Words] = [each.words for each in book.events.values()]
    lists += [each.words for each in book.requests.values() if each.act]
    lists += [words for each in book.questions.values() for words in each.words.values()]
    return ((language, word) for each in lists for language, words in each.items() for word in words)


def _asked_in_examples(book: Book) -> Iterator[str]:
    """Each two words in a row that carry meaning: "send this back" is also "send anything back"."""
    language = checked_language(book)
    examples = (each.examples.get(language or "", ()) for each in book.requests.values() if each.act)
    for example in (one for each in examples for one in each):
        words = (each for each in words_in(folded(example)) if (each,) not in FUNCTION_WORDS)
        for first, second in pairwise(words):
            yield whole_words(rf"{any_form(first)}(?: [\w']+){{0,2}} {any_form(second)}")
