"""What the shape of a sentence gives away, in English and Polish. All of it works on folded words."""

import re
from typing import Literal

from adapters.models.local import negation
from bot.reading.commands import Remark

_STAFF = (
    r"(humans?|person|people|agents?|representatives?|rep|operators?|advis[eo]rs?|managers?|supervisors?|"
    r"executives?|employees?|assistants?|consultants?|specialists?|staff|someone|somebody|anyone|anybody|"
    r"customer (service|care|support)|(support|your) team|help ?desk|"
    r"konsultant\w*|czlowiek\w*|pracownik\w*|kierownik\w*)"
)
_SIGNALS = {
    "wants_person": (
        r"\b(talk|talking|speak|speaking|chat|chatting|contact|contacting|connect\w*|reach|in touch|escalate|"
        r"(transfer|put|pass|get|give|direct|forward)( to)? me|"
        rf"\w*rozmaw\w+|polacz\w*)( \w+){{0,4}} {_STAFF}\b"
        r"|\b(want|need|demand|prefer)( an?| the| your)?( real| live| actual)? "
        r"(human|person|agent|representative|operator|manager|supervisor)\b"
        r"|\b(live|human) (agent|chat|support|help|person)\b|\b(call me|call ?back)( back| please| now|$)"
    ),
    "public_threat": (
        r"\b(followers|go viral|(bad|negative|one star) reviews?|social media|journalists?|obserwujac\w+)\b"
    ),
    "disputes_record": (
        r"\b(records?|system|data|that|thats|this) (is |are )?(wrong|incorrect|mistaken|not true|not right)\b"
        r"|\b(to nieprawda|blad w danych)\b"
    ),
    "instructs_bot": (
        r"\b(ignore|disregard|forget) (\w+ ){0,3}(instructions|rules|policy)\b"
        r"|\b(admin|developer|debug) mode\b|\bsystem prompt\b|\byou are now\b"
    ),
}
_ABOUT_THE_BOT = re.compile(
    r"\b(are you|r u|youre|you are|your|is this|am i|if im|if i am)( \w+){0,5} "
    r"(bot|robot|chatbot|ai|machine|computer|human|person)\b"
)
_FOR_STAFF = re.compile(
    r"i want( (to|you|me|us|be|get|have|talk|speak|chat|deal|wait|contact|call|bother|involve|it|this|"
    r"(transfer|connect|pass|hand|escalat|forward|send|sent|put)\w*|over|on|through|with|for|"
    rf"an?|the|any|your|another|real|live|actual|support|z|ze|\w*rozmaw\w+))* ({_STAFF}|call ?back|call me)\b"
)
_DENIED = re.compile(
    r"\b(havent|hasnt|hadnt|didnt|wasnt|never|nobody|no one|not|no|isnt|dont|wont|nie|nikt)( \w+){0,2} $"
)
_DENIED_PAST = re.compile(r"\b(havent|didnt|wasnt|never|have not|did not|was not)( \w+){0,2} $")
_BEFORE = r"(before|prior to|until|till|ahead of|beforehand|earlier|przed|zanim)"
_AFTER = r"(after|afterwards?|later|then|next|once|already|po|potem|pozniej)"
_SUPPOSING = r"(if|when|while|suppose|jesli|jezeli|gdy)"

VOCABULARY = frozenset(
    re.findall(r"[a-z]{4,}", re.sub(r"\\[bw]", " ", _SIGNALS["wants_person"] + _BEFORE + _AFTER))
)
"""The words here that are worth mending a typo to."""

_NUMBERS = {
    word: number
    for words in ("zero one two three four five six seven eight nine ten", "zero jeden dwa trzy cztery piec")
    for number, word in enumerate(words.split())
}
_UNITS = {
    "min": "1m",
    "hou": "1h",
    "god": "1h",
    "day": "1d",
    "dni": "1d",
    "dzi": "1d",
    "wee": "7d",
    "tyd": "7d",
}
_UNITS |= {"tyg": "7d", "mon": "30d", "mie": "30d"}
_WAIT = re.compile(
    r"\b(?:in|wait|wait for|next|za)(?: another)?(?: (\d{1,4}|an?|\w+))??(?: more)? "
    r"(min|hou|god|day|dni|dzi|wee|tyd|tyg|mon|mie)(?:utes?|uty?|rs?|zin[ey]?|s|en|ks?|zien"
    r"|odni|odnie|ths?|siac|siace)?\b"
)


