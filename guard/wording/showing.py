"""The facts that a request shows, one to a line."""

from collections.abc import Iterator, Mapping
from typing import Any

from guard.wording.voice import Voice, capital
from policy.book import ACCOUNT
from policy.evaluate.decision import Decision
from policy.language.text import Withheld
from policy.language.types import LABEL, MONEY, Type, Unknown, outward

MAX_ROWS = 50


def shown_lines(decision: Decision, voice: Voice) -> Iterator[str]:
    for shown, value in decision.shown:
        type_, label = shown.formula.expression.type, capital(voice.text(shown.label))
        if is_withheld(type_, value):
            continue
        if type_.kind != "list" or isinstance(value, Unknown) or len(value) < 2:
            yield voice("shown", name=label, value=_one(type_, value, voice))
            continue
        yield voice("shown_rows", name=label, count=voice.show(len(value)))
        yield from (f"• {_row(type_, each, voice)}" for each in value[:MAX_ROWS])
        if value[MAX_ROWS:]:
            yield f"• {voice('more_rows', count=voice.show(len(value) - MAX_ROWS))}"


def withholds(decision: Decision) -> bool:
    """Whether a linked customer would be shown more."""
    return any(is_withheld(shown.formula.expression.type, value) for shown, value in decision.shown)


def is_withheld(type_: Type, value: Any) -> bool:
    if isinstance(value, Unknown):
        return any(name.startswith(f"{ACCOUNT}.") for name in value)
    rows = value if type_.kind == "list" else [value] if type_.kind == "item" else []
    named_by = (row.get(field) for row in rows for field in type_.label_fields)
    return any(isinstance(each, Withheld) for each in (value, *named_by))


def _one(type_: Type, value: Any, voice: Voice) -> str:
    if isinstance(value, Unknown):
        return voice("not_on_record")
    if type_.kind == "list":
        return _row(type_, value[0], voice) if value else voice("no_rows")
    if type_.kind == "item":
        return _row(type_, value, voice)
    return voice.show(outward(type_, value, voice.book.conventions))


def _row(type_: Type, row: Mapping[str, Any], voice: Voice) -> str:
    """Its label, and the sums that the label leaves out."""
    names = [name for name, each in type_.fields.items() if each == MONEY and name not in type_.label_fields]
    sums = (
        f"{voice.show(name)} {voice.show(outward(MONEY, row[name], voice.book.conventions))}"
        for name in names
        if not isinstance(row[name], Unknown)
    )
    name, count = voice.name(row[LABEL]), row.get(type_.quantity or "")
    if isinstance(count, int) and count != 1 and type_.quantity not in type_.label_fields:
        name = voice("pieces", count=voice.show(count), item=name)
    return ", ".join([name, *sums])
