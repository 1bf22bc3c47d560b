"""What agents write: replies, which are reviewed, and notes, which no customer sees."""

from dataclasses import asdict, replace
from decimal import Decimal
from typing import Any

from bot.case import Held
from bot.change import Change
from bot.commitments.commitment import Offer
from bot.commitments.offers import decide_again, offers_in
from bot.desk.actions import ActionContext, CaseRecord
from bot.desk.events import HeldDiscarded, HeldSent, Replied, ReplyHeld
from bot.desk.handover import answers_on
from bot.desk.links import links_in
from bot.desk.machine import held_reply
from bot.desk.refusal import Refusal
from bot.messages import MAX_FILE, Post, platform_of
from bot.reading.reading import usable_answers
from guard.promises.agent_reply import Position, unowed_promises
from policy import InputError
from policy.mistakes import quoted

MAX_FILES = 10
MAX_LINK = 1900
"""Characters. A longer one would not fit in one message on Discord."""


def note(context: ActionContext) -> Change:
    action = context.action
    if not (action.text or action.files):
        raise Refusal("The note is empty.")
    return context.change(
        f"{action.agent.name} left a note. The customer does not see it.",
        words=action.text,
        files=action.files,
    )


def reply(context: ActionContext) -> Change:
    action, posts = context.action, _posts(context)
    violations, objections = reviewed(context, action.text)
    reasons = [action.doubt] if action.doubt else []
    if not action.text:
        reasons.append("It has a file and no text, so it may be meant for colleagues.")
    reasons += objections
    if not reasons:
        sent, _ = context.step(Replied(action.agent, context.at))
        return context.change(
            f"{action.agent.name} replied.", sent, posts, words=action.text, files=action.files
        )
    held = Held(context.token, posts, action.agent, tuple(reasons), is_promise=bool(violations))
    conversation, _ = context.step(ReplyHeld(action.agent, context.at, held))
    return context.change(
        f"{action.agent.name}'s reply is held, and has not been sent.",
        conversation,
        words=action.text,
        files=action.files,
        held=held.id,
        reasons=reasons,
        violations=violations,
    )


def reviewed(context: ActionContext, text: str) -> tuple[list[dict[str, Any]], list[str]]:
    """What the text promises and is not owed: as the log keeps it, without its sentences, and in words."""
    positions = [_position(each, context) for each in context.case_records if each.is_theirs]
    violations = unowed_promises(context.book, text, positions, at=context.at)
    reasons = [*dict.fromkeys(each.reason for each in violations)]
    if violations and all(each.record.is_account for each in positions):
        reasons.append("No record of this customer's was found, or shown to be theirs.")
    return [asdict(replace(each, sentence="")) for each in violations], reasons


def send(context: ActionContext) -> Change:
    agent, wanted = context.action.agent, context.action.text
    conversation, _ = context.step(HeldSent(agent, context.at, wanted))
    held = held_reply(context.case, wanted)
    statuses = {
        (each.number, each.status)
        for case_record in context.case_records
        for each in case_record.ledger.commitments
    }
    is_current = all((each.number, each.status) in statuses for each in held.reports)
    if not (is_current and all(_stands(offer, context) for offer in held.offers)):
        raise Refusal("That draft is out of date: what it says is no longer so. Write a reply instead.")
    what = "the bot's draft" if held.author is None else "the held reply"
    return context.change(
        f"{agent.name} sent {what}{', as their own exception' if held.is_promise else ''}.",
        conversation,
        [replace(post, kind="agent") for post in held.posts],
        sent=held.id,
        exception=list(held.reasons) if held.is_promise else None,
    )


def discard(context: ActionContext) -> Change:
    agent, wanted = context.action.agent, context.action.text
    conversation, _ = context.step(HeldDiscarded(agent, context.at, wanted))
    held = held_reply(context.case, wanted)
    return context.change(f"{agent.name} discarded a reply.", conversation, discarded=held.id)


def _posts(context: ActionContext) -> tuple[Post, ...]:
    """The text, and then each file as a post of its own, so that one which fails takes no other with it."""
    action, links = context.action, links_in(context.action.text)
    if len(action.files) > MAX_FILES:
        raise Refusal(f"Nothing was sent: a reply takes {MAX_FILES} files, and this has {len(action.files)}.")
    if large := ", ".join(quoted(each.name) for each in action.files if each.size > MAX_FILE):
        raise Refusal(
            f"Nothing was sent: a file can have {MAX_FILE // 2**20} MiB at most. Too large: {large}."
        )
    if any(len(each) > MAX_LINK for each in links):
        raise Refusal(f"Nothing was sent: a link of over {MAX_LINK:,} characters would not arrive whole.")
    post = context.post(context.voice("from_agent", name=action.agent.name, text=action.text), "agent")
    desk = platform_of(action.agent.id)
    files = (
        replace(post, id=f"{post.id}{number}", text=each.name, file=each, file_on=desk)
        for number, each in enumerate(action.files)
    )
    return replace(post, links=links), *files


def _position(case_record: CaseRecord, context: ActionContext) -> Position:
    ledger, said = case_record.ledger, answers_on(context.conversation, case_record.record.reference)
    assured: dict[str, tuple[Decimal, ...]] = {}
    for each in ledger.commitments:
        if each.counts and not each.is_held:
            amounts = () if each.offer.amount is None else (each.offer.amount,)
            assured[each.terms.act] = (*assured.get(each.terms.act, ()), *amounts)
    granted = ledger.granted()
    return Position(case_record.record, usable_answers(context.book, said), granted, assured)


def _stands(offer: Offer, context: ActionContext) -> bool:
    for record, ledger, *_ in context.case_records:
        if ledger.reference == offer.terms.reference:
            try:
                decision = decide_again(offer, context.book, record, ledger, context.at)
            except InputError:
                return False
            return any(
                map(offer.is_same_as, offers_in(decision, ledger, context.voice, context.at, unfinished=True))
            )
    return False
