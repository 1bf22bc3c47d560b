"""From a message's commands to the reply, and to the events that move the conversation. It is pure.

Each command goes to its pattern, which changes the stack. Each task is then taken as far as it can go, and
the reply ends with one question at most, since a yes must have one meaning.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.case import MAX_HELD
from bot.commitments.read_back import choices_in
from bot.conversation import Agenda, Question, Task
from bot.dialogue import confirmation, escalation, identifying, mailed_code, questions, starting
from bot.dialogue.answering import advance
from bot.dialogue.events import (
    AskedConfirmation,
    AskedProof,
    AskedQuestion,
    AskedReference,
    Escalated,
    Event,
    Finished,
    WroteToAgent,
)
from bot.dialogue.patterns import clarify, correct, drop, hold, interrupt, quote, repeat, several, withdraw
from bot.dialogue.patterns.choose import is_of_a_job
from bot.dialogue.scene import Scene
from bot.dialogue.work import MAX_TASKS, Work
from bot.reading import commands as c
from bot.reading import cues
from bot.reading.grounding import Grounded
from bot.reading.reading import of_kind, signals_in
from bot.records import RecordsDown
from bot.replies.posts import listing, pages_of
from bot.replies.say import ABOUT_THE_CASE, Say
from guard import Violation
from guard.plan import Promise, check_promises
from policy import Decision, InputError
from policy.evaluate.evaluator import present


def _confirm(work: Work, command: c.Confirm) -> None:
    (confirmation.confirm if command.offers else withdraw.confirm_withdrawal)(work, command)


PATTERNS: dict[type[c.Command], Callable[[Work, Any], None]] = {
    c.Escalate:      Work.escalate,
    c.Drop:          drop.drop,
    c.Decline:       drop.decline,
    c.Withdraw:      withdraw.withdraw,
    c.Start:         starting.start,
    c.Use:           correct.use,
    c.Reconsider:    correct.reconsider,
    c.Confirm:       _confirm,
    c.Choose:        several.choose,
    c.TurnPage:      several.turn_page,
    c.Hold:          hold.hold,
    c.Repeat:        repeat.repeat,
    c.Why:           repeat.why,
    c.AskedStatus:   repeat.status,
    c.LookUp:        clarify.look_up,
    c.NotUnderstood: clarify.not_understood,
    c.Unreadable:    clarify.unreadable,
    c.OffTopic:      interrupt.off_topic,
    c.Quote:         quote.quote,
    c.Suggest:       quote.suggest,
    c.SmallTalk:     interrupt.small_talk,
    c.Rate:          interrupt.rated,
    c.LinkAccount:   identifying.link,
    c.SendCode:      mailed_code.send,
    c.EnterCode:     mailed_code.enter,
}  # fmt: skip
"""A message's commands are carried out in this order, and then its answers."""

_AWAITS: dict[str, type[AskedReference | AskedProof | AskedConfirmation]] = {
    "reference": AskedReference,
    "proof": AskedProof,
    "code": AskedProof,
    "code_for": AskedReference,
    "confirm": AskedConfirmation,
    "withdraw": AskedConfirmation,
}


@dataclass(frozen=True, slots=True)
class Outcome:
    events: tuple[Event, ...]
    said: tuple[Say, ...] = ()
    decisions: tuple[Decision, ...] = ()
    violations: tuple[Violation, ...] = ()
    records_down: bool = False


def conduct(scene: Scene, grounded: Grounded, promises: tuple[Promise, ...] = ()) -> Outcome:
    commands, reference = grounded.commands, scene.conversation.agenda.reference
    causes = [Escalated(each, reference) for each in of_kind(c.Escalate, commands)]
    if relayed := of_kind(c.Relay, commands):
        return Outcome((WroteToAgent(relayed[0]), *causes))
    if c.Ignore() in commands or escalation.PAUSED in commands:
        # No task moves, and the open question stands.
        told = [Say(scene.voice(each.cause.phrase)) for each in causes if each.cause.phrase]
        return Outcome((*causes,), (*told, ABOUT_THE_CASE) if causes else ())
    work = _begin(scene, grounded, promises)
    try:
        _carry_out(work, grounded.commands)
        return _finish(work, _advance(work))
    except (RecordsDown, InputError) as error:
        # Nothing of the failed attempt is kept, least of all a commitment.
        work = _begin(scene, grounded, ())
        work.is_down = isinstance(error, RecordsDown)
        cause = "The record source is down" if work.is_down else "A record cannot be read"
        named = (
            one for each in grounded.commands if isinstance(each, c.Start | c.Use) for one in each.records
        )
        work.signals = signals_in(grounded.commands)
        escalation.heed_grave(work, has_request=True)
        work.escalate(escalation.failure(f"{cause}: {error}"), next(named, None))
        return _finish(work, None)


