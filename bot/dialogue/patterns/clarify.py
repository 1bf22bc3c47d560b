"""Clarify: the message could mean two requests, records or rows, or nothing. The bot asks."""

from dataclasses import replace

from bot.conversation import Question, Task
from bot.dialogue import identifying, questions
from bot.dialogue.patterns.describe import worth_asking
from bot.dialogue.work import Work
from bot.reading.commands import Escalate, LookUp, NotUnderstood, Unreadable
from bot.reading.references import fitted
from bot.reading.shortcuts import MAX_LENGTH
from policy import Record

MAX_MISHEARD = 2
MISHEARD = Escalate("Two messages in a row were not understood", phrase="not_an_answer")


def record_of(work: Work, task: Task) -> Record | Question | None:
    """The task's record, or the question that leads to it. None if it cannot be had."""
    scene, kind = work.scene, work.scene.book.record
    is_lost = task.unclear == "record"
    reference = task.reference or (None if is_lost else work.reference)
    if kind.reference is None:
        scene.fields("")
        own = scene.fetched.own
        if reference not in own and len(own) == 1 and not is_lost:
            (reference,) = own
        if own and scene.key(reference or "") not in own:
            return questions.for_record(scene, (task.among if is_lost else ()) or own)
    elif reference is None and is_lost and task.among == (*scene.fetched.own,) != ():
        return questions.for_reference(scene, "which_record", task.among)
    elif reference is None and scene.fetched.own and (kind.summary or scene.fetched.linked):
        worth = worth_asking(work, scene.book.requests.get(task.request or ""))
        if is_lost or len(scene.fetched.own) > 1:
            return questions.for_reference(scene, "which_record", task.among or worth)
        (reference,) = worth
    elif reference is None:
        return questions.for_reference(scene, "which_reference" if is_lost else "ask_reference", task.among)
    if reference and (record := scene.record(reference)):
        return record
    # An unknown reference takes the same path as someone else's, so that neither can be told apart.
    if (
        reference
        and work.reference
        and fitted(kind.reference, work.reference) == fitted(kind.reference, reference)
    ):
        work.reference = None
    if reference and kind.reference and kind.proof:
        return questions.for_proof(scene, reference)
    if reference and scene.mailed:
        return identifying.offer_code(work, reference, scene.voice("must_check", record=scene.record_called))
    if kind.link and not scene.conversation.account:
        return questions.for_link(scene)
    work.say("no_record", record=scene.record_called)
    work.way_out = "offer_agent"
    return None


def not_understood(work: Work, command: NotUnderstood) -> None:
    question = work.question if work.question and not work.question.is_optional else None
    if work.is_flagged and not question:
        work.point_to_case()
        return
    work.is_misheard = not work.is_flagged
    if work.is_misheard and work.before.misheard + 1 >= MAX_MISHEARD:
        work.escalate(MISHEARD)
    elif (
        question
        and question.kind == "reference"
        and not (question.options and work.scene.book.record.summary)
    ):
        work.question = replace(
            questions.for_reference(work.scene, "not_a_reference"), options=question.options
        )
    elif question or work.tasks:
        work.say("not_an_answer")
    else:
        work.push([Task()])


def unreadable(work: Work, command: Unreadable) -> None:
    work.say(command.kind, limit=work.scene.voice.show(MAX_LENGTH), public=True)
    work.asks_nothing = True


def look_up(work: Work, command: LookUp) -> None:
    """Their own records as a menu. A request that waits for its record takes the one that they pick."""
    waiting = [each for each in work.tasks if each.reference is None] or [Task()]
    work.push(replace(each, unclear="record", among=(*work.scene.fetched.own,)) for each in waiting)
