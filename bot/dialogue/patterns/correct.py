"""Correct: "not X, I meant Y". An answer or a record changes, and the task is decided again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.conversation import ITEM, Task
from bot.dialogue.patterns.choose import choose, is_of_a_job
from bot.dialogue.patterns.several import pick_rows, with_rows
from bot.dialogue.work import Work
from bot.reading import cues
from bot.reading.commands import Answer, Reconsider, Use


def on_record(task: Task, reference: str | None) -> Task:
    """What was said of one record is not carried to another."""
    say = task.say if task.reference in (None, reference) else {}
    return replace(task, reference=reference, say=say, unclear=None, among=(), told=None)


def use(work: Work, command: Use) -> None:
    scene = work.scene
    waiting = [each for each in work.tasks if each.reference is None and work.needs_record(each)]
    tasks = (
        (work.matching(command.task) if command.task else waiting)
        or work.in_hand(work.needs_record)
        or [Task()]
    )
    if work.question and work.question.kind == "proof" and not command.task:
        tasks = [each for each in work.tasks if each.reference == work.question.about[0]] or tasks
    if not cues.adds(scene.text) or tasks == waiting:
        replaced = {(each.request, each.reference) for each in tasks}
        work.remove(each for each in work.tasks if (each.request, each.reference) in replaced)
    work.question = None
    if not command.records:
        among = (
            work.lost
            if work.lost is not None
            else [each for each in scene.fetched.own if each != work.reference]
        )
        work.push(replace(on_record(each, None), unclear="record", among=(*among,)) for each in tasks)
        return
    is_correction = bool(command.task) or cues.corrects(scene.text)
    for reference in map(scene.key, command.records):
        for task in tasks:
            # What they chose still holds, where only the record was wrong.
            choices = {
                name: each for name, each in task.say.items() if is_correction and _is_choice(work, name)
            }
            moved = on_record(task, reference)
            moved = replace(moved, say={**choices, **moved.say})
            work.push(with_rows(work, [moved]) if moved.request in scene.book.requests else [moved])


def _is_choice(work: Work, name: str) -> bool:
    """A row's key means another row on another record."""
    question = work.scene.book.questions.get(name)
    return question is not None and not question.is_claim and not question.rows


def answer(work: Work, commands: Sequence[Answer]) -> None:
    """A second answer corrects the first."""
    rows = [each for each in commands if each.name == ITEM]
    for which in dict.fromkeys(each.task for each in rows):
        pick_rows(work, which, [str(each.value) for each in rows if each.task == which])
    of_a_job = [each for each in commands if is_of_a_job(work.scene.book, each.name)]
    choose(work, of_a_job)
    for command in (each for each in commands if each.name != ITEM and each not in of_a_job):
        tasks = work.matching(command.task) if command.task else work.started
        tasks = tasks or work.in_hand(partial(_bears_on, work, command.name)) or work.in_hand() or [Task()]
        lacking = [each for each in tasks if command.name not in each.say]
        is_asked = work.question is not None and command.name in work.question.about
        _revise(work, lacking if is_asked and lacking else tasks, command)


def _revise(work: Work, tasks: list[Task], command: Answer) -> None:
    """Those that this message has started keep their places."""
    for task in tasks:
        revised = replace(task, say={**task.say, command.name: command.value}, offers=())
        if work.is_open(task) and work.is_new(task):
            work.swap(task, revised)
        else:
            work.remove([task])
            work.push([revised])


def _bears_on(work: Work, name: str, task: Task) -> bool:
    book = work.scene.book
    request = book.requests.get(task.request or "")
    return request is not None and name in book.reads(request).union(
        *(book.subjects[act].uses for act in request.acts)
    )


def reconsider(work: Work, command: Reconsider) -> None:
    """ "No wait, yes", after a no: it is offered again, since a yes is only for what was last read back."""
    if work.before.last and not work.made:
        work.push(replace(each, events=(), wait=None) for each in work.before.last)
    else:
        work.say("okay", public=True)
