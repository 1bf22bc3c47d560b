"""Whether a passage may be quoted (G12)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from guard.passage import Passage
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
    """The fingerprint of each act that it speaks of."""
    despite: tuple[str, ...] = ()
    """The rules that were shown to contradict it."""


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
    return {act: fingerprint(book, act) for act in topics.acts}


def approvals_of(book: Book, passages: Sequence[Passage], rulings: Iterable[Ruling]) -> list[Approval]:
    """A ruling follows a passage that moves. One whose passage is gone stays with its file and heading."""
    digests = {each.digest for each in passages}
    on_text, on_place = defaultdict[str, list[Ruling]](list), defaultdict[tuple[str, str], list[Ruling]](list)
    for each in rulings:
        (on_text[each.passage] if each.passage in digests else on_place[each.file, each.heading]).append(each)
    return [
        _approval(book, each, on_text[each.digest], on_place[each.file, each.heading]) for each in passages
    ]


def _approval(book: Book, passage: Passage, own: list[Ruling], earlier: list[Ruling]) -> Approval:
    topics = topics_of(book, f"{passage.title} .\n{passage.heading} .\n{passage.text}")
    changed = "" if own else "the passage"
    # A merge can leave two rulings on one passage. And mending a typo must not undo a rejection.
    if rejection := next((each for each in own or earlier if each.state == "rejected"), None):
        return Approval(passage, topics, "rejected", rejection, changed)
    # One that spoke of an act when it was approved still does, though the book has dropped that word.
    if not topics.need_approval and not any(each.acts for each in own):
        return Approval(passage, topics, "plain")
    now = fingerprints(book, topics)
    if standing := next((each for each in own if each.acts == now), None):
        return Approval(passage, topics, "approved", standing)
    if not (own or earlier):
        return Approval(passage, topics, "waiting")
    last = max(own or earlier, key=lambda each: each.at)
    acts = (act for act in sorted({*now, *last.acts}) if now.get(act) != last.acts.get(act))
    return Approval(passage, topics, "lapsed", last, changed or f"a rule on {', '.join(acts)}")


def with_rulings(
    rulings: Iterable[Ruling], new: Sequence[Ruling], passages: Iterable[Passage]
) -> list[Ruling]:
    """With new ones in place of those on the same passages, as they are now or as they were."""
    present, texts = {each.digest for each in passages}, {each.passage for each in new}
    places = {(each.file, each.heading) for each in new}

    def is_replaced(old: Ruling) -> bool:
        return old.passage in texts if old.passage in present else (old.file, old.heading) in places

    return [*(each for each in rulings if not is_replaced(each)), *new]
