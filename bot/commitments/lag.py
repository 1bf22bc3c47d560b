"""Records lag: the facts that commitments have set, and that the record's source does not show yet."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from bot.records import Fields
from policy import Book
from policy.language.text import erased
from policy.language.types import Unknown, as_json, outward, read_value

Spelled = bool | str | dict[str, str] | None
"""A fact's value, spelled one way however its source spells it. None is unknown, and a dict `erased` text."""


def spelled(book: Book, fact: str, given: object) -> Spelled:
    type_ = book.fact_type(fact)
    assert type_
    value = read_value(type_, given, fact, book.conventions)
    if isinstance(value, Unknown):
        return None
    return as_json(
        outward(type_, value.normalize() if isinstance(value, Decimal) else value, book.conventions)
    )


def _is_typed(book: Book, fact: str) -> bool:
    settings = [act.sets[fact] for act in book.acts.values() if fact in act.sets]
    return bool(settings) and all(each.answer and book.questions[each.answer].is_text for each in settings)


@dataclass(frozen=True, slots=True)
class Pending:
    number: str
    """The commitment that set it."""
    fact: str
    value: Spelled
    was: Spelled
    """What the source shows until it catches up."""
    shown: Spelled
    """What it showed when it was last read."""
    queried_in: str | None = None
    """The commitment that waits for an agent because it has strayed."""

    @property
    def strayed(self) -> bool:
        """The source shows neither the old value nor one that was committed."""
        return self.shown != self.was


@dataclass(frozen=True, slots=True)
class Lag:
    pending: tuple[Pending, ...] = ()
    """Oldest first."""

    def facts(self, numbers: Collection[str]) -> dict[str, Spelled]:
        """As they would be with these commitments alone."""
        before = {each.fact: each.shown for each in self.pending}
        return before | {each.fact: each.value for each in self.pending if each.number in numbers}

    def has(self, number: str) -> bool:
        return any(each.number == number for each in self.pending)

    def setting(self, number: str, values: Mapping[str, object], book: Book, source: Fields) -> "Lag":
        shown = {fact: spelled(book, fact, source.get(fact)) for fact in values}
        added = (
            Pending(number, fact, spelled(book, fact, values[fact]), was, was) for fact, was in shown.items()
        )
        return Lag((*self.pending, *added))

    def seeing(self, book: Book, source: Fields) -> "Lag":
        """Without what the source has caught up with. Raises `InputError` if it cannot be read."""
        facts = dict.fromkeys(each.fact for each in self.pending if book.fact_type(each.fact))
        return Lag(tuple(each for fact in facts for each in self._left(book, fact, source)))

    def _left(self, book: Book, fact: str, source: Fields) -> Iterator[Pending]:
        chain, shown = (
            [each for each in self.pending if each.fact == fact],
            spelled(book, fact, source.get(fact)),
        )
        values = [
            shown if isinstance(shown, str) and each.value == erased(shown) else each.value for each in chain
        ]
        if shown not in (*values, chain[0].was) and _is_typed(book, fact):
            # A system respells an address as it stores it.
            values[0] = shown
        # After a change and a change back, the value from before both shows neither.
        if shown in values and not shown == chain[0].was != values[0]:
            return (replace(each, was=shown, shown=shown) for each in chain[values.index(shown) + 1 :])
        return (replace(each, shown=shown) for each in chain)

    def querying(self, number: str) -> "Lag":
        return Lag(tuple(replace(each, queried_in=number) if each.strayed else each for each in self.pending))

    def settling(self, withdrawn: Collection[str], approved: Collection[str]) -> "Lag":
        """An agent who approves has looked at what the source shows, so that is believed from then on."""
        return Lag(
            tuple(
                each
                for each in self.pending
                if each.number not in withdrawn and not (each.strayed and each.queried_in in approved)
            )
        )
