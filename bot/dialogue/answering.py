"""Takes one task as far as it can go: to a question, to an answer, or to an answer with an offer."""

from dataclasses import replace
from datetime import timedelta

from bot.commitments.commitment import Commitment, Offer, Terms
from bot.commitments.ledger import Ledger
from bot.commitments.offers import (
    answers_for,
    conditions_of,
    is_unpriced,
    item_of,
    offers_in,
    pays_nothing,
    repeated,
    resting,
)
from bot.conversation import ITEM, Question, Task
from bot.dialogue import asking, completing, identifying, questions
from bot.dialogue.deciding import decide_task
from bot.dialogue.escalation import aside, by_the_book, heed_dispute
from bot.dialogue.named_answers import with_what_is_named
from bot.dialogue.patterns.choose import is_of_a_job
from bot.dialogue.patterns.clarify import record_of
from bot.dialogue.work import MAX_REPORTED, Work
from bot.reading.commands import Escalate
from bot.reading.context import rows_of
from bot.reading.reading import usable_answers
from bot.replies.say import Say
from guard import plain_wording
from guard.wording.showing import withholds
from policy import Book, Decision, Record
from policy.book import Request
from policy.evaluate.asking import lacking
from policy.evaluate.decision import spelled
from policy.evaluate.evaluator import present

MAX_DELAY = timedelta(minutes=5)
"""A message that waited longer is not refused for something that may have happened meanwhile."""

_DOUBTS = {
    "assumption": "The record breaks an assumption",
    "referred": "A rule refers this to an agent",
    "conflict": "The rules conflict",
    "missing": "The record lacks a fact",
}

Progress = tuple[Task | None, Question | None]
"""The task if it is still open, and what it lacks."""


def advance(work: Work, task: Task, *, may_ask: bool, may_wait: bool) -> Progress:
    """Unless it `may_ask`, a decision that only leads to a question is not logged.

    If it `may_wait` for another task, it stays open with neither a question nor an offer.
    """
    scene, voice, is_new = work.scene, work.scene.voice, work.is_new(task)
    request = scene.book.requests.get(task.request or "")
    if request is None and task.reference is None and not task.unclear:
        return replace(task, request=None), questions.for_request(voice, voice("menu"), is_public=True)
    record = None
    if request is None or request.needs_record:
        found = record_of(work, task)
        if not isinstance(found, Record):
            is_proof = found and (found.kind == "proof" or found.offers_a_code)
            return (
                (replace(task, reference=found.about[0]) if is_proof else task, found)
                if found
                else (None, None)
            )
        record, work.reference = found, found.reference.upper()
        task = replace(task, reference=work.reference, unclear="item" if task.unclear == "item" else None)
    if request is None:
        assert record
        text = voice("ask_request", record=voice.record(record))
        return replace(task, request=None), questions.for_request(voice, text)
    if request.needs_account and not (record := scene.account()) and not _is_referred(work, request):
        question = identifying.ask_to_link(work, None)
        return task if question else None, question
    rows = rows_of(record, scene.book.per(request))
    if task.unclear == "item" and rows:
        return task, questions.for_item(voice, [each for each in rows if each.key in task.among] or rows)

    cause = by_the_book(scene, record, task.signals) if record else None
    if cause and cause.quiet:
        work.escalate(cause)
        return None, None
    cause = None if scene.conversation.is_flagged else cause
    task = with_what_is_named(work, task, request) if is_new else task
    decision, violations, is_followed = decide_task(task, request, record, scene)
    while settled := completing.settled(work, task, decision, next_question(decision)):
        task = settled
        decision, violations, is_followed = decide_task(task, request, record, scene)
    task, lacks = replace(task, promises=()), next_question(decision)
    work.violations += violations
    if may_wait and not lacks and _waits_for_another(work, task, decision):
        return task, None
    if _is_settled_otherwise(work, decision, logs=may_ask or not lacks):
        work.answered.append(task)
        return None, None
    if cause:
        work.escalate(aside(cause), work.reference)
    if lacks:
        return _asking(work, task, lacks, decision, may_ask=may_ask)
    work.answered.append(task)
    offers = _answer(work, task, decision, is_followed=is_followed)
    return (
        (replace(task, offers=offers, signals=(), told=None), None) if offers and not cause else (None, None)
    )


def _is_referred(work: Work, request: Request) -> bool:
    """It goes to an agent whatever the account holds, so nobody is made to link one first."""
    now = present(work.scene.book, None, at=work.scene.now)
    return request.act is not None and now.standing(request.act).doubt == "referred"


def next_question(decision: Decision) -> str | None:
    now = decision.moments[0]
    request, acts = decision.request, decision.book.acts
    offered = (act for act in request.acts if act == request.act or not acts[act].takes)
    owed = (act for act in offered if now.standing(act).is_owed and not decision.plan)
    lacks = next(filter(None, (lacking(now, act) for act in owed)), None)
    return completing.count_lacking(decision) or decision.question or decision.standing_now.question or lacks


