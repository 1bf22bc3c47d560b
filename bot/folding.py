"""Text with its case, accents, punctuation and padding taken away, for comparing."""

import re
import unicodedata

# Letters whose stroke or shape Unicode does not treat as an accent.
_PLAIN = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


def words_of(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    bare = "".join(
        letter
        for letter in letters
        if not unicodedata.combining(letter) and unicodedata.category(letter) != "Cf"
    )
    return re.findall(r"[^\W_]+", re.sub("['’`]", "", bare))
