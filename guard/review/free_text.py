"""The free text in a decision: typed answers, a record's text, and rows' labels. It supports no claim."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from policy.evaluate.decision import Decision
from policy.language.text import FreeText
from policy.language.types import LABEL

_GLUE = str.maketrans({" ": "\ue000", "\n": "\ue001"})
_UNGLUE = str.maketrans({"\ue000": " ", "\ue001": "\n"})


class FreeTexts:
    def __init__(self, decision: Decision) -> None:
        state, book = decision.moments[0].state, decision.book
        reasons = (*decision.standing.reasons, *decision.standing_now.reasons)
        values = [
            *(each for each in state.values() if isinstance(each, FreeText)),
            *(state[name] for name, each in book.questions.items() if each.rows),
            *(value for each in reasons for value in each.values.values()),
            *(value for _, value in decision.shown),
        ]
        self._texts = sorted({*filter(None, _texts_in(values))}, key=len, reverse=True)

    def glued(self, text: str) -> str:
        """With each in one piece, so that no line or sentence of it stands alone."""
        for each in self._texts:
            text = text.replace(each, each.translate(_GLUE))
        return text

    def hidden(self, text: str) -> str:
        """With a slot in place of each, for a model."""
        slots = {each: f"{{text{place}}}" for place, each in enumerate(self._texts, 1) if each in text}
        either = "|".join(map(re.escape, slots))
        return re.sub(rf"(?<!\w)(?:{either})(?!\w)", lambda found: slots[found[0]], text) if slots else text


def unglued(text: str) -> str:
    return text if text.isascii() else text.translate(_UNGLUE)


def _texts_in(values: Iterable[Any]) -> Iterator[str]:
    for value in values:
        if isinstance(value, FreeText):
            yield str(value)
        elif isinstance(value, dict):
            yield from [value[LABEL]] if LABEL in value else _texts_in(value.values())
        elif type(value) is tuple:
            yield from _texts_in(value)
