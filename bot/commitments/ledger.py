"""One record's commitments. `Ledger.commit` is the only way in for a new one, and enforces G10."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal

from bot.commitments.approvals import Proposal, approval_for, paid_out, past_the_ceiling
from bot.commitments.commitment import Asker, Commitment, Offer
from bot.commitments.lag import Lag
from bot.commitments.numbering import basis_of, number_for
from bot.oversight import Oversight
from bot.records import Fields
from policy import Book, InputError, Record, read_record
from policy.evaluate import payouts
from policy.record import FAULT, with_facts


class NeverRequested(InputError):
    """No approval could make this a commitment."""


@dataclass(frozen=True, slots=True)
class Ledger:
    """Each method that alters it gives a new one, to be stored if `revision` is still the latest."""

    reference: str = ""
    revision: int = 0
    commitments: tuple[Commitment, ...] = ()
    """Oldest first."""
    lag: Lag = field(default_factory=Lag)
    taken: tuple[str, ...] = ()
    """Numbers that it would have given, and that another record has."""
    written: tuple[str, ...] = ()
    """The numbers of the commitments that are new or altered since it was read."""
    is_altered: bool = False
    other_spellings: tuple[str, ...] = ()
    """Those of its reference under which a ledger is stored too: this record's, or another's."""

    @property
    def written_commitments(self) -> list[Commitment]:
        return [*filter(None, map(self.get, self.written))]

    @property
    def stored_here(self) -> "Ledger":
        """Without the commitments that it only counts, and that are stored under another spelling."""
        return self.without(each for each in self.commitments if each.terms.reference != self.reference)

    def get(self, number: str) -> Commitment | None:
        return next((each for each in self.commitments if each.number == number), None)

    def of(self, grant: str) -> list[Commitment]:
        return [each for each in self.commitments if each.terms.grant == grant]

    def granted(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.terms.grant for each in self.commitments if each.counts))

    def without(self, left_out: Iterable[Commitment]) -> "Ledger":
        """To ask what would be owed then."""
        numbers = {each.number for each in left_out}
        return replace(
            self, commitments=tuple(each for each in self.commitments if each.number not in numbers)
        )

    def applied(self, book: Book, record: Record) -> Record:
        """The record as decisions see it: with the facts that its commitments have set."""
        if not self.lag.pending:
            return record
        return with_facts(book, record, self.lag.facts({each.number for each in self.commitments}))

    def seeing(self, book: Book, source: Fields) -> "Ledger":
        """Notes what the source has caught up with. One that cannot be read shows nothing."""
        with suppress(InputError):
            if (
                self.lag.pending
                and FAULT not in source
                and (lag := self.lag.seeing(book, source)) != self.lag
            ):
                return replace(self, lag=lag, is_altered=True)
        return self

    def commit(
        self, offer: Offer, asker: Asker, book: Book, source: Fields, oversight: Oversight
    ) -> "Ledger":
        """With the offer as its last commitment, held if need be. `source` is the record as just fetched."""
        terms, act, record = offer.terms, book.acts[offer.terms.act], read_record(book, source)
        if offer.sums and offer.currency != book.conventions.currency:
            raise NeverRequested(f"It was offered in {offer.currency}, which is not the book's currency.")
        if payouts.is_empty_payout(act, offer.amounts):
            raise NeverRequested("A payout must be more than zero.")
        needed = [*(name for name, when in act.takes.items() if when is None), *act.sets_from]
        if missing := [name for name in needed if name not in terms.answers]:
            raise NeverRequested(f"It cannot be carried out without an answer to {missing[0]}.")
        ledger = self.seeing(book, source)
        earlier = [_counted(each, book, record) for each in self.commitments]
        new = Commitment(
            number_for(terms, book, record, {*self.taken, *(each.number for each in earlier)}),
            offer,
            asker.person,
            asker.place,
            asker.language,
            asker.at,
            book.identity,
            book.conventions.currency,
            len(earlier),
            granted_by=asker.agent,
            account=asker.account,
            waits_for=tuple(
                each.number for each in earlier if each.is_held and each.number in terms.rests_on
            ),
            paid=ledger._paid_by(offer, book, record),
            ceiling=_ceiling(earlier, book, record),
            basis=basis_of(act.name, book, record),
            demo=oversight.demo,
            typed=tuple(
                name
                for name, each in book.questions.items()
                if each.is_text and name in {*offer.say, *terms.answers}
            ),
        )
        approval = approval_for(Proposal(new, earlier, ledger.lag, asker, book, source, oversight))
        lag = ledger.lag.querying(new.number) if new.holds_money else ledger.lag
        sets = {
            fact: terms.answers[each.answer] if each.answer else each.constant
            for fact, each in act.sets.items()
        }
        return replace(
            self,
            commitments=(*self.commitments, replace(new, approval=approval)),
            lag=lag.setting(new.number, sets, book, source),
            written=(*self.written, new.number),
            is_altered=True,
        )

    def _paid_by(self, offer: Offer, book: Book, record: Record) -> Decimal | None:
        act = book.acts[offer.terms.act]
        paid = payouts.paid_out(book, act, offer.amounts, self.applied(book, record))
        if paid is None or not act.pays_unstated or offer.sums:
            return paid
        # The fulfilment system works the sum out, and by then has charged what the record does not show yet.
        charges = [each for each in self.commitments if self.lag.has(each.number) and (each.paid or 0) < 0]
        return paid - paid_out(charges)

    def amend(self, *altered: Commitment) -> "Ledger":
        """With new states of its own commitments. A payout that this leaves past the ceiling is held."""
        by_number = {each.number: each for each in self.commitments}
        assert all(each.number in by_number for each in altered)
        after = [*(by_number | {each.number: each for each in altered}).values()]
        if paid_out(after) > paid_out(self.commitments):
            after = [_within_the_ceiling(each, after) for each in after]
        changed = [each.number for each in (*altered, *after) if each != by_number[each.number]]
        return replace(
            self,
            commitments=tuple(after),
            lag=self.lag.settling(
                {each.number for each in after if not each.counts},
                {each.number for each in after if each.approved_by},
            ),
            written=tuple(dict.fromkeys((*self.written, *changed))),
            is_altered=True,
        )

    def dated(self, before: "Ledger", at: datetime) -> "Ledger":
        """With that time on each errand that has come about since `before`."""
        statuses = {each.number: each.status for each in before.commitments}
        new = [each for each in self.commitments if each.errand and each.status != statuses[each.number]]
        return self.amend(*(replace(each, errand_at=at) for each in new))

    def next_errand(self) -> tuple[Commitment, datetime] | None:
        """What the fulfilment system is told next, and when. It hears of one record one thing at a time.

        A tool that is running comes first, since an agent must hear of it if its time runs out.
        """
        for each in self.commitments:
            if each.called and each.sending_until:
                return each, each.sending_until
        recalls = (each for each in self.commitments if each.errand == "voided")
        if (first := next(recalls, None) or self._next_request()) is None:
            return None
        under_way = (each.sending_until for each in self.commitments if each.sending_until)
        return first, max([first.next_try or first.made_at, *under_way])

    def _next_request(self) -> Commitment | None:
        """One that is held is overtaken only by other acts, and one that may not have arrived by none."""
        held: set[str] = set()
        for each in self.commitments:
            if each.missed_webhook or (each.called and each.by_hand):
                return None
            if each.is_held:
                held.add(each.terms.grant)
            elif each.errand and each.terms.grant not in held:
                return each
        return None


def _counted(commitment: Commitment, book: Book, record: Record) -> Commitment:
    """One that was made before its act had money keys counts toward the ceiling all the same."""
    act = book.acts.get(commitment.terms.act)
    if commitment.paid is not None or act is None:
        return commitment
    return replace(commitment, paid=payouts.paid_out(book, act, commitment.offer.amounts, record))


def _ceiling(earlier: Iterable[Commitment], book: Book, record: Record) -> Decimal | None:
    """It is kept from the first, since a record that catches up shows less for money already counted."""
    kept = (each.ceiling for each in earlier if each.may_be_carried_out and each.ceiling is not None)
    return next(kept, payouts.ceiling_of(book, record)) if book.record.ceiling else None


def _within_the_ceiling(commitment: Commitment, everything: list[Commitment]) -> Commitment:
    if commitment.outcome or commitment.has_left:
        return commitment
    ahead = [
        each
        for each in everything
        if each is not commitment and (each.position < commitment.position or each.has_left or each.outcome)
    ]
    return commitment.held_for(past_the_ceiling(commitment, ahead))
