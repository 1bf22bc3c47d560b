"""Owed is not paid: an offer, and the commitment that a yes makes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AllowInfNan

from bot.messages import Place
from policy.evaluate.choices import Answer
from policy.record import account_in

Outcome = Literal["fulfilled", "rejected", "void"]
Status = Literal["unverified", "unapproved", "requested"] | Outcome
Errand = Literal["requested", "voided"]
Answers = Mapping[str, Answer]

UNHEARD = "The gate called its tool, and stopped before it had stored the result"


@dataclass(frozen=True, slots=True)
class Terms:
    """What a yes agrees to. If any of it changes, the offer is another offer."""

    reference: str
    act: str
    item: str | None = None
    values: Mapping[str, bool | str] = field(default_factory=dict)
    answers: Answers = field(default_factory=dict)
    """The customer's claims and choices that the act depends on."""
    conditions: tuple[str, ...] = ()
    """The claims among them that an agent must verify."""
    rests_on: tuple[str, ...] = ()
    """The commitments, not yet carried out, without which it would not be owed."""
    rows: Mapping[str, Any] = field(default_factory=dict)
    """For each answer that is a row or several, those rows whole."""

    @property
    def grant(self) -> str:
        """As the evaluator takes it."""
        return self.act if self.item is None else f"{self.act}:{self.item}"


@dataclass(frozen=True, slots=True)
class Draw:
    """What an act takes from a row's balance."""

    row: str
    balance: Decimal
    """As its source showed it."""
    amount: Decimal


@dataclass(frozen=True, slots=True)
class Offer:
    terms: Terms
    at: datetime
    what: str
    """In the customer's language: "a refund for booking AB1 (CAD 5.00)"."""
    condition: str = ""
    """A clause that can follow "provided that"."""
    amount: Decimal | None = None
    """The largest sum that changes hands, in either direction."""
    rules: tuple[str, ...] = ()
    request: str = ""
    say: Answers = field(default_factory=dict)
    """With `request`, what is needed to decide it again."""
    sums: tuple[str, ...] = ()
    """Which of its values are money."""
    currency: str = ""
    details: tuple[str, ...] = ()
    """What the act takes, as it is read back: a sentence for each answer."""
    draws: tuple[Draw, ...] = ()

    @property
    def amounts(self) -> dict[str, Decimal]:
        return {name: Decimal(self.terms.values[name]) for name in self.sums}

    def is_same_as(self, fresh: "Offer") -> bool:
        """Whether a yes to this is a yes to that. One that was stored with no currency has it in `what`."""
        is_in_currency = not self.sums or fresh.currency in (self.currency or self.what)
        return self.terms == fresh.terms and is_in_currency


@dataclass(frozen=True, slots=True)
class Asker:
    """Who wants an offer committed, and for whom."""

    person: str
    place: Place
    language: str
    at: datetime
    account: str | None
    is_owner: bool = False
    """The record lists them, or their linked account. Otherwise they have given no more than its proof."""
    agent: str | None = None
    """The agent whose own grant it is."""
    exceeds_book: bool = False
    """That agent gives more than the book obliges."""