def _begin(scene: Scene, grounded: Grounded, promises: tuple[Promise, ...]) -> Work:
    agenda = scene.conversation.agenda
    return Work(
        scene,
        [*agenda.tasks],
        agenda.reference,
        agenda.question,
        agenda.made,
        grounded.lost,
        promises=promises,
    )


def _carry_out(work: Work, commands: Sequence[c.Command]) -> None:
    commands = [
        each for command in commands
        for each in (identifying.prove(work, command) if isinstance(command, c.Prove) else [command])
    ]  # fmt: skip
    work.signals = signals_in(commands)
    has_request = any(each.request in work.scene.book.requests for each in of_kind(c.Start, commands))
    if work.signals and not escalation.heed_signals(work, has_request=has_request):
        return
    if commands and all(isinstance(each, c.Signal) for each in commands):
        commands = [c.OffTopic()]
    for kind, pattern in PATTERNS.items():
        for command in of_kind(kind, commands):
            pattern(work, command)
    correct.answer(work, of_kind(c.Answer, commands))
    is_linking = work.question and work.question.is_of_a_code
    if not (work.said or work.tasks or work.ask_first or work.is_escalated or work.way_out or is_linking):
        # Its commands came to nothing, such as a row with no request for it.
        clarify.not_understood(work, c.NotUnderstood())
    if work.promises and (started := work.started):
        work.swap(started[0], replace(started[0], promises=(*started[0].promises, *work.promises)))
    if len(work.tasks) > MAX_TASKS:
        work.tasks = work.tasks[:MAX_TASKS]
        work.say("too_many_tasks", limit=str(MAX_TASKS))


def _advance(work: Work) -> Question | None:
    """Answers every task that can be answered. Returns what the topmost of the others lacks."""
    asked: tuple[Task, Question] | None = None
    put_off = []
    for task in [*work.tasks]:
        if task.offers or not work.is_open(task):
            continue
        if not work.is_new(task) and (asked or work.ask_first or (work.asks_nothing and not work.started)):
            continue
        if work.question and _still_lacks_it(work, task):
            asked = task, work.question
            continue
        after, question = advance(work, task, may_ask=asked is None, may_wait=True)
        work.swap(task, after)
        if after and question and not asked:
            asked = after, _naming_its_task(work, after.request, after.reference, question)
        put_off += [after] if after and not question and not after.offers else []
    for task in () if asked else filter(work.is_open, put_off):
        work.swap(task, advance(work, task, may_ask=False, may_wait=False)[0])
    if not asked or not work.is_open(asked[0]):
        return None
    work.tasks = [asked[0], *(each for each in work.tasks if each is not asked[0])]
    return asked[1]


def _still_lacks_it(work: Work, task: Task) -> bool:
    """Whether the open question is this task's, and the message has done nothing to answer it."""
    is_asked = work.question is not None and work.question.is_of_a_task and task in work.before.tasks[:1]
    has_found_a_record = not (task.reference or task.unclear) and work.reference != work.before.reference
    return is_asked and not work.is_new(task) and not has_found_a_record


def _naming_its_task(work: Work, request: str | None, reference: str | None, question: Question) -> Question:
    """Where several requests are in hand, a question says which it is for."""
    voice, others = work.scene.voice, {each.request for each in (*work.tasks, *work.answered)} - {request}
    references = {each.reference for each in (*work.tasks, *work.answered)} - {None}
    if question.kind == "proof" and len(references) > 1:
        name = f"{work.scene.record_called} {reference}"
        text = f"{voice('about_task', task=name, question=question.text)} {voice('may_skip')}"
        return replace(question, text=text, later=text)
    is_of_a_new_job = _opens_a_job(work, request, reference, question)
    if question.kind not in ("answer", "item") or not (others or is_of_a_new_job) or not request:
        return question
    asked = voice.book.requests[request]
    says = voice.book.acts[asked.act].says if asked.act and voice.book.acts[asked.act].takes else asked.says
    name, record = voice.text(says), reference and work.scene.record(reference)
    name = voice("act_on_record", act=name, record=voice.record(record)) if record else name
    return replace(question, text=voice("about_task", task=name, question=question.text))


def _opens_a_job(work: Work, request: str | None, reference: str | None, question: Question) -> bool:
    """A record may have been found by a row, so a job's first question names it, unless an answer has."""
    asked, top = work.before.question, work.before.tasks[:1]
    goes_on = (
        asked
        and asked.kind == "answer"
        and [(each.request, each.reference) for each in top] == [(request, reference)]
    )
    last = work.said[-1].decision if work.said else None
    is_named = (
        last and last.record and (last.request.name, last.record.reference.upper()) == (request, reference)
    )
    is_asked = question.kind == "answer" and is_of_a_job(work.scene.book, question.about[0])
    return is_asked and bool(reference) and not (goes_on or is_named)


