"""What stands around an article on its page, and is no part of it."""

import re

from lxml.html import HtmlElement

_NEVER_TEXT = frozenset((
    "head", "script", "style", "template", "noscript", "svg", "iframe", "object", "video", "audio",
    "canvas", "select", "textarea", "input", "nav", "footer", "dialog", "del", "s", "strike",
))  # fmt: skip
_ROLES = frozenset(("navigation", "banner", "contentinfo", "complementary", "search", "dialog"))
_NAMES = re.compile(
    r"(?:(?:site|page|article|main|top|global)[-_]+)?"
    r"(?:nav|navbar|navigation|breadcrumbs?|sidebar|footer|toc|table-of-contents|votes|feedback|share|comments"
    r"|relatives|related|related-articles|cookie-(?:banner|notice|consent)|skip-link|headerlink|hash-link|sr-only)"
    r"|byline|(?:article|post|entry)[-_]+(?:author|meta|subscribe|tags)"
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "summary", "dt")


def content_of(page: HtmlElement) -> HtmlElement:
    """The part that the page marks as its content, with the furniture taken out."""
    marked = page.xpath("//main | //*[@role='main']") or page.xpath("//article")
    content = marked[0] if len(marked) == 1 else page
    for each in [each for each in content.iterdescendants("*") if _is_furniture(each, content is page)]:
        each.drop_tree()
    return content


def _is_furniture(element: HtmlElement, is_whole_page: bool) -> bool:
    tag = element.tag
    if tag in _NEVER_TEXT or element.get("role") in _ROLES:
        return True
    # Within the content, these are an article's title and a note that may hold a condition.
    is_outside = is_whole_page and next(element.iterancestors("article", "section"), None) is None
    if tag in ("header", "aside") and is_outside:
        return True
    if tag == "button":
        return next(element.iterancestors(*_HEADINGS), None) is None
    if element.get("hidden") is not None or _HIDDEN.search(element.get("style", "")):
        return not _is_folded_answer(element)
    if tag in ("body", *_HEADINGS):
        return False
    # The id of a section is made from its heading, which may well be "Feedback".
    ids = [element.get("id", "")] if tag != "section" else []
    return any(_NAMES.fullmatch(name.lower()) for name in (*element.get("class", "").split(), *ids))


def _is_folded_answer(element: HtmlElement) -> bool:
    """An accordion hides each answer until its question is clicked."""
    before = element.getprevious()
    is_after_question = before is not None and before.tag in _HEADINGS
    return element.tag == "dd" or (
        is_after_question and bool(before.xpath(".//button | .//*[@aria-expanded]"))
    )
