"""Finds references in a message by the book's pattern, never by a model."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

MAX_REFERENCES = 5
_PAIR = re.compile(r"(?<![^\W_])(?=([^\W_]+)[ -]?(?<=\D)(\d[^\W_]*)(?![^\W_]))")
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-")


@dataclass(frozen=True, slots=True)
class Spotted:
    references: tuple[str, ...]
    guesses: tuple[str, ...]
    """What may be an ordinary word ("refund" has six letters), or fits only once respaced ("for 500")."""
    text: str
    """The message, with `stand_in` for each reference."""


@cache
def _bounded(pattern: re.Pattern[str]) -> re.Pattern[str]:
    """The pattern as a whole word. Its author may have anchored it, for a field that holds nothing else."""
    inner = re.sub(r"^(\(\?[a-z]+\))?\^?|(?<!\\)\$$", "", pattern.pattern)
    return re.compile(rf"(?<![A-Za-z0-9])(?:{inner})(?![A-Za-z0-9])", pattern.flags)


def spot(pattern: re.Pattern[str] | None, text: str, stand_in: str) -> Spotted:
    if pattern is None:
        return Spotted((), (), text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_DASHES)
        text = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
    references, guesses = [], []

    def take(match: re.Match[str]) -> str:
        found = match[0]
        if found.isalpha() and (not found.isupper() or text.isupper()):
            guesses.append(found.upper())
        elif found:
            references.append(found.upper())
            return stand_in
        return found

    rest = _bounded(pattern).sub(take, text)
    for pair in _PAIR.finditer(rest):
        for joined in (f"{pair[1]}{pair[2]}", f"{pair[1]}-{pair[2]}"):
            if pattern.fullmatch(joined):
                if re.fullmatch(rf"\W*{re.escape(pair[1])}[ -]?{re.escape(pair[2])}\W*", rest):
                    return Spotted((joined.upper(),), (), stand_in)
                guesses.append(joined.upper())
    return Spotted(_few(references), _few(guesses), rest)


def _few(found: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(found))[:MAX_REFERENCES]
