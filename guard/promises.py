"""The review of an agent's reply: open by default, it holds only a promise of what is not owed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from guard.plan import Violation
from guard.reviewing.grounds import sentences_of
from guard.reviewing.lexicon import lexicon_of
from policy import Book, Record
from policy.evaluator import present


@dataclass(frozen=True, slots=True)
class Position:
    """Where a customer stands on one of their records."""

    record: Record
    say: Mapping[str, object]
    """Their claims and choices so far, as `present` takes them, without `item`."""
    granted: tuple[str, ...]
    assured: Mapping[str, tuple[Decimal, ...]]
    """The acts that are committed and need no further check, with their amounts."""


def unowed_promises(book: Book, text: str, positions: Sequence[Position], *, at: datetime) -> list[Violation]:
    """Each sentence that promises what is owed on none of `positions`, with the reason."""
    language = book.languages[0]
    moments = [present(book, each.record, at=at, say=each.say, granted=each.granted) for each in positions]
    found = []
    for sentence in sentences_of(text):
        tokens = lexicon_of(book, language).tokens(sentence)
        if "?" in sentence or any(token.kind in ("not", "cannot") for token in tokens):
            continue
        for act in dict.fromkeys(token.value for token in tokens if token.kind == "act"):
            is_owed = any(each.standing(act).is_owed for each in moments or [present(book, None, at=at)])
            if not is_owed and not any(act in each.assured for each in positions):
                reason = f"It promises {book.acts[act].says[language]}, which is not owed."
                found.append(Violation("unowed_promise", reason, sentence))
    return found
