"""Why a commitment must wait for an agent's approval (G10). Each reason is one function."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from bot.commitments.commitment import Asker, Commitment
from bot.commitments.lag import Lag, spelled
from bot.oversight import Oversight
from bot.records import STALE, Fields
from policy import Book
from policy.book import Setting


@dataclass(frozen=True, slots=True)
class Proposal:
    """A commitment that is about to enter its ledger, with all that bears on it."""

    new: Commitment
    earlier: Sequence[Commitment]
    lag: Lag
    asker: Asker
    book: Book
    source: Fields
    oversight: Oversight


def approval_for(proposal: Proposal) -> str:
    """Every reason, since an agent who approves one approves them all. Empty if there is none."""
    return ". ".join(dict.fromkeys(reason for find in _REASONS for reason in find(proposal)))


def paid_out(commitments: Sequence[Commitment]) -> Decimal:
    """Payouts less charges. In doubt a payout has been made, and a charge has not been collected."""
    return sum(
        (
            each.paid
            for each in commitments
            if each.paid and (each.may_be_carried_out if each.paid > 0 else each.is_collectable)
        ),
        Decimal(0),
    )


def past_the_ceiling(new: Commitment, others: Sequence[Commitment]) -> str:
    if new.ceiling is None or not new.paid or new.paid < 0:
        return ""
    total = paid_out(others) + new.paid
    if total.is_infinite():
        return "The record lacks a fact that says how much is paid out on it"
    if total > new.ceiling:
        return (
            f"It takes the record's payouts to {new.currency} {total:,}, past its ceiling of {new.ceiling:,}"
        )
    return ""


def _ceiling(proposal: Proposal) -> Iterator[str]:
    new = proposal.new
    if reason := past_the_ceiling(new, proposal.earlier):
        yield reason
    elif proposal.book.record.ceiling and new.ceiling is None and (new.paid or 0) > 0:
        yield "The record lacks a fact that its ceiling needs"


def _no_ceiling(proposal: Proposal) -> Iterator[str]:
    """With no ceiling, nothing says that one act's payout is not the same money as another's."""
    book, new = proposal.book, proposal.new
    has_keys = any(each.is_counted for each in book.acts.values())

    def pays(commitment: Commitment) -> bool:
        return (commitment.paid or 0) > 0 if has_keys else "amount" in commitment.offer.sums

    for each in proposal.earlier if book.record.ceiling is None and pays(new) else ():
        if each.counts and pays(each) and each.terms.act != new.terms.act:
            yield f"{each.number} pays out on the same record, and the book has no ceiling"


def _other_currency(proposal: Proposal) -> Iterator[str]:
    new = proposal.new
    for each in proposal.earlier if new.holds_money else ():
        if each.holds_money and each.may_be_carried_out and each.currency != new.currency:
            yield f"{each.number}, on the same record, is in {each.currency}"


def _repeat(proposal: Proposal) -> Iterator[str]:
    new = proposal.new
    same = [each for each in proposal.earlier if each.counts and each.terms.grant == new.terms.grant]
    for last in same[-1:] if new.holds_money else ():
        if last.basis in (new.basis, None) or any(proposal.lag.has(each.number) for each in same):
            yield f"It could repeat {last.number}, which the record does not show yet. Check its amount"


def _untracked_change(proposal: Proposal) -> Iterator[str]:
    """With none of the money keys, the book does not say what an open commitment will change."""
    for each in proposal.earlier:
        act = proposal.book.acts.get(each.terms.act)
        is_untracked = act and act.repeatable and not (act.is_counted or act.sets)
        if is_untracked and each.outcome is None and each.offer.amount:
            yield f"It was decided on a record that does not show {each.number} yet"


def _unshown_setting(proposal: Proposal) -> Iterator[str]:
    """One that was stored with no `basis` is in no lag, so the decision did not see what it sets."""
    book, setters = proposal.book, dict[str, tuple[Commitment, Setting]]()
    for each in proposal.earlier:
        if each.counts and (act := book.acts.get(each.terms.act)):
            setters |= {fact: (each, setting) for fact, setting in act.sets.items()}
    for fact, (each, setting) in setters.items():
        if each.basis is None and fact in book.subjects[proposal.new.terms.act].reads:
            value = each.terms.answers.get(setting.answer) if setting.answer else setting.constant
            if spelled(book, fact, value) != spelled(book, fact, proposal.source.get(fact)):
                yield f"It was decided on a record that does not show {each.number} yet"


def _withdrawn(proposal: Proposal) -> Iterator[str]:
    new = proposal.new
    for each in proposal.earlier:
        is_same = each.terms.grant == new.terms.grant
        if each.may_be_carried_out and not each.counts and (new.holds_money or each.outcome == "void"):
            did = "voided" if each.outcome == "void" else "rejected"
            yield f"{each.number}, on the same record, was {did} after it had gone to fulfilment"
        elif each.outcome == "rejected" and is_same:
            yield f"The same was rejected before, as {each.number}"


def _strayed(proposal: Proposal) -> Iterator[str]:
    for each in proposal.lag.pending if proposal.new.holds_money else ():
        if each.strayed:
            yield f"{each.number} set {each.fact} to {each.value}, and the record shows {each.shown}"


def _unbounded_exception(proposal: Proposal) -> Iterator[str]:
    """An agent's own amount that no ceiling counts."""
    new, amount = proposal.new, proposal.new.offer.amount
    if not (proposal.asker.exceeds_book and amount):
        return
    if proposal.book.record.ceiling is None:
        yield "The book does not oblige this amount, and has no ceiling"
    elif new.paid is None:
        outside = (each for each in proposal.earlier if each.paid is None and each.may_be_carried_out)
        total = amount + sum(each.offer.amount or 0 for each in outside if not each.offer.rules)
        if total > (new.ceiling or 0):
            yield f"Agents' own amounts on this record come to {total:,}, which is more than its ceiling"


def _proof_alone(proposal: Proposal) -> Iterator[str]:
    asker = proposal.asker
    if not (asker.is_owner or asker.agent or "proof_alone" in proposal.oversight.accepted):
        yield "The customer gave only the proof, which others may know. Check that the record is theirs"


def _stale_source(proposal: Proposal) -> Iterator[str]:
    if STALE in proposal.source:
        yield str(proposal.source[STALE]).rstrip(".")


def _oversight(proposal: Proposal) -> Iterator[str]:
    new, limit = proposal.new, proposal.oversight.approve_above
    if limit is not None and (amount := max(new.offer.amount or 0, new.paid or 0)) > limit:
        yield f"The amount, {amount:,}, is above {limit}"
    if proposal.oversight.shadow and not proposal.asker.agent:
        yield "The bot is in shadow mode"


_REASONS = (
    _ceiling,
    _no_ceiling,
    _other_currency,
    _repeat,
    _untracked_change,
    _unshown_setting,
    _withdrawn,
    _strayed,
    _unbounded_exception,
    _proof_alone,
    _stale_source,
    _oversight,
)
