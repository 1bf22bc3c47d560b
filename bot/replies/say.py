"""One paragraph of a reply."""

from dataclasses import dataclass

from bot.commitments.commitment import Commitment
from bot.commitments.offers import status_of
from guard.passage import Passage
from guard.wording.voice import Voice
from policy import Decision


@dataclass(frozen=True, slots=True)
class Say:
    text: str = ""
    rules: tuple[str, ...] = ()
    public: bool = False
    """It holds nothing of any record, and asks for nothing personal."""
    decision: Decision | None = None
    """The one that it tells. Its `text` and `rules` then come from a model's wording or the book's."""
    commitment: Commitment | None = None
    """The one whose status it gives."""
    passage: Passage | None = None
    """The one that it quotes."""
    links: tuple[str, ...] = ()
    """The articles' addresses in it."""


ABOUT_THE_CASE = Say(public=True)
"""Stands for the news that a case is opened or added to, since the case has no number yet."""


def report(commitment: Commitment, voice: Voice, *more: str) -> Say:
    text = " ".join(filter(None, [status_of(commitment, voice), *more]))
    return Say(text, commitment.offer.rules, commitment=commitment)
