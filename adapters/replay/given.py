"""A commitment that a transcript says exists already."""

from datetime import timedelta
from decimal import Decimal

from adapters.replay.transcript import Transcript, names
from bot.commitments import Commitment, Ledger, Offer, Outcome, Terms, number_for
from bot.offers import priced
from bot.reading import usable_answers
from guard.voice import voice_for
from policy import Money
from policy.document import Node

_OUTCOMES: dict[str, Outcome] = {"fulfilled": "fulfilled", "rejected": "rejected", "void": "void"}


def given_commitment(
    transcript: Transcript, node: Node, ledger: Ledger, person: str, cause: str
) -> Commitment:
    book, status = transcript.book, node["status"].text or "requested"
    voice, at = voice_for(book), transcript.cues[0].at - timedelta(days=1)
    act, currency = node["act"].text, book.conventions.currency
    amount = book.conventions.round(Decimal(node["amount"].text)) if node["amount"] else None
    answers = usable_answers(book, node["say"].plain() if node["say"].entries else {})
    claims = [name for name in answers if book.questions[name].is_claim]
    terms = Terms(
        ledger.reference,
        act,
        node["item"].text or None,
        {} if amount is None else {"amount": str(amount)},
        answers,
        tuple(claims or ["a claim"]) if status == "unverified" else (),
    )
    says = voice.text(book.acts[act].says) if act in book.acts else act
    name = voice("act_on_record", act=says, record=f"{voice.text(book.record.called)} {ledger.reference}")
    what = priced(name, {} if amount is None else {"amount": Money(amount, currency)}, voice)
    condition = voice.answers(claims, [answers[each] for each in claims]) if claims else "the claim is true"
    return Commitment(
        number_for(cause),
        Offer(terms, at, what, condition, amount and abs(amount), tuple(names(node["rules"]))),
        person,
        {},
        voice.language,
        at,
        book.identity,
        currency,
        len(ledger.commitments),
        approval="The transcript says so" if status == "unapproved" else "",
        outcome=_OUTCOMES.get(status),
    )
