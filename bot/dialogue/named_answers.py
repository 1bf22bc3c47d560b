"""The rows and counts that a message gives before they are asked for."""

from typing import Any

from bot.conversation import Task
from bot.dialogue.deciding import moment_of
from bot.dialogue.patterns.choose import (
    fitting_rows,
    named_rows,
    with_answers,
    with_rows,
)
from bot.dialogue.work import Work
from bot.reading.describing import by_key, by_name, codes_in, count_of, has_code, in_place_of
from policy.book import Question as Choice
from policy.book import Request
from policy.evaluate.choices import PARTLY, candidates
from policy.evaluate.timeline import Moment
from policy.language.types import KEY, LABEL, TAKEN, Unknown


def with_what_is_named(work: Work, task: Task, request: Request) -> Task:
    """ "Return the lamp, to my gift card" answers two questions before they are asked."""
    text = work.scene.text
    for name, question in work.scene.book.questions.items() if text else ():
        if (
            not question.rows
            or name not in request.uses
            or (name in work.narrowed and not question.rows.each)
        ):
            continue
        now = moment_of(task, work.scene)
        if now is None or (request.act and now.standing(request.act).verdict == "refused"):
            return task
        if not isinstance(now.state[name], Unknown):
            found = _counts(question, now, text)
        elif question.rows.each:
            found = _keys_for_each(question, now, text)
        elif name in task.say or isinstance(rows := candidates(question, now.state), Unknown):
            continue
        else:
            found = with_rows(question, rows, named_rows(work, request, question, now, text)[0], text)
        task = with_answers(work, task, found) if found else task
        if codes_in(text) and (now := moment_of(task, work.scene)):
            task = with_answers(work, task, _by_code(work, question, now, request))
    return task


def _by_code(work: Work, question: Choice, now: Moment, request: Request) -> dict[str, Any]:
    """A row joins those that are picked if the message has a number that it holds, or its replacement's."""
    codes = codes_in(work.scene.text) - {each.lstrip("#").lower() for each in work.scene.fetched.records}
    if not (codes and question.rows and question.rows.many):
        return {}
    rows, picked = candidates(question, now.state), now.state[question.name]
    if isinstance(rows, Unknown):
        return {}
    asked = (each for name, each in now.book.questions.items() if name in request.uses)
    following = [each for each in asked if each.rows and each.rows.each == question.name]

    def leads_to(row: dict[str, Any], code: str) -> bool:
        lists = (candidates(each, now.state, row) for each in following)
        return any(by_key(each, code) for each in lists if not isinstance(each, Unknown))

    keys = [] if isinstance(picked, Unknown) else [each[KEY] for each in picked]
    before = len(keys)
    for code in sorted(codes):
        having = [row[KEY] for row in rows if has_code(row, [code])]
        having = having or [row[KEY] for row in rows if leads_to(row, code)]
        keys += having if len(having) == 1 and having[0] not in keys else []
    return {question.name: keys} if keys[before:] else {}


def _counts(question: Choice, now: Moment, text: str) -> dict[str, Any]:
    picked = now.state[question.name] if question.type.quantity else ()
    rows = (each for each in (picked if isinstance(picked, tuple) else [picked]) if TAKEN not in each)
    counts = {each[KEY]: count for each in rows if (count := count_of(each[LABEL], text))}
    return {question.count_name: counts} if counts else {}


def _keys_for_each(question: Choice, now: Moment, text: str) -> dict[str, Any]:
    """A row that is given by its key, or singled out ("the lamp for the brass one"), needs no menu."""
    assert question.rows
    items, chosen = now.state[question.rows.each or ""], now.state[PARTLY].get(question.name, {})
    found = {}
    for item in () if isinstance(items, Unknown) else (each for each in items if each[KEY] not in chosen):
        rows = candidates(question, now.state, item)
        if not isinstance(rows, Unknown) and len(keyed := by_key(rows, text)) == 1:
            found[item[KEY]] = keyed[0][KEY]
        wishes = [
            after for before, after in in_place_of(text) if by_name([item[LABEL]], before, (), ()).wanted
        ]
        if (
            len(wishes) == 1
            and (fits := fitting_rows(question, now.state | {"item": item}, wishes[0])).is_sure
        ):
            found[item[KEY]] = fits.keys[0]
    return {question.name: found} if found else {}
