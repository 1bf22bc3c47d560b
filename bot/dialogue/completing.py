"""Gets a task the rows and texts that it lacks: from the message, from a lone option, or by asking."""

from dataclasses import replace
from typing import Any

from bot.commitments.drawing import draws_of, overdraws
from bot.conversation import Question, Task
from bot.dialogue import identifying, questions
from bot.dialogue.deciding import moment_of
from bot.dialogue.escalation import aside
from bot.dialogue.patterns.choose import fitting_rows, is_of_a_job, named_rows, pruned, with_rows
from bot.dialogue.work import Work
from bot.reading.commands import Escalate
from bot.reading.describing import by_key, by_name, codes_in, count_of, has_code, in_place_of
from policy import Decision
from policy.book import ACCOUNT, Request
from policy.book import Question as Choice
from policy.evaluate.asking import (
    Open,
    facts_lacking,
    is_owed_in_part,
    open_count,
    open_question,
    taken_by,
    worth_offering,
)
from policy.evaluate.choices import PARTLY, candidates, items_of
from policy.evaluate.norms import OUT_OF_RANGE
from policy.evaluate.timeline import Moment
from policy.language.text import Erased, Withheld
from policy.language.types import KEY, LABEL, TAKEN, Unknown
from policy.record import owners_of

MAX_SUGGESTIONS = 8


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
        task = _with(work, task, found) if found else task
        if codes_in(text) and (now := moment_of(task, work.scene)):
            task = _with(work, task, _by_code(work, question, now, request))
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


def _with(work: Work, task: Task, answers: dict[str, Any]) -> Task:
    say: dict[str, Any] = dict(task.say)
    for name, each in answers.items():
        say[name] = {**say.get(name, {}), **each} if isinstance(each, dict) else each
    return replace(task, say=pruned(work.scene.book, say))


def _without(work: Work, task: Task, name: str, now: Moment) -> Task:
    """Of a choice with `each`, the answers that fit are kept."""
    say = {other: each for other, each in task.say.items() if other != name}
    kept = {key: row[KEY] for key, row in now.state.get(PARTLY, {}).get(name, {}).items()}
    return _with(work, replace(task, say=say), {name: kept} if kept else {})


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
    options = [] if open_.missing else _options(work, task, now, act, open_)
    # Whoever has just named another row must pick this one themselves.
    if len(options) != 1 or open_.question.name in (*now.state[OUT_OF_RANGE], *work.turned_down):
        return None
    rows, lone = open_.question.rows, options[0]
    answer = lone if not rows else {open_.item[KEY]: lone[KEY]} if open_.item else lone[KEY]
    return _with(work, task, {open_.question.name: [answer] if rows and rows.many else answer})


def _overdraws(work: Work, task: Task, now: Moment, act: str) -> bool:
    """With their commitments, and with the offers that would be confirmed together with it."""
    if not (draws := draws_of(now, act)):
        return False
    offers = (each for other in work.tasks for each in other.offers)
    return overdraws(draws, [*work.scene.drawn(), *(draw for each in offers for draw in each.draws)])


def _options(work: Work, task: Task, now: Moment, act: str | None, open_: Open) -> list[Any]:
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
        for less in (_with(work, rest, each) for each in (*kept, {})):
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
    options = _options(work, task, now, act, open_)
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
