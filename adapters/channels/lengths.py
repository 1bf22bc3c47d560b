"""Fits text into a platform's limits."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from adapters.channels.links import pieces


def width(text: str) -> int:
    """Length in UTF-16 units, which is never less than a platform's own count."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


@dataclass(frozen=True, slots=True)
class Limit:
    """How wide a text may be once it is escaped. The methods take and give plain text."""

    most: int
    escape: Callable[[str], str] = str
    links: tuple[str, ...] = ()
    """No split falls within one of these."""

    def fits(self, text: str) -> bool:
        return width(self.escape(text)) <= self.most

    def split(self, text: str) -> Iterator[str]:
        """Between paragraphs, lines or words where possible."""
        while text := text.strip():
            end = len(text) if self.fits(text) else self._cut(text)
            yield text[:end].rstrip()
            text = text[end:]

    def shorten(self, text: str, before: str = "", after: str = "") -> str:
        """Its middle goes, since the end often holds a price or a date. `before` and `after` stay whole."""

        def keeping(count: int) -> str:
            if count >= len(text):
                return before + text + after
            tail = count // 3
            return f"{before}{text[: count - tail]}…{text[len(text) - tail :]}{after}"

        return keeping(self._fitting(keeping))

    def _cut(self, text: str) -> int:
        fitting = self._fitting(lambda count: text[:count])
        gaps = (text.rfind(gap, fitting // 2, fitting + 1) for gap in ("\n\n", "\n", " "))
        return next((gap for gap in gaps if gap > 0), None) or self._clear_of_links(text, fitting)

    def _clear_of_links(self, text: str, cut: int) -> int:
        start = 0
        for piece, is_link in pieces(text, self.links):
            if is_link and start < cut < start + len(piece):
                return start or (len(piece) if self.fits(piece) else cut)
            start += len(piece)
        return cut

    def _fitting(self, text_of: Callable[[int], str]) -> int:
        """The greatest count of characters whose text fits."""
        return bisect_right(range(1, self.most + 1), False, key=lambda count: not self.fits(text_of(count)))
