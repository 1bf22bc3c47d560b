"""A day in a customer's words, such as "May 24", and the rows whose labels begin on it."""

import re

_MONTHS = (
    *("jan(?:uary)?", "feb(?:ruary)?", "mar(?:ch)?", "apr(?:il)?", "may", "june?", "july?", "aug(?:ust)?"),
    *("sep(?:t|tember)?", "oct(?:ober)?", "nov(?:ember)?", "dec(?:ember)?"),
)
_MONTH, _DAY = f"(?P<month>{'|'.join(_MONTHS)})", r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>\d{4}))?"
_ISO = re.compile(r"\b(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)\b", re.ASCII)
_FORMS = (
    _ISO,
    re.compile(rf"\b{_MONTH}\.? (?:the )?{_DAY}{_YEAR}\b", re.ASCII | re.IGNORECASE),
    re.compile(rf"\b{_DAY} (?:of )?{_MONTH}{_YEAR}\b", re.ASCII | re.IGNORECASE),
)


def day_in(text: str) -> tuple[str, str]:
    """As "2027-05-24", or "-05-24" with no year, and the rest of the text. Empty unless it names one day."""
    found = [each for form in _FORMS for each in form.finditer(text)]
    if len(found) != 1:
        return "", text
    (day,) = found
    named = (place for place, each in enumerate(_MONTHS, 1) if re.fullmatch(each, day["month"].lower()))
    month = next(named, None) or int(day["month"])
    return f"{day['year'] or ''}-{month:02}-{int(day['day']):02}", text.replace(day[0], " ")


def day_of(label: str) -> str:
    """Its first date, since a flight's is the day on which it leaves."""
    found = _ISO.search(label)
    return found[0] if found else ""
