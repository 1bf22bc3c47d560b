"""Tells a post's links from the rest of its text."""

import re
from collections.abc import Collection, Iterator


def pieces(text: str, links: Collection[str]) -> Iterator[tuple[str, bool]]:
    """All of `text` in order, each piece with whether it is one of `links`."""
    longest_first = "|".join(map(re.escape, sorted(links, key=len, reverse=True)))
    for place, piece in enumerate(re.split(f"({longest_first})", text) if links else [text]):
        if piece:
            yield piece, place % 2 == 1
