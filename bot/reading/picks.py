"""Which options of the open question a message picks, by a button or by typing."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from bot.conversation import ITEM, Option, Question
from bot.reading import cues
from bot.reading.commands import (
    Answer,
    Choose,
    Command,
    Confirm,
    Decline,
    OffTopic,
    Person,
    Quote,
    SendCode,
    Start,
    TurnPage,
    Unreadable,
    Use,
)
from bot.reading.naming import named
from bot.reading.plain_talk import YES, is_hedged
from guard.folding import words_of
from policy import Book
from policy.load.provisions import OTHER

PAGES = {"next": TurnPage(1), "back": TurnPage(-1)}
_NUMBER = re.compile(r"[#(\[]?(\d{1,4})[.)\]]?", re.ASCII)
_NONE = re.compile(r"(no )?(none|neither)( of (them|these|those))?( thanks| thank you)?|zaden|zadne")
_NAMED = ("record", "item", "row", "article")
_FEW = ("two", "three", "four", "five")
_FIRST = re.compile(rf"\bfirst ({'|'.join(_FEW)})\b", re.IGNORECASE)
_RANGE = re.compile(r"\b(\d{1,2}) ?(?:-|–|to) ?(\d{1,2})\b", re.ASCII)


def button_for(question: Question, place: int | str) -> str:
    return f"{question.token}:{place}"


def pressed(question: Question | None, buttons: str) -> tuple[Command, ...]:
    if question and (token := buttons.partition(":")[0]) in question.drafted:
        question = replace(question, token=token)
    values = [*dict.fromkeys(buttons.split(","))]
    if question:
        options = {button_for(question, place): each for place, each in enumerate(question.options)}
        pages = {button_for(question, name): each for name, each in PAGES.items()}
        if buttons in pages:
            return (pages[buttons],)
        if options.keys() >= {*values}:
            return picked(question, [options[each] for each in values], buttons)
    return (Unreadable("old_button"),)


def typed_option(options: Sequence[Option], text: str) -> Option | None:
    """By its whole label, its number, or an item's key."""
    words = words_of(text) if options and not re.match(r"[-−]\d", text) else []
    for option in options:
        if words and words == words_of(option.label):
            return option
    if number := _NUMBER.fullmatch(text):
        return options[int(number[1]) - 1] if 0 < int(number[1]) <= len(options) else None
    keyed = (each for each in options if each.means in ("item", "row"))
    return next((each for each in keyed if str(each.value).casefold() == text.casefold()), None)


def typed(book: Book, question: Question, text: str) -> tuple[Command, ...]:
    """Empty unless the message is a pick and nothing more."""
    if option := typed_option(question.options, text):
        return plainly(picked(question, [option]), text, option.label)
    has_rows = any(each.means == "row" for each in question.options)
    if (
        question.options[1:]
        and (question.kind != "answer" or has_rows)
        and _NONE.fullmatch(" ".join(words_of(text)))
    ):
        return (OffTopic() if question.kind == "article" else Decline(),)
    pieces = [typed_option(question.options, each.strip()) for each in text.split(",")]
    kinds = ("item", "record", "request", *["row"] * question.several)
    if len(pieces) > 1 and all(each and each.means in kinds for each in pieces):
        return picked(question, [*filter(None, pieces)])
    options = [
        each for each in question.options if each.means in (*kinds, "row", "offer", "choice", "article")
    ]
    # A row that is described may be one that is not offered, which only its whole list can show.
    if not options or question.options[0].value is True or (has_rows and not question.several):
        return ()
    spelled_out = _RANGE.sub(lambda ends: ", ".join(map(str, range(int(ends[1]), int(ends[2]) + 1))), text)
    spelled_out = _FIRST.sub(
        lambda few: ", ".join(map(str, range(1, _FEW.index(few[1].lower()) + 3))), spelled_out
    )
    nouns = [*book.record.called.values(), *book.row_lists]
    found = named([each.label for each in options], spelled_out, nouns=nouns, asked=True)
    if not found or not found.is_bare or (question.kind == "request" and not found.is_by_place):
        return ()
    if has_rows and not found.is_by_place and re.search(r"\d+ [^\W\d]", text.replace(" and ", ", ")):
        # The 2 in "2 chairs and the tent" is no place in the menu.
        return ()
    if question.kind == "confirm":
        if found.is_by_place and found.among is None and question.several:
            return plainly(picked(question, [options[each] for each in found.wanted]), text, "-")
        rest = [each for each in range(len(options)) if each not in found.excluded]
        places = (*found.wanted, *(found.among or ())) or rest
        return (Choose(tuple(filter(None, (options[each].offer for each in places)))),)
    if found.among is not None or not found.wanted or (question.kind == "request" and len(found.wanted) > 3):
        return ()
    return picked(question, [options[each] for each in found.wanted])


