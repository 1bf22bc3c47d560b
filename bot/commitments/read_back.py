"""An offer, as the customer is asked to confirm it."""

from collections.abc import Sequence

from bot.commitments.commitment import Offer
from guard.wording.voice import Voice, capital
from policy import Record


def confirmation_of(offer: Offer, voice: Voice, *, is_said: bool = False) -> str:
    """`is_said` if what stands just above has stated its conditions."""
    if offer.details:
        return "\n".join([voice("offer_list"), line_of(offer, voice), voice("offer_that")])
    phrase = "offer" if not offer.condition else "offer_if_said" if is_said else "offer_if"
    return voice(phrase, act=offer.what, claims=offer.condition)


def line_of(offer: Offer, voice: Voice) -> str:
    parts = choices_in(offer, voice)
    parts += [voice("offer_once", claims=offer.condition)] if offer.condition else []
    return "\n".join(
        [" ".join([f"{capital(offer.what)}.", *parts]), *(f"• {each}" for each in offer.details)]
    )


def choices_in(offer: Offer, voice: Voice) -> list[str]:
    """A sentence with what they chose, if they chose anything."""
    asked = voice.book.questions
    chosen = {
        name: each
        for name, each in offer.terms.answers.items()
        if name in asked and not asked[name].is_claim and isinstance(each, bool | str) and not offer.details
    }
    return [voice("offer_with", answers=voice.answers([*chosen], [*chosen.values()]))] if chosen else []


def warning_of(ended: Sequence[str], record: Record, voice: Voice) -> list[str]:
    """A sentence with the acts that a yes would end, if it would end any."""
    names = voice.list((voice.text(voice.book.acts[each].says) for each in ended), "or")
    return [voice("ends_others", acts=names, record=voice.record(record))] if ended else []
