"""Typed text keeps the marks that a platform takes for emphasis, such as those of a door code *1234* (G3)."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.messages import Message
from bot.reading.commands import Answer, Command

_WHOLLY_MARKED = re.compile(r"[*_`]+[^*_`]+[*_`]+")


def as_typed(commands: Sequence[Command], message: Message) -> tuple[Command, ...]:
    return tuple(
        replace(each, value=_with_marks(str(each.value), message.text, message.verbatim))
        if message.verbatim and isinstance(each, Answer) and each.form == "text"
        else each
        for each in commands
    )


def _with_marks(answer: str, text: str, verbatim: str) -> str:
    """`text` is `verbatim` less some of its characters."""
    left = enumerate(verbatim)
    places = [next((at for at, each in left if each == character), -1) for character in text]
    if (first := text.find(answer)) < 0 or -1 in places:
        return answer
    edges = [-1, *places, len(verbatim)]
    typed = verbatim[edges[first] + 1 : edges[first + len(answer) + 1]].strip()
    # A whole answer in bold, or as code, is only decorated.
    return answer if _WHOLLY_MARKED.fullmatch(typed) and not answer.isdecimal() else typed
