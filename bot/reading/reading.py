"""What a reader returns: commands, and what its model would promise."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import UnionType
from typing import Any, TypeVar, overload

from bot.reading.commands import Answer, Person, ReadCommand, Remark, Signal, SmallTalk, Start
from guard.plan import Mention, Promise
from policy import Book, InputError
from policy.evaluate.choices import Answer as Answered
from policy.evaluate.choices import keys_in, pairs_in
from policy.language.types import Unknown, as_json, outward, read_value

T = TypeVar("T")

WANTS_PERSON = "wants_person"
"""The signal, as a book's `escalate` rules name it."""


@dataclass(frozen=True, slots=True)
class Reading:
    commands: tuple[ReadCommand, ...] = ()
    promises: tuple[Promise, ...] = ()
    unsure: bool = False
    """It may be one of the book's requests, but the reader cannot tell which."""
    language: str | None = None
    """One of the book's, if the message shows which."""
    dropped: tuple[str, ...] = ()
    """Why each command that was left out was. These are our words, never the model's."""


@dataclass(frozen=True, slots=True)
class ModelCall:
    model: str
    seconds: float
    tokens: int = 0
    error: str | None = None
    made: bool = True
    """False if a limit kept it from being made."""


@overload
def of_kind(kind: type[T], commands: Iterable[object]) -> list[T]: ...
@overload
def of_kind(kind: UnionType, commands: Iterable[T]) -> list[T]: ...
def of_kind(kind: type[T] | UnionType, commands: Iterable[object]) -> list[Any]:
    return [each for each in commands if isinstance(each, kind)]


def commands_for(
    requests: Iterable[str] = (),
    events: tuple[Mention, ...] = (),
    wait: str | None = None,
    say: Mapping[str, bool | str] | None = None,
    signals: Iterable[str] = (),
    remark: Remark | None = None,
) -> tuple[ReadCommand, ...]:
    """For a message whose plan and answers belong to all of its requests alike."""
    asked: list[str | None] = [*requests] or [None] * bool(events or wait)
    return (
        *(Start(each, (), events, wait) for each in asked),
        *(Answer(name, value) for name, value in (say or {}).items()),
        *(Person() if each == WANTS_PERSON else Signal(each) for each in signals),
        *([SmallTalk(remark)] if remark else []),
    )


def signals_in(commands: Iterable[object]) -> tuple[str, ...]:
    found = (each for each in commands if isinstance(each, Person | Signal))
    return tuple(dict.fromkeys(each.name if isinstance(each, Signal) else WANTS_PERSON for each in found))


def usable_answers(book: Book, say: Mapping[str, object]) -> dict[str, Answered]:
    """Those that are of a claim's or choice's type, spelled as the book spells them."""
    usable: dict[str, Answered] = {}
    for name, question in book.questions.items():
        with suppress(InputError):
            if not question.rows:
                value = read_value(question.type, say.get(name), name, book.conventions)
                if not isinstance(value, Unknown):
                    usable[name] = as_json(outward(question.type, value, book.conventions))
            elif keys := keys_in(question, say.get(name)):
                usable[name] = keys
                if question.type.quantity and (counts := say.get(question.count_name)):
                    usable[question.count_name] = pairs_in(name, counts)
    return usable


def plain_answer(book: Book, name: str, given: object) -> Answer | None:
    """To a claim, or to a choice that is neither a row nor a text."""
    question = book.questions.get(name)
    is_plain = question and not question.rows and not question.is_text
    value = usable_answers(book, {name: given}).get(name) if is_plain else None
    return Answer(name, value) if isinstance(value, bool | str) else None
