"""A decision's reasons as a small timeline, for whoever writes or audits a book."""

from collections.abc import Iterator, Sequence
from typing import Any

from guard.wording.voice import Voice
from policy import Book, Decision, Lapse
from policy.book import ACCOUNT
from policy.evaluate.asking import open_question, taken_by
from policy.evaluate.choices import PARTLY, Row
from policy.evaluate.evaluator import request_standing
from policy.evaluate.norms import Standing
from policy.language.text import FreeText, Withheld
from policy.language.types import KEY, LABEL, Type, Unknown, Value, outward

MAX_ROWS = 20

_DOUBTS = {
    "assumption": "the record breaks an assumption",
    "referred": "a rule refers it",
    "conflict": "the rules conflict",
    "missing": "the record lacks",
}


def timeline(decision: Decision) -> list[tuple[str, str, str, str]]:
    """For each moment and act: when, the act, its verdict, and why."""
    book, request = decision.book, decision.request
    voice = Voice(book, book.languages[0])
    rows: list[tuple[str, str, str, str]] = []
    for number, moment in enumerate(decision.moments):
        standings = {request.act or request.name: request_standing(request, moment)}
        standings |= {act: moment.standing(act) for act in request.acts[1:] if moment.standing(act).is_owed}
        when = f"{number} {moment.step or 'now'}"
        for act, standing in standings.items():
            rows.append((when, act, standing.verdict, "; ".join(_reasons(standing, voice))))
            when = ""
    return rows


def explain(decision: Decision) -> str:
    book, request, rows = decision.book, decision.request, timeline(decision)
    subject = f"{request.name} on {decision.record.reference}" if decision.record else request.name
    widths = [max(len(row[column]) for row in rows) for column in range(3)]
    lines = [
        f"{subject}: {decision.verdict}" + (f" ({', '.join(decision.rules)})" if decision.rules else ""),
        "",
    ]
    lines += ["  ".join(["", *map(str.ljust, row, widths), row[3]]).rstrip() for row in rows]
    if later := [
        *_shown(decision),
        *_answers(decision),
        *_still_taken(decision),
        *_new_terms(decision),
        *map(lapse_told, decision.lapses),
    ]:
        lines += ["", *(f"  {each}" for each in later)]
    at = decision.moments[0].at.isoformat()
    return "\n".join([*lines, "", f"{book.name} {book.version} ({book.digest[:12]}), at {at}"])


def _shown(decision: Decision) -> Iterator[str]:
    book = decision.book
    for each, value in decision.shown:
        yield from _listed(
            each.label[book.languages[0]] or each.name, each.formula.expression.type, value, book
        )


def _answers(decision: Decision) -> Iterator[str]:
    """The rows that its answers stand for."""
    book, state = decision.book, decision.moments[-1].state
    for name, question in book.questions.items():
        if not question.rows or not decision.say.get(name):
            continue
        if question.rows.each:
            yield from (f"{name}.{key}: {_row(row)}" for key, row in state[PARTLY].get(name, {}).items())
        elif isinstance(state[name], Unknown):
            yield f"{name}: the answer is not among its rows"
        else:
            yield from _listed(name, question.type, state[name], book)


def _still_taken(decision: Decision) -> Iterator[str]:
    """What an act that is owed cannot be carried out without, and the rows for the next answer."""
    moment, act, name = decision.moments[-1], decision.request.act, decision.question
    if act and decision.standing.is_owed:
        if names := [each for each in taken_by(moment, act) if isinstance(moment.state[each], Unknown)]:
            yield f"{act} still takes {', '.join(names)}"
        name = next(iter(names), None)
    if name is None or name not in decision.book.questions:
        return
    asked = open_question(moment, name)
    wanted = asked.question.name + (f".{asked.item[KEY]}" if asked.item else "")
    if asked.missing:
        flag = " (give --account)" * any(each.startswith(f"{ACCOUNT}.") for each in asked.missing)
        yield f"the rows for {wanted} need {', '.join(sorted(asked.missing))}{flag}"
    elif asked.question.rows:
        yield f"--say {wanted}= takes" + (":" if asked.rows else " no row")
        yield from _rows(asked.rows)


def _listed(name: str, type_: Type, value: Any, book: Book) -> Iterator[str]:
    if isinstance(value, Unknown | Withheld):
        yield f"{name}: unknown"
    elif type_.kind == "list":
        yield f"{name}:" + " none" * (not value)
        yield from _rows(value)
    elif type_.kind == "item":
        yield f"{name}: {_row(value)}"
    elif type_.of:
        for key, each in value.items():
            yield from _listed(f"{name}.{key}", type_.of, each, book)
    else:
        yield f"{name}: {_plain(outward(type_, value, book.conventions), Voice(book, book.languages[0]))}"


def _plain(value: Value, voice: Voice) -> str:
    return " ".join(str(value).split()) if isinstance(value, FreeText) else voice.show(value)


def _rows(rows: Sequence[Row]) -> Iterator[str]:
    yield from (f"  {_row(each)}" for each in rows[:MAX_ROWS])
    if len(rows) > MAX_ROWS:
        yield f"  and {len(rows) - MAX_ROWS:,} more"


def _row(row: Row) -> str:
    label = " ".join(str(row[LABEL]).split())
    return label if label == row[KEY] else f"{row[KEY]}  {label}"


def _new_terms(decision: Decision) -> Iterator[str]:
    """Each point beyond which an act is still owed, on other terms."""
    voice = Voice(decision.book, decision.book.languages[0])
    for each in decision.changes:
        if each.before.is_owed and each.after.is_owed:
            point = f"after {each.at.isoformat()}" if each.at else f"on {each.on}"
            yield f"{each.act} changes {point}: {'; '.join(_reasons(each.after, voice))}"


def _reasons(standing: Standing, voice: Voice) -> Iterator[str]:
    for rule, norm, values, _ in standing.reasons:
        shown = "".join(
            f", {name} = {voice.show(value)}" + " (moves with the clock)" * rule.values[name].drifts
            for name, value in values.items()
        )
        yield f"{rule.id} {rule.title}".strip() + (" (notice)" if norm == "notice" else "") + shown
    if standing.verdict == "refused" and not standing.reasons:
        yield "granted already"
    if standing.conditions:
        yield f"rests on the claim {', '.join(standing.conditions)}"
    if standing.question:
        yield f"needs --say {standing.question}=..."
    if standing.doubt:
        yield " ".join([_DOUBTS[standing.doubt], ", ".join(standing.about)]).strip()


def lapse_told(lapse: Lapse) -> str:
    end = f"after {lapse.at.isoformat()}" if lapse.at else f"on {lapse.on}"
    return f"{lapse.act} ({lapse.rule}) ends {end}" + (", never to return" if lapse.never_again else "")
