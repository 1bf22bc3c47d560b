"""Text with its case, accents and invisible characters taken away, for comparing."""

import re
import unicodedata

# What Unicode's own decomposition leaves as it is.
_PLAIN = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "’": "'"}
)
_APOSTROPHE = re.compile("['`]")
_WORD = re.compile(r"[^\W_]+")


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return "".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))


def words_of(text: str) -> list[str]:
    """Folded, and without punctuation or padding."""
    return _WORD.findall(_APOSTROPHE.sub("", folded(text)))
