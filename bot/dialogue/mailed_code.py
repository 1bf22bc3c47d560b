"""A guest asks for a one-time code, and then gives it. What is said is the same for any reference (G5)."""

from dataclasses import replace

from bot.conversation import Question
from bot.dialogue import identifying, questions
from bot.dialogue.events import CodeAccepted
from bot.dialogue.work import Work
from bot.reading.commands import EnterCode, Escalate, SendCode


def send(work: Work, command: SendCode) -> None:
    scene, mailed, reference = work.scene, work.scene.mailed, command.reference
    if mailed is None:
        # Its button has outlasted the setting.
        _refuse(work, "old_button")
    elif reference is None:
        work.ask_first = Question("code_for", scene.voice("code_for", record=scene.record_called))
    elif mailed.down:
        raise mailed.down
    elif mailed.event:
        work.events.append(mailed.event)
        work.reference = reference
        work.ask_first = questions.for_code(scene, reference, "code_sent")
    else:
        _refuse(work, "too_many_codes")


def enter(work: Work, command: EnterCode) -> None:
    scene, mailed = work.scene, work.scene.mailed
    assert mailed
    sent, live = scene.conversation.code, scene.conversation.live_code(scene.at)
    if live is None:
        reference = sent.reference if sent else work.current_reference
        if sent or not scene.fetched.linked:
            work.ask_first = identifying.offer_code(work, reference, scene.voice("old_code"))
        else:
            work.say("old_code")
    elif mailed.down:
        raise mailed.down
    elif isinstance(mailed.event, CodeAccepted):
        _accept(work, mailed.event, resumes=live.resumes)
    elif mailed.is_past_limit:
        work.say("too_many_proofs")
        work.escalate(Escalate("Too many wrong codes"))
    else:
        work.ask_first = questions.for_code(scene, live.reference, "wrong_code")


def _accept(work: Work, event: CodeAccepted, *, resumes: bool) -> None:
    """Each task is decided again, now as an owner's."""
    work.events.append(event)
    work.say("linked" if event.account else "code_accepted", record=work.scene.record_called)
    waiting = work.tasks or [each for each in work.before.last if resumes and each.reference]
    work.tasks = [replace(each, offers=()) for each in waiting if each.request or each.reference]
    work.question = None


def _refuse(work: Work, phrase: str) -> None:
    """The proof, or a code that has been sent already, may still serve."""
    work.say(phrase)
    if work.question and work.question.kind in ("proof", "code"):
        work.say("may_ask_person")
        work.asks_nothing = True
    else:
        work.ask_first = questions.for_agent(work.scene.voice, "offer_agent", is_public=False)
        work.answered += work.tasks
        work.tasks = []
