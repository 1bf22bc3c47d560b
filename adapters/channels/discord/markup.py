"""Between Discord's markup and plain text, in both directions."""

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import partial

from adapters.channels.lengths import Limit
from adapters.channels.links import pieces

MESSAGE_LIMIT = 2000

# discord.py's `escape_markdown` leaves links, mentions, timestamps and numbered lists in force.
_ACTIVE = re.compile(
    r"""
      (?P<lead> ^[ \t]* ) (?P<block> [#>+-] )     # heading, quote, list
    | (?P<number> ^[ \t]* \d+ ) \. (?=\s)         # numbered list
    | (?P<inline> [\\*_~|`\[<]                    # emphasis, code, masked link, <token>
        | : (?= / | [\w+-]+: )                    # link, emoji
        | (?<=discord) \. (?= gg/ | com/ ) )      # invitation, which needs no scheme
    """,
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_EVERYONE = re.compile(r"@(?=everyone|here)")

_MENTION = re.compile(r"<(@&|@|#)!?(\d{1,20})>")
_UNNAMED = {"@": "@someone", "@&": "@role", "#": "#channel"}
_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
_TIMESTAMP = re.compile(r"<t:(\d{1,10})(?::\w)?>")
# Marks at its very end may close an emphasis.
_ADDRESS = re.compile(r"https?://[^\s<>]*[^\W_]")
_MARK = re.compile(r"(?<!\\)[*_]")
# Only around whole words, so that a_b@example.com and 2*3*4 survive.
_EMPHASES = [
    re.compile(
        rf"(?<![^\W_]|[\\{mark}])([{mark}]{{1,3}})"
        rf"([^\s{mark}](?:(?:[^{mark}\n]|(?<=[^\W_]|\\)[{mark}])*?[^\s\\{mark}])?)"
        rf"\1(?![^\W_]|[{mark}])"
    )
    for mark in "*_"
]
# Striking out, spoilers and quoting keep their marks, since "~~yes~~" and "> yes" are no yes.
# No pattern reads past a place where it could begin again, which would take quadratic time.
_UNWRAPPED = (
    (re.compile(r"<(/[\w -]+):\d+>"), r"\1"),
    (re.compile(r"<(https?://[^\s<>]+)>"), r"\1"),
    (re.compile(r"\[([^\[\]\n]+)\]\((https?://[^\s\[)]+)\)"), r"\1 (\2)"),
)
_DECORATIONS = (
    (re.compile(r"^(?:-#|#{1,3}) ", re.MULTILINE), ""),
    (re.compile(r"(?<!\\)(`{1,3})(.+?)\1", re.DOTALL), r"\2"),
    # Twice, for italics inside bold.
    *((emphasis, r"\2") for emphasis in _EMPHASES * 2),
)
_ESCAPED = (re.compile(r"\\([^\w\s]|_)"), r"\1")


def plain(content: str, names: Mapping[int, str], own: set[int], *, verbatim: bool = False) -> str:
    """Decoration goes, unless `verbatim`. So does a mention of an id in `own`, and others become names."""

    def name(mention: re.Match[str]) -> str:
        sigil, mentioned = mention[1], int(mention[2])
        if mentioned in own:
            return ""
        return sigil[0] + names[mentioned] if mentioned in names else _UNNAMED[sigil]

    text = _MENTION.sub(name, content).strip()
    text = _TIMESTAMP.sub(lambda at: f"{datetime.fromtimestamp(int(at[1]), UTC):%Y-%m-%d %H:%M} UTC", text)
    # Escaped until the last pattern, so that no part of its name passes for italics.
    text = _EMOJI.sub(lambda emoji: emoji[1].replace("_", r"\_"), text)
    text = _ADDRESS.sub(lambda address: _MARK.sub(r"\\\g<0>", address[0]), text)
    for pattern, replacement in (*_UNWRAPPED, *(() if verbatim else _DECORATIONS), _ESCAPED):
        text = pattern.sub(replacement, text)
    return text.strip()


def escape(text: str) -> str:
    def disarm(found: re.Match[str]) -> str:
        return f"{found[0][:-1]}\\{found[0][-1]}"

    # Without the zero-width space it would still be drawn as a mention, though it pings nobody.
    return _EVERYONE.sub("@\u200b", _ACTIVE.sub(disarm, text))


def chunks(text: str, links: tuple[str, ...] = ()) -> Iterator[str]:
    """`text` as escaped messages. Each is escaped after the cut, which makes a new start of line."""
    written = partial(_with_links, links=links)
    return map(written, Limit(MESSAGE_LIMIT, written, links).split(text))


def _with_links(text: str, links: tuple[str, ...]) -> str:
    """Between angle brackets an address is taken as it stands, to its last character, and has no preview."""
    return "".join(f"<{each}>" if is_link else escape(each) for each, is_link in pieces(text, links))