def _is_settled_otherwise(work: Work, decision: Decision, *, logs: bool) -> bool:
    """By a commitment that exists already, or by a doubt, which goes to an agent."""
    scene, cause = work.scene, None
    made = _made_already(decision, scene.ledger(decision.record))
    if made:
        for each in made:
            work.report(each)
    elif _needs_the_account(decision):
        work.ask_first = identifying.ask_to_link(work, decision.record)
        work.decisions.append(decision)
        return True
    elif cause := _doubt(decision):
        wording = plain_wording(decision, scene.voice.language)
        work.said.append(Say(wording.text, wording.rules))
    elif empty := [act for act in decision.request.acts if pays_nothing(decision.moments[0], act)]:
        work.say("cannot_tell")
        cause = Escalate(f'The book obliges "{empty[0]}" for an amount of zero or less')
    elif (
        (act := decision.request.act)
        and is_unpriced(decision.moments[0], act)
        and not next_question(decision)
    ):
        work.said.append(Say(decision=decision))
        work.say("cannot_finish")
        cause = Escalate(f'The book cannot tell what "{act}" costs on this record')
    elif _is_overtaken(decision, scene.waited):
        work.say("waited")
        cause = Escalate("A refusal rests on a fact that may have changed while the message waited")
    if cause:
        work.escalate(aside(cause), work.reference if decision.record else None)
    if made or cause or logs:
        work.decisions.append(decision)
    return bool(made or cause)


def _asking(work: Work, task: Task, name: str, decision: Decision, *, may_ask: bool) -> Progress:
    book, voice = work.scene.book, work.scene.voice
    if name == ITEM:
        return task, questions.for_item(voice, rows_of(decision.record, book.per(decision.request)))
    asked = book.questions.get(name)  # a count of pieces is no question of the book's
    if asked is None or asked.rows or (is_of_a_job(book, name) and name not in decision.say):
        return _completing(work, task, name, decision, may_ask=may_ask)
    if name in decision.say and may_ask:
        edges = {"at_least": asked.least, "at_most": asked.most}
        limits = [
            voice(phrase, number=voice.show(edge)) for phrase, edge in edges.items() if edge is not None
        ]
        work.say("out_of_range", limits=voice.list(limits))
    return task, questions.for_answer(voice, asked)


def _completing(work: Work, task: Task, name: str, decision: Decision, *, may_ask: bool) -> Progress:
    """They hear that it is owed, and its price once that is known, before they are asked for more."""
    values, place = decision.as_json()["values"], len(work.said)
    question = asking.ask(work, task, decision, name)
    is_whole = name in work.scene.book.questions  # until a count is given, a sum is that of all the pieces
    if decision.standing_now.is_owed and is_whole and task.told != values and (may_ask or not question):
        work.said.insert(place, Say(decision=decision))
        task = replace(task, told=values)
    if question is None:
        work.answered.append(task)
    return task if question else None, question


def _needs_the_account(decision: Decision) -> bool:
    """It is in doubt only because no account is linked."""
    standing, record = decision.standing_now, decision.record
    is_of_account = [name.startswith("account.") for name in standing.about]
    is_unlinked = record is not None and record.data.account is None
    return standing.doubt == "missing" and is_unlinked and all(is_of_account)


def _answer(work: Work, task: Task, decision: Decision, *, is_followed: bool) -> tuple[Offer, ...]:
    scene, voice, ledger = work.scene, work.scene.voice, work.scene.ledger(decision.record)
    if opened := _opened_by_another(work, decision):
        return (opened,)
    related = _related(decision, ledger)
    is_told = (
        task.told is not None and decision.verdict == "owed" and task.told == decision.as_json()["values"]
    )
    if not is_told and not any(_covers(each.decision, decision) for each in work.said if each.decision):
        work.said.append(Say(public=decision.record is None, decision=decision))
    if withholds(decision) and not scene.fetched.linked:
        identifying.offer_more(work, decision.record)
    if conditions := conditions_of(resting(decision, ledger), voice):
        work.say("only_if", claims=voice.list(conditions))
    for each in related:
        work.report(each)
    if decision.request.shows and related:
        work.say("not_shown_yet")
    work.way_out = work.way_out or (None if any(each.counts for each in related) else _way_out(decision))
    work.is_uncovered |= not is_followed
    if "disputes_record" in task.signals and not decision.standing_now.is_owed:
        heed_dispute(work)
    elif is_followed and not decision.plan:
        return tuple(
            each for each in offers_in(decision, ledger, voice, scene.now) if not repeated(each, ledger)
        )
    return ()


