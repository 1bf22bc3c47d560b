"""A held payout may wait for days, so the record is read again before an agent lets it go."""

from contextlib import suppress
from itertools import dropwhile

from bot.commitments.commitment import Commitment
from bot.commitments.numbering import basis_of
from bot.commitments.offers import decide_again, offers_in
from bot.desk.actions import ActionContext
from policy import InputError, read_record

CHANGED = "The record has changed since this was requested"
DATA_CHANGED = "The account or a lookup has changed since this was requested"


def news_of(commitment: Commitment, context: ActionContext) -> str:
    """What its approver has not been told yet. It may be owed all the same, if it was asked for in time."""
    book, terms = context.book, commitment.terms
    case_record = next((each for each in context.case_records if each.ledger.get(commitment.number)), None)
    if case_record is None or not commitment.holds_money or terms.act not in book.acts:
        return ""
    source = read_record(book, case_record.source)
    is_same = commitment.basis == basis_of(terms.act, book, source)
    request = book.requests.get(commitment.offer.request)
    # A price in the catalogue, or a gift card's balance, is no fact of the record.
    if is_same and not (request and (request.uses_account or not request.uses.isdisjoint(book.lookups))):
        return ""
    since = dropwhile(lambda each: each.number != commitment.number, case_record.ledger.commitments)
    news, before = DATA_CHANGED if is_same else CHANGED, case_record.ledger.without(since)
    with suppress(InputError):
        decision = decide_again(commitment.offer, book, source, before, commitment.made_at)
        offers = offers_in(decision, before, context.voice, context.at)
        same = next((each for each in offers if each.terms.grant == terms.grant), None)
        if same and same.terms.values == terms.values:
            return ""
        rules = ", ".join(decision.rules)
        news += f", and the book now gives {same.what if same else 'no such thing'}{rules and f' ({rules})'}"
    return "" if news in commitment.approval else news
