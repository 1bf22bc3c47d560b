"""Turns of phrase that change what a message's commands mean, whichever reader found those."""

import re
from collections.abc import Iterable
from functools import lru_cache

from bot.reading.naming import stem, tokens_of
from guard.folding import words_of
from policy import Book
from policy.book import Request

_CORRECTS = re.compile(
    r"^(oh |oops |sorry |wait |, )*(no|actually|nie|jednak)\b|\b(i meant?|instead|rather|wrong|my mistake"
    r"|should (be|have been)|zamiast|chodzilo|pomylka)\b"
)
_ADDS = re.compile(
    r"^(ok |yes |oh |, )*(and|plus|oraz)\b(?! (what|how) about)|\b(also|too|as well|takze|tez|rowniez)\b"
)
_ONLY = re.compile(r"\b(only|just|go with|ill take|prefer|tylko)\b")
_HOW_LONG = re.compile(
    r"\bhow (long|soon|quickly|many days)( \w+){0,6} (take|takes|arrive|until|till|before|wait|get|receive)\b"
    r"|\bwh?en (will|do|does|should|can|would)( \w+){0,5} (arrive|come|get|receive|see|expect|paid|processed"
    r"|show|land)\b"
    r"|\beta\b|\bile( \w+){0,2} (potrwa|trwa|zajmie)\b|\bkiedy (dostane|otrzymam)\b"
)
# Not "can I use it on another booking?", nor "can I have another one?"
_OTHER = (
    r"\b((the|my|our) (other|second)|wrong|drugi\w*) (one\b|trip|ticket|purchase|{called})"
    r"|(^|, |\b(for|about|have|meant?|its|is) )(another|a different|inn\w+) ({called})"
)
_DESCRIBED = re.compile(r"\bthe one (to|from|in|on|i|we|that|last)\b")
_REGRETS = re.compile(
    r"\b(undo|revert|reverse (it|that)|withdraw|retract|take (it|that) back|by (mistake|accident)"
    r"|accidentally|(keep|keeping|(hang|hold) on ?to) (it|them)(?! as| in mind)"
    r"|(a|my) mistake|(didnt|did not) mean|changed? (my|our) minds?|second thoughts|scratch that|never ?mind"
    r"|(cancel|stop|scrap) (that|the request|my request)(?! [a-z]{5})"
    r"|cofnij|wycofa\w+|rozmyslil\w+)\b"
)
_WANTS_IT_BACK = re.compile(
    r"\bafter all\b|\bwrong (?!amount|price)\w+"
    r"|\b(still need|(want|like|going|decided) to keep)\b"
)
_CANCELS = re.compile(r"\b(cancel|stop|scrap|call off|anul\w+)( (the|my|that|this|ten|moj))? (?P<what>\w+)")
_SETS_A_NUMBER = re.compile(r"\b(make (it|that)|change (it|that) to|only|just|but|should be)\b")
_REFUSAL = (
    r"(?<!\w)(?<!you )(?<!why )(?<!they )(?<!we )(?<!if i )(?<!if )(?<!\bi )"
    r"((do not|dont|never|no need (to|for))( please)?|i (do not|dont|no longer) (want|need|wish)( you)?( to)?"
    r"|(im|i am) not asking (for|to)|nie( chce)?)( (get|have|talk to|speak to|speak with))?( (an?|the|any"
    r"|my))? "
)
_STAFF = re.compile(_REFUSAL + r"((real|live) )?(human|person|agent|representative|operator|konsultant)")
_ASKS = re.compile(
    r"^((hi|hello|ok|okay|so|and|but|also|wait|first|btw|by the way|sorry|,) )*"
    r"(hows?|whats?|wheres?|when|which|why|who|(can|could|should|do|does|is|are) (i|you|we|it|there|the|my)"
    r"|czy|jak\w*|ile|kiedy|gdzie) \w+ \w"
)
_NUMBERS = words_of("zero one two three four five six seven eight nine ten")
_CLAUSE_END = re.compile(r"[,;.!?\n]+|\b(?:and|but|then|plus|also|oraz|ale|a także)\b", re.IGNORECASE)


@lru_cache(maxsize=16)
def _flat(text: str) -> str:
    """Many cues are looked for in the same text, or in its clauses."""
    return " ".join(tokens_of(text))


def asks(text: str) -> bool:
    """ "Blue?" is an answer that they are not sure of."""
    return ("?" in text and len(words_of(text)) > 2) or bool(_ASKS.match(_flat(text)))


def corrects(text: str) -> bool:
    """ "No, I meant...": what it names takes the place of what was named before."""
    return bool(_CORRECTS.search(_flat(text))) and not adds(text)


def opens_with_yes(text: str) -> bool:
    return bool(re.match(r"(yes|yeah?|yep|yup|sure|go ahead|tak)\b", _flat(text)))


def adds(text: str) -> bool:
    return bool(_ADDS.search(_flat(text)))


def narrows(text: str) -> bool:
    return bool(_ONLY.search(_flat(text)))


def takes_all(text: str) -> bool:
    return bool(re.search(r"\b(all|every\w*|both|whole|entire|wszystk\w+)\b", _flat(text)))


def points_back(text: str) -> bool:
    """Whether it goes on about what was spoken of: "return it", "and the address?", "a credit instead"."""
    words = r"\b(it|its|that|this|them|those|these|same|instead|then|(the|my) (whole|entire))\b"
    return bool(re.search(words, _flat(text))) or adds(text) or corrects(text)


