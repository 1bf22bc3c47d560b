"""Puts one task to the evaluator, once the model's plan and promises are checked."""

from bot.conversation import ITEM, Task
from bot.dialogue.scene import Scene
from bot.reading.context import rows_of
from bot.reading.reading import usable_answers
from guard import Violation
from guard.plan import CheckedPlan, check_plan, check_promises
from policy import Decision, Record
from policy.book import Request
from policy.evaluate.choices import Answer
from policy.evaluate.evaluator import decide_with, present
from policy.evaluate.timeline import Moment


def decide_task(
    task: Task, request: Request, record: Record | None, scene: Scene
) -> tuple[Decision, list[Violation], bool]:
    """The decision, what the model got wrong, and whether its plan could be followed."""
    book, at, granted = scene.book, scene.at, scene.ledger(record).granted()
    say, data = _say(task, request, record, scene), record.data if record else scene.fetched.data
    plan = CheckedPlan((), ())
    if task.has_plan or task.promises:
        now = present(book, record, at=at, say=say, granted=granted, per=book.per(request), data=data)
        plan = check_plan(now, task.events, task.wait)
    violations = [*plan.violations, *check_promises(book, task.promises, plan.moments)]
    decision = decide_with(book, request.name, record, data, at=at, plan=plan.steps, say=say, granted=granted)
    claim = book.questions.get(decision.standing_now.question or "")
    if claim and claim.is_claim and claim.type.kind == "bool" and decision.verdict == "refused":
        # What they asked about is settled. The other side can be told as a condition, with no question.
        say = say | {claim.name: True}
        supposed = decide_with(
            book, request.name, record, data, at=at, plan=plan.steps, say=say, granted=granted
        )
        if supposed.standing_now.verdict == "owed_if":
            decision = supposed
    decision = decision._replace(spoken_of=tuple(each.event for each in task.events))
    return decision, violations, not plan.violations


def moment_of(task: Task, scene: Scene) -> Moment | None:
    """Now, with its answers so far. None while it lacks its request or its record."""
    book, request = scene.book, scene.book.requests.get(task.request or "")
    if request is None:
        return None
    reference = scene.account_reference if request.needs_account else task.reference
    record = scene.record(reference) if reference else None
    if not record and (request.needs_record or request.needs_account):
        return None
    say, data = _say(task, request, record, scene), record.data if record else scene.fetched.data
    granted = scene.ledger(record).granted()
    return present(book, record, at=scene.at, say=say, granted=granted, per=book.per(request), data=data)


def _say(task: Task, request: Request, record: Record | None, scene: Scene) -> dict[str, Answer]:
    say = usable_answers(scene.book, task.say)
    if task.item and any(each.key == task.item for each in rows_of(record, scene.book.per(request))):
        say[ITEM] = task.item
    return say
