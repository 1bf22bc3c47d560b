"""A message with marks in place of what a model's provider must not see, or what must not be kept (G3)."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property

from bot.reading.masking import proofs
from bot.reading.masking.details import EMAIL, PHONE, Span, blanked, details_in, plain, replaced
from bot.reading.masking.names import REFERENCE, Names
from bot.reading.masking.vocabulary import vocabulary_of
from bot.reading.naming import stem
from bot.reading.references import Spotted, StandIn, spot, written
from guard.folding import folded
from policy import Book


class Masking:
    """`known` is always the proofs of records, which are masked wherever they stand."""

    def __init__(self, book: Book, text: str) -> None:
        self._book, self._text, self._vocabulary = book, text, vocabulary_of(book)
        self._plain, self._spots = plain(text), dict[tuple[str, StandIn], Spotted]()
        references = self._references(self._plain)
        # A currency's code begins with its country's.
        self._details = details_in(self._plain, references, book.conventions.currency[:2])
        rest = blanked(self._plain, self._details)
        references = self._references(rest) if self._details else references
        self._rest = blanked(rest, references, REFERENCE)
        self._with_details = blanked(self._plain, references, REFERENCE)
        self._names = Names(self._rest, self._vocabulary, proofs.called(book))
        self._wants_code = bool(book.record.proof) and not proofs.is_a_name(book)

    def is_of(self, text: str) -> bool:
        return text == self._text

    def _spot(self, text: str, stand_in: StandIn) -> Spotted:
        kind = self._book.record
        if (key := (text, stand_in)) not in self._spots:
            called, is_word = kind.called.values(), self._vocabulary.is_word
            self._spots[key] = spot(kind.reference, text, stand_in, called, is_word)
        return self._spots[key]

    def _references(self, text: str) -> list[Span]:
        references = self._spot(text, "").references
        if [*references] == [text.upper()]:
            # The commonest message of all needs no pattern to be compiled for it.
            return [Span(0, len(text))]
        found = "|".join(map(written, references))
        # Compiled for each message, and six times as fast if it need not know other alphabets' capitals.
        flags = re.I | re.A if text.isascii() else re.I
        matches = re.finditer(rf"(?<![a-z0-9])(?:{found})(?![a-z0-9])", text, flags) if found else ()
        return [Span(*each.span()) for each in matches]

    def spotted(self, stand_in: StandIn) -> Spotted:
        """Its references, of which none is a piece of a detail, and its text for a reader in this process."""
        masked = self._spot(replaced(self._text, self._details), stand_in)
        if not self._details:
            return masked
        return replace(self._spot(blanked(self._text, self._details), stand_in), text=masked.text)

    @property
    def may_hold_a_proof(self) -> bool:
        return bool(self._book.record.proof) and proofs.may_hold_one(self._rest, self._vocabulary)

    def for_model(
        self, stand_in: StandIn, known: Iterable[str] | None = (), shown: Collection[str] = ()
    ) -> str:
        """If `known` could not be had, only the plainest words are left. The model is `shown` some anyway."""
        spans = [*self._details, *self._given, *self._known(known or ())]
        possible = self._names.possible() if self._book.record.proof else []
        spans += (each for each in possible if stem(folded(self._text[each.start : each.end])) not in shown)
        spans += self._names.strange() if known is None else []
        spans += proofs.possible_codes(self._rest) if self._wants_code else []
        return self._masked(spans, stand_in)

    def to_keep(self, known: Iterable[str] = (), *, with_proofs: bool = False) -> str:
        """Agents need e-mail addresses and phone numbers, so those stay."""
        spans = [each for each in self._details if each.mark not in (EMAIL, PHONE)]
        if self._book.record.proof and not with_proofs:
            spans += [*self._given, *self._known(known)]
        return replaced(self._text, spans)

    def to_quote(self, stand_in: StandIn) -> str:
        """For a report, from which words may be copied into a book."""
        capitalised = [each for each in self._names.possible() if self._text[each.start].isupper()]
        return self._masked([*self._details, *self._given, *capitalised], stand_in)

    def _masked(self, spans: Iterable[Span], stand_in: StandIn) -> str:
        return self._spot(replaced(self._text, spans), stand_in).text

    @cached_property
    def _given(self) -> list[Span]:
        codes = proofs.given_codes(self._book, self._with_details) if self._wants_code else []
        return [*self._names.given(), *codes]

    def _known(self, known: Iterable[str]) -> list[Span]:
        # A name inside an address is left to the address, which an agent needs whole.
        text = self._with_details if self._wants_code else self._rest
        return [span for each in known for span in proofs.occurrences(each, text, self._vocabulary)]


def mask_field(book: Book, text: str, known: Iterable[str]) -> str:
    """A record's own text, such as an item's name, without the proofs, references and details in it."""
    vocabulary, flat = vocabulary_of(book), plain(text)
    spans = [
        *details_in(flat),
        *(span for each in known for span in proofs.occurrences(each, flat, vocabulary)),
    ]
    return spot(book.record.reference, replaced(text, spans), "[reference]", (), vocabulary.is_word).text


def mask_reply(reply: str, truth: str) -> str:
    """Someone else's reply, without the details and names that the book's own answer does not have."""
    details = details_in(text := plain(reply))
    spans = [*details, *Names(blanked(text, details), vocabulary_of(None)).given()]
    return replaced(reply, [each for each in spans if reply[each.start : each.end] not in truth])
