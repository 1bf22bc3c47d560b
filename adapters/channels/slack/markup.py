"""Slack's markup, to and from plain text."""

import re
from collections.abc import Mapping

from adapters.channels.slack.emoji import SHORTCODE, character

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# Marks in code, a link or an emoji's name are literal. Written as entities they survive the removal of
# emphasis, and cannot be confused with anything typed, where Slack has escaped every ampersand.
_SHIELDS = {mark: f"&#{ord(mark)};" for mark in "*_`:"}
_CHARACTERS = {entity: character for character, entity in (_ESCAPES | _SHIELDS).items()}

_ENTITY = re.compile("|".join(_CHARACTERS))
_TOKEN = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_SCHEME = re.compile(r"^https?://")
_PHONE = re.compile(r"[\d ()+./-]{7,}")
_CODE = re.compile(r"```(.+?)```|`([^`\n]+)`", re.DOTALL)
# Bold and italics. Striking out and quoting keep their marks, since "~yes~" and "> yes" are no yes.
_EMPHASES = [
    re.compile(rf"(?<![^\W_])[{mark}]([^{mark}\s](?:[^{mark}\n]*[^{mark}\s])?)[{mark}](?![^\W_])")
    for mark in "*_"
]


def escape(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES))


def unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: _CHARACTERS[entity[0]], text)


def mentions(markup: str, user: str) -> bool:
    return _mention(user).search(markup) is not None


def mentioned_in(markup: str) -> list[str]:
    """The ids of the users, in order."""
    return [target[1:] for target, _ in _TOKEN.findall(markup) if target.startswith("@")]


def plain(markup: str, bot: str, emoji: Mapping[str, str] | None = None, *, verbatim: bool = False) -> str:
    """What the writer saw, with no mention of `bot`. Bold, italics and code go, unless `verbatim`."""
    text = _mention(bot).sub("", markup)
    text = _TOKEN.sub(lambda token: _shield(escape(_shown(token[1], token[2], bot))), text)
    text = _CODE.sub(lambda code: _shield(code[0] if verbatim else code[1] or code[2]), text)
    text = SHORTCODE.sub(lambda code: _shield(character(code, emoji or {})), text)
    for emphasis in () if verbatim else _EMPHASES:
        text = emphasis.sub(r"\1", text)
    return unescape(text).strip()


def link(url: str, label: str) -> str:
    """A label comes with its address, unless it is only that address as someone typed it."""
    address = url.removeprefix("mailto:").removeprefix("tel:")
    if not label:
        return address
    if _is_typed_address(url, address, label):
        return label
    # Or a label such as "!close" would be a command.
    return f"{label} ({address})" if label[0].isalnum() else f"“{label}” ({address})"


def with_schemes(markup: str) -> str:
    """Slack makes a link of "shop.example/help", which as plain text would be one no longer.

    A bare name such as "Shop.com" is more often a name, and stays as it was typed.
    """

    def spelled(token: re.Match[str]) -> str:
        url, label = token[1], token[2] or ""
        is_typed = _SCHEME.match(url) and _is_typed_address(url, url, label)
        return f"<{url}>" if is_typed and ("/" in label or label.startswith("www.")) else token[0]

    return _TOKEN.sub(spelled, markup)


def _is_typed_address(url: str, address: str, label: str) -> bool:
    if url.startswith("tel:") and _PHONE.fullmatch(label):
        return re.sub(r"\D", "", label) == re.sub(r"\D", "", address)
    return "." in label.strip(".") and label in (address, _SCHEME.sub("", address).removesuffix("/"))


def _mention(user: str) -> re.Pattern[str]:
    return re.compile(rf"<@{re.escape(user)}(?:\|[^<>]*)?>[:,]?[ \xa0]*")


def _shield(text: str) -> str:
    return text.translate(str.maketrans(_SHIELDS))


def _shown(target: str, markup: str | None, bot: str) -> str:
    # A bare id is left out: it tells a reader nothing, and looks like a booking reference.
    label = unescape(markup or "")
    match target[0]:
        case "@":
            return f"@{label or 'someone'}"
        case "#":
            return f"#{label or 'channel'}"
        case "!" if target.startswith("!date") and label:
            return f"“{label}”"
        case "!":
            return f"@{label.removeprefix('@') or target[1:].partition('^')[0]}"
        case _:
            url = unescape(target)
            return label if link(url, label) == label else link(url, plain(markup or "", bot))
