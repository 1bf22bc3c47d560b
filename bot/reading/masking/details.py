"""Finds card numbers and their codes, bank accounts, e-mail addresses and phone numbers."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

CARD, CARD_CODE, ACCOUNT, EMAIL, PHONE = "[card]", "[card code]", "[iban]", "[email]", "[phone]"
GAP = "\0"
"""Stands for each character of what has been dealt with, so that no later pattern runs through it."""


class Span(NamedTuple):
    start: int
    end: int
    mark: str = ""


_EMAIL = re.compile(
    r"(?<![\w.+-])[\w.+-][\w.+'-]{0,63}"
    r"(?:@[^\W\d][\w-]*(?:\.[\w-]+)*"
    r"|(?: ?@ ?| ?[(\[]at[)\]] ?| at (?=[\w-]+ dot ))(?:[\w-]+(?:\.| ?[(\[]dot[)\]] ?| dot ))+[a-z]{2,}\b)",
    re.I,
)
_IBAN = re.compile(r"(?<![^\W_])(?=([a-z]{2} ?\d\d(?:[\s-]{0,2}[a-z0-9]){11,30}))", re.I | re.A)

_BETWEEN = r"(?:[^\w\0$€£]|_){1,5}"
_CARD = re.compile(
    rf"(?<![\d+])(?<!\d-)(?:\d{{4}}(?:{_BETWEEN}\d{{4}}){{3}}(?: \d{{3}}(?![.,]\d))?"
    rf"|\d{{4}}{_BETWEEN}\d{{6}}{_BETWEEN}\d{{4,5}}|(?!00)\d{{13,}})(?!-?\d)"
)
_RUN = re.compile(rf"(?:(?<![^\W_])\d+|\d{{4,}})(?:{_BETWEEN}\d+)*")
_LISTED = re.compile(r"[,;]\s")

_CURRENCY = r"[$€£]|\b(?:usd|cad|eur|gbp|pln|aud|chf|z[lł]\w*|dollars?|euros?|pounds?|bucks|points|miles)\b"
_CODE_CUE = (
    r"cv[vcn]2?|cv2|ccv|csc|cid|pin|(?:security|verification|card) (?:code|number|value)|sec code"
    r"|(?:digits|code|numbers?) (?:on|from|at) the back|kod (?:zabezpieczaj[aą]cy|bezpiecze[nń]stwa|karty)"
)
_LINK = (
    r"(?:[^\w\0]{0,4}(?:is|was|are|s|its?|code|number|no|date|on|of|for|my|the|card|back|to|jest|do|karty)\b)"
    r"{0,6}[^\w\0$€£]{0,5}"
)
_MONTH_AND_YEAR = r"(?:(?:0?[1-9]|1[0-2]) ?[/.\- ] ?|0[1-9]|1[0-2]|[a-z]{3,9} )(?:20)?[2-4]\d(?![/.-]?\d)"
_CODE = re.compile(rf"(?<![^\W\d])(?:{_CODE_CUE}){_LINK}(\d{{3,8}}|\d(?:[ -]\d){{2,5}})(?![.,]?\d)", re.I)
_CODE_FIRST = re.compile(rf"\b(\d{{3,6}}) (?:is (?:the|my) |\()(?:{_CODE_CUE})\b", re.I)
_EXPIRY = re.compile(
    rf"\b(?:exp|expiry|expiration|(?:valid|good) thru|data wa[zż]no[sś]ci){_LINK}({_MONTH_AND_YEAR})", re.I
)
# A voucher expires too, and the reading may need to know when.
_CARD_EXPIRY = re.compile(
    rf"\b(?:expir\w+|valid (?:until|till|to|through)|wa[zż]na)(?: in)?{_LINK}({_MONTH_AND_YEAR})", re.I
)
_OF_A_CARD = re.compile(r"\b(?:card|visa|mastercard|amex|cv[vc]|kart[aęyą])", re.I)
_BARE_CODES = re.compile(
    rf"(?:[\s,;|/-]{{1,4}}(?:(?=\d\d? ?[/-]){_MONTH_AND_YEAR}|\d{{3,4}}(?![.,/-]?\d)(?! ?(?:{_CURRENCY}))))"
    r"{1,2}",
    re.I,
)

_AMOUNT = r"(?:\d{1,3}(?:[,. ]\d{3}){1,3}|\d{1,9})(?:[.,]\d\d?)?"
_DAY = r"(?:[0-2]?\d|3[01])"
_DATES = (
    rf"(?<!\d{mark})(?:(?:19|20)\d\d{mark}{_DAY}{mark}{_DAY}|{_DAY}{mark}{_DAY}{mark}(?:19|20)?\d\d)"
    rf"(?!{mark}?\d)"
    for mark in ("-", "/", r"\.")
)
DATE = "|".join(_DATES)
_NEEDED = re.compile(
    rf"(?:{_CURRENCY}) ?{_AMOUNT}(?!\d)|(?<=[^\W\d]{{3}} )(?:\d\d?,? )?20\d\d\b(?![ ./-]?\d{{2}})"
    rf"|(?<!\d)(?:{DATE}|{_AMOUNT} ?(?:{_CURRENCY})|(?<!\d-)\d{{4}}-\d{{4}}-\d{{4}}(?!-?\d)"
    r"|\d\d?:\d\d(?::\d\d)?"
    rf"|(?<!\d/){_DAY}/{_DAY}(?!/?\d)|(?<!\d[.,])(?:\d{{1,3}}(?:,\d{{3}}){{1,2}}(?:\.\d\d)?|\d{{1,7}}[.,]\d\d)"
    r"(?![.,]?\d))",
    re.I,
)
"""Amounts, dates, times and the numbers of commitments."""

_DIALLED = re.compile(r"(?:\+ ?|\()?\d(?:[ ()./-]{0,3}\d){6,}")
_PHONE_CUE = re.compile(r"\b(?:phone|tel|call|mobile|cell|text|whatsapp|telefon|dzwo)\D{0,20}$", re.I)


def plain(text: str) -> str:
    """Full-width and other look-alike characters as their usual selves, each in its own place."""
    return text if text.isascii() else "".join(map(_plain, text))


def _plain(character: str) -> str:
    if unicodedata.category(character) == "Pd":
        return "-"
    usual = unicodedata.normalize("NFKC", character)
    return "'" if usual == "’" else usual if len(usual) == 1 else character


def replaced(text: str, spans: Iterable[Span]) -> str:
    """Spans that overlap get one mark."""
    parts, done = [], 0
    for start, end, mark in sorted(spans):
        if start >= done:
            parts += [text[done:start], mark]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def blanked(text: str, spans: Iterable[Span], filling: str = GAP) -> str:
    if not (spans := [*spans]):
        return text
    characters = list(text)
    for start, end, _ in spans:
        characters[start:end] = filling * (end - start)
    return "".join(characters)


def spans_of(pattern: re.Pattern[str], text: str, mark: str = "", group: int = 0) -> list[Span]:
    return [Span(*found.span(group), mark) for found in pattern.finditer(text)]


def needed(text: str) -> list[Span]:
    return spans_of(_NEEDED, text)


def details_in(text: str, references: Iterable[Span] = (), region: str | None = None) -> list[Span]:
    """`text` is plain. What fits the book's pattern is a reference, unless it is only a piece of a detail."""
    references, found = list(references), list[Span]()

    def take(spans: Iterable[Span]) -> None:
        nonlocal text
        new = [
            span
            for span in spans
            if not any(each.start <= span.start and span.end <= each.end for each in references)
        ]
        found.extend(new)
        text = blanked(text, new)

    take(spans_of(_EMAIL, text, EMAIL))
    if not any(map(str.isdigit, text)):
        return found
    take(_accounts(text))
    if _CARD.search(text):
        # Beside a card's number, CVV123 is no reference.
        references = [each for each in references if not _CODE.fullmatch(text[each.start : each.end])]
    text = blanked(text, [each for each in references if any(map(str.isalpha, text[each.start : each.end]))])
    take(spans_of(_CARD, text, CARD))
    take(_card_codes(text, found))
    whole, text = text, blanked(text, needed(text))
    without_references = blanked(text, references)

    def loose(spans: Iterable[Span]) -> list[Span]:
        """A few references in a row, or one before a count, are no longer number."""
        return [each for each in spans if len(_digits(without_references[each.start : each.end])) >= 4]

    take(cards := loose(_long_numbers(text)))
    take(_card_codes(whole, cards) if cards else ())
    take(loose(_phones(text, region)))
    return found


