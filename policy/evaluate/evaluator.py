"""The one way in: a book, a request, a record, a plan and a time give a decision."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from types import MappingProxyType
from typing import Any

from policy.book import Book, Escalation, Request
from policy.data import NO_DATA, Data, GivenLookups, Tables, row_source
from policy.evaluate.choices import choose_rows
from policy.evaluate.decision import Decision
from policy.evaluate.norms import OUT_OF_RANGE, PER, SAID, Standing
from policy.evaluate.timeline import MAX_STEPS, Change, Moment, PlanError, changes
from policy.evaluate.zones import in_any_zone
from policy.language.closures import GRANTED, TABLES, TURNS, State
from policy.language.parser import SELF_HARM, SELF_HARM_KEY, SIGNALS
from policy.language.text import Erased, Withheld
from policy.language.types import KEY, YEARS, Type, Unknown, read_value
from policy.mistakes import InputError, unknown
from policy.record import Record

VERSION = 2
"""Logged with each decision. Raised whenever the same input could give another result."""

_NOTHING: Mapping[str, object] = MappingProxyType({})
_NO_ITEM = Unknown(["item"])
_SIGNAL_KEYS = {signal: signal for signal in SIGNALS} | {SELF_HARM: SELF_HARM_KEY}


def decide(
    book: Book,
    request: str,
    record: Record | None = None,
    *,
    at: datetime,
    plan: Sequence[str] = (),
    say: Mapping[str, object] = _NOTHING,
    granted: Collection[str] = (),
    account: Mapping[str, Any] | None = None,
    lookups: GivenLookups | None = None,
) -> Decision:
    """What is owed at the end of `plan`, which starts `at`.

    `say` holds the customer's claims and choices, and `item` for an act that has `per`. `granted`
    names the acts already granted on this record, as `act` or `act:item`. `account` has the
    linked account's facts, and `lookups` the rows of each lookup.
    """
    data = record.data if record else NO_DATA
    if account is not None:
        data = replace(data, account=account)
    if lookups is not None:
        data = replace(data, source=row_source(book, lookups))
    return decide_with(book, request, record, data, at=at, plan=plan, say=say, granted=granted)


def decide_with(
    book: Book,
    request: str,
    record: Record | None,
    data: Data,
    *,
    at: datetime,
    plan: Sequence[str] = (),
    say: Mapping[str, object] = _NOTHING,
    granted: Collection[str] = (),
) -> Decision:
    asked = book.requests.get(request)
    if asked is None:
        raise InputError(unknown("request", request, book.requests))
    if len(plan) > MAX_STEPS:
        raise PlanError(f"the plan has more steps than the limit of {MAX_STEPS}")
    if record and record.zoneless:
        return in_any_zone(
            book, record, lambda each: _decide(book, asked, each, data, at, plan, say, granted)
        )
    return _decide(book, asked, record, data, at, plan, say, granted)


def _decide(
    book: Book,
    asked: Request,
    record: Record | None,
    data: Data,
    at: datetime,
    plan: Sequence[str],
    say: Mapping[str, object],
    granted: Collection[str],
) -> Decision:
    now = present(book, record, at=at, say=say, granted=granted, per=book.per(asked), data=data)
    moments = [now]
    for step in plan:
        moments.append(moments[-1].follow(step))
    beyond: dict[str, Moment] = {}
    found: list[Change] = []
    for act in asked.acts:
        if act == asked.act or now.standing(act).is_owed:
            found += changes(now, act, beyond)
    # A record that breaks an assumption is in doubt, even if the plan would happen to mend it.
    standing = standing_now = request_standing(asked, now)
    if plan and standing.doubt != "assumption":
        standing = request_standing(asked, moments[-1])
    return Decision(
        book, asked, record, say, tuple(granted), tuple(moments), standing, standing_now, tuple(found)
    )


def request_standing(request: Request, moment: Moment) -> Standing:
    """That of its act, with whatever it tells."""
    if request.act is None:
        assert request.tells
        told = moment.of(request.tells)
        return _showing(request, moment, told) if request.shows else told
    standing = moment.standing(request.act)
    if request.tells and standing.verdict not in ("ask", "agent"):
        told = moment.of(request.tells)
        if told.verdict == "told" and not told.conditions:
            return standing._replace(reasons=standing.reasons + told.reasons)
    return standing


def _showing(request: Request, moment: Moment, told: Standing) -> Standing:
    """A fact that the record lacks is shown as lacking. An answer is asked for, and a lookup is needed."""
    book, values = moment.book, [each.formula.run(moment.state) for each in request.shows]
    missing = {name for each in values if type(each) is Unknown for name in each}
    if told.verdict in ("ask", "agent"):
        return told
    if question := next((name for name in book.questions if name in missing), None):
        return Standing("ask", question=question, about=tuple(sorted(missing)))
    if not missing.isdisjoint(book.lookups) or all(type(each) is Unknown for each in values):
        return Standing("agent", doubt="missing", about=tuple(sorted(missing)))
    return told._replace(verdict="told")


def present(
    book: Book,
    record: Record | None,
    *,
    at: datetime,
    say: Mapping[str, object] = _NOTHING,
    granted: Collection[str] = (),
    per: str | None = None,
    data: Data | None = None,
) -> Moment:
    """Moment 0. `per` is the list that `item` is one of. Without `data`, the record's own serves."""
    if at.year not in YEARS:
        raise InputError(f"the time must lie in the years {YEARS[0]} to {YEARS[-1]}")
    conventions = book.conventions
    state: State = dict(record.facts) if record else {name: Unknown([name]) for name in book.facts}
    data = data or (record.data if record else NO_DATA)
    if data.by_proof:
        hidden = (name for name in book.facts if name not in book.record.proof_shows)
        state |= {name: _withheld(book.facts[name], state[name]) for name in hidden}
    if book.account or book.lookups:
        state |= {**data.account_facts(book), TABLES: Tables(book, data)}
    for name in book.questions:
        state[name] = Unknown([name])
    for name, answer in say.items():
        if question := book.questions.get(name):
            state[name] = read_value(question.type, None if question.rows else answer, name, conventions)
        elif any(each.type.quantity and each.count_name == name for each in book.questions.values()):
            continue
        elif book.fact_type(name):
            raise InputError(f'"{name}" is a fact, and only the record can give it')
        elif name != "item" or not any(act.per for act in book.acts.values()):
            raise InputError(unknown("claim or choice", name, book.questions))
    claims = (name for name, question in book.questions.items() if question.is_claim) if say else ()
    state[SAID] = tuple(name for name in claims if type(state[name]) is not Unknown)
    answered = (name for name in say if name in book.questions and type(state[name]) is not Unknown)
    state[OUT_OF_RANGE] = tuple(name for name in answered if not book.questions[name].admits(state[name]))
    state[GRANTED] = frozenset(_grant(book, each) for each in granted)
    state[PER] = per
    state["item"] = _item(state[per], say.get("item")) if per else _NO_ITEM
    state["now"] = now = conventions.instant(at)
    state["today"] = conventions.day_of(now)
    if book.has_row_choices:
        state[TURNS] = set()
        state[OUT_OF_RANGE] += choose_rows(book, state, say)
    return Moment(book, state)


