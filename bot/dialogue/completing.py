"""Settles what needs no question: takes a lone option, and drops what cannot be had."""

from dataclasses import replace
from typing import Any

from bot.commitments.drawing import draws_of, overdraws
from bot.conversation import Task
from bot.dialogue.deciding import moment_of
from bot.dialogue.patterns.choose import (
    is_of_a_job,
    with_answers,
)
from bot.dialogue.work import Work
from policy import Decision
from policy.book import Question as Choice
from policy.evaluate.asking import (
    Open,
    is_owed_in_part,
    open_count,
    open_question,
    taken_by,
    worth_offering,
)
from policy.evaluate.choices import PARTLY
from policy.evaluate.norms import OUT_OF_RANGE
from policy.evaluate.timeline import Moment
from policy.language.types import KEY


def _without(work: Work, task: Task, name: str, now: Moment) -> Task:
    """Of a choice with `each`, the answers that fit are kept."""
    say = {other: each for other, each in task.say.items() if other != name}
    kept = {key: row[KEY] for key, row in now.state.get(PARTLY, {}).get(name, {}).items()}
    return with_answers(work, replace(task, say=say), {name: kept} if kept else {})


def settled(work: Work, task: Task, decision: Decision, name: str | None) -> Task | None:
    """The task with one answer more or less, if that needs no question. `name` is what it lacks."""
    book, now = work.scene.book, decision.moments[0]
    for asked in (book.questions[each] for each in now.state[OUT_OF_RANGE]):
        if asked.rows or asked.is_text:
            return _turned_down(work, task, asked, now)
    if needless := _needless(now, decision.request.act, task):
        return replace(task, say={other: each for other, each in task.say.items() if other != needless})
    if decision.standing_now.verdict == "refused" and not count_lacking(decision):
        return _with_another_way(work, task, decision)
    if (act := decision.request.act) and _overdraws(work, task, now, act):
        work.say("drawn_already")
        work.turned_down |= (drawn_on := {each for each, _ in book.acts[act].draws})
        return replace(task, say={other: each for other, each in task.say.items() if other not in drawn_on})
    if name is None or not is_of_a_job(book, name) or name not in book.questions:
        return None
    open_ = open_question(now, name)
    options = [] if open_.missing else options_for(work, task, now, act, open_)
    # Whoever has just named another row must pick this one themselves.
    if len(options) != 1 or open_.question.name in (*now.state[OUT_OF_RANGE], *work.turned_down):
        return None
    rows, lone = open_.question.rows, options[0]
    answer = lone if not rows else {open_.item[KEY]: lone[KEY]} if open_.item else lone[KEY]
    return with_answers(work, task, {open_.question.name: [answer] if rows and rows.many else answer})


def _overdraws(work: Work, task: Task, now: Moment, act: str) -> bool:
    """With their commitments, and with the offers that would be confirmed together with it."""
    if not (draws := draws_of(now, act)):
        return False
    offers = (each for other in work.tasks for each in other.offers)
    return overdraws(draws, [*work.scene.drawn(), *(draw for each in offers for draw in each.draws)])


def options_for(work: Work, task: Task, now: Moment, act: str | None, open_: Open) -> list[Any]:
    options, name = worth_offering(now, act, open_), open_.question.name
    if act is None or all(each != name for each, _ in now.book.acts[act].draws):
        return options
    return [
        each
        for each in options
        if not _overdraws(work, task, Moment(now.book, now.state | {name: each}), act)
    ]


def _needless(now: Moment, act: str | None, task: Task) -> str | None:
    """An answer that a correction has left with no use, and that must not reach the commitment."""
    if act is None:
        return None
    book, declared = now.book, now.book.acts[act]
    used = {*book.subjects[act].reads, *taken_by(now, act), *declared.sets_from}
    used.update(name for when in declared.takes.values() if when for name in when.expression.names())
    # A choice rests only on earlier ones.
    for name, question in reversed([*book.questions.items()]):
        used.update(question.rows.reads if name in used and question.rows else ())
    return next((name for name in declared.takes if name in task.say and name not in used), None)


def _turned_down(work: Work, task: Task, asked: Choice, now: Moment) -> Task:
    voice, given = work.scene.voice, str(task.say.get(asked.name))
    if asked.rows and asked.count_name in task.say:
        uncounted = replace(
            task, say={name: each for name, each in task.say.items() if name != asked.count_name}
        )
        if (plain := moment_of(uncounted, work.scene)) and asked.name not in plain.state[OUT_OF_RANGE]:
            work.say("wrong_count")
            return uncounted
    if asked.rows:
        work.say("not_an_option")
        work.turned_down.add(asked.name)
    elif asked.most is not None and len(given) > asked.most:
        work.say("text_too_long", limit=voice.show(asked.most))
    else:
        work.say("text_misfit")
    return _without(work, task, asked.name, now)


def _with_another_way(work: Work, task: Task, decision: Decision) -> Task | None:
    """They have named a row that the book refuses. They hear the rule, and the question is open again."""
    book, act, now = work.scene.book, decision.request.act, decision.moments[0]
    for name in reversed(taken_by(now, act)) if act and not decision.plan else ():
        if not book.questions[name].rows or name not in task.say:
            continue
        rest = replace(task, say={other: each for other, each in task.say.items() if other != name})
        given = task.say[name]
        # Of an answer for each row, the latest goes first, and the others stay if they can.
        kept = [{name: dict([*given.items()][:-1])}] if isinstance(given, dict) else []
        for less in (with_answers(work, rest, each) for each in (*kept, {})):
            before = moment_of(less, work.scene)
            if before and worth_offering(before, act, open_question(before, name)):
                work.decisions.append(decision)
                work.turned_down.add(name)
                work.narrowed.pop(name, None)
                work.quote_refusal(now, act or "", opening="not_that_way")
                return less
    return None


def count_lacking(decision: Decision) -> str | None:
    now, act = decision.moments[0], decision.request.act
    open_ = open_count(now, [name for name in now.book.questions if name in decision.request.uses])
    if not (act and open_) or decision.plan:
        return None
    verdict = now.standing(act).verdict
    is_open = is_owed_in_part(now, act, open_.question.name) if verdict == "refused" else verdict != "agent"
    return open_.question.count_name if is_open and verdict != "not_covered" else None
