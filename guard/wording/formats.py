"""Money, dates and lists as a reader of each language expects them."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache, lru_cache
from typing import Literal

from babel import Locale
from babel.dates import format_date, format_time, get_datetime_format
from babel.lists import format_list
from babel.numbers import format_currency, format_decimal
from babel.units import format_unit

from policy.book import SLOT, Book
from policy.language.text import Erased, FreeText, Withheld
from policy.language.types import Money, Value


@cache
def _locale(language: str) -> Locale:
    return Locale.parse(language.replace("-", "_"))


def show(value: Value, book: Book, language: str) -> str:
    locale = _locale(language)
    match value:
        case bool():
            return book.phrases["yes" if value else "no"][language]
        case Withheld():
            return book.phrases["withheld"][language]
        case Erased():
            return book.phrases["erased"][language]
        case FreeText():
            return str(value)
        case str():
            labels = (question.labels.get(value) for question in book.questions.values())
            return next((label[language] for label in labels if label), value.replace("_", " "))
        case Money():
            return _money(value, language)
        case datetime():
            return _instant(value, locale)
        case date():
            return _day(value, language)
        case timedelta():
            return _duration(value, language)
    return format_decimal(Decimal(value), locale=locale, decimal_quantization=False)


@lru_cache(maxsize=4096)
def _money(money: Money, language: str) -> str:
    """With the currency's code, since a symbol such as $ is several currencies."""
    locale = _locale(language)
    leads = locale.currency_formats["standard"].pattern.startswith("¤")
    pattern = "¤¤ #,##0.00;-¤¤ #,##0.00" if leads else "#,##0.00 ¤¤"
    return format_currency(money.amount, money.currency, pattern, locale)


@lru_cache(maxsize=4096)
def _day(day: date, language: str) -> str:
    return format_date(day, "long", _locale(language))


def _instant(instant: datetime, locale: Locale) -> str:
    """Seconds are cut, so that a deadline is never shown later than it is."""
    clock = format_time(time(instant.hour, instant.minute), "short", locale=locale)
    joined = str(get_datetime_format("long", locale)).replace("'", "")
    return joined.format(f"{clock} {instant.tzname()}", format_date(instant.date(), "long", locale))


def _duration(length: timedelta, language: str) -> str:
    """Exactly, where Babel alone would round to one unit."""
    left = int(abs(length.total_seconds()))
    parts: list[str] = []
    for unit, seconds in (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)):
        count, left = divmod(left, seconds)
        if count or (seconds == 1 and not parts):
            parts.append(format_unit(count, f"duration-{unit}", locale=_locale(language)))
    return ("-" if length < timedelta() else "") + listed(parts, language)


def listed(parts: Sequence[str], language: str, style: Literal["standard", "or"] = "standard") -> str:
    return parts[0] if len(parts) == 1 else format_list(parts, style, _locale(language))


def filled(text: str, slots: Mapping[str, str]) -> str:
    """One pass, so that braces inside a value stay text."""
    return SLOT.sub(lambda slot: slots[slot[1]], text) if "{" in text else text
