"""What is done on the account is not promised for a record."""

from guard.review.grounds import Unsupported
from guard.review.said import Said


def keeps_to_the_account(said: Said) -> None:
    book, lexicon = said.grounds.book, said.grounds.lexicon
    promised = [book.acts[name] for name, had in said.acts.items() if had]
    if not promised or not all(each.on_account for each in promised):
        return
    called = {each.value for each in lexicon.tokens(book.record.called[lexicon.language])}
    if any(each.value in called for each in said.claim.all("noun")):
        raise Unsupported("it is done on the account, and on no record")
