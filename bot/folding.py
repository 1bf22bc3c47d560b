"""Text with its case, accents, punctuation and padding taken away, for comparing."""

import re
import unicodedata

# Letters whose stroke or shape Unicode does not treat as an accent.
_PLAIN = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_APOSTROPHE = re.compile("['’`]")
_WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(_APOSTROPHE.sub("", text.lower() if text.isascii() else _bare(text)))


def _bare(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return "".join(
        letter
        for letter in letters
        if not unicodedata.combining(letter) and unicodedata.category(letter) != "Cf"
    )
