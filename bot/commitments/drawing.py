"""A balance lags as a record does. Two requests that it covers singly must not overdraw it together."""

from collections.abc import Iterable
from decimal import Decimal

from bot.commitments.commitment import Draw
from policy.evaluate.timeline import Moment
from policy.language.types import KEY, Unknown


def draws_of(moment: Moment, act: str) -> tuple[Draw, ...]:
    """A row with no balance, such as a credit card, is not drawn on. Nor is one that gets money back."""
    book, draws = moment.book, []
    for (name, field), formula in book.acts[act].draws.items():
        row, amount, rows = moment.state[name], formula.run(moment.state), book.questions[name].rows
        assert rows
        if not any(isinstance(each, Unknown) for each in (row, amount)) and not isinstance(
            row[field], Unknown
        ):
            draws += [Draw(f"{rows.source.source}:{row[KEY]}:{field}", row[field], Decimal(amount))] * (
                amount > 0
            )
    return tuple(draws)


def overdraws(draws: Iterable[Draw], earlier: Iterable[Draw]) -> bool:
    """Once the balance has moved, it is taken to show those that were decided on the old one."""
    others = [*earlier]
    for draw in draws:
        taken = sum(each.amount for each in others if (each.row, each.balance) == (draw.row, draw.balance))
        if taken and taken + draw.amount > draw.balance:
            return True
    return False
