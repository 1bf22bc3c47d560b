"""Several offers as one step: in an order in which none ends another, each on the terms that it then has."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from bot.commitments.commitment import Asker, Offer
from bot.commitments.ledger import Ledger
from bot.commitments.offers import decide_again, offers_in
from bot.oversight import Oversight
from bot.records import Fields
from guard.wording.voice import Voice
from policy import Decision, read_record
from policy.evaluate.evaluator import present
from policy.evaluate.norms import Standing


@dataclass(frozen=True, slots=True)
class Trial:
    """One record and its ledger, on which commitments can be tried. Nothing here is stored."""

    source: Fields = field(repr=False)
    ledger: Ledger
    asker: Asker
    voice: Voice
    oversight: Oversight
    at: datetime
    """When the customer wrote."""

    def decision(self, offer: Offer) -> Decision:
        """Raises `InputError` if the book or the record no longer has what the offer names."""
        book = self.voice.book
        return decide_again(offer, book, read_record(book, self.source), self.ledger, self.at)

    def offer_in(self, decision: Decision, act: str) -> Offer | None:
        offers = offers_in(decision, self.ledger, self.voice, self.asker.at)
        return next((each for each in offers if each.terms.act == act), None)

    def fresh(self, offer: Offer) -> Offer | None:
        """As it would be made now."""
        return self.offer_in(self.decision(offer), offer.terms.act)

    def after(self, offer: Offer) -> "Trial":
        book = self.voice.book
        return replace(self, ledger=self.ledger.commit(offer, self.asker, book, self.source, self.oversight))

    def standings(self, acts: Sequence[str]) -> dict[str, Standing]:
        book = self.voice.book
        if not acts:
            return {}
        record = self.ledger.applied(book, read_record(book, self.source))
        moments = {
            per: present(book, record, at=self.at, granted=self.ledger.granted(), per=per)
            for per in {book.acts[act].per for act in acts}
        }
        return {act: moments[book.acts[act].per].standing(act) for act in acts}


@dataclass(frozen=True, slots=True)
class Ordered:
    offers: tuple[Offer, ...]
    rivals: tuple[Offer, ...] = ()
    """If no order would do: those of which each ends another."""


def in_order(offers: Sequence[Offer], trial: Trial) -> Ordered:
    """As they were asked for, if that works. One that is not owed at any point is left out."""
    if (as_asked := _in_turn(offers, trial)) is not None:
        return Ordered(as_asked)
    left, ordered = [*offers], list[Offer]()
    while owed := {place: fresh for place, each in enumerate(left) if (fresh := trial.fresh(each))}:
        for place, fresh in owed.items():
            after = trial.after(fresh)
            if all(after.fresh(each) for other, each in owed.items() if other != place):
                ordered.append(fresh)
                trial, left = after, left[:place] + left[place + 1 :]
                break
        else:
            return Ordered(tuple(ordered), tuple(left[place] for place in owed))
    return Ordered(tuple(ordered))


def _in_turn(offers: Sequence[Offer], trial: Trial) -> tuple[Offer, ...] | None:
    ordered = []
    for offer in offers:
        if (fresh := trial.fresh(offer)) is None:
            return None
        ordered.append(fresh)
        trial = trial.after(fresh)
    return tuple(ordered)


def ended_by(offers: Sequence[Offer], trial: Trial, asked_about: Collection[str]) -> list[str]:
    """The other acts that would then be refused, of those that are owed or that they have asked about."""
    acts = trial.voice.book.acts
    others = [name for name in acts if all(each.terms.act != name for each in offers)]
    open_ = [
        name
        for name, each in trial.standings(others).items()
        if each.is_owed or (each.verdict == "ask" and (name in asked_about or acts[name].takes))
    ]
    for offer in offers if open_ else ():
        trial = trial.after(offer)
    return [name for name, each in trial.standings(open_).items() if each.verdict == "refused"]
