"""Who may hear of a record (G5), and what no model may see."""

import re

from bot.conversation import Conversation
from bot.records import Fields
from guard.folding import words_of
from policy import Book
from policy.record import owners_of

MAX_TRIES = 5
"""Proofs that one person, or one reference, gets in a day."""

_DIGITS = re.compile(r"\d(?:[ .-]?\d){12,}")
_AFTER_A_PROOF = {"thanks", "thank", "you", "thx", "please", "pls", "dziekuje", "dzieki"}


def may_hear(conversation: Conversation, reference: str, record: Fields | None, person: str) -> bool:
    if record is None:
        return False
    return reference in conversation.proven or not owners_of(record).isdisjoint(
        conversation.identities(person)
    )


def proves(book: Book, record: Fields | None, text: str) -> bool:
    """The message must end with the proof, so that a list of names is one guess and not many."""
    proof = record.get(book.record.proof or "") if record else None
    wanted = "".join(words_of("" if proof is None else str(proof)))
    words = words_of(text)
    while words and words[-1] in _AFTER_A_PROOF and not wanted.endswith(words[-1]):
        words.pop()
    ending = ""
    while words and len(ending) < len(wanted):
        ending = words.pop() + ending
    return bool(wanted) and ending == wanted


def mask_cards(text: str) -> str:
    """Any run of 13 digits or more, since a card number with a typo is still most of one."""
    return _DIGITS.sub("[card]", text)
