"""Taking a commitment back, and what becomes of those that rest on it."""

from dataclasses import replace

from bot.commitments.commitment import Commitment
from bot.commitments.ledger import Ledger


def can_withdraw(commitment: Commitment, ledger: Ledger) -> bool:
    """Whether its customer may void it: it is open, and neither it nor what rests on it can have left."""
    stored = ledger.get(commitment.number)
    if stored is None or stored.outcome:
        return False
    chain = [stored, *resting_on(stored, ledger)]
    # One that is stored under another spelling of the reference cannot be altered through this ledger.
    is_stored_here = all(each.outcome or each.terms.reference == ledger.reference for each in chain)
    return is_stored_here and not any(map(_may_have_left, chain))


def withdrawn(ledger: Ledger, number: str) -> Ledger:
    """With that commitment void at its customer's wish, and with it all that rests on it."""
    commitment = ledger.get(number)
    if commitment is None or not can_withdraw(commitment, ledger):
        raise ValueError(f"{number} cannot be withdrawn")
    return cascade(ledger, replace(voided(commitment), withdrawn=True))


def resting_on(commitment: Commitment, ledger: Ledger) -> list[Commitment]:
    """Directly or through others, the oldest first."""
    found = {commitment.number: commitment}
    for each in ledger.commitments:
        if not found.keys().isdisjoint(each.terms.rests_on):
            found[each.number] = each
    return [*found.values()][1:]


def voided(commitment: Commitment) -> Commitment:
    """The fulfilment system is told, if it may have had it."""
    return replace(
        commitment,
        outcome="void",
        errand="voided" if commitment.posted else None,
        tries=0,
        next_try=None,
        by_hand="",
        was_by_hand=bool(commitment.by_hand),
    )


def cascade(ledger: Ledger, *altered: Commitment) -> Ledger:
    """With these new states. What rests on one is void if it fell, and waits no longer if it was let go."""
    changed = {each.number: each for each in altered}
    for each in ledger.commitments:
        # A commitment rests only on older ones, so one pass reaches them all.
        bases = [changed[number] for number in each.terms.rests_on if number in changed]
        if bases and not each.outcome and each.number not in changed:
            free = {base.number for base in bases if not base.is_held}
            freed = replace(each, waits_for=tuple(number for number in each.waits_for if number not in free))
            changed[each.number] = freed if all(base.counts for base in bases) else voided(each)
    return ledger.amend(*changed.values())


def _may_have_left(commitment: Commitment) -> bool:
    is_sent = commitment.has_left or commitment.sending_until is not None
    is_with_an_agent = bool(commitment.by_hand) or commitment.was_by_hand
    return is_sent or is_with_an_agent or commitment.outcome == "fulfilled"
