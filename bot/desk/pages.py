"""What the desk shows, in no platform's terms, and how it is cut to a platform's size."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from bot.messages import Button

_LONGEST = 4000
"""No platform shows more of one line than this."""


@dataclass(frozen=True, slots=True)
class Line:
    """Label and text are plain: no character of either may take effect."""

    label: str
    text: str = ""
    quoted: bool = False
    """The text is someone's words. It is set apart, so that it cannot pass for the desk's own."""
    at: datetime | None = None
    """Shown as an age, which the platform keeps up to date."""
    link: str | None = None
    """The address of a card."""
    ping: str | None = None
    """An agent's identity."""


@dataclass(frozen=True, slots=True)
class Page:
    lines: tuple[Line, ...]
    buttons: tuple[Button, ...] = ()
    title: str = ""
    alerts: bool = False
    """It pings all agents."""


Fits = Callable[[Page], bool]


def notice(text: str) -> Page:
    return Page((Line("", text),))


def split(page: Page, fits: Fits) -> Iterator[Page]:
    """As few pages as will hold it all. The title goes on the first, and the buttons on the last."""
    current, left = replace(page, lines=(), buttons=()), list(reversed(page.lines))
    while left:
        line = left.pop()
        if len(line.text) <= _LONGEST and fits(longer := replace(current, lines=(*current.lines, line))):
            current = longer
        elif current.lines:
            yield current
            current = Page(())
            left.append(line)
        else:
            end = _most(min(len(line.text), _LONGEST), partial(_starts, current, line), fits)
            gap = max(line.text.rfind(each, end // 2, end) for each in "\n ")
            end = gap + 1 if gap > 0 else max(end, 1)
            current = _starts(current, line, end)
            left.append(replace(line, text=line.text[end:], at=None, link=None, ping=None))
    yield replace(current, buttons=page.buttons)


def shortened(page: Page, fits: Fits) -> Page:
    """One page, with its longest lines cut."""

    def cut(length: int) -> Page:
        lines = (
            replace(each, text=each.text[:length] + "…") if len(each.text) > length else each
            for each in page.lines
        )
        return replace(page, lines=tuple(lines))

    return page if fits(page) else cut(_most(_LONGEST, cut, fits))


def _starts(page: Page, line: Line, length: int) -> Page:
    return replace(page, lines=(replace(line, text=line.text[:length]),))


def _most(limit: int, page_of: Callable[[int], Page], fits: Fits) -> int:
    return bisect_left(range(1, limit + 1), True, key=lambda length: not fits(page_of(length)))
