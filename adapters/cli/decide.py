"""`owed decide`: one decision with its reasons, or one for each line of a file."""

import json
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import typer

import policy
from adapters.cli.explanation import explain
from adapters.cli.options import AsJson, At, BookName, RecordsPath, open_book
from adapters.cli.printing import printable
from adapters.records import RecordFile, open_records
from policy import Book, Decision, InputError, Record
from policy.mistakes import quoted
from policy.types import read_time


def decide(
    book_name: BookName,
    request: Annotated[
        str | None, typer.Argument(metavar="REQUEST", help="One of the book's requests.")
    ] = None,
    record: Annotated[str | None, typer.Option(metavar="REF", help="The record's reference.")] = None,
    plan: Annotated[str, typer.Option(metavar="STEPS", help="Events and waits, such as board,+2h,fly.")] = "",
    say: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A claim, a choice or the item.")
    ] = None,
    granted: Annotated[str, typer.Option(metavar="ACTS", help="Acts already granted on the record.")] = "",
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON Lines, or - for standard input.")
    ] = None,
    records_path: RecordsPath = None,
    at: At = None,
    as_json: AsJson = False,
) -> None:
    """Decide what is owed, and give the reasons."""
    book = open_book(book_name)
    records = open_records(book, records_path or _records_setting())
    now = read_time(at, book.conventions) if at else datetime.now(UTC)
    if batch is not None:
        if request or record or plan or say or granted:
            raise InputError(
                "with --batch, the request, record, plan, answers and grants come from each line"
            )
        raise typer.Exit(_decide_each(book, records, batch, now))
    if request is None:
        raise InputError(f"name a request ({', '.join(book.requests)}), or give --batch FILE")
    line = {"request": request, "record": record, "plan": plan, "say": _pairs(say or []), "granted": granted}
    decision = decide_line(book, records, line, now)
    print(json.dumps(decision.as_json()) if as_json else printable(explain(decision)))


def _records_setting() -> str | None:
    from adapters.settings import read_settings

    return read_settings().owed_records


def _pairs(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"--say takes NAME=VALUE, not {quoted(pair)}")
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in pairs)}


def _decide_each(book: Book, records: RecordFile, batch: Path, now: datetime) -> int:
    """A bad line gets `{"error": ...}` in its place, so that the lines out still match the lines in."""
    status = 0
    for number, text in enumerate(_lines(batch), 1):
        if not text.strip():
            continue
        try:
            result = decide_line(book, records, _parsed(text), now).as_json()
        except InputError as error:
            result, status = {"error": f"{batch}:{number}: {error}"}, 2
            print(result["error"], file=sys.stderr)
        print(json.dumps(result))
    return status


def _lines(batch: Path) -> Iterator[str]:
    try:
        with open(0 if str(batch) == "-" else batch, encoding="utf-8-sig") as file:  # noqa: PTH123
            yield from file
    except OSError as error:
        raise InputError(f"{batch}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{batch}: this is not UTF-8 text; save it again as UTF-8") from None


def _parsed(text: str) -> dict[str, Any]:
    try:
        line = json.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not JSON: {getattr(error, 'msg', 'it is too long or too deep')}") from None
    if not isinstance(line, dict):
        raise InputError("expected one JSON object on each line")
    return line


def decide_line(book: Book, records: RecordFile, line: dict[str, Any], now: datetime) -> Decision:
    request, say = line.get("request"), line.get("say") or {}
    if not isinstance(request, str):
        raise InputError(f'"request" should be one of {", ".join(book.requests)}')
    if not isinstance(say, dict):
        raise InputError('"say" should be an object')
    record = _record(book, records, line.get("record"))
    request = request.strip()
    if record is None and request in book.requests and book.requests[request].needs_record:
        raise InputError(f'"{request}" needs a record; give its reference')
    return policy.decide(
        book,
        request,
        record,
        at=read_time(str(line["at"]), book.conventions) if line.get("at") else now,
        plan=_names(line, "plan"),
        say=say,
        granted=_names(line, "granted"),
    )


def _record(book: Book, records: RecordFile, given: object) -> Record | None:
    """A reference, or the record itself."""
    if given is None or given == "":
        return None
    fields = given if isinstance(given, dict) else records.get(str(given))
    if fields is None:
        raise InputError(f"there is no record {quoted(given)}")
    return policy.read_record(book, fields)


def _names(line: dict[str, Any], key: str) -> list[str]:
    given = line.get(key) or []
    names = given.split(",") if isinstance(given, str) else given
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(f'"{key}" should be a list of names')
    return [name.strip() for name in names if name.strip()]
