"""A call against the book and the ledger: what the gate would do with it. Nothing here is stored."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.change import token_for
from bot.commitments.commitment import Asker, Commitment, Offer
from bot.commitments.drawing import overdraws
from bot.commitments.ledger import Ledger, NeverRequested
from bot.commitments.offers import repeated, status_of
from bot.commitments.ordering import Trial, ended_by
from bot.commitments.read_back import confirmation_of, warning_of
from bot.desk.actions import CaseRecord
from bot.gate.call import Call, Status
from bot.lookups import Key
from bot.oversight import Oversight
from guard import Authorization, authorize
from guard.wording.voice import Voice

RETRIED_WITHIN = timedelta(hours=1)
"""For so long, the same call again is taken for a retry, even if the book would allow it anew."""


@dataclass(frozen=True, slots=True)
class Weighed:
    call: Call
    at: datetime
    by_book: Authorization
    """Before the ledger has had its say."""
    authorization: Authorization
    on: CaseRecord | None = None
    """The record that it names, or the account that it would change."""
    trial: Trial | None = None
    new: Commitment | None = None
    """What it would commit."""
    first: Commitment | None = None
    """What it would only make a second time."""
    ledgers: tuple[Ledger, ...] = ()
    """To be stored if it is committed. The first is its own."""
    looked_up: tuple[Key, ...] = ()
    is_undecided: bool = False
    """It could not be put to the book."""

    @property
    def status(self) -> Status | None:
        """Why it does not run. None if it does."""
        if self.authorization.decision == "allow":
            return None
        return "repeated" if self.first else "held" if self.new else "stopped"

    @property
    def confirmation(self) -> str:
        """As the bot would ask it."""
        assert self.trial
        assert self.on
        assert self.new
        offer, voice = self.new.offer, self.trial.voice
        warning = warning_of(ended_by([offer], self.trial, ()), self.on.record, voice)
        return "\n".join([*warning, confirmation_of(offer, voice)])

    def denied(self, reason: str) -> "Weighed":
        """Whatever the book says."""
        denial = replace(self.by_book, decision="deny", reason=reason)
        return replace(self, authorization=denial, new=None, first=None, ledgers=())


def weigh(call: Call, on: CaseRecord | None, voice: Voice, oversight: Oversight, at: datetime) -> Weighed:
    by_book = authorize(
        voice.book,
        call.tool,
        call.arguments,
        on and on.record,
        account=call.account,
        at=at,
        say=call.say,
        granted=on.ledger.granted() if on else (),
    )
    weighed = Weighed(call, at, by_book, by_book, on)
    if not (on and on.is_theirs and by_book.changes):
        return weighed
    asker = Asker(call.person, {}, voice.language, at, call.account, is_owner=True)
    trial = Trial(on.source, on.ledger, asker, voice, oversight, at)
    act = (by_book.basis and by_book.basis.request.act) or ""
    is_owed = by_book.decision == "allow" or by_book.claims
    offer = trial.offer_in(by_book.basis, act) if is_owed and by_book.basis else None
    if first := _first(call, offer, on.ledger, at):
        return replace(weighed.denied(f"This call was not run again. {fate_of(first, voice)}"), first=first)
    if not is_owed:
        made = [
            f"This call was not run. Of an earlier one: {fate_of(each, voice)}"
            for each in on.ledger.commitments
            if each.counts and each.terms.act == act
        ]
        return replace(weighed, authorization=replace(by_book, reason=" ".join([by_book.reason, *made[-1:]])))
    if offer is None:
        return replace(
            weighed, authorization=replace(by_book, decision="agent", reason=voice("cannot_finish"))
        )
    try:
        return _committing(weighed, offer, trial)
    except NeverRequested as error:
        return weighed.denied(str(error))


def within_balances(weighed: Weighed, others: Sequence[Ledger], voice: Voice) -> Weighed:
    """`others` are the ledgers of the customer's other records, which draw on the same balances."""
    assert weighed.new
    assert weighed.on
    # A tool is done at once, and the source may take a while to show it.
    drawn = (
        draw
        for ledger in (weighed.on.ledger, *others)
        for each in ledger.commitments
        if each.outcome is None or (each.counts and each.made_at >= weighed.at - RETRIED_WITHIN)
        for draw in each.offer.draws
    )
    if overdraws(weighed.new.offer.draws, drawn):
        return weighed.denied(voice("drawn_already"))
    # They are stored unaltered, so that a draw that is made on one of them meanwhile is noticed.
    return replace(weighed, ledgers=(*weighed.ledgers, *others))


def fate_of(commitment: Commitment, voice: Voice) -> str:
    """For the model, which must not say that it is done when nobody knows."""
    if commitment.called and not commitment.outcome:
        known = "It is not known yet whether it has been carried out"
        return (
            f"{status_of(commitment, voice)} {known}{', so an agent will check' * bool(commitment.by_hand)}."
        )
    return status_of(commitment, voice)


def _first(call: Call, offer: Offer | None, ledger: Ledger, at: datetime) -> Commitment | None:
    """Whoever made it: the gate, the bot or an agent."""
    since, digest = at - RETRIED_WITHIN, _digest_of(call)
    # After a change and a change back, the first is wanted anew.
    latest = {each.terms.grant: each for each in ledger.commitments if each.outcome != "void"}
    for each in (each for each in latest.values() if each.call == digest):
        if each.outcome is None or each.made_at >= since or (each.counts and offer is None):
            return each
    return repeated(replace(offer, at=since), ledger) if offer else None


def _digest_of(call: Call) -> str:
    return token_for(json.dumps([call.tool, call.arguments, call.account], sort_keys=True, default=str))


def _committing(weighed: Weighed, offer: Offer, trial: Trial) -> Weighed:
    ledger, authorization = trial.after(offer).ledger, weighed.by_book
    new = replace(ledger.commitments[-1], call=_digest_of(weighed.call)).held_for(
        _behind(offer, trial.ledger)
    )
    if new.is_held and authorization.decision == "allow":
        reason = f"An agent must first approve {offer.what}."
        authorization = replace(authorization, decision="agent", reason=reason)
    return replace(weighed, authorization=authorization, trial=trial, new=new, ledgers=(ledger.amend(new),))


def _behind(offer: Offer, ledger: Ledger) -> str:
    """A tool runs at once, and so would overtake what has yet to be carried out."""
    ahead = [
        each.number
        for each in ledger.commitments
        if not each.outcome and (each.number in offer.terms.rests_on or each.terms.grant == offer.terms.grant)
    ]
    return f"It must follow {', '.join(ahead)}, which has not been carried out yet" if ahead else ""