def asks_how_long(text: str) -> bool:
    return bool(_HOW_LONG.search(_flat(text)))


def points_at_another(book: Book, text: str) -> bool:
    """ "My other booking"."""
    called = "|".join(stem(" ".join(words_of(each))) for each in book.record.called.values())
    return bool(re.search(_OTHER.format(called=called), _flat(text)))


def describes_one(text: str) -> bool:
    """ "The one to Paris", which no reference backs."""
    return bool(_DESCRIBED.search(_flat(text)))


def regrets(text: str, *, is_done: bool) -> bool:
    """Once it `is_done`, wanting the thing after all is regret too, and so is having named the wrong one."""
    flat = _flat(text)
    found = _REGRETS.search(flat) or (is_done and _WANTS_IT_BACK.search(flat))
    return bool(found) and not re.search(
        r"\b(if|havent|not|dont) (\w+ ){0,2}$", flat[: found.start() if found else 0]
    )


def cancels(requests: Iterable[Request], text: str) -> bool:
    """ "Please cancel the refund", where it is one of these."""
    asked = [*requests]
    nouns = verbs_of(asked) | {
        stem(word) for each in asked for name in each.says.values() for word in words_of(name)
    }
    found = _CANCELS.search(_flat(text))
    return found is not None and len(found["what"]) > 3 and stem(found["what"]) in nouns


def meant_otherwise(text: str) -> bool:
    return bool(re.search(r"\b(i|we) meant\b(?! to (ask|say))|\bchodzilo mi\b", _flat(text)))


def new_number(text: str) -> str | None:
    """ "Actually, make it 1"."""
    words = words_of(text)
    numbers = [str(_NUMBERS.index(each)) if each in _NUMBERS else each for each in words]
    numbers = [each for each in numbers if each.isdecimal()]
    is_a_change = corrects(text) or _SETS_A_NUMBER.search(_flat(text))
    return numbers[0] if is_a_change and len(numbers) == 1 and not re.search(r"[-−.,]\d", text) else None


def ends_with_a_request(book: Book, text: str) -> bool:
    """Whether what follows is what a request is about: "cancel ...", "change my flight ..."."""
    phrases = [each for request in book.requests.values() for each in phrases_of(request)]
    return any(re.search(rf"\b({each}|{each.split()[0]})$", text) for each in phrases)


def phrases_of(request: Request) -> tuple[str, ...]:
    """Patterns for the request's own words, however they end."""
    return _patterns(_words(request))


def _words(request: Request) -> frozenset[str]:
    return frozenset[str]().union(*request.words.values())


@lru_cache(maxsize=1024)
def _patterns(phrases: frozenset[str]) -> tuple[str, ...]:
    patterns = (
        " ".join(rf"{stem(word)}\w{{0,6}}" if len(word) > 3 else word for word in words_of(each))
        for each in phrases
    )
    return tuple(sorted(filter(None, patterns), key=len, reverse=True))


def verbs_of(requests: Iterable[Request]) -> set[str]:
    return set[str]().union(*(_stems(_words(each)) for each in requests))


@lru_cache(maxsize=1024)
def _stems(phrases: frozenset[str]) -> frozenset[str]:
    return frozenset(stem(word) for each in phrases for word in words_of(each))


def mentions(request: Request, text: str) -> bool:
    return bool(_any_of(phrases_of(request)).search(_flat(text)))


@lru_cache(maxsize=1024)
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns) or '(?!)'})\b")


def refuses(request: Request, text: str) -> bool:
    """ "Do not cancel it": each clause that has the request's words forbids it."""
    having = [_flat(each) for each in clauses(text) if mentions(request, each)]
    words = "|".join(re.sub(r"^(to|i) ", "", each) for each in phrases_of(request))
    return bool(having) and all(re.search(rf"{_REFUSAL}({words})\b", each) for each in having)


def lacks(request: Request, text: str) -> bool:
    """ "I don't have the certificate yet" asks for none."""
    words = "|".join(phrases_of(request)) or "(?!)"
    rest, count = re.subn(
        rf"\b(dont|do not|havent|have not) (have|got)( \w+){{0,2}} ({words})\b", "", _flat(text)
    )
    return bool(count) and not mentions(request, rest)


def refuses_a_person(text: str) -> bool:
    flat = _flat(text)
    return (
        bool(_STAFF.search(flat)) and len(re.findall(r"\b(human|person|agent|manager|supervisor)", flat)) < 2
    )


def clauses(text: str) -> list[str]:
    return [each for each in _CLAUSE_END.split(text) if each.strip()]


def has_word(name: str, text: str) -> bool:
    return {*map(stem, words_of(name))} <= {*map(stem, words_of(text))}


def part_about(request: Request, others: Iterable[Request], text: str) -> str:
    """Without what it says under another request: "return the lamp, and exchange the mugs"."""
    rivals = [each for each in others if mentions(each, text)]
    if not rivals or not mentions(request, text):
        return text
    kept, is_its = [], True
    for clause in clauses(text):
        if mentions(request, clause) or any(mentions(each, clause) for each in rivals):
            is_its = mentions(request, clause)
        kept += [clause] if is_its else []
    return " and ".join(kept)