def _finish(work: Work, lacking: Question | None) -> Outcome:
    _judge_leftovers(work)
    violations = work.before.violations + bool(work.violations)
    if violations >= escalation.MAX_VIOLATIONS and work.violations and not work.is_flagged:
        work.escalate(escalation.VIOLATIONS)
    if work.is_uncovered and not work.is_escalated and (work.said or lacking):
        work.say("rest_not_covered", public=True)
        work.way_out = "offer_agent"
    if work.is_escalated:
        work.point_to_case()
    is_silent = work.asks_nothing and not work.started and not work.answered and not work.ask_first
    question = work.question if is_silent else _put(work, _next_question(work, lacking))
    agenda = Agenda(
        tuple(work.tasks),
        question,
        _last(work),
        work.reference,
        work.made,
        work.is_receipt,
        work.before.misheard + 1 if work.is_misheard and not work.is_escalated else 0,
        0 if work.is_escalated else violations,
        next((each.passage.digest for each in work.said if each.passage), None),
    )
    kind = Finished if question is None or question.is_optional else _AWAITS.get(question.kind, AskedQuestion)
    events = (*work.events, kind(agenda, work.scene.voice.language))
    return Outcome(
        events, (*work.said,), (*work.decisions,), (*dict.fromkeys(work.violations),), work.is_down
    )


def _last(work: Work) -> tuple[Task, ...]:
    """A general question does not make the bot forget what was last asked about a record."""
    answered = [replace(each, offers=(), signals=(), promises=(), told=None) for each in work.answered]
    if any(each.reference for each in answered):
        return tuple(answered)
    return (*answered, *(each for each in work.before.last if each.reference or not answered))


def _next_question(work: Work, lacking: Question | None) -> Question | None:
    open_ = work.question
    # An unanswered "shall I withdraw it?" must not lapse unseen, or they would think it withdrawn.
    if first := work.ask_first or (open_ if open_ and open_.kind == "withdraw" else lacking):
        return first
    if open_ and open_.is_of_a_code and not (work.started or work.answered or work.way_out):
        return open_
    ready = [each for each in work.tasks if each.offers]
    if ready and open_ and open_.kind == "confirm" and ready == [*work.before.tasks] and not work.started:
        return open_
    if ready and (confirm := confirmation.read_back(work)):
        return confirm
    if not work.way_out or work.is_escalated:
        return None
    if work.is_flagged:
        work.point_to_case()
        return None
    return questions.for_agent(
        work.scene.voice, work.way_out, is_public=all(each.public for each in work.said)
    )


def _put(work: Work, question: Question | None) -> Question | None:
    if question is None:
        return None
    text = question.text
    if (
        question.offers
        and work.before.question
        and work.before.question.offers
        and cues.opens_with_yes(work.scene.text)
    ):
        # "Yes, and how long does it take?" is no yes, though they may think so.
        reminder = work.scene.voice("not_requested")
        work.said += [] if any(reminder in each.text for each in work.said) else [Say(reminder)]
    has_yes = any(each.value is True for each in question.options)
    if question is work.before.question and has_yes and any(each.details for each in question.offers):
        text += f" {work.scene.voice('plain_yes')}"
    if len(question.offers) == 1 and not any(each.decision for each in work.said):
        work.said += [Say(each) for each in choices_in(question.offers[0], work.scene.voice)]
    if _is_unanswered(work, question):
        work.say("all_there_is")
    if pages_of(question)[1:]:
        named = [each.label for each in question.options if each.means not in ("person", "nothing", "all")]
        text += f" {work.scene.voice('long_menu', example=named[-1])}"
    work.said.append(Say("\n".join([text, *listing(question)]), public=question.is_public))
    is_redrafted = work.scene.oversight.shadow and question is work.before.question
    return replace(
        question,
        text=question.later or question.text,
        token=work.scene.token,
        is_on_hold=False,
        drafted=(*question.drafted, question.token)[-MAX_HELD:] if is_redrafted else (),
    )


def _is_unanswered(work: Work, question: Question) -> bool:
    """They have asked for a row that is not among these, and nothing else in the reply says so."""
    before = work.before.question
    is_again = before is not None and (before.about, before.options) == (question.about, question.options)
    return (
        is_again
        and bool(work.scene.text)
        and not work.said
        and any(each.means == "row" for each in question.options)
    )


def _judge_leftovers(work: Work) -> None:
    """A promise that met no decision, and waits for none, is judged with no record behind it."""
    book, waiting = work.scene.book, {each for task in work.tasks for each in task.promises}
    if work.promises and not work.decisions:
        unjudged = [each for each in work.promises if each not in waiting or each.act not in book.acts]
        work.violations += check_promises(book, unjudged, [present(book, None, at=work.scene.at)])
