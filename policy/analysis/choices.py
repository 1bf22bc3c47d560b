"""Choices over rows, in the solver's terms. It mirrors `evaluate/choices.py`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import z3

from policy.analysis.calendars import Term
from policy.analysis.rows import Items, RowAnswer, first
from policy.book import Question
from policy.language.closures import ROW
from policy.language.types import KEY

if TYPE_CHECKING:
    from policy.analysis.translation import Translation


class Chosen(NamedTuple):
    value: Any
    """A row, `Items`, or a `ForRow` for each picked row. It means nothing unless `is_known`."""
    is_known: Term
    is_misfit: Term
    """Keys were given, and they are no answer."""
    can_be_answered: Term


class ForRow(NamedTuple):
    is_picked: Term
    key: Term
    row: Any


def choose(translation: "Translation", question: Question) -> Chosen:
    assert question.rows
    answer: RowAnswer = translation.world.values[question.name]
    chosen = (_for_each if question.rows.each else _among)(translation, question, answer)
    answer.fits.append(chosen.is_known)
    return chosen


def row_for(chosen: Sequence[ForRow], row: Any) -> Any:
    same = (each.row for each in chosen if each.key.eq(row[KEY]))
    return next(same, None) or first([(has_row([each], row), each.row) for each in chosen])


def has_row(chosen: Sequence[ForRow], row: Any) -> Term:
    return z3.Or([z3.And(each.is_picked, each.key == row[KEY]) for each in chosen])


def _candidates(translation: "Translation", question: Question) -> tuple[Items, Term]:
    """With whether they can be told."""
    assert question.rows
    source, where = question.rows.source.expression, question.rows.where
    rows, known = translation(source), [translation.knows(source)]
    if where:
        tried = [(counts, translation.having({ROW: row})) for counts, row in rows]
        known += [z3.Implies(counts, each.knows(where.expression)) for counts, each in tried]
        rows = rows.keeping([each(where.expression) for _, each in tried])
    return rows, z3.And(known)


def _whole(rows: Items) -> Items:
    """A key names the same row in it, so two books' rows are the same term, whatever their conditions."""
    return Items(rows.length, rows.members)


def _named(rows: Items, key: Term) -> list[tuple[Term, Any]]:
    return [(z3.And(counts, row[KEY] == key), row) for counts, row in rows]


def _any(rows: Items | list[tuple[Term, Any]]) -> Term:
    return z3.Or([counts for counts, _ in rows])


def _among(translation: "Translation", question: Question, answer: RowAnswer) -> Chosen:
    assert question.rows
    rows, is_told = _candidates(translation, question)
    fits = [z3.Implies(counts, _any(_named(rows, key))) for counts, key in answer.keys]
    picked = _whole(rows).keeping(
        [z3.Or([z3.And(counts, key == row[KEY]) for counts, key in answer.keys]) for row in rows.members]
    )
    if field := question.type.quantity:
        parts = []
        for counts, row in picked:
            count = answer.count(row[KEY])
            fits.append(z3.Implies(z3.And(counts, count != 0), z3.And(count > 0, count <= row[field])))
            parts.append(row | {field: z3.If(count == 0, row[field], count)})
        picked = Items(picked.length, parts, picked.kept)
    is_heard = z3.And(answer.is_given, is_told)
    return Chosen(
        picked if question.rows.many else first([*picked]),
        z3.And(is_heard, *fits),
        z3.And(is_heard, z3.Not(z3.And(fits))),
        z3.And(is_told, _any(rows)),
    )


def _for_each(translation: "Translation", question: Question, answer: RowAnswer) -> Chosen:
    assert question.rows
    assert question.rows.each
    picked = translation.chosen(question.rows.each)
    value, fits, misfits, answerable = [], [], [], []
    for counts, item in picked.value:
        rows, is_told = _candidates(translation.having({"item": item}), question)
        named = _named(rows, key := answer.for_key(item[KEY]))
        value.append(ForRow(counts, item[KEY], first(_named(_whole(rows), key))))
        fits.append(z3.Implies(counts, z3.And(is_told, _any(named))))
        misfits.append(z3.And(counts, is_told, z3.Not(_any(named))))
        answerable.append(z3.Implies(counts, z3.And(is_told, _any(rows))))
    is_heard = z3.And(answer.is_given, picked.is_known)
    return Chosen(
        value, z3.And(is_heard, *fits), z3.And(is_heard, z3.Or(misfits)), z3.And(picked.is_known, *answerable)
    )
