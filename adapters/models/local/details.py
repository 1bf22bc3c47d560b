"""The events, claims and choices that a message names."""

import re
from collections.abc import Iterable

from adapters.models.local import cues, grammar
from adapters.models.local.lexicon import Lexicon
from guard.folding import words_of
from guard.plan import Mention
from policy import Book
from policy.book import Question

_DID_NOT = re.compile(r"\b(did not|didnt) \w+ (it|them|this|that) (by|in|for) $")
"""As in "I did not order it by mistake"."""


def _mentions(lexicon: Lexicon, text: str) -> tuple[Mention, ...]:
    found = [
        (match.start(), Mention(name, side))
        for name, pattern in lexicon.events.items()
        if (match := pattern.search(text)) and (side := cues.side_of(text, *match.span()))
    ]
    return tuple(mention for _, mention in sorted(found, key=lambda each: each[0]))


def untangled(
    lexicon: Lexicon, text: str, requests: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[Mention, ...]]:
    """The same words can name a request and an event. Alone they ask; beside another request they plan."""
    events = _mentions(lexicon, text)
    for mention in events:
        rest = lexicon.events[mention.event].sub("", text)
        patterns = {name: lexicon.requests[name] for name in requests if name in lexicon.requests}
        inside = {
            name for name, pattern in patterns.items() if pattern.search(text) and not pattern.search(rest)
        }
        if inside and inside == set(patterns):
            events = tuple(each for each in events if each != mention)
        else:
            requests = tuple(name for name in requests if name not in inside)
    return requests, events


def denies_an_event(lexicon: Lexicon, text: str) -> bool:
    matches = (pattern.search(text) for pattern in lexicon.events.values())
    return any(match and cues.denies_the_past(text, match.start()) for match in matches)


def answers(
    book: Book, lexicon: Lexicon, text: str, requests: Iterable[str], asking: str | None
) -> dict[str, bool | str]:
    """Only to questions that bear on `requests`, or to any if there are none."""
    asked = [book.requests[name] for name in requests if name in book.requests]
    subjects = [book.subjects[act] for request in asked for act in request.acts] + [
        each.tells for each in asked
    ]
    found = {}
    for name, question in book.questions.items():
        bears = not asked or any(subject and name in subject.uses for subject in subjects)
        if bears and (answer := _answer(question, lexicon, text, is_asked=name == asking)) is not None:
            found[name] = answer
    return found


def _answer(question: Question, lexicon: Lexicon, text: str, *, is_asked: bool) -> bool | str | None:
    if question.type.kind == "int":
        return _count(question, text, is_asked=is_asked)
    if question.type.kind == "bool" and is_asked and (remark := cues.yes_or_no(text)):
        return remark == "yes"
    hits = [
        (answer, match)
        for answer, pattern in lexicon.answers[question.name].items()
        for match in pattern.finditer(text)
    ]
    # "basic economy" is not also "economy", and "from economy" is not what they want.
    hits = [
        (answer, match)
        for answer, match in hits
        if not any(
            other is not match
            and other.start() <= match.start()
            and match.end() <= other.end()
            and other.span() != match.span()
            for _, other in hits
        )
        and not text[: match.start()].endswith("from ")
        and not cues.is_figure_of_speech(text, *match.span(), is_asked=is_asked)
    ]
    meant = set[bool | str]()
    for answer, match in hits:
        if isinstance(answer, str) and _DID_NOT.search(text[: match.start()]):
            continue
        if not cues.is_denied(text, match.start()):
            meant.add(answer)
        # To lack "the purchase receipt" is not to deny the purchase.
        elif isinstance(answer, bool) and not grammar.modified_noun(text, *match.span()):
            meant.add(not answer)
    return meant.pop() if len(meant) == 1 else None


def _count(question: Question, text: str, *, is_asked: bool) -> str | None:
    """A number that answers the question, or stands before one of its words. "Two more" is no total."""
    if re.search(r"\b(add|more|extra|another|additional|fewer|less|remove)\b", text) and "total" not in text:
        return None
    nouns = {word.rstrip("s") for ask in question.ask.values() for word in words_of(ask) if len(word) > 3}
    words = text.split()
    counts = {
        -count if words[position - 1 : position] in (["minus"], ["negative"]) else count
        for position, word in enumerate(words)
        if (count := cues.number(word)) is not None
        and (is_asked or nouns.intersection(each.rstrip("s") for each in words[position + 1 : position + 3]))
    }
    return str(counts.pop()) if len(counts) == 1 else None
