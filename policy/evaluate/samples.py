"""The decisions that a book is likely to be asked for, on some records."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice, product
from typing import Any

from policy.book import Book, Question, Request
from policy.evaluate.choices import Answer, candidates, items_of
from policy.evaluate.decision import Decision
from policy.evaluate.evaluator import decide_with, present
from policy.evaluate.timeline import Moment, PlanError
from policy.language.types import KEY, Unknown
from policy.record import Record

MAX_ANSWERS = 32

Say = Mapping[str, Any]


def sample_decisions(book: Book, records: Iterable[Record], at: datetime) -> Iterator[Decision]:
    """Each request on each record and item, with no plan and with each event, under each set of answers.

    The account and the lookups are those that came with the record.
    """
    for request, record in product(book.requests.values(), records):
        answers, own = _answers(book, request, record, at), record if request.needs_record else None
        for plan, say in product([[], *([name] for name in book.events)], answers):
            try:
                yield decide_with(book, request.name, own, record.data, at=at, plan=plan, say=say)
            except PlanError:
                continue


def _answers(book: Book, request: Request, record: Record, at: datetime) -> list[Say]:
    per, questions = (
        book.per(request),
        [each for each in book.questions.values() if each.name in request.uses],
    )
    domains: dict[str, Iterable[object]] = {
        each.name: each.type.domain or [None] for each in questions if not each.rows
    }
    if per and not isinstance(record.facts[per], Unknown):
        domains["item"] = [item[KEY] for item in record.facts[per]]
    over_rows = [each.name for each in questions if each.rows]

    def moments(say: Say) -> list[Moment]:
        return [present(book, record, at=at, say=say, per=per)]

    def ways(say: Say) -> Iterator[Say]:
        yield say
        yield from (each for each in with_rows(say, over_rows, request.act, moments) if each != say)

    plain = (dict(zip(domains, each, strict=True)) for each in product(*domains.values()))
    return [*islice((each for say in plain for each in ways(say)), MAX_ANSWERS)]


def with_rows(
    say: Say, names: Sequence[str], act: str | None, moments: Callable[[Say], Sequence[Moment]]
) -> Iterator[Say]:
    """With each likely answer to these choices over rows, in any of the books that `moments` are of.

    One with no rows is left unanswered, and so are all where the act is refused whatever they are.
    """
    nows = moments(say) if names else ()
    if not names or all(
        act in each.book.acts and each.standing(act or "").verdict == "refused" for each in nows
    ):
        yield say
        return
    name, *later = names
    asking = (each for each in nows if name in each.book.questions)
    answers = {repr(each): each for now in asking for each in _likely(now.book.questions[name], now)}
    for answer in answers.values() or [None]:
        yield from with_rows({**say, name: answer} if answer else say, later, act, moments)


def _likely(question: Question, now: Moment) -> list[Answer]:
    """Each row alone, and all of them. With `each`, the first row for every picked one, then the second."""
    assert question.rows
    if not question.rows.each:
        keys = _keys(question, now)
        return [*([each] for each in keys), *[keys] * bool(keys[1:])] if question.rows.many else [*keys]
    items = items_of(question, now.state)
    options = {} if isinstance(items, Unknown) else {each[KEY]: _keys(question, now, each) for each in items}
    longest = max(map(len, options.values()), default=0) if all(options.values()) else 0
    return [{item: keys[place % len(keys)] for item, keys in options.items()} for place in range(longest)]


def _keys(question: Question, now: Moment, item: dict[str, Any] | None = None) -> list[str]:
    rows = candidates(question, now.state, item)
    return [] if isinstance(rows, Unknown) else [each[KEY] for each in rows]