def _digits(text: str) -> str:
    return "".join(str(int(each)) for each in text if each.isdecimal())


def _accounts(text: str) -> Iterator[Span]:
    """The checksum says where it ends, since its last group may look like a word."""
    for found in _IBAN.finditer(text):
        if len(_digits(found[1])) < 8:
            continue
        from stdnum import iban

        ends = [word.end() for word in re.finditer(r"\w+", found[1]) if word.end() >= 15]
        valid = (end for end in ends if iban.is_valid("".join(found[1][:end].split()), check_country=False))
        if end := next(valid, None):
            yield Span(found.start(), found.start() + end, ACCOUNT)


def _card_codes(text: str, found: list[Span]) -> list[Span]:
    cards = [each for each in found if each.mark == CARD]
    patterns = [_CODE, _CODE_FIRST, _EXPIRY, *[_CARD_EXPIRY] * bool(cards or _OF_A_CARD.search(text))]
    following = filter(None, (_BARE_CODES.match(text, card.end) for card in cards))
    return [
        *(span for pattern in patterns for span in spans_of(pattern, text, CARD_CODE, 1)),
        *(Span(each.start() + 1, each.end(), CARD_CODE) for each in following),
    ]


def _long_numbers(text: str) -> Iterator[Span]:
    """Any 13 digits or more, since a card number with a typo is still most of one."""
    for run in _RUN.finditer(text):
        digits = _digits(run[0])
        is_dialled = len(digits) <= 17 and (digits.startswith("00") or text[: run.start()].endswith("+"))
        # "100, 250, 300, 450, 500" is a list, and so are two phone numbers.
        is_list = _LISTED.search(run[0]) and len(re.findall(r"\d{4}", run[0])) < 3
        if len(digits) >= 13 and not is_dialled and not is_list and not _are_phones(run[0]):
            yield Span(*run.span(), CARD)


def _are_phones(run: str) -> bool:
    return all(9 <= len(_digits(each)) <= 12 for each in re.split(r"[,;/+\n]", run) if _digits(each))


def _phones(text: str, region: str | None) -> Iterator[Span]:
    """Nine digits are a number in some country. Fewer must be one in the book's, or be called one."""
    for run in _DIALLED.finditer(text):
        is_called_one = _PHONE_CUE.search(text[max(0, run.start() - 30) : run.start()])
        if len(_digits(run[0])) >= 9 or is_called_one or _can_be_dialled(run[0], region):
            # "416 555 0199 2 bags" ends in a count.
            number, _, count = run[0].rpartition(" ")
            has_count = (
                len(count) <= 2 and _can_be_dialled(number, region) and not _can_be_dialled(run[0], region)
            )
            yield Span(run.start(), run.start() + len(number) if has_count else run.end(), PHONE)


def _can_be_dialled(number: str, region: str | None) -> bool:
    import phonenumbers

    return phonenumbers.is_possible_number_string(number, region or phonenumbers.UNKNOWN_REGION)
