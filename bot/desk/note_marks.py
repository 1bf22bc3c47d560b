"""Whether a post in a case's thread looks meant for colleagues. Agents bring other desks' habits."""

import re
import unicodedata
from difflib import get_close_matches

_OF_NOTES = ("note", "notes", "internal", "private", "fyi", "todo", "nb")
_INSIDE = re.compile(
    r"(^|\s)@\w|(?<!please )\b(note|internal|private) ?[:)\]]|\s(//|;;)|\n\W*?(--|%%|🔒|🤫|📝)", re.IGNORECASE
)
"""A mention, or a mark that stands after the start."""
_CALLS_A_COLLEAGUE = re.compile(
    r"(cc|heads[ -]up|btw)\b|((hey|hi) )?(team|folks|guys|all)[,:]", re.IGNORECASE
)
_ABOUT_THEM = re.compile(r"\b(s?he|her|his|him|th(e|is) (customer|client|user|guy))\b", re.IGNORECASE)
_FOR_CUSTOMERS = re.compile(
    r"update|tip|example|important|summary|status|amount|total|address|tracking|reference|link|e-?mail|phone|"
    r"question|answer|options?|step|sorry|apologies|thanks|hello|hi|hey|ok(ay)?|yes|no|sure|done|ps|also|"
    r"however|unfortunately|first|next|here|great|perfect",
    re.IGNORECASE,
)
"""Any other single word before a colon may be a colleague's name."""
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
    return bool(
        _has_a_sign(text) or _has_a_label(text) or _INSIDE.search(text) or _CALLS_A_COLLEAGUE.match(text)
    )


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
        first[1] in _OF_NOTES or is_misspelt or (label and is_first and _is_for_colleagues(label, text))
    )


def _is_for_colleagues(label: re.Match[str], text: str) -> bool:
    words = label[1].lower().removeprefix("for ").removeprefix("to ").split()
    may_be_a_name = len(words) == 1 and label[0].endswith(":") and not _FOR_CUSTOMERS.fullmatch(words[0])
    return bool(may_be_a_name or _TO_COLLEAGUES.search(label[1]) or _ABOUT_THEM.search(text, label.end()))
