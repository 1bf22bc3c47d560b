"""Markdown is rendered, so that it is cut into passages as a page is, with any HTML that it holds."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from adapters.articles.decoding import decoded
from adapters.articles.html import LINE, parse, passages_of, web_link
from guard.passage import Passage
from policy.mistakes import InputError

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(front_matter_plugin)
_LINK_KEYS = ("canonical", "canonical_url", "url", "html_url", "link", "permalink")
_OWN_ANCHOR = re.compile(r"\s*\{#([\w-]+)\}$")
_SHORTCODE = re.compile(
    r"\{\{[<%] *(\w+)[^{}\n]{0,200}[>%]\}\}(.{0,4000}?)\{\{[<%] */\1 *[>%]\}\}", re.DOTALL
)
"""Only a pair, which frames a text. A single one may stand for words, and its loss would go unseen."""
_CALLOUT = re.compile(r"^:{3,} ?\w*[ \[]?(?P<title>[^\]\n]*)\]?$", re.MULTILINE)
_TOML = re.compile(r"\A\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$", re.DOTALL | re.MULTILINE)


def markdown_passages(data: bytes, file: str) -> list[Passage]:
    source = _CALLOUT.sub(lambda mark: mark["title"] or "", _SHORTCODE.sub(r"\2", decoded(data)))
    toml = _TOML.match(source)
    tokens = _MARKDOWN.parse("\n" * toml[0].count("\n") + source[toml.end() :] if toml else source)
    matter = _front_matter(toml[1] if toml else None, tokens)
    if matter.get("draft") == "true" or matter.get("published") == "false":
        return []
    _mark_headings(tokens)
    page = parse(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
    link = next(filter(None, (web_link(matter.get(key)) for key in _LINK_KEYS)), None)
    return passages_of(page, file, matter.get("title", ""), link, has_lines=False)


def _front_matter(toml: str | None, tokens: Sequence[Token]) -> dict[str, str]:
    written = next((each.content for each in tokens[:1] if each.type == "front_matter"), "")
    try:
        matter = tomllib.loads(toml) if toml else yaml.load(written, yaml.CBaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError) as error:
        reason = getattr(error, "problem", None) or error
        raise InputError(f"its front matter cannot be read: {reason}") from None
    entries = matter.items() if isinstance(matter, dict) else ()
    texts = {str(key).lower(): str(value) for key, value in entries if isinstance(value, str | bool)}
    return texts | {key: texts[key].lower() for key in ("draft", "published") if key in texts}


def _mark_headings(tokens: Sequence[Token]) -> None:
    """With its line, and the anchor that it names or else the one that GitHub and most site builders make."""
    seen = Counter[str]()
    for opening, inline in pairwise(tokens):
        if opening.type != "heading_open" or not (opening.map and inline.children):
            continue
        last = inline.children[-1]
        own = _OWN_ANCHOR.search(last.content)
        last.content = _OWN_ANCHOR.sub("", last.content)
        words = "".join(each.content for each in inline.children if each.type in ("text", "code_inline"))
        slug = re.sub(r"[^\w -]", "", words.strip().lower()).replace(" ", "-")
        opening.attrSet("id", own[1] if own else f"{slug}-{seen[slug]}" if seen[slug] else slug)
        opening.attrSet(LINE, opening.map[0] + 1)
        seen[slug] += 1
