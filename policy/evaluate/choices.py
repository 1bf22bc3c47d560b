"""Choices over rows: which rows each may take, and the rows that an answer's keys stand for."""

from collections.abc import Mapping
from typing import Any

from policy.book import Book, Question
from policy.language.closures import ROW, State
from policy.language.types import KEY, TAKEN, Unknown
from policy.mistakes import InputError, quoted

Row = dict[str, Any]
Answer = bool | str | list[str] | dict[str, str]
"""As JSON has it. A row is its key, several are a list of keys, and `each` is a map from key to key."""

PARTLY = "#partly"
"""For each choice with `each`, the rows that have been chosen so far, by the key of the row they are for."""


def keys_in(question: Question, given: object) -> Answer | None:
    """A command line gives several as "1,2", and `each` as "1:a,2:b". None if nothing is given."""
    rows = question.rows
    assert rows
    if given is None or given in ("", [], (), {}):
        return None
    if rows.each:
        return pairs_in(question.name, given)
    parts = given.split(",") if rows.many and isinstance(given, str) else given
    keys = [_key(question.name, each) for each in (parts if isinstance(parts, list | tuple) else [parts])]
    if len({*keys}) < len(keys):
        raise InputError(f"{question.name}: a row is named twice")
    if keys[1:] and not rows.many:
        raise InputError(f"{question.name}: expected one row's key, not {len(keys)}")
    return keys if rows.many else keys[0]


def pairs_in(name: str, given: object) -> dict[str, str]:
    if isinstance(given, str) and all(":" in each for each in given.split(",")):
        given = dict(each.split(":", 1) for each in given.split(","))
    if not isinstance(given, Mapping):
        raise InputError(f"{name}: expected an answer for each row, such as 1:a,2:b, not {quoted(given)}")
    return {_key(name, row): _key(name, answer) for row, answer in given.items()}


def _key(name: str, given: object) -> str:
    if isinstance(given, bool) or not isinstance(given, str | int):
        raise InputError(f"{name}: expected a row's key, not {quoted(given)}")
    return str(given).strip()


def candidates(question: Question, state: State, item: Row | None = None) -> tuple[Row, ...] | Unknown:
    """Those of `from` for which `where` surely holds. `item` is the row that a choice with `each` is for."""
    rows = question.rows
    assert rows
    state = state | {"item": item} if item else state
    found = rows.source.run(state)
    if type(found) is Unknown or rows.where is None:
        return found  # type: ignore[no-any-return]
    truths = [rows.where.run(state | {ROW: each}) for each in found]
    # A row that lacks a field is left out. What all the rows wait for is an answer, a fact or a lookup.
    missing = {name for each in truths if type(each) is Unknown for name in each}
    waiting = {name for name in missing if name in state or name in rows.reads}
    return Unknown(waiting) or tuple(each for each, truth in zip(found, truths, strict=True) if truth is True)


def choose_rows(book: Book, state: State, say: Mapping[str, object]) -> tuple[str, ...]:
    """Puts the rows that are answered into the state. Returns the choices whose answer is no answer."""
    misfits: list[str] = []
    state[PARTLY] = {}
    for name, question in book.questions.items():
        if not question.rows or (keys := keys_in(question, say.get(name))) is None:
            continue
        if isinstance(keys, dict):
            state[name], fits = _for_each(question, state, keys)
        else:
            state[name], fits = _among(question, state, keys, say.get(question.count_name))
        misfits += [] if fits else [name]
    return tuple(misfits)


def _among(question: Question, state: State, keys: Answer, counts: object) -> tuple[Any, bool]:
    rows = candidates(question, state)
    if isinstance(rows, Unknown):
        return rows, True
    by_key, wanted = {each[KEY]: each for each in rows}, keys if isinstance(keys, list) else [str(keys)]
    taken = pairs_in(question.count_name, counts) if counts else {}
    chosen = [_part(question, by_key[key], taken.get(key)) if key in by_key else None for key in wanted]
    if None in chosen:
        return Unknown([question.name]), False
    return tuple(chosen) if isinstance(keys, list) else chosen[0], True


def _part(question: Question, row: Row, count: str | None) -> Row | None:
    """Rules see the number that is taken in place of the row's own quantity."""
    field = question.type.quantity
    if field is None or count is None:
        return row
    is_number = count.isascii() and count.isdecimal() and len(count) < 10
    if not is_number or type(row[field]) is Unknown or not 1 <= int(count) <= row[field]:
        return None
    return row | {field: int(count), TAKEN: True}


def _for_each(question: Question, state: State, keys: Mapping[str, str]) -> tuple[Any, bool]:
    items = items_of(question, state)
    if isinstance(items, Unknown):
        return items, True
    chosen, fits, missing = {}, True, set[str]()
    for item in (each for each in items if each[KEY] in keys):
        rows = candidates(question, state, item)
        if isinstance(rows, Unknown):
            missing |= rows
        elif row := next((each for each in rows if each[KEY] == keys[item[KEY]]), None):
            chosen[item[KEY]] = row
        else:
            fits = False
    state[PARTLY][question.name] = chosen
    return chosen if len(chosen) == len(items) else Unknown(missing or [question.name]), fits


def items_of(question: Question, state: State) -> tuple[Row, ...] | Unknown:
    """The rows for each of which a choice with `each` is asked."""
    assert question.rows
    assert question.rows.each
    items: tuple[Row, ...] | Unknown = state[question.rows.each]
    return items