def in_reply(question: Question | None, *, is_yes: bool) -> tuple[Command, ...]:
    """A yes or a no picks the option that it stands for."""
    for option in question.options if question else ():
        if question and option.value is is_yes:
            return picked(question, [option])
    only = [each for each in question.options if each.means in _NAMED] if question else []
    if question and is_yes and len(only) == 1:
        return picked(question, only)
    if question and question.kind == "article" and not is_yes:
        return (OffTopic(),)
    return (YES,) if is_yes else (Decline(),)


def without_the_acts(book: Book, question: Question, text: str) -> str:
    """ "Yes, cancel it" is "yes" where a cancellation, and nothing else, was offered."""
    acts = {each.terms.act for each in question.offers}
    if len(acts) != 1 or not acts <= book.acts.keys():
        return text
    act = book.acts[acts.pop()]
    names = [*act.says.values(), *(each for words in act.words.values() for each in words)]
    words = {word for each in (*names, *book.record.called.values()) for word in words_of(each)}
    words |= {"the", "my", "with", "me", "want", "like", "would", "id"}
    said = words_of(text)
    is_named = any(cues.mentions(each, text) for each in book.requests.values() if each.act == act.name)
    return (
        " ".join(each for each in said if each not in words - {"it", "do", "no", "not", "dont"})
        if is_named
        else text
    )


def plainly(commands: tuple[Command, ...], text: str, label: str = "") -> tuple[Command, ...]:
    """A hedged yes commits nothing, and is asked for again."""
    return (YES,) if isinstance(commands[0], Confirm) and is_hedged(text, label) else commands


def picked(question: Question, options: Sequence[Option], button: str = "") -> tuple[Command, ...]:
    first = options[0]
    alike = [each for each in options if each.means == first.means]
    offers = tuple(each.offer for each in alike if each.offer)
    button = button or ",".join(button_for(question, question.options.index(each)) for each in alike)
    match first.means:
        case "request":
            return tuple(OffTopic() if each.value == OTHER else Start(str(each.value)) for each in alike)
        case "answer":
            form: Literal["name", "text"] = "text" if question.takes_text else "name"
            return (Answer(question.about[0], first.value, about=question.row, form=form),)
        case "row":
            return tuple(Answer(question.about[0], each.value, about=question.row) for each in alike)
        case "item":
            return tuple(Answer(ITEM, each.value) for each in alike)
        case "record":
            return (Use(tuple(str(each.value) for each in alike)),)
        case "offer" if len(offers) == 1 or question.several:
            return (Confirm(offers, button),)
        case "offer" | "choice":
            return (Choose(offers),)
        case "all" | "withdraw":
            return (Confirm(question.offers, button),)
        case "article":
            return (Quote(str(first.value)),)
        case "person":
            return (Person(),)
        case "code":
            return (SendCode(next(iter(question.about), None)),)
        case "more":
            return (TurnPage(1),)
    return (Decline(),)