def _withheld(type_: Type, value: Any) -> Any:
    if type(value) in (Unknown, Erased):
        return value
    if type_.kind == "list":
        fields = type_.fields.items()
        return tuple(row | {name: _withheld(each, row[name]) for name, each in fields} for row in value)
    if type_.kind == "map" and type_.of:
        return {key: _withheld(type_.of, each) for key, each in value.items()}
    return Withheld(value) if type_.kind == "text" else value


def _grant(book: Book, grant: str) -> tuple[str, str | None]:
    act, _, item = grant.partition(":")
    if act not in book.acts:
        raise InputError(unknown("act", act, book.acts))
    return act, item if item and book.acts[act].per else None


def _item(items: tuple[State, ...] | Unknown, key: object) -> State | Unknown:
    if isinstance(items, Unknown):
        return items
    if key is None:
        return items[0] if len(items) == 1 else _NO_ITEM
    by_key = {item[KEY]: item for item in items}
    if str(key) not in by_key:
        raise InputError(unknown("item", str(key), by_key))
    return by_key[str(key)]


def escalations(moment: Moment, signals: Collection[str]) -> tuple[Escalation, ...]:
    """The book's reasons to call an agent that surely hold. Signals are seen here and nowhere else."""
    # A book that speaks only of distress means self-harm too.
    given = {*signals, "distress"} if SELF_HARM in signals else signals
    state = moment.state | {key: signal in given for signal, key in _SIGNAL_KEYS.items()}
    return tuple(each for each in moment.book.escalations if each.when.run(state) is True)


def reads_signal(rule: Escalation, signal: str) -> bool:
    return _SIGNAL_KEYS[signal] in rule.when.expression.names()
