"""The web addresses in an agent's reply. They alone are links in what a customer is sent."""

import re
from collections.abc import Iterator

_ADDRESS = re.compile(r"https?://[^\s<>\"`“”«»。，、]+", re.IGNORECASE)
# With no name before an "@", by which one host could pass for another.
_HOST = re.compile(r"\w+://[\w\[][^/?#@\\]*(?:[/?#]|$)")
_PUNCTUATION = ".,;:!?'’…*~|"
_PAIRS = {")": "(", "]": "[", "}": "{"}


def links_in(text: str) -> tuple[str, ...]:
    """A quoted line has none, since a shared message may be anyone's words."""
    found = (each for line in text.splitlines() if not line.startswith(">") for each in _addresses(line))
    return tuple(dict.fromkeys(each for each in found if each.isprintable() and _HOST.match(each)))


def _addresses(line: str) -> Iterator[str]:
    start = 0
    while found := _ADDRESS.search(line, start):
        address = _up_to_a_stray_bracket(found[0])
        start = found.start() + len(address)
        # A labelled link is read as "label (address)", so all between those brackets is the address.
        is_enclosed = line.endswith("(", 0, found.start()) and line.startswith(")", start)
        yield address if is_enclosed else address.rstrip(_PUNCTUATION)


def _up_to_a_stray_bracket(text: str) -> str:
    opened = dict.fromkeys(_PAIRS.values(), 0)
    for place, character in enumerate(text):
        if character in opened:
            opened[character] += 1
        elif opener := _PAIRS.get(character):
            if not opened[opener]:
                return text[:place]
            opened[opener] -= 1
    return text
