"""What becomes of a commitment: it is verified, approved, carried out, rejected or voided."""

from collections.abc import Iterator
from dataclasses import replace

from bot.change import Change
from bot.commitments.commitment import Commitment, Outcome
from bot.commitments.ledger import Ledger
from bot.commitments.offers import status_of, what_follows
from bot.commitments.withdrawal import cascade, voided
from bot.desk.actions import FULFILMENT, ActionContext
from bot.desk.record_changes import news_of
from bot.desk.refusal import Refusal
from bot.messages import Post, has_chat
from guard.wording.voice import voice_for


def verify(context: ActionContext, old: Commitment, ledger: Ledger) -> Change:
    if old.status != "unverified":
        raise _too_late(old, "needs no verifying")
    if old.verified_by or not old.terms.conditions:
        raise Refusal(f"{old.number} waits for {', '.join(old.waits_for)}, on which it rests.")
    _refuse_own(old, context, "verify")
    verified = replace(old, verified_by=context.action.agent.id).held_for(news_of(old, context))
    return _settled(context, verified, ledger, "verified")


def approve(context: ActionContext, old: Commitment, ledger: Ledger) -> Change:
    if old.status != "unapproved":
        raise _too_late(old, "must be verified first" if old.is_held else "needs no approval")
    if context.oversight.has_leads and not context.action.agent.is_lead:
        raise Refusal(f"{old.number} needs the approval of a lead.")
    _refuse_own(old, context, "approve")
    if news := news_of(old, context):
        summary = f"{old.number} is not approved yet. If it is still owed, approve it again."
        return context.change(summary, ledger=ledger.amend(old.held_for(news)), reasons=[f"{news}."])
    return _settled(context, replace(old, approved_by=context.action.agent.id), ledger, "approved")


def _refuse_own(commitment: Commitment, context: ActionContext, verb: str) -> None:
    """An agent who is also its customer has made it too."""
    makers = {each.casefold() for each in (commitment.granted_by, commitment.person) if each}
    if context.action.agent.id.casefold() in makers and "own_approval" not in context.oversight.accepted:
        raise Refusal(
            f"{commitment.number} is your own, so another agent must {verb} it. "
            "A team of one can set OWED_ACCEPT=own_approval."
        )


def fulfil(context: ActionContext, old: Commitment, ledger: Ledger) -> Change:
    """What has been done is recorded even after a void, since the money has moved."""
    if old.by_hand and old.outcome and context.action.agent != FULFILMENT:
        summary = f"{context.action.agent.name} recalled {old.number} by hand."
        return context.change(summary, ledger=ledger.amend(replace(old, by_hand="")))
    had_it = old.posted if context.action.agent == FULFILMENT else old.was_by_hand and not old.posted
    is_late = had_it and not old.counts
    if old.status != "requested" and not is_late:
        raise _too_late(old, "is still held")
    return _settled(context, _ended(old, "fulfilled", context), ledger, "carried out")


def reject(context: ActionContext, old: Commitment, ledger: Ledger) -> Change:
    if old.outcome or (old.is_held and context.action.agent == FULFILMENT):
        raise _too_late(old, "is still held")
    return _settled(context, _ended(old, "rejected", context), ledger, "rejected")


def void(context: ActionContext, old: Commitment, ledger: Ledger) -> Change:
    if old.outcome:
        raise _too_late(old, "")
    return _settled(context, voided(old), ledger, "voided")


def retry(context: ActionContext, old: Commitment, ledger: Ledger) -> Change:
    if not old.missed_webhook:
        raise _too_late(old, "has not failed to reach the webhook")
    summary = f"{context.action.agent.name} sent {old.number} to the webhook again."
    return context.change(summary, ledger=ledger.amend(old.sent_again(context.at)))


def trouble_with(change: Change, old: Commitment, context: ActionContext) -> str:
    """Why a case is needed after this change to `old`, if one is."""
    (ledger,) = change.ledgers
    new = ledger.get(old.number)
    if new is None or old.outcome == new.outcome:
        return ""
    if context.action.agent == FULFILMENT and new.outcome == "rejected":
        return f"The fulfilment system rejected {new.number}"
    if old.outcome and new.outcome == "fulfilled":
        return f"{new.number} was carried out although it had been withdrawn"
    gone_ahead = [
        each.number
        for each in ledger.commitments
        if new.number in each.terms.rests_on and each.outcome == "fulfilled" and not new.counts
    ]
    return f"{', '.join(gone_ahead)} was carried out, and rested on {new.number}" if gone_ahead else ""


def _too_late(commitment: Commitment, otherwise: str) -> Refusal:
    ended = {"fulfilled": "has been carried out", "rejected": "has been rejected", "void": "has been voided"}
    return Refusal(f"{commitment.number} {ended.get(commitment.status, otherwise)}.")


def _ended(old: Commitment, outcome: Outcome, context: ActionContext) -> Commitment:
    must_recall = old.posted and outcome != "fulfilled" and context.action.agent != FULFILMENT
    declined = outcome == "rejected" and context.action.agent == FULFILMENT
    ended = replace(old, outcome=outcome, declined=declined, tries=0, next_try=None, by_hand="")
    return replace(ended, was_by_hand=bool(old.by_hand), errand="voided" if must_recall else None)


def _settled(context: ActionContext, new: Commitment, ledger: Ledger, did: str) -> Change:
    is_paid = new.outcome == "fulfilled"
    replacements = [
        each for each in ledger.commitments if is_paid and each.is_held and _replaces(each, new, ledger)
    ]
    summary = f"{context.action.agent.name} {did} {new.number}."
    if new.status == "unapproved":
        summary += f" It still needs approval. {new.approval}."
    if new.errand == "voided":
        summary += " It had gone to the fulfilment system, which is being told, and may have acted already."
    after = cascade(ledger, new, *map(voided, replacements)).dated(ledger, context.at)
    posts = list(_news(after.written_commitments, ledger, context))
    return context.change(summary, None, posts, words=context.action.text, ledger=after)


def _replaces(later: Commitment, paid: Commitment, ledger: Ledger) -> bool:
    """Whether it was made after `paid` had been withdrawn, and so may have been made in its place."""
    before = ledger.get(paid.number)
    return before is not None and not before.counts and later.position > paid.position


def _news(altered: list[Commitment], ledger: Ledger, context: ActionContext) -> Iterator[Post]:
    for position, new in enumerate(altered):
        old, voice = ledger.get(new.number), voice_for(context.book, new.language)
        if new.is_held or (old and old.status == new.status) or not has_chat(new.person):
            continue
        told = (
            status_of(new, voice)
            if new.outcome
            else voice("status_confirmed", act=new.offer.what, number=new.number)
        )
        told = f"{told} {what_follows(new, voice)}".strip()
        if not new.counts and context.action.agent != FULFILMENT:
            told += f" {voice('may_appeal')}"
        told = context.oversight.marked(told, voice)
        yield Post(f"{context.token}s{position}", new.person, new.place, told, private=True, kind="status")
