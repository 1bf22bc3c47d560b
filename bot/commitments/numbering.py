"""A commitment's number, which is its idempotency key, and the digest of the facts that it rests on.

Both are derived from what is committed and never from the clock, a message or a counter. So after Redis
is lost the same payout has the same number, and the fulfilment system sees the repeat.
"""

import hashlib
import json
from collections.abc import Collection, Mapping
from decimal import Decimal
from itertools import count

from bot.commitments.commitment import Terms
from bot.records import loosely
from policy import Book, Record
from policy.language.types import LABEL, Unknown, read_value


def number_for(terms: Terms, book: Book, record: Record, taken: Collection[str]) -> str:
    """`record` is as its source shows it. The ordinal is the first that gives a number not `taken`."""
    parts: list[object] = [book.name, loosely(terms.reference), terms.act, terms.item]
    if (act := book.acts.get(terms.act)) and act.repeatable:
        answers = {
            name: _answer(book, name, each)
            for name, each in terms.answers.items()
            if name.partition(".")[0] in book.subjects[act.name].uses
        }
        parts += [answers, record.data.account_facts(book) if record.is_account else record.facts]
    numbers = (f"{int(_digest([*parts, ordinal]), 16) % 10**12:012}" for ordinal in count())
    return next(
        each for digits in numbers if (each := f"{digits[:4]}-{digits[4:8]}-{digits[8:]}") not in taken
    )


def _answer(book: Book, name: str, given: object) -> object:
    question = book.questions.get(name)
    if question and not question.rows:
        return read_value(question.type, given, name, book.conventions)
    return sorted(given) if isinstance(given, list) else given


def basis_of(act: str, book: Book, record: Record) -> str:
    """Of the facts that the act's rules read, since a change in any other does not show it carried out."""
    reads = book.subjects[act].reads
    return _digest({name: each for name, each in record.facts.items() if name in reads})[:16]


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(_plain(value), sort_keys=True).encode()).hexdigest()


def _plain(value: object) -> object:
    """The same however a source spells a number. A fact that is unknown is as one that is not declared."""
    match value:
        case Decimal():
            return f"{value.normalize() + 0:f}"
        case Mapping():
            known = ((name, each) for name, each in value.items() if not isinstance(each, Unknown))
            return {name: _plain(each) for name, each in known if name != LABEL}
        case list() | tuple():
            return [*map(_plain, value)]
    return value
