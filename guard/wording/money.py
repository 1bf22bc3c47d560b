"""An act's sums, with the way that each goes in words. A customer is never shown a negative charge."""

from collections.abc import Mapping

from guard.wording.voice import Voice
from policy.book import Act, Rule
from policy.language.types import Money, Value


def priced(name: str, act: Act | None, values: Mapping[str, Value], voice: Voice) -> str:
    """ "a change of cabin (USD 350.00 to pay)". An act that has left the book has bare sums."""
    sums = {key: each for key, each in values.items() if isinstance(each, Money)}
    parts = [_directed(act, key, values, voice) if act else voice.show(each) for key, each in sums.items()]
    return voice("priced", act=name, amounts=voice.list(parts)) if parts else name


def rule_text(rule: Rule, values: Mapping[str, Value], voice: Voice) -> str:
    slots = {name: voice.show(value) for name, value in values.items()}
    direction = voice("back_to_you", amount="").strip()
    for act in (voice.book.acts[each] for each in rule.prices):
        for name in (each for each in values if _comes_back(act, each, values)):
            amount = voice.show(_size(values[name]))
            is_said = direction in rule.text[voice.language]
            slots[name] = amount if is_said else voice("back_to_you", amount=amount)
    return voice.text(rule.text, **slots)


def _directed(act: Act, name: str, values: Mapping[str, Value], voice: Voice) -> str:
    money = values[name]
    assert isinstance(money, Money)
    if _comes_back(act, name, values):
        return voice("back_to_you", amount=voice.show(_size(money)))
    if name == act.charges:
        return voice("to_pay", amount=voice.show(money)) if money.amount else voice("no_charge")
    if name == act.pays:
        return voice("to_you", amount=voice.show(money))
    return voice.show(money) if name == "amount" else f"{voice.show(name)}: {voice.show(money)}"


def _comes_back(act: Act, name: str, values: Mapping[str, Value]) -> bool:
    """A charge below zero. Where the book does not say which value is the charge, an act's only sum is."""
    sums = {key: each.amount for key, each in values.items() if isinstance(each, Money)}
    is_charge = name == act.charges if act.is_counted else [*sums] == [name] != ["amount"]
    return is_charge and sums.get(name, 0) < 0


def _size(money: Value) -> Money:
    assert isinstance(money, Money)
    return money._replace(amount=abs(money.amount))
