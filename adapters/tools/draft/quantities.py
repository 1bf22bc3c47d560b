"""The periods, sums and percentages that a sentence states, and whether a rule uses them."""

import re
from collections.abc import Iterator, Set
from decimal import Decimal
from typing import NamedTuple

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: number for number, word in enumerate(f"{_ONES} {_TEENS}".split(), 1)}
_WORDS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}

_IN_OTHER_UNITS = {
    "minute": ((1, 60), (60, 1)),
    "hour": ((1, 24), (60, 1), (3600, 1)),
    "day": ((1, 7), (24, 1)),
    "week": ((7, 1), (168, 1)),
    "month": ((1, 12), (30, 1)),
    "year": ((12, 1), (365, 1)),
    "percent": ((1, 100),),
}
"""As fractions, since a rule may write two weeks as days(14)."""

_DIGITS = r"\d{1,12}(?:[.,]\d{1,3}){0,4}"
_SPELLED = rf"(?:(?:{_TENS.replace(' ', '|')})[- ])?(?:{'|'.join(_WORDS)})"
_CURRENCY = r"[$£€¥]|\b(?-i:USD|EUR|GBP|CAD|AUD|NZD|CHF|PLN)\b"
_QUANTITY = re.compile(
    rf"(?:{_CURRENCY}) ?(?P<sum>{_DIGITS})"
    rf"|(?<![\w.,])\(?(?P<number>{_DIGITS}|{_SPELLED})\)?[- ]?"
    r"(?:(?P<kind>business|working|calendar|full|clear)[- ])?"
    r"(?:(?P<unit>minute|hour|day|week|month|year)s?\b|(?P<percent>%|per ?cent\b)"
    rf"|{_CURRENCY}|(?:dollar|pound|euro)s?\b)",
    re.IGNORECASE,
)


class Quantity(NamedTuple):
    written: str
    start: int
    number: Decimal
    unit: str
    """A unit of time, "percent" or "money"."""
    kind: str
    """Such as the "business" of business days."""

    @property
    def is_period(self) -> bool:
        return self.unit not in ("percent", "money")

    def is_among(self, used: Set[Decimal]) -> bool:
        spellings = {self.number * times / over for times, over in _IN_OTHER_UNITS.get(self.unit, ())}
        if self.unit == "percent":
            spellings.add(100 - self.number)
        is_all_or_nothing = self.number == 0 or (self.unit == "percent" and self.number == 100)
        return is_all_or_nothing or not used.isdisjoint({self.number, *spellings})

    def is_near(self, used: Set[Decimal]) -> bool:
        """A period may be counted from its first day, or up to the day after its last."""
        days = self.number * {"day": 1, "week": 7}.get(self.unit, 0)
        return self.is_among(used) or (days > 1 and not used.isdisjoint({days - 1, days + 1}))


def quantities_in(text: str) -> Iterator[Quantity]:
    for found in _QUANTITY.finditer(text):
        unit = found["unit"] or ("percent" if found["percent"] else "money")
        written = re.sub("[()]", "", found[0])
        number = _number(found["sum"] or found["number"])
        yield Quantity(written, found.start(), number, unit.lower(), (found["kind"] or "").lower())


def _number(written: str) -> Decimal:
    if written[0].isalpha():
        return Decimal(sum(_WORDS.get(word, 0) for word in re.split("[- ]", written.lower())))
    # A mark before three digits parts thousands, whichever mark it is.
    whole, _, fraction = re.sub(r"[.,](?=\d{3})", "", written).replace(",", ".").partition(".")
    return Decimal(f"{whole}.{fraction.replace('.', '')}")
