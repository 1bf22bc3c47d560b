"""What a record and the customer's answers say, as words that a reply can be held against."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from guard.review.glossary import glossary_of
from guard.review.lexicon import Lexicon
from policy.evaluate.choices import Row
from policy.evaluate.timeline import Moment
from policy.language.types import Type, Unknown, outward


class Fact(NamedTuple):
    words: frozenset[str]
    value: Any
    """For a yes or no, and for each option, whether it is so."""
    is_option: bool = False
    name: str = ""
    denied: frozenset[str] = frozenset()
    """Those of its words that its name has with a "not"."""

    def is_so(self, words: frozenset[str]) -> bool:
        """Whether these words are true of the record, said with no "not"."""
        return (self.value is not False) != bool(self.denied & words)


def facts_at(moment: Moment, lexicon: Lexicon) -> list[Fact]:
    """The record's, and the answers that promise nothing: choices, and claims that were denied."""
    book, state = lexicon.book, moment.state
    picked = picked_rows(moment)
    found = [
        fact._replace(name=name, denied=lexicon.denied_in(name))
        for name, type_ in book.facts.items()
        for fact in _facts_of(name, type_, picked.get(name, state[name]), state["item"], lexicon)
    ]
    for name, question in book.questions.items():
        if state[name] is False:
            found.append(Fact(glossary_of(lexicon).question_words(name), False, name=name))
        elif not (question.is_claim or question.rows):
            found += (
                each._replace(name=name)
                for each in _facts_of(name, question.type, state[name], None, lexicon)
            )
    return found


def picked_rows(moment: Moment) -> dict[str, tuple[Row, ...]]:
    """Of each of the record's lists, those that the customer has picked."""
    picked: dict[str, tuple[Row, ...]] = {}
    for name, question in moment.book.questions.items():
        rows, chosen = question.rows, moment.state[name]
        if rows and rows.list in moment.book.facts and not (rows.each or isinstance(chosen, Unknown)):
            picked[str(rows.list)] = (*picked.get(str(rows.list), ()), *(chosen if rows.many else [chosen]))
    return picked


def _facts_of(name: str, type_: Type, value: Any, item: Any, lexicon: Lexicon) -> Iterator[Fact]:
    words = _fact_words(lexicon, name)
    if isinstance(value, Unknown) or type_.kind in ("map", "text"):
        return
    if type_.kind == "list":
        members = [each for each in value if each is item] or value
        for field, each in type_.fields.items():
            facts = [
                fact for member in members for fact in _facts_of(field, each, member[field], None, lexicon)
            ]
            # What is so of one entry is not denied because of another.
            yield from (
                fact for fact in facts if fact.value is not False or fact._replace(value=True) not in facts
            )
    elif type_.kind == "one_of":
        for option in type_.options:
            yield Fact(
                words | lexicon.stems(f"letter{option}" if len(option) == 1 else option),
                option == value,
                is_option=True,
            )
    else:
        yield Fact(words, outward(type_, value, lexicon.book.conventions))


@lru_cache(maxsize=4096)
def _fact_words(lexicon: Lexicon, name: str) -> frozenset[str]:
    """With any act in it, as in `address_has_permit`."""
    return lexicon.stems(name) | {f"act {each}" for each in lexicon.acts(name)}
