"""A policy as its sentences, in which a quote is found by its words, whatever the layout and punctuation."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import regex  # type: ignore[import-untyped]
from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin
from rapidfuzz import fuzz

from adapters.articles.decoding import decoded
from adapters.articles.html import parse, passages_of
from guard.folding import folded
from policy import InputError

MAX_BYTES = 2_000_000

_PAGES, _TEXTS = (".html", ".htm"), (".md", ".markdown", ".txt", "")
# Unlike an article, a policy has no code in it, so what is indented is prose.
_MARKDOWN = (
    MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code").use(front_matter_plugin)
)
_FILLER = "¶"

_NEVER_LAST = r"e\.g|i\.e|incl|excl|approx|vs|cf|mr|mrs|ms|dr|st"
_SELDOM_LAST = (
    r"etc|no|nos|min|max|art|sec|para|rev|ver|ltd|inc|co|\w\.\w|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
)
_SENTENCE_END = regex.compile(
    rf"""(?<=[.!?]["'”’)]*)(?<!\b(?i:{_NEVER_LAST})\.|^[\d.]+)"""
    rf"(?!(?<=\b(?i:{_SELDOM_LAST})\.) [\p{{Ll}}\d(]) "
    r"|(?<=[。！？])|\s*•\s*"
)
_BROKEN_LINE = regex.compile(r"(?<![.!?:;])\n(?=\p{Ll})")
_WORD = regex.compile(r"\p{Han}|\d+(?:[.,]\d+)*|[^\W\d_\p{Han}]+(?:['-][^\W\d_]+)*|[\p{Sc}%<>≤≥✓✔✅✗✘❌]")
_HYPHEN = regex.compile(r"(?<=\w)[-‐‑]\s*(?=\w)")
_APOSTROPHES = str.maketrans("‘ʼ´`", "''''")
_LEAST_LIKENESS = 70


class Sentence(NamedTuple):
    number: int
    text: str
    heading: str


class Prose:
    def __init__(self, name: str, sections: Iterable[tuple[str, str]]) -> None:
        """Each section is a heading, and its text with a line for each paragraph."""
        self.name = name
        self.sentences: list[Sentence] = []
        self._parts: list[Sentence | None] = []
        """None for a heading."""
        words, lines = [], []
        for heading, text in sections:
            self._parts.append(None)
            words.append(_words(heading))
            lines += [f"# {heading}"] * bool(heading) + text.splitlines()
            for each in _sentences(text):
                self.sentences.append(sentence := Sentence(len(self.sentences) + 1, each, heading))
                self._parts.append(sentence)
                words.append(_words(each))
        self.text = "\n".join(lines)
        self._words = "".join(words) + " "
        self._starts = [0, *accumulate(map(len, words))]

    def places_of(self, quote: str) -> list[tuple[Sentence, ...]]:
        """At each place, the sentences that it runs over. "30 days" is not in "130 days"."""
        words = _words(quote)
        spans = regex.finditer(regex.escape(f"{words} "), self._words, overlapped=True) if words else ()
        places = [self._between(each.start(), each.end() - 2) for each in spans]
        return [*filter(None, places)] or places

    def nearest(self, quote: str) -> Sentence | None:
        def likeness(sentence: Sentence) -> float:
            own, other = _words(sentence.text), _words(quote)
            return fuzz.partial_ratio(other, own) if len(own) >= len(other) else fuzz.ratio(other, own)

        best = max(self.sentences, key=likeness)
        return best if likeness(best) >= _LEAST_LIKENESS else None

    def _between(self, first: int, last: int) -> tuple[Sentence, ...]:
        parts = self._parts[bisect_right(self._starts, first) - 1 : bisect_right(self._starts, last)]
        return tuple(filter(None, parts))


def read_prose(path: Path) -> Prose:
    try:
        prose = Prose(path.name, _sections(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not prose.sentences:
        raise InputError(f"{path}: there is no sentence in it")
    return prose


def _sections(path: Path) -> Iterator[tuple[str, str]]:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES // 1_000_000} MB")
    if path.suffix.lower() not in (*_PAGES, *_TEXTS) or not path.is_file():
        raise InputError("a policy is a file of Markdown, HTML or text; save it as .md, .html or .txt")
    source = decoded(path.read_bytes())
    page = parse(source if path.suffix.lower() in _PAGES else _MARKDOWN.render(source))
    # A heading with only headings under it makes no passage, and yet "Sale items" changes what follows.
    for heading in page.iter("h1", "h2", "h3", "h4", "h5", "h6"):
        heading.tail = _FILLER + (heading.tail or "")
    for passage in passages_of(page, "", "", None, has_lines=False):
        yield passage.heading, passage.text.replace(_FILLER, "").strip()


def _sentences(text: str) -> Iterator[str]:
    lines = _BROKEN_LINE.sub(" ", text).splitlines()
    return (each.strip() for line in lines for each in _SENTENCE_END.split(line) if _words(each))


def _words(text: str) -> str:
    """Each after a space."""
    plain = _HYPHEN.sub("-", folded(text.translate(_APOSTROPHES)))
    return "".join(f" {word}" for word in _WORD.findall(plain))
