"""Whether a passage may be quoted (G12)."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Literal

from guard.folding import words_of
from guard.passage import Passage
from guard.promises.passage_stakes import stake_in
from guard.promises.passage_topics import Topics, topics_of
from policy.analysis.fingerprint import fingerprint
from policy.book import Book

State = Literal["plain", "waiting", "approved", "lapsed", "rejected"]
"""A `plain` passage needs no approval."""


@dataclass(frozen=True, slots=True)
class Ruling:
    """What someone decided about a passage, as it and the rules then stood."""

    file: str
    heading: str
    state: Literal["approved", "rejected"]
    by: str
    at: str
    passage: str
    """Its digest."""
    acts: Mapping[str, str] = field(default_factory=dict)
    """The fingerprint of each act that it speaks of, or of every act if it promises and names none."""
    despite: tuple[str, ...] = ()
    """The rules that were shown to contradict it."""
    text: str = ""
    """The `text_digest` of a rejected passage, by which it is known under another heading."""


@dataclass(frozen=True, slots=True)
class Approval:
    passage: Passage
    topics: Topics
    state: State
    ruling: Ruling | None = None
    changed: str = ""
    """What has, since the ruling."""

    @property
    def is_quotable(self) -> bool:
        return self.state in ("plain", "approved")


def fingerprints(book: Book, topics: Topics) -> dict[str, str]:
    """A promise that names no act may be about any of them."""
    return {act: fingerprint(book, act) for act in topics.acts or (book.acts if topics.promise else ())}


def text_digest(passage: Passage) -> str:
    """Case, punctuation and spacing leave it as it is."""
    return sha256(_loosely(passage.text).encode()).hexdigest()[:16]


def _loosely(text: str) -> str:
    return "".join(words_of(text))


class _Articles:
    """The passages as they are now, in which to find the one that was ruled on."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self._passages = tuple(passages)
        self._by_digest = self._by(lambda each: each.digest)

    def _by(self, key: Callable[[Passage], str]) -> dict[str, list[Passage]]:
        groups = defaultdict[str, list[Passage]](list)
        for each in self._passages:
            groups[key(each)].append(each)
        return groups

    @cached_property
    def _by_text(self) -> dict[str, list[Passage]]:
        return self._by(text_digest)

    @cached_property
    def _by_heading(self) -> dict[str, list[Passage]]:
        return self._by(lambda each: _loosely(each.heading))

    def under(self, ruling: Ruling) -> tuple[list[Passage], list[Passage]]:
        """Those that it is on. Then, for a rejection that has lost its passage, those that may be it."""
        if same := self._by_digest.get(ruling.passage):
            return same, []
        namesakes = self._by_heading.get(_loosely(ruling.heading), [])
        in_place = [each for each in namesakes if each.file == ruling.file]
        if ruling.state == "approved":
            return in_place, []
        if edited := [*in_place, *self._by_text.get(ruling.text, [])]:
            return edited, []
        return namesakes, [each for each in self._passages if each.file == ruling.file]


def approvals_of(book: Book, passages: Sequence[Passage], rulings: Iterable[Ruling]) -> list[Approval]:
    """A ruling follows a passage that moves, and a rejection one that keeps its heading or its text."""
    articles, on, lost = (
        _Articles(passages),
        defaultdict[Passage, list[Ruling]](list),
        dict[Passage, Ruling](),
    )
    for ruling in rulings:
        ruled, suspected = articles.under(ruling)
        for each in ruled:
            on[each].append(ruling)
        lost |= dict.fromkeys(suspected, ruling)
    return [_approval(book, each, on[each], lost.get(each)) for each in passages]


def _topics(book: Book, passage: Passage) -> Topics:
    text = f"{passage.title} .\n{passage.heading} .\n{passage.text}"
    topics = topics_of(book, text)
    return topics if topics.need_approval else Topics((), stake_in(book, text))


def _approval(book: Book, passage: Passage, rulings: list[Ruling], lost: Ruling | None) -> Approval:
    topics = _topics(book, passage)
    own = [each for each in rulings if each.passage == passage.digest]
    changed = "" if own else "the passage"
    # A merge can leave two rulings on one passage. And mending a typo must not undo a rejection.
    for ruling in rulings:
        if ruling.state == "rejected" and (ruling in own or all(ruling.at > each.at for each in own)):
            return Approval(passage, topics, "rejected", ruling, "" if ruling in own else "the passage")
    if lost and not own:
        return Approval(passage, topics, "waiting", changed=f'the rejected "{lost.heading}" in this file')
    # One that spoke of an act when it was approved still does, though the book has dropped that word.
    if not topics.need_approval and not any(each.acts for each in own):
        return Approval(passage, topics, "plain")
    now = fingerprints(book, topics)
    if standing := next((each for each in own if each.acts == now), None):
        return Approval(passage, topics, "approved", standing)
    if not rulings:
        return Approval(passage, topics, "waiting")
    last = max(own or rulings, key=lambda each: each.at)
    acts = (act for act in sorted({*now, *last.acts}) if now.get(act) != last.acts.get(act))
    return Approval(passage, topics, "lapsed", last, changed or f"a rule on {', '.join(acts)}")


def with_rulings(
    rulings: Sequence[Ruling], new: Sequence[Ruling], passages: Iterable[Passage]
) -> list[Ruling]:
    """With new ones in place of those on the same passages, as they are now or as they were."""
    articles, just_ruled = _Articles(passages), {each.passage for each in new}
    ruled = just_ruled | {each.passage for each in rulings}

    def is_replaced(old: Ruling) -> bool:
        """It stays for as long as it is all that keeps some passage back."""
        held = {each.digest for group in articles.under(old) for each in group}
        return bool(held & just_ruled) and held <= ruled

    return [*(each for each in rulings if not is_replaced(each)), *new]
