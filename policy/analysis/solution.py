"""From the solver's model to examples, as the sources and the customer would give them."""

from collections.abc import Collection, Iterator
from datetime import date
from decimal import Decimal
from typing import Any

import z3

from policy.analysis.calendars import Term
from policy.analysis.example import Example
from policy.analysis.rows import RowAnswer
from policy.analysis.world import World
from policy.book import ACCOUNT
from policy.language.types import KEY, Type


class Solution:
    """A text is spelled the same in each example that is read from one."""

    def __init__(self, world: World, model: Any) -> None:
        self._world, self._model = world, model
        self._invented: dict[int, str] = {}

    def example(self, world: World, names: Collection[str], per: str | None) -> Example:
        """`world` is this one's own, or the same asked again."""
        values = {name: each for name, each in world.values.items() if name in names}
        given = {
            name: self._given(name, world.types[name], each)
            for name, each in values.items()
            if not isinstance(each, RowAnswer)
        }
        lookups = self._lookups(names)
        say = {name: each for name, each in given.items() if name in world.questions}
        for name, each in values.items():
            say |= self._answers(world, name, each) if isinstance(each, RowAnswer) else ()
        if per:
            place = 0 if world.item is None else self._read(world.item).as_long()
            say["item"] = str(given[per][place].get(world.types[per].key, place + 1))
        facts = {name: each for name, each in given.items() if name not in world.questions}
        return Example(
            {name: each for name, each in facts.items() if "." not in name},
            say,
            tuple(act for act, term in world.granted.items() if z3.is_true(self._read(term))),
            world.book.conventions.local(self._read(world.now).as_long()),
            account={name.removeprefix(f"{ACCOUNT}."): each for name, each in facts.items() if "." in name},
            lookups=lookups,
        ).with_rows_read(world.books, self._act_for(per))

    def _act_for(self, per: str | None) -> str | None:
        """Any of which the example's item can be one."""
        acts = (act for book in reversed(self._world.books) for act in book.acts.values())
        return next((act.name for act in acts if per and act.per == per), None)

    def _read(self, term: Term) -> Any:
        return self._model.eval(term, model_completion=True)

    def _text(self, hint: str, term: Term) -> str:
        texts, code = self._world.texts, self._read(term).as_long()
        if (text := texts.named(code)) is not None:
            return text
        if code not in self._invented:
            self._invented[code] = texts.invented(code, hint, {*self._invented.values()}, self._model)
        return self._invented[code]

    def _lookups(self, names: Collection[str]) -> dict[str, Any]:
        lookups: dict[str, Any] = {}
        for name, key, rows in (each for each in self._world.fetched.values() if each.name in names):
            type_, by = self._world.types[name], self._world.lookups[name].by
            if by is None:
                lookups[name] = self._given(name, type_, rows)
            elif (text := self._text(by, key)) not in lookups.setdefault(name, {}):
                lookups[name][text] = self._given(name, type_, rows)
        return lookups

    def _answers(self, world: World, name: str, answer: RowAnswer) -> Iterator[tuple[str, Any]]:
        question = world.questions[name]
        assert question.rows
        if not z3.is_true(self._read(answer.is_given)):
            return
        if each := question.rows.each:
            picked = self._keys(each, world.values[each])
            yield name, {text: self._text(name, answer.for_key(key)) for text, key in picked.items()}
            return
        keys = self._keys(name, answer)
        yield name, [*keys] if question.rows.many else next(iter(keys))
        counts = {text: self._read(answer.count(key)).as_long() for text, key in keys.items()}
        has_pieces = any(
            name in book.questions and book.questions[name].type.quantity for book in world.books
        )
        if has_pieces and any(counts.values()):
            yield question.count_name, {text: str(count) for text, count in counts.items() if count}

    def _keys(self, name: str, answer: RowAnswer) -> dict[str, Term]:
        keys = answer.keys.members[: self._read(answer.keys.length).as_long()]
        return {self._text(name, each): each for each in keys}

    def _given(self, name: str, type_: Type, value: Any) -> Any:
        hint, conventions = name.rpartition(".")[2], self._world.book.conventions
        match type_.kind:
            case "list":
                own_key = type_.key if type_.key not in type_.fields else None
                return [
                    ({own_key: self._text(hint, member[KEY])} if own_key else {})
                    | {field: self._given(field, each, member[field]) for field, each in type_.fields.items()}
                    for member in value.members[: self._read(value.length).as_long()]
                ]
            case "map":
                assert type_.of
                return {key: self._given(name, type_.of, each) for key, each in value.items()}
            case "bool":
                return z3.is_true(self._read(value))
            case "text" | "one_of":
                return self._text(hint, value)
            case "money" | "decimal":
                number = Decimal(self._read(value).as_decimal(18).rstrip("?"))
                return f"{number.quantize(self._world.unit) if type_.kind == 'money' else number:f}"
        whole = self._read(value).as_long()
        match type_.kind:
            case "date":
                return date.fromordinal(whole).isoformat()
            case "datetime":
                return conventions.local(whole).isoformat()
        return f"{whole}s" if type_.kind == "duration" else whole