def _waits_for_another(work: Work, task: Task, decision: Decision) -> bool:
    """It is refused now, and another task that could change that still lacks an answer."""
    book, act = work.scene.book, decision.request.act
    if not act or decision.standing_now.verdict != "refused" or decision.plan:
        return False
    others = (each for each in work.tasks if each.reference == task.reference and not each.offers)
    asked = {
        book.requests[each.request].act for each in others if each.request in book.requests and each.request
    }
    return not _openers(book, act).isdisjoint(asked)


def _openers(book: Book, act: str) -> set[str]:
    """The other acts that could make it owed: by being granted, or by a fact that they set."""
    subject = book.subjects[act]
    setting = (name for name, each in book.acts.items() if not subject.reads.isdisjoint(each.sets))
    return {*subject.opened_by, *setting} - {act}


def _opened_by_another(work: Work, decision: Decision) -> Offer | None:
    """What is refused now may be owed after another open offer, and then joins its confirmation."""
    scene, act, record = work.scene, decision.request.act, decision.record
    if not (act and record) or decision.standing_now.is_owed or decision.plan:
        return None
    reference, fields = scene.ledger(record).reference, scene.fields(record.reference.upper())
    offers = [each for task in work.tasks for each in task.offers if each.terms.reference == reference]
    wanted = Offer(
        Terms(reference, act), scene.now, "", request=decision.request.name, say=spelled(decision.say)
    )
    for opener in (each for each in offers if each.terms.act in _openers(scene.book, act)):
        trial = fields and scene.trial(fields)
        if trial and (first := trial.fresh(opener)) and (opened := trial.after(first).fresh(wanted)):
            return opened
    return None


def _made_already(decision: Decision, ledger: Ledger) -> list[Commitment]:
    """The book would refuse it a second time, which is no answer to someone who asks after it."""
    act = decision.request.act
    if act is None:
        return []
    item = item_of(decision.moments[0], act)
    if decision.book.acts[act].repeatable:
        said = answers_for(act, usable_answers(decision.book, decision.say), decision.book)
        last = [each for each in ledger.commitments if each.counts and each.terms.act == act][-1:]
        is_job = decision.book.acts[act].takes and decision.standing_now.is_owed
        is_whole_job = is_job and not next_question(decision)
        unshown = [
            each for each in last if ledger.lag.has(each.number) or (is_whole_job and not each.outcome)
        ]
        return [each for each in unshown if (each.terms.item, each.terms.answers) == (item, said)]
    is_any_item = item is None and decision.verdict == "refused"
    made = [each for each in ledger.commitments if each.counts and each.terms.act == act]
    return [each for each in made if is_any_item or each.terms.item == item][-MAX_REPORTED:]


def _related(decision: Decision, ledger: Ledger) -> list[Commitment]:
    """The latest for the acts that were asked about. Facts come with all that is about to change them."""
    if decision.request.shows:
        return [each for each in ledger.commitments if each.outcome is None][-MAX_REPORTED:]
    if (act := decision.request.act) and decision.book.acts[act].takes and decision.standing_now.is_owed:
        # They are putting a new request together, and its read-back says all that it would change.
        return []
    return [
        each
        for each in ledger.commitments
        if each.outcome != "void"
        and each.terms.act in decision.request.acts
        and item_of(decision.moments[0], each.terms.act) in (None, each.terms.item)
    ][-MAX_REPORTED:]


def _covers(earlier: Decision, decision: Decision) -> bool:
    """Whether the earlier answer has already offered this act, in place of the one that it refused."""
    return (
        (earlier.record and earlier.record.reference) == (decision.record and decision.record.reference)
        and not earlier.standing_now.is_owed
        and decision.standing_now.is_owed
        and decision.request.act in earlier.request.acts
        and set(plain_wording(decision).rules) <= set(plain_wording(earlier).rules)
    )


def _doubt(decision: Decision) -> Escalate | None:
    for standing in (decision.standing, decision.standing_now):
        if standing.doubt:
            what = f"{_DOUBTS[standing.doubt]}: {', '.join(standing.about or standing.rules)}"
            doubts = decision.record.doubts if decision.record else {}
            # A field of a list, such as months.fee, is left open with its list.
            facts = dict.fromkeys(name.partition(".")[0] for name in standing.about)
            return Escalate(". ".join([what, *(doubts[each] for each in facts if each in doubts)]))
    return None


def _is_overtaken(decision: Decision, waited: timedelta) -> bool:
    now = decision.standing_now
    return waited > MAX_DELAY and now.verdict == "refused" and bool(decision.moments[0].behind(now))


def _way_out(decision: Decision) -> str | None:
    """Nobody is left with a no and nowhere to go."""
    now = decision.moments[0]
    if decision.verdict == "not_covered":
        return "offer_agent"
    is_any_owed = decision.standing.is_owed or any(now.standing(act).is_owed for act in decision.request.acts)
    if decision.standing_now.verdict == "refused" and not is_any_owed:
        return "offer_review"
    return None
