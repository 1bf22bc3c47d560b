"""As much of a passage as a reply quotes."""

import re

MAX_QUOTED = 1200
"""With a title and a link, it fits one message on every platform."""

# Not after the number of a step, an initial, or "e.g.".
_SENTENCE_END = re.compile(
    r"(?<!\b\w)(?<!^\d\d)[.!?][\"”’)]*(?= +[^\sa-z\d])|[。！？]|(?<!:)(?=\n)", re.MULTILINE
)


def excerpt(text: str) -> str:
    """Up to the end of a sentence or a line. Only a sentence that is too long by itself is cut at a word."""
    if len(text) <= MAX_QUOTED:
        return text
    ends = [
        each.end() for each in _SENTENCE_END.finditer(text, 0, MAX_QUOTED + 2) if each.end() <= MAX_QUOTED
    ]
    return text[: ends[-1]] if ends else f"{text[:MAX_QUOTED].rsplit(' ', 1)[0]}…"
