"""Text that was typed as an answer: where a sentence or a commitment has it, and both without it (G3)."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from bot.commitments.commitment import Commitment
from bot.commitments.lag import Lag
from bot.commitments.ledger import Ledger
from policy.language.text import digest_of, erased

UNMISTAKABLE = 12
"""A text of this length is swapped wherever it stands. A shorter one, such as "1", only where answers do."""

MARK = re.compile(r"\[typed text ([0-9a-f]{32})\]")
_QUOTE = "[\"'“”„‘’‚«»‹›「」]"


def marked(sentence: str, texts: Collection[str], found: dict[str, str], told: Collection[str] = ()) -> str:
    """With a mark in place of each text, which `found` gets under its digest. A rule has `told` some."""

    def mark(match: re.Match[str]) -> str:
        found[digest := digest_of(match[0])] = match[0]
        return f"[typed text {digest}]"

    # A menu has each on one line.
    spellings = {one for each in texts for one in (each, " ".join(each.split())) if one in sentence}
    patterns = (_pattern(each, each in told) for each in sorted(spellings, key=len, reverse=True))
    return re.sub("|".join(patterns), mark, sentence, flags=re.MULTILINE) if spellings else sentence


def _pattern(text: str, is_told: bool) -> str:
    literal = re.escape(text)
    if len(text) >= UNMISTAKABLE:
        return literal
    if is_told:
        return rf"(?<![\w-]){literal}(?![\w-])"
    quoted = rf"(?:(?<={_QUOTE})|(?<={_QUOTE}\s)){literal}(?=\s?{_QUOTE})"
    return rf"{quoted}|(?:(?<=:\s)|(?<=\d\.\s)){literal}$"


def typed_in(commitment: Commitment) -> set[str]:
    """Those that it still has."""
    given = (commitment.offer.say, commitment.terms.answers)
    return {text for each in given for name in commitment.typed if isinstance(text := each.get(name), str)}


def without_text(ledger: Ledger, commitment: Commitment) -> Ledger:
    """With a digest in place of each, so that the facts which it has set still compare as they did."""
    texts, offer, terms = typed_in(commitment), commitment.offer, commitment.terms

    def digests(given: Mapping[str, object]) -> dict[str, dict[str, str]]:
        return {name: erased(each) for name in commitment.typed if isinstance(each := given.get(name), str)}

    told = {name: each for name, each in terms.values.items() if each in texts and name not in offer.sums}
    terms = replace(
        terms,
        answers={**terms.answers, **digests(terms.answers)},
        values={**terms.values, **{name: digest_of(str(each)) for name, each in told.items()}},
    )
    offer = replace(
        offer,
        terms=terms,
        say={**offer.say, **digests(offer.say)},
        condition=marked(offer.condition, texts, {}),
        details=tuple(marked(each, texts, {}) for each in offer.details),
    )
    pending = (
        replace(each, value=erased(each.value))
        if each.number == commitment.number and isinstance(each.value, str) and each.value in texts
        else each
        for each in ledger.lag.pending
    )
    bare = replace(commitment, offer=offer, approval=marked(commitment.approval, texts, {}))
    return replace(ledger, lag=Lag(tuple(pending))).amend(bare)
