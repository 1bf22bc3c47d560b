"""In shadow mode, a reply waits in its case for an agent to send it."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from bot.case import Held
from bot.commitments.ledger import Ledger
from bot.commitments.offers import offers_in
from bot.conversation import Question
from bot.messages import Post
from bot.replies.say import Say
from guard.wording.voice import Voice, capital


def draft_of(
    token: str,
    posts: tuple[Post, ...],
    said: Sequence[Say],
    asked: Question | None,
    ledgers: Mapping[str, Ledger],
    voice: Voice,
    at: datetime,
) -> Held:
    """With what it says is owed and of commitments, which must still be so when it is sent."""
    told = [each.decision for each in said if each.decision]
    offers = [
        offer for each in told if each.record
        for offer in offers_in(each, ledgers[each.record.reference.upper()], voice, at, unfinished=True)
    ]  # fmt: skip
    # A read-back may be all that it says. What rests on another offer cannot be decided alone.
    read_back = (each for each in (asked.offers if asked else ()) if each.details and not each.terms.rests_on)
    offers += [each for each in read_back if not any(map(each.is_same_as, offers))]
    reports = tuple(each.commitment for each in said if each.commitment)
    asks = _alone(asked, said[-1].text) if asked else ""
    return Held(token, posts, offers=tuple(offers), reports=reports, asks=asks, turn=token)


def _alone(question: Question, text: str) -> str:
    """So that it is clear what a yes is for, whatever stands before it."""
    unnamed = (each.what for each in question.offers if each.what.casefold() not in text.casefold())
    return "\n".join([*(f"{capital(each)}." for each in unnamed), text])
