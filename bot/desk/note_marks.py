"""Whether a post in a case's thread looks meant for colleagues. Agents bring other desks' habits."""

import re
import unicodedata
from difflib import get_close_matches

_OF_NOTES = ("note", "notes", "internal", "private", "fyi", "todo", "nb")
_INSIDE = re.compile(r"(.*\s)?@\w|.*\b(note|internal|private) ?[:)\]]", re.DOTALL | re.IGNORECASE)
_LABEL = re.compile(r"([^\W\d](?:[^\W\d]|[ '’-]){0,30})(?::(?!//)|\s[-–—>|]+\s)")
_TO_COLLEAGUES = re.compile(
    r"\b(team|staff|agents?|colleagues?|desk|leads?|self|ourselves|intern(al(ly)?|e|o)?|privately|"
    r"confidential|whisper|aside|memo|comment|off the record|between us|cc|hand-?over|hand-?off|context|"
    r"not for|do not send|don.t send|notatka|nota|notiz)\b",
    re.IGNORECASE,
)
_FRIENDLY = re.compile(r"""[¿¡"“„«'‘]\w|[$€£]\d|[:;]-?[)D](\s|$)|[👋😊🙂😀😃😄☺🙏👍✅🎉❤💙✨]""")
"""The signs with which a sentence or a greeting opens. Any other may be a mark."""


def looks_private(text: str) -> bool:
    return bool(_has_a_sign(text) or _has_a_label(text) or _INSIDE.match(text))


def _has_a_sign(text: str) -> bool:
    return bool(text) and unicodedata.category(text[0])[0] in "PS" and not _FRIENDLY.match(text)


def _has_a_label(text: str) -> bool:
    first = re.match(r"\W*(\w*)(\s*[:;]?)", text.lower().replace(".", ""))
    assert first
    is_misspelt = first[2].strip() and (
        get_close_matches(first[1], _OF_NOTES, cutoff=0.7) or sorted(first[1]) == sorted("note")
    )
    label = _LABEL.search(text)
    is_first = label and not re.search(r"\w", text[: label.start()])
    return bool(
        first[1] in _OF_NOTES or is_misspelt or (label and is_first and _TO_COLLEAGUES.search(label[1]))
    )
