"""From a call's arguments to the answers that the book's rules read."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from guard.tool_call.arguments import missing, one_of
from guard.tool_call.authorization import Denied
from policy.book import SLOT, Binding, Book, Question, Tool
from policy.evaluate.asking import open_question, taken_by
from policy.evaluate.choices import Row, candidates
from policy.evaluate.timeline import Moment
from policy.language.types import KEY, LABEL, Unknown
from policy.mistakes import quoted

Say = dict[str, object]


def answers_in(
    book: Book,
    tool: Tool,
    given: Mapping[str, Any],
    say: Mapping[str, object],
    moment: Callable[[Say], Moment],
) -> Say:
    """With those of `say` that no argument is for. `moment` gives the present under some answers."""
    # What the act takes must reach the tool, so only an argument can give it.
    theirs = {*tool.answers, *book.acts[book.requests[tool.request or ""].act or ""].takes}
    found: Say = {name: each for name, each in say.items() if name.partition(".")[0] not in theirs}
    absent = {*missing(tool, given)}
    for name, binding in tool.answers.items():
        if binding.always is not None:
            found[name] = binding.always
        elif (
            binding.is_listed
            or not absent.isdisjoint(binding.arguments)
            or given.keys().isdisjoint(binding.arguments)
        ):
            continue
        elif name == "item":
            found[name] = _ids(binding, given)[0]
        elif not (rows := book.questions[name].rows):
            found[name] = _plain(binding, given)
        elif rows.each:
            found |= {name: _paired(tool, name, rows.each, given, found)} if rows.each in found else {}
        else:
            keys = _keys(book.questions[name], binding, given, partial(moment, found))
            found[name] = keys if rows.many else keys[0]
    return found


def unknown_word(tool: Tool, given: Mapping[str, Any]) -> str | None:
    """What is wrong, if an argument has a word that the book does not list."""
    for binding in (each for each in tool.answers.values() if each.values):
        if (name := binding.arguments[0]) in given and given[name] not in binding.values:
            return _unknown(name, given[name], map(quoted, binding.values))
    return None


def misfit(tool: Tool, name: str, given: Mapping[str, Any], now: Moment) -> str:
    """What is wrong with an answer that is outside its choice's rows or limits."""
    question = now.book.questions[name]
    arguments = (tool.answers[name].arguments if name in tool.answers else ()) or (name,)
    if not question.rows:
        limits = (("at least", question.least), ("at most", question.most))
        unit = " characters" if question.is_text else ""
        wanted = [f"{word} {limit}{unit}" for word, limit in limits if limit is not None]
        wanted += [f"of the form {question.pattern.pattern}"] if question.pattern else []
        return f"{', '.join(map(quoted, arguments))} must be {' and '.join(wanted)}."
    open_ = open_question(now, name)
    place = f" for {open_.item[LABEL]}" if open_.item else ""
    options = one_of(arguments[0], _named(open_.rows))
    return f'What "{arguments[0]}" names is not available{place}. {options}'


def needless(tool: Tool, act: str, say: Say, now: Moment) -> list[str]:
    """Those that the tool always wants and the act does not take this time, such as a card for no charge."""
    book, declared = now.book, now.book.acts[act]
    used = {*book.subjects[act].reads, *taken_by(now, act), *declared.sets_from}
    used.update(name for when in declared.takes.values() if when for name in when.expression.names())
    return [name for name in declared.takes if name in say and name in tool.answers and name not in used]


def check_listed(tool: Tool, name: str, answer: object, now: Moment) -> None:
    """A row that is not needed still reaches the tool, so it must at least be in the choice's list."""
    if rows := now.book.questions[name].rows:
        listed = rows.source.run(now.state)
        listed = () if isinstance(listed, Unknown) else listed
        keys = (
            answer.values() if isinstance(answer, dict) else answer if isinstance(answer, list) else [answer]
        )
        for key in (each for each in keys if all(each != row[KEY] for row in listed)):
            raise Denied(_unknown(tool.answers[name].arguments[0], key, _named(listed)))


def _plain(binding: Binding, given: Mapping[str, Any]) -> object:
    if binding.join:
        parts = (SLOT.sub(lambda slot: str(given.get(slot[1], "")), each) for each in binding.join)
        return ", ".join(filter(None, (" ".join(each.split()) for each in parts)))
    value = given[binding.arguments[0]]
    if not binding.values:
        return value if isinstance(value, bool) else str(value)
    if (answer := binding.values.get(value, binding.otherwise)) is None:
        raise Denied(_unknown(binding.arguments[0], value, map(quoted, binding.values)))
    return answer


def _ids(binding: Binding, given: Mapping[str, Any]) -> list[str]:
    value = given[name := binding.arguments[0]]
    ids = [*map(str, value if isinstance(value, list | tuple) else [value])]
    if any(not each or each != each.strip() for each in ids):
        raise Denied(f'"{name}" has an id that is blank, or has spaces around it.')
    return ids


def _keys(
    question: Question, binding: Binding, given: Mapping[str, Any], now: Callable[[], Moment]
) -> list[str]:
    """Where rows share the field that names them, each mention takes the next."""
    name, ids, by = binding.arguments[0], _ids(binding, given), binding.by
    if by is None:
        if len({*ids}) < len(ids):
            raise Denied(f'"{name}" names the same one twice.')
        return ids
    if isinstance(rows := candidates(question, now().state), Unknown):
        # The evaluator meets the same lack, and leaves it to an agent.
        return [*dict.fromkeys(ids)]
    keys: list[str] = []
    for id_ in ids:
        alike = [row[KEY] for row in rows if row[by] == id_]
        if not alike:
            raise Denied(_unknown(name, id_, _named(rows, by)))
        if (key := next((each for each in alike if each not in keys), None)) is None:
            raise Denied(
                f'"{name}" names {quoted(id_)} {ids.count(id_)} times, and the limit is {len(alike)}.'
            )
        keys.append(key)
    return keys


def _paired(tool: Tool, name: str, each: str, given: Mapping[str, Any], found: Say) -> dict[str, str]:
    ids, rows = _ids(tool.answers[name], given), _ids(tool.answers[each], given)
    if len(ids) != len(rows):
        own, other = (tool.answers[one].arguments[0] for one in (name, each))
        raise Denied(f'"{own}" must have one entry for each of "{other}", in the same order.')
    keys = found[each]
    assert isinstance(keys, list)
    return dict(zip(keys, ids, strict=False))


def _named(rows: Iterable[Row], by: str = KEY) -> list[str]:
    return [f"{quoted(row[by])} for {row[LABEL]}" for row in rows if not isinstance(row[by], Unknown)]


def _unknown(name: str, value: object, options: Iterable[str]) -> str:
    return f'"{name}" cannot be {quoted(value)}. {one_of(name, options)}'
