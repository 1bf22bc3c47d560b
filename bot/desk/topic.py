"""What a case's customer asked, which is seldom the "a person, please" that opened it."""

import re
from collections.abc import Sequence

from bot.change import Entry
from bot.desk.entries import is_message
from bot.reading.plain_talk import shortcut

_ANSWERS = {"Person", "Answer", "Use", "Confirm", "Choose"}
_LINK = re.compile(r"(https?://|www\.)\S+", re.IGNORECASE)


def opening_of(entries: Sequence[Entry], case: int) -> Entry | None:
    """The message that last put it in the queue, or else its first."""
    own = [each for each in entries if is_message(each) and each["case"] == case]
    return next((each for each in reversed(own) if each.get("opened_case")), next(iter(own), None))


def asked_in(entries: Sequence[Entry], case: int) -> str:
    """From the entries of its thread. Empty if none of their words are kept."""
    if (opening := opening_of(entries, case)) is None:
        return ""
    written = [each for each in entries if is_message(each) and each["case"] in (case, None)]
    place = next(place for place, each in enumerate(written) if each is opening)
    nearest_first = (*reversed(written[: place + 1]), *written[place + 1 :])
    return next(filter(_tells_something, nearest_first), opening)["words"] or ""


def in_brief(words: str, most: int) -> str:
    """On one line, and with no link, for which a server's filter could refuse a whole list."""
    line = " ".join(_LINK.sub("[link]", words).split())
    return line[:most] + "…" * (len(line) > most)


def _tells_something(turn: Entry) -> bool:
    words, heard = turn["words"], {*turn.get("heard", ())}
    if not words or turn.get("pressed") or shortcut(words) or heard <= _ANSWERS:
        return False
    return (
        "Start" in heard or len(words.split()) > 2 or (len(words.split()) == 2 and turn.get("paused", False))
    )
