"""The README and the docs, taken apart into prose and fenced blocks."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *(f"docs/{each.name}" for each in sorted(ROOT.glob("docs/*.md")))]

_FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    kind: str
    text: str
    lead: str
    """The paragraph before it."""


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def prose_of(page):
    return _FENCE.sub("", text_of(page))


def blocks_of(page):
    text = text_of(page)
    return [
        Block(each[1], each[2], " ".join(text[: each.start()].rstrip().split("\n\n")[-1].split()))
        for each in _FENCE.finditer(text)
    ]
