"""Choose: an answer that is a row, a count or a text goes to its task, and replaces the one before it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from bot.commitments.commitment import Answers
from bot.conversation import Task
from bot.dialogue.deciding import moment_of
from bot.dialogue.patterns.clarify import not_understood
from bot.dialogue.work import Work
from bot.reading import cues
from bot.reading.commands import Answer, NotUnderstood
from bot.reading.describing import (
    Fitting,
    by_features,
    by_key,
    by_mention,
    by_name,
    count_of,
    in_place_of,
    is_called,
)
from policy import Book
from policy.book import ACCOUNT, Question, Request
from policy.evaluate.choices import candidates, items_of
from policy.evaluate.timeline import Moment
from policy.language.closures import ROW
from policy.language.types import KEY, LABEL, Unknown


def is_of_a_job(book: Book, name: str) -> bool:
    """Such an answer is for one task, where a claim holds for all that are on its record."""
    question = book.questions.get(name.partition(".")[0])
    is_taken = any(name in act.takes for act in book.acts.values())
    return (
        question is not None and not question.is_claim and bool(question.rows or question.is_text or is_taken)
    )


def choose(work: Work, commands: Sequence[Answer]) -> None:
    for name, which in dict.fromkeys((each.name, each.task) for each in commands):
        given = [each for each in commands if (each.name, each.task) == (name, which)]
        for task in _tasks_for(work, given[0]):
            revised = replace(task, say=_answered(work, task, given), offers=())
            if work.is_misheard:
                continue
            if work.is_open(task) and work.is_new(task):
                work.swap(task, revised)
            else:
                work.remove([task])
                work.push([revised])


def _tasks_for(work: Work, command: Answer) -> list[Task]:
    requests, which = work.scene.book.requests, command.task

    def uses_it(task: Task) -> bool:
        request = requests.get(task.request or "")
        return request is not None and command.name.partition(".")[0] in request.uses

    is_asked = work.question is not None and work.question.about[:1] == (command.name,)
    fitting = [*filter(uses_it, work.matching(which))]
    if started := [each for each in fitting if work.is_new(each)]:
        return started
    if is_asked and work.before.tasks and any(each is work.before.tasks[0] for each in fitting):
        return [work.before.tasks[0]]
    if fitting:
        return fitting
    if not which.reference:
        return [each for each in work.in_hand(uses_it) if which.covers(each)]
    rows = (question := work.scene.book.questions.get(command.name)) and question.rows
    if not (rows and rows.list in work.scene.book.facts):
        # Its task has gone to another record in this very message.
        return [each for each in work.started if uses_it(each) and which.request in (None, each.request)][:1]
    # A row of another record: the request goes where the row is.
    tasks = [each for each in work.in_hand(uses_it) if which.request in (None, each.request)][:1]
    is_moved = is_asked or cues.corrects(work.scene.text)
    work.remove(each for each in tasks if each.reference is None or is_moved)
    reference = work.scene.key(which.reference)
    return [each if each.reference == reference else Task(each.request, reference) for each in tasks]


def _answered(work: Work, task: Task, given: Sequence[Answer]) -> Answers:
    book, say, name = work.scene.book, dict(task.say), given[0].name
    question = book.questions.get(name)
    for each in (each for each in given if each.form == "description"):
        assert question
        say = _described(work, replace(task, say=say), question, each)
    plain = [each for each in given if each.form != "description"]
    if plain and (question is None or (question.rows and question.rows.each)):
        rows = _map(say.get(name))
        say[name] = rows | {each.about: str(each.value) for each in plain if each.about}
    elif plain and question and question.rows and question.rows.many:
        say[name] = [*dict.fromkeys(str(each.value) for each in plain)]
    elif plain:
        say[name] = plain[-1].value
    return pruned(book, say)


def _described(work: Work, task: Task, question: Question, command: Answer) -> dict[str, Any]:
    """What cannot be made out is asked for again, among the rows that it may be."""
    say, name, text, moment = dict(task.say), question.name, str(command.value), moment_of(task, work.scene)
    assert question.rows
    if moment and question.rows.each:
        return say | {name: _for_a_row(work, _map(say.get(name)), question, moment, command)}
    if moment is None or isinstance(rows := candidates(question, moment.state), Unknown):
        return say
    keys, excluded = named_rows(work, work.scene.book.requests[task.request or ""], question, moment, text)
    before = say.pop(name, None)
    if question.rows.many and isinstance(before, list) and (excluded or cues.adds(text)):
        keys = [*dict.fromkeys(each for each in (*before, *keys) if each not in excluded)]
    work.narrowed[name] = ()
    if not (keys or excluded):
        keys = _sure(work, question, fitting_rows(question, moment.state, text), text)
    return say | with_rows(question, rows, keys, text)


def _for_a_row(
    work: Work, chosen: dict[str, str], question: Question, moment: Moment, command: Answer
) -> Any:
    asked = work.question.row if work.question and work.question.about[:1] == (question.name,) else None
    items, about, text = items_of(question, moment.state), command.about or asked, str(command.value)
    meant = [] if isinstance(items, Unknown) else [each for each in items if about in (None, each[KEY])]
    fits = {each[KEY]: fitting_rows(question, moment.state | {"item": each}, text) for each in meant}
    # Until they have seen the options, only a description that singles one out counts.
    fits = {
        key: each for key, each in fits.items() if key in (*chosen, asked) or (each.is_sure and not meant[1:])
    }
    hits = {key: each for key, each in fits.items() if each != Fitting()}
    if not (hits or about) and text == work.scene.text:
        # Code took the message for a description only because it was nothing else.
        not_understood(work, NotUnderstood())
        return chosen
    chosen = {key: each for key, each in chosen.items() if key not in (hits or fits)}
    for key, fitting in (hits or fits).items() if len(hits or fits) == 1 else ():
        chosen |= {key: keys[0]} if (keys := _sure(work, question, fitting, text)) else {}
    return chosen


def fitting_rows(question: Question, state: dict[str, Any], text: str) -> Fitting:
    assert question.rows
    rows, allowed = question.rows.source.run(state), candidates(question, state)
    if isinstance(allowed, Unknown):
        return Fitting()
    return by_features(rows, allowed, question.type.of or question.type, text)


def _sure(work: Work, question: Question, fitting: Fitting, text: str) -> list[str]:
    """The one row that they describe. Otherwise they hear why they are asked again."""
    work.narrowed[question.name] = fitting.keys
    work.turned_down |= set() if fitting.keys else {question.name}
    if fitting.is_unavailable:
        work.say("not_an_option")
    elif text and not fitting.keys:
        work.say("not_found")
    return [*fitting.keys] if fitting.is_sure else []


def named_rows(
    work: Work, request: Request, question: Question, now: Moment, text: str
) -> tuple[list[str], list[str]]:
    """The keys of those that the text surely asks for, and of those that it rules out."""
    book, rows = work.scene.book, candidates(question, now.state)
    assert question.rows
    assert not isinstance(rows, Unknown)
    rivals = [each for each in book.requests.values() if each is not request and question.name in each.uses]
    part = cues.part_about(request, rivals, text)
    called = [test for test, words in question.rows.words if is_called(words, part)]
    keys = [each[KEY] for each in by_key(rows, part)]
    keys = keys or [
        each[KEY] for each in rows if any(test.run(now.state | {ROW: each}) is True for test in called)
    ]
    if (question.rows.list or "").startswith(f"{ACCOUNT}.") and not question.rows.many:
        return keys if len(keys) == 1 else by_mention(rows, question.type, part), []
    nouns = [question.rows.list or "", *book.record.called.values()]
    labels, verbs = [each[LABEL] for each in rows], cues.verbs_of([request])
    found = by_name(labels, part, verbs, nouns)
    if any(
        each.rows and each.rows.each == question.name
        for name, each in book.questions.items()
        if name in request.uses
    ):
        # "The shoes, for a keyboard" does not give their own keyboard back.
        found = (
            by_name(labels, " and ".join(before for before, _ in in_place_of(part)), verbs, nouns) or found
        )
    keys = keys or [rows[each][KEY] for each in found.wanted]
    is_sure = found.among is None and (question.rows.many or (len(keys) == 1 and not cues.takes_all(part)))
    return keys if is_sure else [], [rows[each][KEY] for each in found.excluded]


def with_rows(
    question: Question, rows: Iterable[dict[str, Any]], keys: list[str], text: str
) -> dict[str, Any]:
    """The answer, with any count that the text gives for a row."""
    assert question.rows
    if not keys:
        return {}
    picked = (each for each in rows if each[KEY] in keys and question.type.quantity)
    counts = {each[KEY]: count for each in picked if (count := count_of(each[LABEL], text))}
    answer: dict[str, Any] = {question.name: keys if question.rows.many else keys[0]}
    return answer | ({question.count_name: counts} if counts else {})


def with_answers(work: Work, task: Task, answers: dict[str, Any]) -> Task:
    say: dict[str, Any] = dict(task.say)
    for name, each in answers.items():
        say[name] = {**say.get(name, {}), **each} if isinstance(each, dict) else each
    return replace(task, say=pruned(work.scene.book, say))


def pruned(book: Book, say: Answers) -> Answers:
    """Without what was said of a row that is no longer picked."""
    kept = dict(say)
    for name, question in book.questions.items():
        if question.rows:
            picked = say.get(question.rows.each or name, ())
            keys, of_rows = [picked] if isinstance(picked, str) else picked, question.count_name
            of_rows = name if question.rows.each else of_rows
            rows = {key: each for key, each in _map(kept.pop(of_rows, None)).items() if key in keys}  # type: ignore[operator]
            kept |= {of_rows: rows} if rows else {}
    return kept


def _map(answer: object) -> dict[str, str]:
    return dict(answer) if isinstance(answer, dict) else {}
