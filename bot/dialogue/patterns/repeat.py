"""Repeat, why and status: they ask about what has been said or done."""

from dataclasses import replace

from bot.commitments.commitment import Commitment
from bot.commitments.offers import what_follows
from bot.conversation import Task
from bot.dialogue import questions
from bot.dialogue.confirmation import total_of
from bot.dialogue.patterns.quote import quote
from bot.dialogue.work import MAX_REPORTED, Work
from bot.reading.commands import AskedStatus, Quote, Repeat, Why
from bot.replies.say import Say


def repeat(work: Work, command: Repeat) -> None:
    if work.before.quoted:
        quote(work, Quote(work.before.quoted))
        return
    if work.question and work.question.is_optional:
        work.ask_first = work.question
    if not work.question and not _tell_what_fell(work):
        work.push(work.in_hand() or [Task()])


def why(work: Work, command: Why) -> None:
    question, scene = work.question, work.scene
    if question and question.kind == "reference":
        work.question = questions.for_reference(scene, "why_reference")
    elif question and question.kind == "proof":
        work.question = questions.for_proof(scene, question.about[0], "why_proof")
    elif question and question.kind == "code":
        work.ask_first = questions.for_code(scene, question.about[0], "why_code")
    elif work.before.quoted and not work.tasks:
        work.say("only_the_article", public=True)
        work.way_out = "offer_agent"
    elif work.tasks or not _tell_what_fell(work):
        work.push(work.in_hand() or [Task()])


def _tell_what_fell(work: Work) -> bool:
    """After a commitment is rejected or voided, "why?" is about that. Its reason is for agents alone."""
    is_latest = bool(work.made) or not work.before.last
    fallen = [each for each in _latest(work, work.made) if is_latest and not each.counts]
    for each in fallen:
        work.report(each)
    if any(not each.withdrawn for each in fallen):
        work.say("reason_with_agents")
        work.way_out = "offer_agent"
    return bool(fallen)


def status(work: Work, command: AskedStatus) -> None:
    commitments, voice = _latest(work, command.numbers), work.scene.voice
    is_offered = any(each.offers for each in work.tasks)
    if command.how_long and (is_offered or any(each.counts for each in commitments)):
        follows = [*filter(None, dict.fromkeys(what_follows(each, voice) for each in commitments))]
        if follows and not is_offered:
            work.said.append(Say(" ".join([*follows, voice("no_exact_date")])))
        else:
            work.say("no_date")
        for each in [] if is_offered else commitments:
            if each.outcome:
                work.report(each)
            else:
                work.say("still_open", number=each.number)
        return
    for each in commitments:
        work.report(each, what_follows(each, voice))
    if commitments:
        standing = [
            each.offer for each in commitments if each.counts and each.terms.act in work.scene.book.acts
        ]
        is_one_currency = all(each.currency == work.scene.book.conventions.currency for each in standing)
        work.said += [Say(each) for each in total_of(work.scene, standing) if is_one_currency]
        return
    # Until a record has been seen, it may have a request that was made elsewhere.
    if work.reference and not (work.is_flagged and not work.tasks):
        work.say("not_requested")
    if work.is_flagged and not work.tasks:
        work.point_to_case()
    elif not work.tasks:
        # They ask about today, so a "what if" before it must not keep the offer from them.
        work.push(replace(each, events=(), wait=None) for each in work.before.last or [Task()])


def _latest(work: Work, numbers: tuple[str, ...]) -> list[Commitment]:
    latest = [*work.scene.conversation.commitments][-max(MAX_REPORTED, len(work.made)) :]
    return [each for _, each in filter(None, map(work.scene.commitment, numbers or latest))]
