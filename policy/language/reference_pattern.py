"""A book's `reference`, matched so that no message can take long.

The syntax is Python's, whose own engine can take exponential time. RE2 takes linear time, and has all of that
syntax but lookarounds, backreferences and a few rarities. A pattern with those is matched by `regex`,
which can be stopped: what it has not found in time is not found.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import re2  # type: ignore[import-untyped]
import regex  # type: ignore[import-untyped]

from policy.mistakes import InputError

_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}
_LEADING_FLAGS = re.compile(r"^(\(\?[a-z]+\))*")
_ANCHORS = re.compile(r"^\^|(?<!\\)\$$")
# RE2 accepts {,3}, {03} and [[:a:]], and means something else by them.
_READ_OTHERWISE = re.compile(r"\{,|[{,]0\d|\[:")
_WORD = "A-Za-z0-9"
_SECONDS, _SECONDS_A_CHARACTER = 0.005, 0.000025

Span = tuple[int, int]


class _Linear:
    def __init__(self, flags: str, whole: str, inner: str) -> None:
        options = re2.Options()
        options.log_errors = False
        # With no lookarounds, the characters on either side of a word are part of the match.
        word = f"({inner})(?-i:[^{_WORD}]|\\z)"
        self._whole, self._first, self._later = (
            re2.compile(f"(?{flags}){each}".encode(), options)
            for each in (whole, word, f"(?-i:[^{_WORD}]){word}")
        )

    def fullmatch(self, text: str) -> bool:
        return self._whole.fullmatch(_bytes(text)) is not None

    def spans(self, text: str) -> Iterator[Span]:
        # Given a string, the library would encode all of it again for each search.
        data, byte, character = _bytes(text), 0, 0
        match = self._first.match(data) or self._later.search(data)
        while match:
            start, end = match.span(1)
            found = _text(data[start:end])
            character += len(_text(data[byte:start])) + len(found)
            byte = end
            yield character - len(found), character
            # Its last character may be the one that comes before the next word.
            match = self._later.search(data, end - len(_bytes(found[-1:])))


class _Timed:
    def __init__(self, flags: str, whole: str, inner: str) -> None:
        # A comment in a verbose pattern would otherwise run on over the bracket.
        inner += "\n" if "x" in flags else ""
        self._whole = regex.compile(f"(?a{flags}){whole}")
        self._word = regex.compile(f"(?a{flags})(?<![{_WORD}])(?:{inner})(?![{_WORD}])")

    def fullmatch(self, text: str) -> bool:
        with suppress(TimeoutError):
            return self._whole.fullmatch(text, concurrent=False, timeout=_allowed(text)) is not None
        return False

    def spans(self, text: str) -> Iterator[Span]:
        found = []
        with suppress(TimeoutError):
            for match in self._word.finditer(text, concurrent=False, timeout=_allowed(text)):
                found.append(match.span())
        return iter(found)


@dataclass(frozen=True)
class ReferencePattern:
    pattern: str
    _engine: _Linear | _Timed = field(repr=False, compare=False)

    def fullmatch(self, text: str) -> bool:
        return self._engine.fullmatch(text)

    def spans(self, text: str) -> Iterator[Span]:
        """Where it fits a whole word or words, even if it is anchored for a field that holds nothing else."""
        return ((start, end) for start, end in self._engine.spans(text) if start < end)


def compile_reference(pattern: str, called: str = "reference") -> ReferencePattern:
    try:
        given = re.compile(pattern, re.IGNORECASE | re.ASCII).flags
        flags = "".join(letter for letter, flag in _FLAGS.items() if given & flag)
        whole = _LEADING_FLAGS.sub("", pattern)
        parts = flags, whole, _ANCHORS.sub("", whole)
        if not _READ_OTHERWISE.search(pattern):
            with suppress(re2.error):
                return ReferencePattern(pattern, _Linear(*parts))
        return ReferencePattern(pattern, _Timed(*parts))
    except (re.error, regex.error, OverflowError, RecursionError, ValueError) as error:
        raise InputError(f"the {called} is not a regular expression: {error}") from None


def _allowed(text: str) -> float:
    return _SECONDS + _SECONDS_A_CHARACTER * len(text)


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _text(data: bytes) -> str:
    return data.decode(errors="surrogatepass")
