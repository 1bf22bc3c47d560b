"""Each sum must go the way that the book has it go, under its own name, and as a rate only if it is one.

The sum that an act pays or charges stays in the sentence, to be checked at its moment. Any other, such as a
fee or a rate, becomes a `term`.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from guard.review.grounds import Grounds, Unsupported
from guard.review.mentions import Mention, Way, mention_at
from guard.review.roles import at
from guard.review.sources import Source
from guard.review.values import Token
from policy.evaluate.timeline import Moment
from policy.language.types import Money

_UNITS = frozenset({"minut", "hour", "day", "night", "week", "month", "year"})


class _Sum(NamedTuple):
    mention: Mention
    """As the book's text has it."""
    source: Source
    is_main: bool


def settle_sums(tokens: list[Token], grounds: Grounds) -> list[Token]:
    if not any(each.kind in ("money", "less") for each in tokens):
        return tokens
    known = [each for moment in grounds.sides for each in _sums_at(moment, grounds)]
    said = [mention_at(tokens, n, grounds.book) for n, each in enumerate(tokens) if each.kind == "money"]
    settled = list(tokens)
    for mention in said:
        own = _identified(mention, known)
        if own and not own.is_main:
            settled[mention.place] = Token("term", own.source, mention.token.text, name=(mention.token,))
        for place in mention.rate_places if own else ():
            settled[place] = Token("filler")
    _check_joins(tokens, said, known)
    return _without_deductions(settled, known, grounds)


def _sums_at(moment: Moment, grounds: Grounds) -> Iterator[_Sum]:
    for reason, source in grounds.sources(moment):
        acts = [grounds.book.acts[each] for each in reason.rule.prices]
        mains: dict[object, Way] = {}
        for act in acts:
            if isinstance(value := reason.values.get(act.value_name), Money):
                mains[abs(value.amount)] = "from" if act.charges and value.amount >= 0 else "to"
        sums = [value for value in reason.values.values() if isinstance(value, Money)]
        is_counted = any(act.is_counted or "amount" in reason.values for act in acts)
        mentions = [
            mention_at(text, place, grounds.book)
            for text in source.sentences
            for place, token in enumerate(text)
            if token.kind == "money"
        ]
        for amount, way in mains.items():
            stated = next((each for each in mentions if each.amount == amount and each.rate is None), None)
            own = stated or Mention(Token("money", amount))
            yield _Sum(own._replace(ways=frozenset({way})), source, is_main=True)
        # With a date in its text, or as all that an older book's rule gives, a sum depends on the moment.
        is_main = (bool(acts) and not is_counted and len(sums) == 1) or (not acts and source.has_dates)
        for each in mentions:
            if each.amount not in mains or each.rate is not None:
                ways = each.ways or frozenset(mains.values() if each.rate is not None else ())
                ways = ways or frozenset({"from"} if each.is_a_price else ())
                yield _Sum(each._replace(ways=ways), source, is_main)


def _identified(mention: Mention, known: list[_Sum]) -> _Sum | None:
    """None leaves it to the checks of amounts, which know the record's sums too."""
    alike = [each for each in known if each.mention.amount == mention.amount]
    if not alike or not mention.amount:
        return None
    counted = [each for each in alike if _has_its_rate(mention, each)]
    if not counted:
        raise Unsupported(f'it changes what "{mention.token.text}" is counted for')
    directed = [each for each in counted if not each.mention.ways or mention.ways <= each.mention.ways]
    if not directed:
        raise Unsupported(f'it changes who pays "{mention.token.text}"')
    named = [each for each in directed if _has_its_name(mention, each, known)]
    if not named and any(each.is_main for each in directed):
        raise Unsupported(f'it gives "{mention.token.text}" the name of another sum')
    return max(named, key=lambda each: each.is_main, default=None)


def _has_its_rate(mention: Mention, own: _Sum) -> bool:
    if mention.rate is None or own.mention.rate is None:
        return mention.rate == own.mention.rate
    units = own.mention.rate or own.source.words - _UNITS
    return (
        not mention.is_total
        and mention.rate <= own.source.words | own.mention.rate
        and (not mention.rate or bool(mention.rate & units))
    )


def _has_its_name(mention: Mention, own: _Sum, known: list[_Sum]) -> bool:
    others = [
        each.mention for each in known if each.source is own.source and each.mention.amount != mention.amount
    ]
    if any(
        mention.names & (each.names - own.mention.names)
        for each in others
        if each.ways == own.mention.ways and each.rate == own.mention.rate
    ):
        return False
    is_alone = not others and not own.source.rule.norms.get("obliged")
    is_told_apart = is_alone or mention.rate is not None or mention.ways or mention.names & own.mention.names
    return own.is_main or bool(is_told_apart and mention.token.role == own.mention.token.role)


def _check_joins(tokens: list[Token], said: list[Mention], known: list[_Sum]) -> None:
    """ "$6 or a $20 fee", where it is both."""
    texts = [text for each in known for text in each.source.sentences]
    for first, second in pairwise(said):
        is_either = any(each.kind == "or" for each in tokens[first.place : second.place])
        if is_either and not any(_is_either(text, {first.amount, second.amount}) for text in texts):
            raise Unsupported("no rule gives a choice of these sums")


def _is_either(text: tuple[Token, ...], amounts: set[object]) -> bool:
    places = [n for n, each in enumerate(text) if each.kind == "money" and each.value in amounts]
    return len(places) > 1 and any(each.kind == "or" for each in text[places[0] : places[-1]])


def _without_deductions(tokens: list[Token], known: list[_Sum], grounds: Grounds) -> list[Token]:
    """ "..., less a fee" is true of what was paid, and "after a fee" of what is left."""
    mains = {each.mention.amount for each in known if each.is_main}
    for position, token in enumerate(tokens):
        if token.kind != "less":
            continue
        if not grounds.has_a_deduction:
            raise Unsupported("no rule takes anything off")
        place = next((n for n in range(position - 1, -1, -1) if tokens[n].kind in ("money", "be")), -1)
        whole = at(tokens, place)
        if whole.kind == "money" and token.text in ("less", "minus"):
            fees = [each for each in known if not each.is_main and whole.value - each.mention.amount in mains]
            if not fees:
                raise Unsupported(f'nothing is taken off "{whole.text}"')
            tokens[place] = Token("term", fees[0].source, whole.text, name=(whole,))
    return [Token("filler") if each.kind == "less" else each for each in tokens]
