"""A commitment that a transcript says exists already."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from adapters.tools.replay.transcript import Transcript, names
from bot.commitments.commitment import Commitment, Offer, Outcome, Terms
from bot.commitments.ledger import Ledger
from bot.commitments.numbering import basis_of, number_for
from bot.reading.reading import usable_answers
from guard.wording.money import priced
from guard.wording.voice import voice_for
from policy import Money, read_record
from policy.load.document import Node
from policy.record import FAULT

_OUTCOMES: dict[str, Outcome] = {"fulfilled": "fulfilled", "rejected": "rejected", "void": "void"}


def with_given(transcript: Transcript, node: Node, ledger: Ledger, person: str) -> Ledger:
    """It is history, so it has the status that it is given, and the record is taken to show it."""
    made = _commitment(transcript, node, ledger, person)
    return replace(ledger, commitments=(*ledger.commitments, made), written=(made.number,), is_altered=True)


def _commitment(transcript: Transcript, node: Node, ledger: Ledger, person: str) -> Commitment:
    book, status = transcript.book, node["status"].text or "requested"
    voice, at = voice_for(book), transcript.cues[0].at - timedelta(days=1)
    act, currency = node["act"].text, book.conventions.currency
    amount = book.conventions.round(Decimal(node["amount"].text)) if node["amount"] else None
    value = book.acts[act].value_name if act in book.acts else "amount"
    answers = usable_answers(book, node["say"].plain() if node["say"].entries else {})
    claims = [name for name in answers if book.questions[name].is_claim]
    terms = Terms(
        ledger.reference,
        act,
        node["item"].text or None,
        {} if amount is None else {value: str(amount)},
        answers,
        tuple(claims or ["a claim"]) if status == "unverified" else (),
    )
    says = voice.text(book.acts[act].says) if act in book.acts else act
    name = voice("act_on_record", act=says, record=f"{voice.text(book.record.called)} {ledger.reference}")
    what = priced(name, book.acts.get(act), {} if amount is None else {value: Money(amount, currency)}, voice)
    claimed = [said for each in claims if isinstance(said := answers[each], bool | str)]
    condition = voice.answers(claims, claimed) if claims else "the claim is true"
    source = transcript.records.get(ledger.reference)
    basis = ""
    if source and FAULT not in source and act in book.acts:
        basis = basis_of(act, book, read_record(book, source))
    return Commitment(
        number_for(terms, book, read_record(book, {}), [each.number for each in ledger.commitments]),
        Offer(
            terms,
            at,
            what,
            condition,
            amount and abs(amount),
            tuple(names(node["rules"])),
            sums=tuple(terms.values),
            currency=currency,
        ),
        person,
        {},
        voice.language,
        at,
        book.identity,
        currency,
        len(ledger.commitments),
        approval="The transcript says so" if status == "unapproved" else "",
        basis=basis,
        outcome=_OUTCOMES.get(status),
    )
