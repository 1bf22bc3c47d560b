"""All that a message says, as plain text.

What its writer did not type keeps a mark, bars around a table's cells and ">" before a shared message, so
that it is never a plain yes or a command.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from adapters.channels.slack.client import Json
from adapters.channels.slack.emoji import spelled_out
from adapters.channels.slack.markup import link, plain

_UNNAMED = {"user": "@someone", "usergroup": "@group", "channel": "#channel"}
_INLINE = ("rich_text_section", "rich_text_preformatted", "rich_text_quote")


class Content(NamedTuple):
    text: str
    files: list[Json]
    unread: int
    """Attachments that gave neither text nor a file, such as a page's preview."""
    shares: bool
    """Whether `text` or `files` has another message in it."""
    verbatim: str = ""
    """As `Message` has it."""


def content_of(message: Json, bot: str) -> Content:
    emoji = dict(spelled_out(each) for each in _objects(message) if each.get("type") == "emoji")
    blocks = _list(message.get("blocks"))
    # Where there is a `text`, the blocks other than tables say the same.
    typed = plain(str(message.get("text") or ""), bot, emoji)
    if not message.get("text"):
        typed = _quoted(_lines(*(_shown(each, bot) for each in blocks)))
    parts, files, unread, shares = [typed, *_tables(blocks, bot)], _list(message.get("files")), 0, False
    for attachment in _list(message.get("attachments")):
        if attachment.get("is_share") or attachment.get("is_msg_unfurl"):
            original = content_of(_original(attachment), bot)
            found = [_quoted(original.text)] if original.text else []
            files, shares = files + original.files, shares or bool(found or original.files)
            unread += not (found or original.files)
        else:
            found = [] if attachment.get("from_url") else _tables(attachment.get("blocks"), bot)
            unread += not found
        parts += found
    marked = plain(str(message.get("text") or ""), bot, emoji, verbatim=True)
    verbatim = _lines(marked, *[*dict.fromkeys(parts)][1:]) if marked and marked != typed else ""
    return Content(_lines(*dict.fromkeys(parts)), files, unread, shares, verbatim)


def _original(share: Json) -> Json:
    carried = [each["blocks"] for each in _objects(share.get("message_blocks")) if "blocks" in each]
    return share | {"blocks": [each for blocks in (*carried, share.get("blocks")) for each in _list(blocks)]}


def _tables(blocks: object, bot: str) -> list[str]:
    tables = (each["rows"] for each in _objects(blocks) if isinstance(each.get("rows"), list))
    return [*filter(None, (_lines(*(_row(row, bot) for row in rows)) for rows in tables))]


def _row(row: object, bot: str) -> str:
    cells = [" ".join(_shown(each, bot).split()) for each in row] if isinstance(row, list) else []
    return f"| {' | '.join(cells)} |" if any(cells) else ""


def _shown(element: Any, bot: str) -> str:
    """A block, a cell or a part of either. One of an unknown type gives whatever text it has."""
    match element:
        case {"type": "mrkdwn", "text": str(markup)}:
            return plain(markup, bot)
        case {"type": "link", "url": str(url)}:
            return link(url, str(element.get("text") or ""))
        case {"type": "emoji"}:
            return spelled_out(element)[1]
        case {"type": str(kind)} if kind in _UNNAMED:
            return _UNNAMED[kind]
        case {"type": "broadcast", "range": str(whom)}:
            return f"@{whom}"
        case {"text": str(text), "style": {"strike": True}}:
            return f"~{text}~"
        case {"text": str(text)} | {"fallback": str(text)}:
            return text
        case {"value": float(number)}:
            return str(number).removesuffix(".0")
        case {"value": int(value) | str(value)}:
            return str(value)
        case dict():
            parts = [element.get("text"), *_list(element.get("elements")), *_list(element.get("fields"))]
            shown = [_shown(each, bot) for each in parts]
            return "".join(shown) if element.get("type") in _INLINE else _lines(*shown)
    return ""


def _objects(value: object) -> Iterator[Json]:
    """Each JSON object in it, however deep."""
    if isinstance(value, dict):
        yield value
        value = [*value.values()]
    for each in value if isinstance(value, list) else ():
        yield from _objects(each)


def _list(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def _quoted(text: str) -> str:
    return "\n".join(each if each.startswith(">") else f"> {each}" for each in text.splitlines())
