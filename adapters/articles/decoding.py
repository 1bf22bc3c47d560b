"""An article's bytes as text."""

import re
import unicodedata

import webencodings

_CHARSET = re.compile(rb"<meta[^>]+charset=[\"']?([\w-]+)", re.IGNORECASE)
# After "##", a no-break space would keep the line from being a heading.
_LIKE_SPACES = re.compile(r"[\x01-\x08\x0b\x0c\x0e-\x1f\x7f\xa0]")


def decoded(data: bytes) -> str:
    """By its byte order mark, or else the charset that a page declares, or else as UTF-8."""
    declared = _CHARSET.search(data[:2048])
    encoding = declared and webencodings.lookup(declared[1].decode())
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    is_usable = encoding and not encoding.name.startswith("utf-16")
    text: str = webencodings.decode(data, encoding if is_usable else "utf-8", errors="strict")[0]
    if "\0" in text:
        raise UnicodeError
    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _LIKE_SPACES.sub(" ", lines))
