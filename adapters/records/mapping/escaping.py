"""Undoes what an exporter does to a cell so that a page or a spreadsheet will not act on it."""

import html
import re

_FORMULA = re.compile(r'="(.*)"', re.DOTALL)
# Without its semicolon, the "&not" of "Smith&nott" would be one.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,30});", re.IGNORECASE)
_GUARDED = re.compile(r"'(\d[\d .-]*|[=+@-].*[^'])", re.DOTALL)
_WHOLE = re.compile(r"(\d+)\.0+", re.ASCII)


def unescaped(cell: str) -> str:
    text = cell.strip()
    if text[:1] == "=" and (formula := _FORMULA.fullmatch(text)):
        text = formula[1].replace('""', '"')
    elif text[:1] == "'" and not text.endswith("'"):
        text = text[1:]
    # A shop that stores its text escaped escapes it again on export.
    for _ in range(2 if "&" in text else 0):
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text.strip()


def unguarded(cell: str) -> str:
    """A text fact loses only what keeps a spreadsheet from taking it for a number or a formula."""
    text = cell.strip()
    if formula := _FORMULA.fullmatch(text):
        return formula[1].replace('""', '"')
    return text[1:] if _GUARDED.fullmatch(text) else text


def as_code(cell: object) -> str:
    """A reference, a key or a proof, which a spreadsheet may have taken for a number."""
    text = unescaped(str(cell))
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text
