"""Questions that got no answer: what each is about, and whether a passage that waits for approval has it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from guard.folding import words_of
from guard.promises.approval import Approval
from guard.promises.passage_topics import topics_of
from guard.review.english import KINDS, NOUNS, stem
from policy import Book

_MARK = re.compile(r"\[[a-z ]+\]")
_PLAIN = frozenset(
    {word for phrases in KINDS.values() for phrase in phrases for word in phrase.split()}
    | {
        *NOUNS,
        *words_of(
            "the this that these those your our their how many much why whats dont cant please hello thanks"
        ),
    }
    | {*words_of("tell know bring take some help just got going card czy jak jest moge mam sie dla nie")}
    | {*words_of("where what who which there today lol haha hey okay anyone something anything really")}
)
_QUESTION = re.compile(
    r"\?|^\W*(?:how|where|what|when|why|which|who|can|do|does|is|are|jak|gdzie|czy)\b", re.I
)
_ENTITLEMENT = re.compile(
    r"\b(?:costs?|prices?|how much|owed?|allowed|permitted)\b"
    r"|(?<!how )(?<!where )\b(?:can|may) \S+ (?:bring|take|have|get|keep)\b",
    re.I,
)


class Missed(NamedTuple):
    words: str
    person: str
    is_unread: bool
    """The reader could make nothing of it. Otherwise it read it as outside the book."""
    is_on_policy: bool

    @property
    def is_a_question(self) -> bool:
        return not self.is_unread or bool(_QUESTION.search(self.words))


def topics_in(text: str) -> dict[str, str]:
    """The words that carry meaning, by their stems."""
    words = words_of(_MARK.sub("", text))
    return {stem(each): each for each in words if each.isalpha() and len(each) > 2 and each not in _PLAIN}


def asks_for_a_rule(book: Book, words: str) -> bool:
    """It is about money, or what the customer may have."""
    return bool(_ENTITLEMENT.search(words)) or topics_of(book, words).need_approval


def by_topic(missed: Sequence[Missed]) -> dict[str, list[Missed]]:
    """Each goes under the word of its own that most messages have, or else its longest."""
    topics = [topics_in(each.words) for each in missed]
    counts = Counter(topic for own in topics for topic in own)
    spelled, groups = dict[str, str](), defaultdict[str, list[Missed]](list)
    for each, own in zip(missed, topics, strict=True):
        topic = max(own, key=lambda one: (counts[one], len(one), one))
        groups[spelled.setdefault(topic, own[topic])].append(each)
    return groups


class Withheld:
    """The passages that the bot would have searched, had they been approved."""

    def __init__(self, approvals: Sequence[Approval]) -> None:
        self._approvals = [each for each in approvals if each.state in ("waiting", "lapsed")]
        self._having = defaultdict[str, dict[int, int]](dict)
        for place, each in enumerate(self._approvals):
            passage = each.passage
            for weight, text in ((1, passage.text), (2, f"{passage.title} {passage.heading}")):
                for topic in topics_in(text):
                    self._having[topic][place] = weight
        self.answering = lru_cache(maxsize=None)(self._answering)

    def _answering(self, question: str) -> Approval | None:
        """The one with most of its words, if that is enough. A word in a heading counts twice."""
        topics, scores = topics_in(question), Counter[int]()
        for topic in topics:
            scores.update(self._having.get(topic, {}))
        best = (place for place, score in scores.most_common(1) if score >= max(2, 0.75 * len(topics)))
        return next((self._approvals[place] for place in best), None)
