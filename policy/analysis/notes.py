"""What has changed between two books that the proof about acts does not speak of."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from policy.analysis.shared_types import types_of
from policy.book import Act, Book, Formula, Question, Request, Rule
from policy.language.expression import Expression


def notes_on(old: Book, new: Book) -> Iterator[str]:
    def words(book: Book) -> dict[tuple[str, bool], object]:
        return {(rule.id, rule.otherwise): rule.text for rule in book.rules}

    def statement(rule: Rule | None) -> object:
        return rule and (rule.text, [_shape(each.expression) for each in (rule.when, *rule.values.values())])

    def events(book: Book) -> dict[str, object]:
        return {name: (event.sets, _shape(event.possible.expression)) for name, event in book.events.items()}

    def options(book: Book) -> dict[str, object]:
        return {name: set(type_.options) for name, type_ in types_of(book).items()}

    def requests(book: Book) -> dict[str, object]:
        return {
            name: (each.act, each.tells and [rule.id for rule, _ in each.tells.rules])
            for name, each in book.requests.items()
        }

    was, now = words(old), words(new)
    changed = {
        "rules reworded": [key[0] for key in was if now.get(key, was[key]) != was[key]],
        "statements changed": [
            name
            for name in {**old.statements, **new.statements}
            if statement(old.statements.get(name)) != statement(new.statements.get(name))
        ],
        "events changed": _changed(events(old), events(new)),
        "requests changed": _changed(requests(old), requests(new)),
        **_key_changes(old, new),
        "options changed, so only those in both books were compared": [
            name
            for name in _changed(options(old), options(new))
            if name in options(old) and name in options(new)
        ],
    }
    return (f"{what}: {', '.join(dict.fromkeys(names))}" for what, names in changed.items() if names)


def _key_changes(old: Book, new: Book) -> dict[str, list[str]]:
    changes: dict[str, list[str]] = {}
    if _formula(old.record.ceiling) != _formula(new.record.ceiling):
        ceilings = (each.source if each else "none" for each in (old.record.ceiling, new.record.ceiling))
        changes["ceiling changed"] = [" becomes ".join(ceilings)]
    was, now = _book_keys(old), _book_keys(new)
    changes |= {f"{key} changed": [f"{was[key]} becomes {now[key]}"] for key in _changed(was, now)}
    sections: list[tuple[Mapping[str, Any], Mapping[str, Any], Callable[[Any], dict[str, object]]]] = [
        (old.acts, new.acts, _act_keys),
        (old.questions, new.questions, _question_keys),
        (old.requests, new.requests, _request_keys),
    ]
    for before, after, keys in sections:
        for name in (each for each in after if each in before):
            for key in _changed(keys(before[name]), keys(after[name])):
                changes.setdefault(f"{key} changed", []).append(name)
    return changes


def _book_keys(book: Book) -> dict[str, object]:
    return {
        "proof_shows": " and ".join(sorted(book.record.proof_shows)) or "none",
        "summary": " and ".join(book.record.summary) or "none",
        "email": book.record.email or "none",
        "disputes": book.disputes,
    }


def _act_keys(act: Act) -> dict[str, object]:
    return {
        "pays": act.pays or _formula(act.pays_unstated),
        "charges": act.charges,
        "sets": act.sets,
        "takes": [(name, _formula(when)) for name, when in act.takes.items()],
        "draws": [(balance, _formula(amount)) for balance, amount in act.draws.items()],
    }


def _question_keys(question: Question) -> dict[str, object]:
    rows = question.rows
    return {
        "min": question.least,
        "max": question.most,
        "pattern": question.pattern,
        "from": rows and _formula(rows.source),
        "where": rows and _formula(rows.where),
        "quantity": question.type.quantity,
        "suggest": ([*map(_formula, question.suggest)], question.suggest_from_records),
    }


def _request_keys(request: Request) -> dict[str, object]:
    return {"show": [(each.label, _formula(each.formula)) for each in request.shows]}


def _formula(formula: Formula | None) -> object:
    return formula and _shape(formula.expression)


def _changed(old: dict[str, object], new: dict[str, object]) -> list[str]:
    return [name for name in old | new if old.get(name) != new.get(name)]


def _shape(expression: Expression) -> object:
    return [(each.op, each.value) for each in expression.walk()]
