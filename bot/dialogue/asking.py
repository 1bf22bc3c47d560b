"""Asks for the row, count or text that a task lacks, or says why it cannot."""

from dataclasses import replace
from typing import Any

from bot.conversation import Question, Task
from bot.dialogue import identifying, questions
from bot.dialogue.completing import options_for
from bot.dialogue.escalation import aside
from bot.dialogue.work import Work
from bot.reading.commands import Escalate
from policy import Decision
from policy.book import ACCOUNT
from policy.book import Question as Choice
from policy.evaluate.asking import (
    Open,
    facts_lacking,
    open_count,
    open_question,
)
from policy.evaluate.choices import PARTLY, items_of
from policy.evaluate.timeline import Moment
from policy.language.text import Erased, Withheld
from policy.language.types import KEY, LABEL, Unknown
from policy.record import owners_of

MAX_SUGGESTIONS = 8


def ask(work: Work, task: Task, decision: Decision, name: str) -> Question | None:
    """None if there is nothing to offer, and the task ends here."""
    scene, now, act = work.scene, decision.moments[0], decision.request.act
    if name not in scene.book.questions:
        open_ = open_count(now, [name.partition(".")[0]])
        assert open_
        return questions.for_count(scene.voice, open_)
    open_ = open_question(now, name)
    if _lacks_the_account(work, decision, open_):
        if _is_on_an_account(work, task):
            return identifying.ask_to_link(work, decision.record)
        _hand_over(work, task, f'"{act or name}" needs an account, and the record is on none')
        return None
    if missing := open_.missing or facts_lacking(now, act, name):
        _hand_over(work, task, f"The record lacks a fact: {', '.join(sorted(missing))}")
        return None
    if open_.question.is_text:
        return questions.for_text(scene.voice, open_.question, _suggestions(work, open_.question, decision))
    options = options_for(work, task, now, act, open_)
    if not options and (open_.question.rows or open_.question.type.domain):
        _nothing_to_offer(work, decision, open_)
        return None
    if not open_.question.rows:
        return questions.for_answer(scene.voice, open_.question, options)
    narrowed = [each for each in options if each[KEY] in work.narrowed.get(open_.question.name, ())]
    question = questions.for_rows(scene.voice, open_, narrowed or options, _place_of(now, open_))
    if open_.item and act and not work.turned_down:
        _say_why_some_are_left_out(work, now, act, open_, options)
    if not narrowed or narrowed == options:
        return question
    return replace(question, text=f"{question.text} {scene.voice('these_fit')}")


def _place_of(now: Moment, open_: Open) -> tuple[int, int] | None:
    """Which of several picked rows it is asked for, where two of them read alike."""
    items = items_of(open_.question, now.state) if open_.item else ()
    if isinstance(items, Unknown) or len({each[LABEL] for each in items}) == len(items):
        return None
    return [each[KEY] for each in items].index(open_.item and open_.item[KEY]) + 1, len(items)


def _say_why_some_are_left_out(work: Work, now: Moment, act: str, open_: Open, options: list[Any]) -> None:
    """They may have seen those rows for another item, and would otherwise look for them."""
    name, chosen = open_.question.name, now.state[PARTLY].get(open_.question.name, {})
    left_out = next((each for each in open_.rows if each not in options), None)
    if chosen and left_out and open_.item:
        tried = Moment(now.book, now.state | {name: chosen | {open_.item[KEY]: left_out}})
        if tried.standing(act).verdict == "refused":
            work.quote_refusal(tried, act, opening="some_left_out")


def _hand_over(work: Work, task: Task, reason: str) -> None:
    work.say("cannot_finish")
    work.escalate(aside(Escalate(reason)), task.reference)


def _is_on_an_account(work: Work, task: Task) -> bool:
    """If it is not, to link one would not help."""
    fields = work.scene.fields(task.reference or "") or {}
    return any(each.startswith(f"{ACCOUNT}:") for each in owners_of(fields))


def _lacks_the_account(work: Work, decision: Decision, open_: Open) -> bool:
    """They hear so before they have picked anything, where it is sure to be needed."""
    book, record, act = work.scene.book, decision.record, decision.request.act
    if record is None or record.data.account is not None:
        return False
    always = [name for name, when in book.acts[act].takes.items() if when is None] if act else []
    rows = filter(None, (book.questions[name].rows for name in always))
    return any(name.startswith(f"{ACCOUNT}.") for name in open_.missing.union(*(each.reads for each in rows)))


def _nothing_to_offer(work: Work, decision: Decision, open_: Open) -> None:
    voice, question, now = work.scene.voice, open_.question, decision.moments[0]
    item = voice.name(open_.item[LABEL]) if open_.item else ""
    work.say("no_options_for", item=item) if item else work.say("no_options")
    if open_.rows and (act := decision.request.act) and question.rows:
        first: Any = (open_.rows[0],) if question.rows.many else open_.rows[0]
        if open_.item:
            first = now.state[PARTLY].get(question.name, {}) | {open_.item[KEY]: first}
        tried = Moment(now.book, now.state | {question.name: first})
        work.quote_refusal(tried, act) if tried.standing(act).verdict == "refused" else work.say(
            "drawn_already"
        )
    work.way_out = "offer_agent"


def _suggestions(work: Work, question: Choice, decision: Decision) -> list[str]:
    """What they have typed for it before, and what the book suggests, less what would change nothing."""
    scene, now, act = work.scene, decision.moments[0], decision.request.act
    tasks = (*work.tasks, *work.answered, *work.before.last)
    texts = [each.say[question.name] for each in tasks if question.name in each.say]
    texts += [each.run(now.state) for each in question.suggest]
    for reference in scene.fetched.own if question.suggest_from_records else ():
        fields = scene.fetched.records.get(reference, {})
        texts += [str(fields.get(name) or "").strip() for name in question.suggest_from_records]
    sets = scene.book.acts[act].sets.items() if act else ()
    present = [now.state[fact] for fact, each in sets if each.answer == question.name]
    usable = (
        each for each in texts if isinstance(each, str) and each and not isinstance(each, Withheld | Erased)
    )
    fitting = (str(each) for each in usable if each not in present and question.admits(each))
    return [*dict.fromkeys(fitting)][:MAX_SUGGESTIONS]