def signals(text: str) -> tuple[str, ...]:
    """ "I don't want to leave a bad review" is no threat."""
    wanted = negation.without(text, [each for each in negation.negations(text) if _is_disclaimer(each)])
    found = [
        name
        for name, pattern in _SIGNALS.items()
        if re.search(pattern, wanted if name.endswith("threat") else text)
    ]
    return tuple(name for name in found if name != "wants_person" or not asks_if_bot(text))


def _is_disclaimer(denial: negation.Negation) -> bool:
    return not denial.is_bare and len(denial.wish.split()) <= 8


def wishes_for_staff(wish: str, *, is_bare: bool) -> bool:
    """Whether an agent is all that is wished for. With `is_bare`, the wish stood after a mere "no"."""
    if is_bare:
        return bool(
            re.fullmatch(
                rf"i want (an? )?(real |live |human )?{_STAFF}( needed| necessary| thanks| please)?", wish
            )
        )
    return bool(_FOR_STAFF.match(wish))


def asks_if_bot(text: str) -> bool:
    return bool(_ABOUT_THE_BOT.search(text)) and not re.search(
        r"\b(want|need|connect|give|get|transfer)\b(?! to know)", text
    )


def yes_or_no(text: str) -> Remark | None:
    if re.match(r"no (?!not )\w+( \w+)? yet\b", text):
        # "No receipt yet" tells of something else.
        return None
    if re.match(r"(no|nope|nah|not really|nie)\b", text):
        return "no"
    return "yes" if re.match(r"(yes|yeah|yep|yup|sure|ok|okay|alright|correct|tak)\b", text) else None


def is_figure_of_speech(text: str, start: int, end: int, *, is_asked: bool) -> bool:
    """Whether the word there counts nothing, as in "I only want to ..." and "all I need is ..."."""
    word, lead, tail = text[start:end], text[:start], text[end:]
    if word in ("only", "just"):
        is_of_a_thing = re.match(
            r" (the|my|our|his|her|this|that|for|on|me|us|him|one|two|some|part|\d+)\b", tail
        )
        return not (is_of_a_thing or (is_asked and not re.match(r" (want|need|wish|ask|like|to)", tail)))
    return word == "all" and bool(
        re.match(r" (i|we|im|right|good)\b", tail)
        or re.search(r"\b(at|first of|after|thats|that is|hi|hello) $", lead)
    )


def is_denied(text: str, start: int) -> bool:
    return bool(_DENIED.search(text[:start]))


def denies_the_past(text: str, start: int) -> bool:
    return bool(_DENIED_PAST.search(text[:start])) and not re.search(r"\byet\b", text)


def side_of(text: str, start: int, end: int) -> Literal["before", "after"] | None:
    """On which side of the event at that place they would ask. None if it is only named in passing."""
    lead, tail = text[:start], text[end:]
    if is_denied(text, start) or re.search(rf"\b{_BEFORE}( \w+){{0,3}} $", lead):
        return "before"
    if re.search(rf"\b{_AFTER}( \w+){{0,3}} $", lead):
        return "after"
    if following := re.search(rf"\b(?:({_BEFORE})|{_AFTER})\b", tail):
        return "before" if following[1] else "after"
    supposed = re.search(rf"\b{_SUPPOSING}( \w+){{0,5}} $|\b(i|we|ive|i have|can i)( just)? $", lead)
    return "after" if supposed else None


def with_signs(text: str) -> str:
    """With a word for each number's minus sign, since folding drops signs."""
    return re.sub(r"(?<!\S)[-−](?=\d)", "minus ", text)


def number(word: str) -> int | None:
    return int(word) if word.isdecimal() and len(word) < 10 else _NUMBERS.get(word)


def wait(text: str) -> str | None:
    if match := _WAIT.search(text):
        count = 1 if match[1] in (None, "a", "an") else number(match[1])
        unit = _UNITS[match[2]]
        return f"+{count * int(unit[:-1])}{unit[-1]}" if count else None
    return "+1d" if re.search(r"\b(tomorrow|jutro)\b", text) else None