@dataclass(frozen=True, slots=True)
class Commitment:
    number: str
    offer: Offer
    person: str
    place: Place
    language: str
    made_at: datetime
    book: Mapping[str, str]
    currency: str
    position: int
    """In its record's ledger."""
    granted_by: str | None = None
    """The agent whose own grant it is."""
    verified_by: str | None = None
    waits_for: tuple[str, ...] = ()
    """Those of its `rests_on` that are still held."""
    approval: str = ""
    """Why an agent must approve it, if one must."""
    approved_by: str | None = None
    outcome: Outcome | None = None
    errand: Errand | None = "requested"
    """What the fulfilment system has yet to be told."""
    tries: int = 0
    next_try: datetime | None = None
    posted: bool = False
    """It may have reached the fulfilment system."""
    by_hand: str = ""
    """Why an agent must carry it out, if one must."""
    account: str | None = None
    paid: Annotated[Decimal, AllowInfNan()] | None = None
    """What it pays out, less what it charges. None if it stands outside the ceiling."""
    ceiling: Decimal | None = None
    basis: str | None = None
    """A digest of the facts that it was decided on, as their source showed them."""
    declined: bool = False
    """The fulfilment system itself turned it down, so nothing has moved."""
    was_by_hand: bool = False
    """It ended while it was on a card to carry out, which another agent may have been doing."""
    withdrawn: bool = False
    """Its customer took it back, before it could have left."""
    sending_until: datetime | None = None
    """While a call to the webhook or to a tool is under way: when that must have ended."""
    demo: bool = False
    """It was made on a book's sample records, and never goes to a webhook."""
    errand_at: datetime | None = None
    """When it was released or voided. None for a request that was never held."""
    turned_away: bool = False
    """It became a card with no call, since the webhook had asked for no more."""
    typed: tuple[str, ...] = ()
    """Which of its answers are typed text."""
    call: str = ""
    """A digest of the tool call that asked for it, if it came through the gate."""
    called: bool = False
    """The gate has run that call, so it never goes to the webhook."""

    @property
    def terms(self) -> Terms:
        return self.offer.terms

    @property
    def status(self) -> Status:
        if self.outcome:
            return self.outcome
        if self.waits_for or (self.terms.conditions and not self.verified_by):
            return "unverified"
        return "unapproved" if self.approval and not self.approved_by else "requested"

    @property
    def is_held(self) -> bool:
        return self.status in ("unverified", "unapproved")

    @property
    def counts(self) -> bool:
        """Whether the book's `granted` sees it."""
        return self.outcome in (None, "fulfilled")

    @property
    def has_left(self) -> bool:
        return self.posted or self.called

    @property
    def is_running(self) -> bool:
        """Its tool has been called, and nothing has been heard of that since."""
        return self.called and self.sending_until is not None

    def is_overdue(self, at: datetime) -> bool:
        """The process that called its tool must have died."""
        return self.called and self.sending_until is not None and self.sending_until <= at

    def in_doubt(self, why: str) -> "Commitment":
        """Its tool may have run. Only an agent can find out."""
        return replace(
            self, sending_until=None, by_hand=f"{why}. Check first whether it has been carried out"
        )

    @property
    def may_be_carried_out(self) -> bool:
        """To withdraw what has gone to be carried out is not to undo it."""
        return self.counts or ((self.has_left or self.was_by_hand) and not self.declined)

    @property
    def is_collectable(self) -> bool:
        """Whether what it charges can be counted on. An agent's exception must have been carried out."""
        return self.status == "fulfilled" or (self.status == "requested" and bool(self.offer.rules))

    @property
    def holds_money(self) -> bool:
        return self.offer.amount is not None or self.paid is not None

    def held_for(self, reason: str) -> "Commitment":
        """With one more reason to approve it, which no earlier approval covers."""
        if not reason:
            return self
        return replace(self, approval=". ".join(filter(None, [self.approval, reason])), approved_by=None)

    @property
    def needs_agent(self) -> bool:
        return self.is_held or bool(self.by_hand)

    @property
    def missed_webhook(self) -> bool:
        """It is on a card because the webhook did not take it, and an agent can send it again."""
        return bool(self.by_hand) and (self.posted or self.turned_away)

    def sent_again(self, at: datetime) -> "Commitment":
        return replace(
            self, errand="voided" if self.outcome else "requested", tries=0, next_try=at, by_hand=""
        )

    @property
    def is_sent_again(self) -> bool:
        """By an agent, and not yet tried."""
        return self.tries == 0 and self.next_try is not None

    @property
    def may_need_agent(self) -> bool:
        """Now, or if the fulfilment system cannot be told. Until then its thread follows its customer."""
        return self.needs_agent or self.errand is not None or self.is_running


def description(commitment: Commitment) -> dict[str, Any]:
    """As the log, the webhook and `--json` give it."""
    terms = commitment.terms
    return {
        "number": commitment.number,
        "status": commitment.status,
        "act": terms.act,
        "record": None if account_in(terms.reference) else terms.reference,
        "item": terms.item,
        "values": dict(terms.values),
        "sums": list(commitment.offer.sums),
        "currency": commitment.currency,
        "answers": dict(terms.answers),
        "rows": dict(terms.rows),
        "conditions": list(terms.conditions),
        "rests_on": list(terms.rests_on),
        "rules": list(commitment.offer.rules),
        "customer": commitment.person,
        "account": commitment.account,
        "made_at": commitment.made_at.isoformat(),
        "granted_by": commitment.granted_by,
        "verified_by": commitment.verified_by,
        "approval": commitment.approval or None,
        "approved_by": commitment.approved_by,
        "book": dict(commitment.book),
    }
