"""What comes of a grant under a book: its ceiling, its payout, what it sets, and what it takes."""

from collections.abc import Iterator

import z3

from policy.analysis.calendars import Term
from policy.analysis.example import Example, in_words, owed_sums
from policy.analysis.norms import Norms
from policy.analysis.orders import facts_set_by
from policy.book import Book, Formula
from policy.evaluate.asking import taken_by
from policy.evaluate.norms import Standing
from policy.evaluate.payouts import ceiling_of, paid_out
from policy.record import read_record


def terms_of(book: Book, name: str, example: Example, standing: Standing) -> dict[str, str]:
    """In words, for an act that is owed."""
    act, record = book.acts[name], read_record(book, example.facts)
    ceiling = ceiling_of(book, record) if act.is_counted and not act.on_account else None
    payout = paid_out(book, act, owed_sums(standing), record)
    if payout is not None and payout.is_finite():
        payout = book.conventions.round(payout)
    sets = (
        f"{fact} to {in_words(each)}" for fact, each in sorted(facts_set_by(book, act, example.say).items())
    )
    return {
        "ceiling": "no ceiling" if ceiling is None else f"a ceiling of {ceiling:f}",
        "payout": "standing outside the ceiling" if payout is None else f"a payout of {payout:f}",
        "sets": f"setting {' and '.join(sets) or 'nothing'}",
        "takes": f"taking {' and '.join(sorted(taken_by(example.moment(book, name), name))) or 'nothing'}",
    }


def money_formulas(book: Book, name: str) -> list[Formula]:
    """What `terms_of` computes from the record, beside the act's rules."""
    act = book.acts.get(name)
    if act is None or act.on_account:
        return []
    return [each for each in (book.record.ceiling, act.pays_unstated) if each]


def where_terms_differ(before: Norms, after: Norms) -> Iterator[tuple[str, Term]]:
    """For each of `terms_of`, the cases in which two books that owe the act disagree."""
    old, new = before.declared, after.declared
    if old.is_counted and new.is_counted and not new.on_account:
        yield "ceiling", _differ(before.ceiling, after.ceiling)
    # Under the same keys, a payout moves only with a value, and that is a difference of its own.
    if (old.pays, old.charges) != (new.pays, new.charges) or old.pays_unstated or new.pays_unstated:
        yield "payout", z3.Or(old.is_counted != new.is_counted, before.payout != after.payout)
    if old.sets != new.sets:
        facts = [_differ(before.sets.get(each), after.sets.get(each)) for each in {**old.sets, **new.sets}]
        yield "sets", z3.And(before.can_set, after.can_set, z3.Or(facts))
    if names := {**old.takes, **new.takes}:
        yield (
            "takes",
            z3.Or([z3.Xor(before.takes.get(each, False), after.takes.get(each, False)) for each in names]),
        )


def _differ(one: Term | None, other: Term | None) -> Term:
    return z3.BoolVal(one is not other) if one is None or other is None else one != other
