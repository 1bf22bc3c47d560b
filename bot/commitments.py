"""Owed is not paid: an offer, the commitment that a yes makes of it, and a record's ledger of them."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from bot.messages import Place

Outcome = Literal["fulfilled", "rejected", "void"]
Status = Literal["unverified", "unapproved", "requested"] | Outcome
Errand = Literal["requested", "voided"]
Answers = Mapping[str, bool | str]


@dataclass(frozen=True, slots=True)
class Terms:
    """What a yes agrees to. If any of it changes, the offer is another offer."""

    reference: str
    act: str
    item: str | None = None
    values: Answers = field(default_factory=dict)
    answers: Answers = field(default_factory=dict)
    """The customer's claims and choices that the act depends on."""
    conditions: tuple[str, ...] = ()
    """The claims among them that an agent must verify."""
    rests_on: tuple[str, ...] = ()
    """The commitments, not yet carried out, without which it would not be owed."""

    @property
    def grant(self) -> str:
        """As the evaluator takes it."""
        return self.act if self.item is None else f"{self.act}:{self.item}"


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
    def needs_agent(self) -> bool:
        return self.is_held or bool(self.by_hand)

    @property
    def due(self) -> datetime | None:
        """When its errand is next to be run."""
        return (self.next_try or self.made_at) if self.errand and not self.is_held else None


@dataclass(frozen=True, slots=True)
class Ledger:
    """One record's commitments, oldest first. A write is refused unless `revision` is still the latest."""

    reference: str = ""
    revision: int = 0
    commitments: tuple[Commitment, ...] = ()

    def granted(self, without: Iterable[Commitment] = ()) -> tuple[str, ...]:
        left_out = {each.number for each in without}
        standing = (each for each in self.commitments if each.counts and each.number not in left_out)
        return tuple(dict.fromkeys(each.terms.grant for each in standing))

    def get(self, number: str) -> Commitment | None:
        return next((each for each in self.commitments if each.number == number), None)

    def of(self, grant: str) -> list[Commitment]:
        return [each for each in self.commitments if each.terms.grant == grant]


def description(commitment: Commitment) -> dict[str, Any]:
    """As the log, the webhook and `--json` give it."""
    terms = commitment.terms
    return {
        "number": commitment.number,
        "status": commitment.status,
        "act": terms.act,
        "record": terms.reference,
        "item": terms.item,
        "values": dict(terms.values),
        "sums": list(commitment.offer.sums),
        "currency": commitment.currency,
        "answers": dict(terms.answers),
        "conditions": list(terms.conditions),
        "rests_on": list(terms.rests_on),
        "rules": list(commitment.offer.rules),
        "customer": commitment.person,
        "account": commitment.account,
        "made_at": commitment.made_at.isoformat(),
        "granted_by": commitment.granted_by,
        "verified_by": commitment.verified_by,
        "approved_by": commitment.approved_by,
        "book": dict(commitment.book),
    }


def number_for(cause: str) -> str:
    """The same for every try at one yes. It is no counter, which a new Redis would start again."""
    digits = f"{int(hashlib.sha256(cause.encode()).hexdigest(), 16) % 10**12:012}"
    return f"{digits[:4]}-{digits[4:8]}-{digits[8:]}"
