"""The customer's answers in words: rows by their labels, and typed text in quotes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from guard.wording.voice import Voice
from policy.book import Question
from policy.evaluate.timeline import Moment
from policy.language.text import Erased, FreeText
from policy.language.types import KEY, LABEL, TAKEN, Type, Value, outward

MAX_NAMES = 8


def short_name(label: str) -> str:
    """ "Desk lamp", of "Desk lamp (white, USB)"."""
    return label.partition(" (")[0] or label


def brief_names(rows: Sequence[Mapping[str, Any]], voice: Voice) -> str:
    names = ", ".join(short_name(each[LABEL]) for each in rows[:MAX_NAMES])
    return (
        f"{names} {voice('more_rows', count=voice.show(len(rows) - MAX_NAMES))}"
        if rows[MAX_NAMES:]
        else names
    )


def row_name(row: Mapping[str, Any], type_: Type, voice: Voice) -> str:
    name = voice.name(row[LABEL])
    return voice("pieces", count=voice.show(row[type_.quantity or ""]), item=name) if TAKEN in row else name


def answer_to(question: Question, moment: Moment, voice: Voice) -> Value:
    """It must have been given."""
    given, type_ = moment.state[question.name], question.type
    if question.is_text:
        return FreeText(voice("erased") if isinstance(given, Erased) else voice("quoted", text=given))
    if not question.rows:
        value: Value = outward(type_, given, moment.book.conventions)
        return value
    rows = given.values() if question.rows.each else given if question.rows.many else [given]
    # Two rows may have one label, and both are meant.
    return FreeText(voice.every(row_name(each, type_, voice) for each in rows))


def clauses(names: Iterable[str], moment: Moment, voice: Voice, *, by_row: bool = False) -> list[str]:
    """One for each answer, and for a choice with `each` one for each row. `by_row` splits `many` too."""
    found = []
    for question in (moment.book.questions[name] for name in names):
        if question.rows and (each := question.rows.each):
            chosen, type_ = moment.state[question.name], moment.book.questions[each].type
            found += [
                voice.clause(question, FreeText(chosen[item[KEY]][LABEL]), row_name(item, type_, voice))
                for item in moment.state[each]
            ]
        elif question.rows and question.rows.many and by_row:
            rows = moment.state[question.name]
            found += [voice.clause(question, FreeText(row_name(each, question.type, voice))) for each in rows]
        else:
            found.append(voice.clause(question, answer_to(question, moment, voice)))
    return found


def answers(names: Iterable[str], moment: Moment, voice: Voice) -> str:
    """As a clause that can follow "provided that"."""
    return voice.list(clauses(names, moment, voice))
