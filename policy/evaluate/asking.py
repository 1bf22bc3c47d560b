"""What an act still lacks before it can be carried out, and which answers to that are worth offering."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from policy.book import Question
from policy.evaluate.choices import PARTLY, Row, candidates, items_of
from policy.evaluate.timeline import Moment
from policy.language.types import KEY, TAKEN, Unknown


class Open(NamedTuple):
    """The next thing to ask."""

    question: Question
    item: Row | None = None
    """The row that it is asked for, if the choice has `each`, or whose quantity is asked for."""
    rows: tuple[Row, ...] = ()
    missing: frozenset[str] = frozenset()
    """The facts or lookups without which it cannot be asked."""
    is_count: bool = False


def taken_by(moment: Moment, act: str) -> list[str]:
    """The answers that it `takes`. One whose condition cannot be told yet is among them."""
    takes = moment.book.acts[act].takes
    return [name for name, when in takes.items() if when is None or when.run(moment.state) is not False]


def lacking(moment: Moment, act: str) -> str | None:
    """The first answer that the act takes, or sets a fact to, and that has not been given."""
    names = (*taken_by(moment, act), *moment.book.acts[act].sets_from)
    return next((name for name in names if isinstance(moment.state[name], Unknown)), None)


def facts_lacking(moment: Moment, act: str | None, name: str) -> frozenset[str]:
    """Those without which it cannot be told whether the act takes this answer, where no answer would help."""
    book = moment.book
    when = book.acts[act].takes.get(name) if act and moment.standing(act).is_owed else None
    truth = when.run(moment.state) if when else True
    missing = truth if isinstance(truth, Unknown) else frozenset()
    return missing if all(each.partition(".")[0] in book.facts for each in missing) else frozenset()


def open_question(moment: Moment, name: str) -> Open:
    """That choice, or an earlier one on which its rows depend."""
    question, state = moment.book.questions[name], moment.state
    if not question.rows:
        return Open(question)
    item, rows = None, items_of(question, state) if question.rows.each else candidates(question, state)
    if question.rows.each and not isinstance(rows, Unknown):
        chosen = state[PARTLY].get(name, {})
        item = next((each for each in rows if each[KEY] not in chosen), rows[0])
        rows = candidates(question, state, item)
    if not isinstance(rows, Unknown):
        return Open(question, item, rows)
    earlier = next((each for each in moment.book.questions if each in rows and each != name), None)
    return open_question(moment, earlier) if earlier else Open(question, item, missing=frozenset(rows))


def open_count(moment: Moment, names: Sequence[str]) -> Open | None:
    """A row that was picked has several pieces, and the customer has not said how many are meant."""
    for question in (moment.book.questions[name] for name in names):
        picked, field = moment.state[question.name], question.type.quantity
        if field and not isinstance(picked, Unknown):
            for row in picked if isinstance(picked, tuple) else [picked]:
                if TAKEN not in row and not isinstance(row[field], Unknown) and row[field] > 1:
                    return Open(question, row, is_count=True)
    return None


def is_owed_in_part(moment: Moment, act: str, name: str) -> bool:
    """Whether it might be, with one piece of each picked row whose number has not been given."""
    if (open_ := open_count(moment, [name])) is None:
        return False
    picked, field = moment.state[name], open_.question.type.quantity
    rows = tuple(
        row if TAKEN in row else row | {field: 1} for row in (picked if type(picked) is tuple else [picked])
    )
    fewest = Moment(moment.book, moment.state | {name: rows if type(picked) is tuple else rows[0]})
    return fewest.standing(act).verdict != "refused"


def worth_offering(moment: Moment, act: str | None, asked: Open) -> list[Any]:
    """Its rows or options, less those that could only lead to a refusal."""
    question, state = asked.question, moment.state
    name, options = question.name, [*(asked.rows if question.rows else question.type.domain)]
    if act is None or name not in moment.book.subjects[act].reads:
        return options
    # What they have said ahead of its turn can still be changed, so it rules nothing out.
    takes = [*moment.book.acts[act].takes]
    later = takes[takes.index(name) + 1 :] if name in takes else []
    state = state | {each: Unknown([each]) for each in later if moment.book.questions[each].rows}

    def may_be_owed(answer: object) -> bool:
        tried = Moment(moment.book, state | {name: answer})
        return tried.standing(act).verdict != "refused" or is_owed_in_part(tried, act, name)

    if asked.item:
        chosen, items = state[PARTLY].get(name, {}), items_of(question, state)
        is_last = len(chosen) + 1 == len(items)
        return [each for each in options if not is_last or may_be_owed(chosen | {asked.item[KEY]: each})]
    if not (question.rows and question.rows.many):
        return [*filter(may_be_owed, options)]
    # One that is refused alone may be owed beside others.
    alone = [each for each in options if may_be_owed((each,))]
    if not alone:
        return options if options and may_be_owed(tuple(options)) else []
    keys = {each[KEY] for each in alone}
    return [each for each in options if each[KEY] in keys or may_be_owed((*alone, each))]
