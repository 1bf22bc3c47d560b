"""Text with its case, accents and invisible characters taken away, for comparing."""

import re
import unicodedata

# What Unicode's own decomposition leaves as it is.
_PLAIN = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "’": "'"}
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_WORD = re.compile(r"[^\W_]+")


def folded(text: str) -> str:
    return (text if text.isascii() else _NOT_ASCII.sub(_folded_run, text)).lower()


def _folded_run(run: re.Match[str]) -> str:
    letters = unicodedata.normalize("NFKD", run[0]).casefold().translate(_PLAIN)
    return "".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))


def words_of(text: str) -> list[str]:
    """Folded, and without punctuation or padding."""
    return _WORD.findall(folded(text).replace("'", "").replace("`", ""))
