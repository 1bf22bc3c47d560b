"""A situation as a JSON object: a line of `--batch`, or the body of a request to the HTTP service."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

import policy
from adapters.json_input import read_json
from adapters.records import RecordFile
from adapters.text import clean
from bot.ports import Records
from bot.records import Fields
from guard import Review, review
from guard.review.reviewer import MAX_LENGTH
from policy import Book, Decision, InputError, PlanError, Record
from policy.book import ACCOUNT
from policy.data import Data, Rows, RowSource, row_source
from policy.evaluate.evaluator import decide_with, present
from policy.language.types import read_time, read_value
from policy.mistakes import quoted, unknown

if TYPE_CHECKING:
    from bot.ports import Judge

Line = Mapping[str, Any]
Use = Callable[[Decision], object]


class FieldError(InputError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except FieldError:
        raise
    except InputError as error:
        raise FieldError("plan" if isinstance(error, PlanError) else field, str(error)) from None


def parse_line(text: str | bytes) -> Line:
    line = read_json(text)
    if not isinstance(line, dict):
        raise InputError("expected one JSON object")
    return line


def refuse_strange_keys(line: Line, keys: Collection[str]) -> None:
    """A key that is misspelled and ignored, such as the plan, would change the answer."""
    if strange := [key for key in line if key not in keys]:
        raise FieldError(strange[0][:60], unknown("key", strange[0], keys))


def _owed(decision: Decision) -> object:
    """The related acts are decided only when they are asked about."""
    return decision.owed


async def decide_fetching(
    book: Book, records: Records, line: Line, now: datetime, use: Use = _owed
) -> Decision:
    """Fetches the record and the account that the line names, and each key of a lookup that is read.

    `use` is what will be done with the decision, which may read more. Raises `RecordsDown`.
    """
    named, account = line.get("record"), _account_id(book, line)
    is_needed = isinstance(named, str | int) and named != "" and line.get("facts") is None
    found = RecordFile(filter(None, [await records.find(clean(str(named))) if is_needed else None]))
    if account is not None:
        line = {**line, "account": _found(account, await records.account(account))}
    fetched: dict[tuple[str, str | None], Rows | None] = {}
    while True:
        decision = _decide(book, found, line, now, lambda *wanted: fetched.setdefault(wanted, None))
        if None not in fetched.values():
            use(decision)
        if not (missed := [wanted for wanted, rows in fetched.items() if rows is None]):
            return decision
        for wanted in missed:
            fetched[wanted] = await records.rows(*wanted)


def decide_line(book: Book, records: RecordFile, line: Line, now: datetime) -> Decision:
    """With what is in memory. A lookup that neither the line nor `records` has is unknown."""
    if (account := _account_id(book, line)) is not None:
        line = {**line, "account": _found(account, next(iter(records.held(ACCOUNT, account) or ()), None))}
    return _decide(book, records, line, now, records.held)


def _decide(book: Book, records: RecordFile, line: Line, now: datetime, source: RowSource) -> Decision:
    request = line.get("request")
    if not isinstance(request, str):
        raise FieldError("request", f'"request" should be one of {", ".join(book.requests)}')
    if (request := request.strip()) not in book.requests:
        raise FieldError("request", unknown("request", request, book.requests))
    say, record, granted = say_of(line), _record(book, records, line), _names(line, "granted")
    if record is None and book.requests[request].needs_record:
        raise FieldError("record", f'"{request}" needs a record; give its reference')
    at = time_of(book, line, now)
    with _blaming("granted"):
        if granted:
            present(book, None, at=at, granted=granted)
    data = Data(line.get("account") or None, _rows(book, line.get("lookups"), source))
    with _blaming("account"):
        data.account_facts(book)
    with _blaming("say"):
        return decide_with(
            book, request, record, data, at=at, plan=_names(line, "plan"), say=say, granted=granted
        )


def say_of(line: Line) -> Line:
    if not isinstance(say := {} if line.get("say") is None else line["say"], dict):
        raise FieldError("say", '"say" should be an object')
    return say


def time_of(book: Book, line: Line, now: datetime) -> datetime:
    with _blaming("at"):
        return now if line.get("at") in (None, "") else read_time(str(line["at"]), book.conventions)


def _account_id(book: Book, line: Line) -> str | None:
    """None if the account is given whole, or not at all."""
    given = line.get("account")
    if isinstance(given, bool) or not isinstance(given, str | int | dict | None):
        raise FieldError("account", '"account" should be an id, or the account itself')
    if given in (None, "") or isinstance(given, dict):
        return None
    if not book.account:
        raise FieldError("account", 'this book has no "account", so no decision depends on one')
    return clean(str(given)).strip()


def _found(account: str, fields: Fields | None) -> Fields:
    if fields is None:
        raise FieldError("account", f"there is no account {quoted(account)}")
    return fields


def _rows(book: Book, given: object, source: RowSource) -> RowSource:
    """A lookup that is given is the whole of it, and its source is not asked."""
    if given is None:
        return source
    if not isinstance(given, dict):
        raise FieldError("lookups", '"lookups" should be an object, with the rows of each lookup')
    with _blaming("lookups"):
        own = row_source(book, given)

    def rows(name: str, key: str | None) -> Rows | None:
        if name not in given:
            return source(name, key)
        with _blaming("lookups"):
            found = own(name, key)
            read_value(book.lookups[name].type, found, name, book.conventions)
        return found

    return rows


def review_line(decision: Decision, line: Line) -> Review:
    text, language = line.get("text"), line.get("language")
    if not isinstance(text, str):
        raise FieldError("text", '"text" should be the reply to review')
    if len(text) > MAX_LENGTH:
        raise FieldError("text", f'"text" is longer than the limit of {MAX_LENGTH:,} characters')
    if language is not None and language not in decision.book.languages:
        raise FieldError("language", unknown("language", str(language), decision.book.languages))
    return review(decision, text, language)


async def judged(result: Review, judge: "Judge | None") -> Review:
    if not (judge and result.ok):
        return result
    truth, text = result.for_judge
    veto = await judge.veto(clean(truth), text, [])
    return replace(result, violations=(veto,)) if veto else result


def _record(book: Book, records: RecordFile, line: Line) -> Record | None:
    """By its reference, or given whole. With `facts`, a reference only names it."""
    given, facts = line.get("record"), line.get("facts")
    if isinstance(given, bool) or not isinstance(given, str | int | dict | None):
        raise FieldError("record", '"record" should be a reference, or the record itself')
    if facts is not None:
        if not isinstance(facts, dict) or isinstance(given, dict):
            raise FieldError("facts", '"facts" should be an object, and "record" at most a reference')
        if strange := [name for name in facts if name not in book.facts]:
            raise FieldError("facts", unknown("fact", strange[0], book.facts))
        with _blaming("facts"):
            return policy.read_record(book, {**facts, "reference": given})
    if given is None or given == "":
        return None
    fields = given if isinstance(given, dict) else records.get(str(given))
    if fields is None:
        raise FieldError("record", f"there is no record {quoted(given)}")
    with _blaming("record"):
        return policy.read_record(book, fields)


def _names(line: Line, key: str) -> list[str]:
    given = [] if line.get(key) is None else line[key]
    names = given.split(",") if isinstance(given, str) else given
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise FieldError(key, f'"{key}" should be a list of names')
    return [name.strip() for name in names if name.strip()]
