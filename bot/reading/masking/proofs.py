"""Finds a proof that is no name, such as a ZIP code, and a record's own proof wherever it stands."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bot.identity.digit_proofs import zip_plus_four
from bot.reading.masking.details import DATE, Span, blanked, needed, spans_of
from bot.reading.masking.names import IS
from bot.reading.masking.vocabulary import Vocabulary
from guard.folding import words_of
from policy import Book

PROOF = "[proof]"

_VAGUE = frozenset(
    words_of("code number date last first family your the billing address digits kod numer data")
)
_POSTCODE = r"\d{5}-\d{4}|\d\d-\d{3}|[a-z]\d[a-z] ?\d[a-z]\d|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}"
_WRITTEN_DATE = r"(?:\d\d?\w{0,2} \w{3,12}|\w{3,9} \d\d?\w{0,2}),? \d{4}"
_VALUE = rf"[\w.+-]+@[\w.-]+\w|{DATE}|{_WRITTEN_DATE}|{_POSTCODE}|[a-z-]{{0,8}}\+?\d(?:[\w-]| (?=\d\d))*"
_CODE = re.compile(
    rf"\b(?:{_POSTCODE}|[a-z]*\d{{5,}}\w*)\b|(?<![^\n,;])\s?\d{{4}}(?= ?(?:[\n,;\x01]|$))", re.I
)
_ALONE = re.compile(rf"(?:^|[\n,;\x01]) ?({_POSTCODE}|\d{{5}})(?= ?(?:[\n;\x01]|[,.](?!\d)|$))", re.I)
_PIECE = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u00ad\u200b-\u200d])+")


@lru_cache(maxsize=16)
def called(book: Book) -> str:
    """A pattern for what the book calls its proof, whole or in short: "ZIP code", or "zip"."""
    phrases = [*book.record.proof_called.values(), (book.record.proof or "").replace("_", " ")]
    short = [word for each in phrases for word in each.split() if word[2:] and word.lower() not in _VAGUE]
    names = sorted({each.lower() for each in (*phrases, *short) if each}, key=lambda each: (-len(each), each))
    return "|".join(" ?".join(map(re.escape, each.split())) for each in names)


def is_a_name(book: Book) -> bool:
    return bool(re.search("name|nazwisko", called(book)))


def given_codes(book: Book, text: str) -> list[Span]:
    labelled = re.compile(rf"\b(?:{called(book)})(?: code| number)?{IS}[\s:=#\"'*-]*({_VALUE})", re.I)
    return [*spans_of(labelled, text, PROOF, 1), *spans_of(_ALONE, text, PROOF, 1)]


def possible_codes(text: str) -> list[Span]:
    return spans_of(_CODE, blanked(text, needed(text)), PROOF)


def may_hold_one(text: str, vocabulary: Vocabulary) -> bool:
    return not all(vocabulary.is_plain(word) or (word.isdigit() and not word[2:]) for word in words_of(text))


def occurrences(proof: str, text: str, vocabulary: Vocabulary) -> Iterator[Span]:
    """However it is spaced or accented, as `proves` takes it, and each half of a double name.

    A plain word stays, since "credit" means the same in a message from Ms Credit.
    """
    parts = words_of(proof)
    wanted = {"".join(parts), *(each for each in parts if each.isalpha() and len(each) > 3)}
    if is_digits := "".join(parts).isdecimal():
        yield from _zip_codes(parts, text)
        wanted = {each.lstrip("0") for each in wanted}
    letters = "".join(words_of(text))
    if text.isascii() and not any(each in letters for each in wanted):
        # Most texts do not hold it, and need not be taken apart.
        return
    pieces = [(each, "".join(words_of(each[0]))) for each in _PIECE.finditer(text)]
    for place, (first, _) in enumerate(pieces):
        joined = ""
        for last, word in pieces[place : place + len(parts) + 3]:
            joined += word
            if (joined.lstrip("0") if is_digits else joined) in wanted and not vocabulary.is_plain(joined):
                yield Span(first.start(), last.end(), PROOF)


def _zip_codes(parts: list[str], text: str) -> list[Span]:
    """A ZIP code's area, alone or with any four digits after it."""
    held = zip_plus_four(parts)
    area = held.area if held else "".join(parts)
    digits = area.lstrip("0") or "0"
    if not 3 <= len(area) <= 5 or digits not in text:
        return []
    return spans_of(re.compile(rf"(?<!\w)0*{digits}(?:\W{{0,3}}\d{{4}})?(?!\w)"), text, PROOF)
