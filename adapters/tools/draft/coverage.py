"""What a book does with each sentence of a policy. It is computed from the rules, whoever wrote them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from adapters.tools.draft.prose import Prose, Sentence
from adapters.tools.draft.quantities import quantities_in
from adapters.tools.draft.sources import citations
from policy import Book
from policy.analysis.numbers import numbers_used
from policy.book import Rule, Source
from policy.mistakes import quoted

LONGEST_QUOTE = 3
"""Sentences. With no limit, one rule could claim a whole page."""

Status = Literal["enforced", "told", "left_out"]


@dataclass(slots=True)
class Covered:
    sentence: Sentence
    rules: list[Rule] = field(default_factory=list)
    """Those whose quote of it counts."""

    @property
    def deciding(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.norms.keys() - {"notice"}]

    @property
    def status(self) -> Status:
        return "enforced" if self.deciding else "told" if self.rules else "left_out"

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(rule.id for rule in self.deciding or self.rules))


@dataclass(slots=True)
class Coverage:
    sentences: list[Covered]
    uncounted: list[str]
    """Each quote that covers nothing, and why."""

    def count(self, status: Status) -> int:
        return sum(each.status == status for each in self.sentences)


def coverage_of(book: Book, prose: Prose) -> Coverage:
    """A quote is sought in this prose whichever file it names, so next year's page can be tried."""
    covered, uncounted = {each: Covered(each) for each in prose.sentences}, []
    for rule, source in citations(book):
        if not (places := prose.places_of(source.quote)):
            continue
        if fault := next(_faults(book, rule, source, places), None):
            uncounted.append(f"{rule.id} quotes {quoted(source.quote)}, but {fault}")
            continue
        for sentence in (each for place in places for each in place):
            covered[sentence].rules.append(rule)
    return Coverage(list(covered.values()), list(dict.fromkeys(uncounted)))


def _faults(book: Book, rule: Rule, source: Source, places: list[tuple[Sentence, ...]]) -> Iterator[str]:
    if len({tuple(each.text for each in place) for place in places}) > 1:
        yield "several sentences have those words; quote more of the one that is meant"
    if not places[0]:
        yield "that is a heading; quote a sentence"
    if len(places[0]) > LONGEST_QUOTE:
        yield f"that runs over {len(places[0])} sentences; quote each by itself"
    if not _is_reached(book, rule):
        yield "no request leads to it"
    if rule.norms.keys() - {"notice"}:
        # An exception may mention the period of the rule that it overrides.
        used = numbers_used(each for each in book.rules if _acts(each) & _acts(rule))
        for quantity in quantities_in(source.quote):
            if not quantity.is_near(used):
                yield f"no rule on its act uses {quantity.written}"


def _acts(rule: Rule) -> set[str]:
    return {act for acts in rule.norms.values() for act in acts}


def _is_reached(book: Book, rule: Rule) -> bool:
    return any(
        not _acts(rule).isdisjoint(request.acts) or (request.tells and (rule, "tell") in request.tells.rules)
        for request in book.requests.values()
    )
