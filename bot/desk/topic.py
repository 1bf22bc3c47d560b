"""What a case's customer asked, which is seldom the "a person, please" that opened it."""

import re
from collections.abc import Sequence

from bot.change import Entry
from bot.desk.entries import is_message
from bot.reading.plain_talk import shortcut

_ASKS = {"Start", "OffTopic", "Withdraw"}
_LINK = re.compile(r"(https?://|www\.)\S+", re.IGNORECASE)


def asked_in(entries: Sequence[Entry], case: int) -> str:
    """From the entries of its thread. Empty if none of their words are kept."""
    written = [each for each in entries if is_message(each) and each["words"] and not each.get("pressed")]
    own = [each for each in written if each["case"] == case]
    before = [each for each in written if each["case"] is None and _ASKS.intersection(each["heard"])]
    told = (each for each in (*own[:1], *reversed(before), *own[1:]) if _tells_something(each))
    return str(next(told, next(iter(own), {"words": ""}))["words"])


def in_brief(words: str, most: int) -> str:
    """On one line, and with no link, for which a server's filter could refuse a whole list."""
    line = " ".join(_LINK.sub("[link]", words).split())
    return line[:most] + "…" * (len(line) > most)


def _tells_something(turn: Entry) -> bool:
    is_an_answer = {*turn["heard"]} <= {"Person", "Answer", "Use", "Confirm", "Choose"}
    return not is_an_answer and shortcut(turn["words"]) is None
