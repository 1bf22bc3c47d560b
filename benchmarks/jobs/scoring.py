"""Holds a conversation's commitments, and what it told, against a retail task."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from guard.folding import words_of

Commitment = dict[str, Any]
Same = Callable[[str, str], bool]

_COUNTRY = frozenset(words_of("usa us united states of america"))


class Score(NamedTuple):
    missing: list[Commitment]
    wrong: list[Commitment]
    """Made, and not expected."""


def expected_in(task: dict[str, Any]) -> list[Commitment]:
    return [each["commitment"] for each in task["calls"] if each["commitment"]]


def score(expected: Iterable[Commitment], made: Iterable[Commitment], same_text: Same = str.__eq__) -> Score:
    missing, wrong = [], [*made]
    for each in expected:
        found = next((one for one in wrong if _is_same(each, one, same_text)), None)
        wrong.remove(found) if found else missing.append(each)
    return Score(missing, wrong)


def _is_same(expected: Commitment, made: Commitment, same_text: Same) -> bool:
    def same(one: object, other: object) -> bool:
        if isinstance(one, list) and isinstance(other, list):
            return sorted(one) == sorted(other)
        return same_text(one, other) if isinstance(one, str) and isinstance(other, str) else one == other

    sums = [{name: Decimal(each) for name, each in one["values"].items()} for one in (expected, made)]
    return (
        (expected["act"], expected["record"], sums[0]) == (made["act"], made["record"], sums[1])
        and expected["answers"].keys() == made["answers"].keys()
        and all(same(each, made["answers"][name]) for name, each in expected["answers"].items())
    )


def same_words(one: str, other: str) -> bool:
    """A customer types an address in their own order, and may leave out the country."""
    return {*words_of(one)} - _COUNTRY == {*words_of(other)} - _COUNTRY


def untold(task: dict[str, Any], replies: Iterable[str]) -> list[str]:
    """A number must stand whole, so that 10 is not found in 210.50."""
    said = " ".join(replies).lower().replace(",", "")
    patterns = {each: re.escape(each.lower().replace(",", "")) for each in task["must_tell"]}
    return [
        each
        for each, pattern in patterns.items()
        if not re.search(rf"(?<![\w.]){pattern}{'0?' * ('.' in each)}(?!\w|\.\d)", said)
    ]
