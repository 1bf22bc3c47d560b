"""Finds the requests, rules and statements of a book that share words with an agent's question."""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import log
from typing import NamedTuple

from bot.reading import naming
from guard.folding import words_of
from guard.review import english
from policy.book import SLOT, Book, Request, Rule

_SAYS_NOTHING = frozenset(
    words_of(
        """a about after an and any are as at be been before by can could did do does for from get had has
        have he her his how i if in is it its may me much my no not of on or our please policy rule rules say
        says she should so that the their them there they this to us want wants was we what whats when where
        which who why will with would you your customer customers go goes going need needs"""
    )
)
_NEAR_THE_BEST = 0.5
"""One that scores less than this share of the best is left out."""


class Found(NamedTuple):
    matches: list[Request | Rule]
    """The best first."""
    strange: list[str]
    """The question's words that none of the book's texts has."""


def search(book: Book, question: str) -> Found:
    entries = [(entry, _stems(texts)) for entry, texts in _entries(book)]
    spread = Counter(stem for _, stems in entries for stem in stems)
    asked = {_stem(word): word for word in words_of(question) if word not in _SAYS_NOTHING}
    # A word counts for more the fewer entries have it, and the more often this one does.
    scores = [
        sum(log(1 + len(entries) / spread[each]) * (2 - 1 / stems[each]) for each in asked if each in stems)
        for _, stems in entries
    ]
    ranked = sorted(zip(scores, entries, strict=True), key=lambda each: -each[0])
    matches = [entry for score, (entry, _) in ranked if score > _NEAR_THE_BEST * max(scores)]
    return Found(matches, [word for stem, word in asked.items() if stem not in spread])


def _entries(book: Book) -> Iterator[tuple[Request | Rule, list[str]]]:
    for request in book.requests.values():
        lists = (*request.words.values(), *request.examples.values())
        yield request, [request.name, *request.says.values(), *(text for each in lists for text in each)]
    for rule in (*book.statements.values(), *book.rules):
        yield rule, [rule.title, *rule.text.values(), *_cues(book, rule)]


def _cues(book: Book, rule: Rule) -> set[str]:
    """What customers call the events and answers that it turns on: "funeral", or "no show"."""
    read = rule.when.expression.names()
    lists = [each.words for each in book.events.values() if not read.isdisjoint(each.sets)]
    lists += (words for name in read & book.questions.keys() for words in book.questions[name].words.values())
    return {word for words in lists for each in words.values() for word in words_of(" ".join(each))}


def _stems(texts: Iterable[str]) -> Counter[str]:
    return Counter(_stem(word) for text in texts for word in words_of(SLOT.sub(" ", text)))


def _stem(word: str) -> str:
    """The second cuts the commonest endings of other languages."""
    return naming.stem(english.stem(word))
