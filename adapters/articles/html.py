"""Cuts a page into passages of plain text, one for each heading."""

import re
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import quote, urldefrag, urlsplit

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from adapters.articles.decoding import decoded
from adapters.articles.furniture import content_of
from guard.passage import Passage
from policy.mistakes import InputError

LINE = "data-line"
"""On a heading that was rendered from Markdown, its line there."""

MAX_LINK = 1000
_BELOW_ALL = 7
_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "summary"))
_BLOCKS = frozenset((
    "address", "article", "aside", "blockquote", "br", "caption", "dd", "details", "div", "dl", "dt",
    "figcaption", "figure", "form", "header", "hr", "li", "main", "ol", "p", "pre", "section", "table",
    "td", "th", "tr", "ul",
))  # fmt: skip
# Nothing that a terminal would obey, or that turns the text around.
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff]")


def html_passages(data: bytes, file: str) -> list[Passage]:
    page = parse(decoded(data))
    links = page.xpath("//link[@rel='canonical']/@href") + page.xpath("//meta[@property='og:url']/@content")
    link = next(filter(None, map(web_link, links)), None)
    return passages_of(page, file, "", link, has_lines=True)


def parse(source: str) -> HtmlElement:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        page = document_fromstring(source.encode(), parser)
    except etree.ParserError:
        return document_fromstring("<p></p>")
    if fatal := parser.error_log.filter_from_fatals():
        raise InputError(f"line {fatal[0].line} cannot be read: {fatal[0].message}")
    return page


def web_link(written: str | None) -> str | None:
    """Only an http or https address is ever shown."""
    try:
        parts = urlsplit((written or "").strip())
    except ValueError:
        return None
    is_web = (
        parts.scheme in ("http", "https")
        and parts.hostname
        and not parts.username
        and len(parts.geturl()) <= MAX_LINK
    )
    return quote(parts.geturl(), safe="%/:?=&#+,;@!$~") if is_web else None


def passages_of(
    page: HtmlElement, file: str, title: str, link: str | None, *, has_lines: bool
) -> list[Passage]:
    named = page.findtext("head/title") or ""
    content = content_of(page)
    tops = content.findall(".//h1")
    title = _tidy(title) or (_words(tops[0]) if len(tops) == 1 else _tidy(named))
    cutter = _Cutter(has_lines)
    cutter.walk(content)
    passages, uses = [], Counter(each.heading for each in cutter.sections)
    for section in cutter.sections:
        heading = section.heading or title or file.rpartition("/")[2].rpartition(".")[0]
        # "Steps" says little without the "On Android" that it stands under.
        if section.under not in ("", title) and (uses[heading] > 1 or len(heading.split()) < 3):
            heading = f"{section.under}: {heading}"
        is_anchored = link and section.anchor and heading != title
        address = f"{urldefrag(link or '').url}#{quote(section.anchor)}" if is_anchored else link
        if text := section.text:
            passages.append(Passage(file, heading, title, address, text, section.line))
    return passages


@dataclass
class _Section:
    heading: str = ""
    anchor: str = ""
    line: int | None = None
    level: int = 0
    under: str = ""
    """The heading above its own."""
    parts: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        lines = filter(None, map(_tidy, "".join(self.parts).split("\n")))
        # An entry of a list may begin with a paragraph, or be empty.
        return re.sub(r"(?m)^(•|\d+\.)\n(?!•)", r"\1 ", "\n".join(lines)).removesuffix("•").strip()


class _Cutter:
    def __init__(self, has_lines: bool) -> None:
        self._has_lines = has_lines
        self._section = _Section()
        self.sections = [self._section]

    def walk(self, element: HtmlElement) -> None:
        tag, outer = element.tag, self._section
        is_question = tag == "dt" and _is_faq(element.getparent())
        if (tag in _HEADINGS or is_question) and (heading := _words(element)):
            line = element.sourceline if self._has_lines else _number(element.get(LINE))
            level = int(tag[1]) if tag[0] == "h" else _BELOW_ALL
            under = next(each.heading for each in reversed(self.sections) if each.level < level)
            self._section = _Section(heading, _anchor(element), line, level, under)
            self.sections.append(self._section)
        elif tag == "table" and not element.xpath(".//table | .//h1 | .//h2 | .//h3 | .//h4"):
            self._add("\n".join(("", *_rows(element), "")))
        elif tag == "pre":
            self._add(f"\n{element.text_content()}\n")
        else:
            edge = "\n" if tag in _BLOCKS else ""
            self._add(edge + (_marker(element) if tag == "li" else "") + _flowing(element.text))
            for child in element:
                self.walk(child)
                self._add(_flowing(child.tail))
            self._add(edge)
            if tag in ("details", "dl"):
                self._section = outer
                self._add(edge)

    def _add(self, text: str) -> None:
        self._section.parts.append(text)


def _rows(table: HtmlElement) -> list[str]:
    """Each cell follows its column's name, as in "Country: Poland; Days: 3"."""
    rows = [row.xpath("th | td") for row in table.iter("tr")]
    has_names = len(rows) > 1 and all(cell.tag == "th" or cell.xpath("ancestor::thead") for cell in rows[0])
    grid = _grid(rows)
    names = grid.pop(0) if has_names else {}
    lines = [_words(each) for each in table.findall("caption")]
    for cells in grid:
        named = (
            f"{names[at]}: {cell}" if names.get(at) else cell for at, cell in sorted(cells.items()) if cell
        )
        lines.append("; ".join(dict.fromkeys(named) if names else named))
    return lines


def _grid(rows: list[list[HtmlElement]]) -> list[dict[int, str]]:
    """A cell that spans rows or columns stands in each, so that none comes under the wrong name."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for down, cells in enumerate(rows):
        across = 0
        for cell in cells:
            while across in grid[down]:
                across += 1
            width, height = (min(_number(cell.get(span)) or 1, 50) for span in ("colspan", "rowspan"))
            for row in grid[down : down + height]:
                row.update(dict.fromkeys(range(across, across + width), _words(cell)))
    return grid


def _is_faq(terms: HtmlElement) -> bool:
    return any(_words(each).endswith("?") for each in terms.iter("dt"))


def _marker(entry: HtmlElement) -> str:
    parent = entry.getparent()
    if parent.tag != "ol":
        return "• "
    return (
        f"{(_number(parent.get('start')) or 1) + sum(1 for _ in entry.itersiblings('li', preceding=True))}. "
    )


def _anchor(heading: HtmlElement) -> str:
    found = heading.xpath("@id") or heading.xpath(".//a/@id | .//a/@name")
    if not found and heading.getprevious() is None:
        found = heading.xpath("parent::section/@id | parent::details/@id")
    return str(found[0]) if found else ""


def _number(written: str | None) -> int | None:
    return int(written) if written and written.isdecimal() and len(written) < 9 else None


def _words(element: HtmlElement) -> str:
    """All its text, on one line."""
    return _tidy(_text(element))


def _text(element: HtmlElement) -> str:
    inner = (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
    return f" {inner} " if element.tag in _BLOCKS else inner


def _flowing(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _tidy(text: str) -> str:
    return " ".join(_UNSEEN.sub("", text).split())
