"""Reading by a chat model. What it returns is reduced to the book's names and handles, or dropped (G3)."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Literal, TypeVar

from pydantic import BaseModel, JsonValue, ValidationError

from adapters.models.answer_text import answer_in
from adapters.models.chat import Chat, Declared, MomentNumber, asked
from adapters.models.schema import fenced, instructions, reading_schema
from bot.conversation import ITEM
from bot.reading import commands as c
from bot.reading.context import Context
from bot.reading.logged import NAMES
from bot.reading.reading import WANTS_PERSON, ModelCall, Reading, of_kind, plain_answer
from guard.plan import Mention, Promise
from policy import Book
from policy.book import Question
from policy.evaluate.timeline import MAX_STEPS
from policy.language.parser import ALL_SIGNALS
from policy.load.provisions import OTHER

T = TypeVar("T")

MAX_COMMANDS = 40
_WAIT = re.compile(r"\+?(\d{1,9}) ?([smhd])[a-z]*", re.ASCII)


class _Event(BaseModel):
    event: str
    asks: Literal["before", "after"]


class _Command(BaseModel):
    do: str
    request: str | None = None
    records: list[str] | None = None
    events: list[_Event] | None = None
    wait: str | None = None
    task: str | None = None
    name: str | None = None
    value: JsonValue = None
    record: str | None = None
    commitment: str | None = None
    remark: str | None = None


class _Promise(Declared):
    moment: MomentNumber = 0


class _Answer(BaseModel):
    commands: list[JsonValue]
    language: str | None = None
    promises: list[_Promise] | None = None


class _Dropped(Exception):
    """The message is logged, so it quotes nothing of the model's."""


class RemoteReader:
    def __init__(self, book: Book, chat: Chat, *, has_articles: bool = False) -> None:
        self._book = book
        self._chat = chat
        self._schema = reading_schema(book, has_articles)
        self._system = instructions(book, has_articles)

    async def read(self, text: str, context: Context, calls: list[ModelCall]) -> Reading | None:
        message = fenced(text, context.shown(self._book))
        answer = await asked(self._chat, self._system, message, self._schema, _Answer, calls)
        return _reading(self._book, context, answer) if answer else None


def is_reading(text: str) -> bool:
    try:
        _Answer.model_validate_json(answer_in(text))
    except ValidationError:
        return False
    return True


def _reading(book: Book, context: Context, answer: _Answer) -> Reading:
    commands, dropped = [], []
    for each in answer.commands[:MAX_COMMANDS]:
        try:
            commands.append(_command(book, context, _Command.model_validate(each)))
        except ValidationError:
            dropped.append("a malformed command")
        except _Dropped as reason:
            dropped.append(str(reason))
    promises = (
        Promise(each.act if each.act in book.acts else OTHER, each.moment) for each in answer.promises or ()
    )
    return Reading(
        _once(_on_their_rows(each, commands) for each in _with_their_starts(commands)),
        _once(promises)[:MAX_STEPS],
        language=answer.language if answer.language in book.languages else None,
        dropped=_once(dropped),
    )


def _command(book: Book, context: Context, given: _Command) -> c.ReadCommand:
    def known(found: T | None, what: str) -> T:
        if found is None:
            raise _Dropped(f"{given.do}: an unknown {what}")
        return found

    if given.do not in NAMES:
        raise _Dropped("an unknown command")
    task = known(context.task(given.task, book), "task") if given.task else c.Which()
    match given.do:
        case "start":
            return _start(book, context, given)
        case "answer" if given.name == ITEM:
            reference, key = known(context.row(str(given.value)), "row")
            return c.Answer(ITEM, key, c.Which(task.request, reference))
        case "answer":
            question = known(book.questions.get(given.name or ""), "claim or choice")
            if question.rows or question.is_text:
                value = known(given.value if isinstance(given.value, str) else None, "value")
                return _row_or_text(context, question, value.strip(), task)
            return replace(known(plain_answer(book, question.name, given.value), "value"), task=task)
        case "use":
            return c.Use((known(context.record(given.record), "record"),) if given.record else (), task)
        case "drop":
            return c.Drop(task)
        case "withdraw":
            return c.Withdraw(
                (known(context.commitment(given.commitment), "commitment"),) if given.commitment else ()
            )
        case "small_talk":
            return c.SmallTalk(
                known(next((each for each in c.REMARKS if each == given.remark), None), "remark")
            )
        case "article":
            return c.Article(known(given.name if given.name in context.passages else None, "article"))
        case "signal" if given.name != WANTS_PERSON:
            return c.Signal(known(given.name if given.name in ALL_SIGNALS else None, "signal"))
    bare: dict[str, c.ReadCommand] = {
        "hold": c.Hold(), "repeat": c.Repeat(), "why": c.Why(), "status": c.AskedStatus(),
        "look_up": c.LookUp(),
    }  # fmt: skip
    return bare.get(given.do, c.Person())


def _row_or_text(context: Context, question: Question, value: str, task: c.Which) -> c.Answer:
    """A handle, or else a quotation, which code has yet to find in the message."""
    name, which, asked = question.name, replace(task, item=None), context.agenda.question
    option = context.option(value) if context.asking == name else None
    if question.is_text:
        text = str(option.value) if option else context.fact(value)
        return c.Answer(name, text or value, which, form="text" if text else "quotation")
    assert question.rows
    if option and asked:
        top = context.agenda.tasks[0]
        return c.Answer(name, option.value, c.Which(top.request, top.reference), asked.row)
    if row := context.row_of(value, question.rows.list):
        return c.Answer(name, row[1], c.Which(task.request, row[0] or task.reference), task.item)
    return c.Answer(name, value, which, task.item, "quotation")


def _with_their_starts(commands: list[c.ReadCommand]) -> Iterable[c.ReadCommand]:
    """Where starts and answers take turns, an answer that names no record is for the start before it."""
    kinds = [type(each) for each in commands if isinstance(each, c.Start | c.Answer)]
    take_turns, start = (c.Answer, c.Start) in pairwise(kinds) and kinds[0] is c.Start, c.Start(None)
    for each in commands:
        start = each if isinstance(each, c.Start) else start
        is_loose = isinstance(each, c.Answer) and each.task in (c.Which(), c.Which(start.request))
        if isinstance(each, c.Answer) and take_turns and is_loose and len(start.records) == 1:
            each = replace(each, task=c.Which(start.request, start.records[0]))
        yield each


def _on_their_rows(command: c.ReadCommand, commands: list[c.ReadCommand]) -> c.ReadCommand:
    """A start that names no record is about those whose rows are picked for it."""
    if not isinstance(command, c.Start) or command.records:
        return command
    tasks = (each.task for each in of_kind(c.Answer, commands) if each.name != ITEM)
    return replace(
        command,
        records=_once(filter(None, (each.reference for each in tasks if each.request == command.request))),
    )


def _start(book: Book, context: Context, given: _Command) -> c.Start:
    """A request or event that the book lacks becomes `other`: it is not dropped, nor guessed at (G1)."""
    events = [
        Mention(each.event if each.event in book.events else OTHER, each.asks) for each in given.events or ()
    ]
    wait = _WAIT.fullmatch((given.wait or "").strip())
    if given.wait and not wait:
        events.append(Mention(OTHER, "after"))
    return c.Start(
        given.request if given.request is None or given.request in book.requests else OTHER,
        _once(filter(None, map(context.record, given.records or ()))),
        _once(events)[: MAX_STEPS + 1],
        f"+{int(wait[1])}{wait[2]}" if wait and int(wait[1]) else None,
    )


def _once(found: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(found))
