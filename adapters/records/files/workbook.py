"""The rows of an Excel workbook, with each cell in its own type."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from babel.numbers import get_currency_symbol, is_currency
from openpyxl import load_workbook

from adapters.records.files.header import (
    MAX_TITLE_LINES,
    checked_header,
    fields_in,
    header_score,
    no_header,
    repeats_header,
)
from adapters.records.layout import Layout
from adapters.records.mapping.locating import ROWS
from adapters.records.mapping.mapper import Mapper
from adapters.records.mapping.money import home_symbol
from adapters.records.rows import Doubtful, Row, Sheet
from policy import InputError
from policy.mistakes import quoted, unknown

MAX_UNPACKED = 512 * 2**20

_LAST_ROW = 2**20
_DIGITS = 15
"""Excel keeps no more of a number."""
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_CURRENCY = re.compile(r"\b[A-Z]{3}\b|[A-Z]{0,2}[$£¥₠-⃀]|zł|Kč|\b(?:kr|Ft|lei)\b")
_UNSAVED = Doubtful("its formula has no saved value; open the workbook in a spreadsheet, and save it")


class _Header(NamedTuple):
    score: int
    line: int
    names: list[str]
    title: str


def read_workbook(content: bytes, name: str, mapper: Mapper, layout: Layout) -> Sheet:
    try:
        with warnings.catch_warnings():
            # They are of styles and extensions that it would not write back.
            warnings.filterwarnings("ignore", module="openpyxl")
            return _read(content, name, mapper, layout)
    except (InputError, MemoryError):
        raise
    except Exception as error:
        # For a damaged file, the library lets through whatever its unpacking and parsing raise.
        raise InputError(
            f"{name}: this workbook is half written or damaged ({type(error).__name__}); save it again"
        ) from None


def _read(content: bytes, name: str, mapper: Mapper, layout: Layout) -> Sheet:
    is_uncalculated = _check_archive(content, name)
    sheets = {each.title: each for each in _worksheets(content, data_only=True)}
    if (title := layout.columns.get(ROWS)) and title not in sheets:
        raise InputError(f"{name}: OWED_RECORDS_MAP: {unknown('sheet', title, list(sheets))}")
    shown = [sheets[title]] if title else [each for each in sheets.values() if each.sheet_state == "visible"]
    found = _choose([_header_of(each, mapper.columns) for each in shown], name, mapper.columns)
    header = checked_header(found.names, f"{name}:{found.line}", mapper.columns)
    span = {"min_row": found.line + 1, "max_row": _LAST_ROW, "max_col": len(header)}
    values, formulas = _Values(content, found.title, span), _worksheets(content, data_only=False)
    own = ("reference", "owners", mapper.book.record.proof)
    identifying = [column for column, field in fields_in(header, mapper.columns).items() if field in own]
    currency, rows = mapper.book.conventions.currency, []
    sheet = next(each for each in formulas if each.title == found.title)
    for line, row in enumerate(sheet.iter_rows(**span), found.line + 1):
        cells = [
            _saved(values.at(line)[place], currency, is_uncalculated)
            if cell.data_type == "f"
            else _typed(cell, currency)
            for place, cell in enumerate(row)
        ]
        if any(each != "" for each in cells) and not repeats_header(cells, header):
            rows.append(_row(line, dict(zip(header, cells, strict=True)), identifying))
    return Sheet(rows, header)


def _check_archive(content: bytes, name: str) -> bool:
    """Returns whether its writer left the formulas for a spreadsheet to calculate."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED:
            raise InputError(
                f"{name}: unpacked, it is over the limit of {MAX_UNPACKED // 2**20} MiB; save it as CSV"
            )
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                f"{name}: this is not an .xlsx workbook, but an archive such as .ods, .numbers or .xlsb; "
                "save it as .xlsx or as CSV"
            )
        return bool(re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml")))


def _worksheets(content: bytes, *, data_only: bool) -> list[Any]:
    workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=data_only, keep_links=False)
    sheets: list[Any] = workbook.worksheets
    for each in sheets:
        # Some writers state too small a size, and the rest would be left out.
        each.reset_dimensions()
    return sheets


def _header_of(sheet: Any, columns: Mapping[str, str]) -> _Header:
    best = _Header(0, 0, [], sheet.title)
    for line, row in enumerate(sheet.iter_rows(max_row=MAX_TITLE_LINES, values_only=True), 1):
        names = ["" if each is None else str(each).strip() for each in row]
        if (score := header_score(names, columns)) > best.score:
            best = _Header(score, line, names, sheet.title)
    return best


def _choose(headers: Sequence[_Header], name: str, columns: Mapping[str, str]) -> _Header:
    """A sheet of notes may have a reference too. But of two tables of records, either may be the old one."""
    if not (most := max((each.score for each in headers), default=0)):
        raise no_header(name, columns)
    first, *rivals = (each for each in headers if each.score > most / 2)
    if rivals:
        raise InputError(
            f"{name}: the sheets {quoted(first.title)} and {quoted(rivals[0].title)} both hold records; "
            f"keep one, or set OWED_RECORDS_MAP to {ROWS}=YOUR SHEET"
        )
    return first


class _Values:
    """What the formulas came to. The library gives formulas or values, so these take a second reading."""

    def __init__(self, content: bytes, title: str, span: Mapping[str, int]) -> None:
        self._content, self._title, self._span = content, title, span
        self._line, self._row = 0, ()

    @cached_property
    def _rows(self) -> Iterator[tuple[int, Any]]:
        sheet = next(each for each in _worksheets(self._content, data_only=True) if each.title == self._title)
        return enumerate(sheet.iter_rows(**self._span), self._span["min_row"])

    def at(self, line: int) -> Sequence[Any]:
        while self._line < line:
            self._line, self._row = next(self._rows)
        return self._row


def _row(line: int, cells: dict[str, object], identifying: Sequence[str]) -> Row:
    """A doubt about whose record it is, or which, is a doubt about all of it."""
    fault = ""
    for column in identifying:
        if isinstance(cell := cells[column], Doubtful):
            cells[column], fault = "", f"{quoted(column)}: {cell.reason}"
    return Row(line, cells, fault)


def _saved(cell: Any, currency: str, is_uncalculated: bool) -> object:
    # A program that writes formulas and calculates none saves nothing for each, or else 0.
    is_unsaved = (cell.value is None and cell.data_type != "str") or (
        is_uncalculated and cell.value in (0, time())
    )
    return _UNSAVED if is_unsaved else _typed(cell, currency)


def _typed(cell: Any, currency: str) -> object:
    match value := cell.value:
        case None:
            return ""
        case str() if cell.data_type == "e":
            return Doubtful(f"the cell holds the error {value}; mend it in the workbook")
        case str():
            return value.strip()
        case bool():
            return value
        case int() | float():
            number = _number(value, cell.number_format, currency)
            # A ZIP code is kept as a number, and its zeros in the format.
            is_padded = isinstance(number, int) and re.fullmatch("00+", cell.number_format)
            return str(number).zfill(len(cell.number_format)) if is_padded else number
        case datetime():
            # A time is kept as a fraction of a day, so 09:30 can come back as 09:29:59.997.
            moment = (value + timedelta(milliseconds=500)).replace(microsecond=0)
            shows_time = re.search("[hs]", _LITERAL.sub("", cell.number_format), re.IGNORECASE)
            return moment if shows_time or moment.time() != time() else moment.date()
        case timedelta():
            return f"{round(value.total_seconds())}s"
        case time():
            return Doubtful("the cell holds a time with no day; write its date too")
    return value


def _number(value: float, shown_as: str, currency: str) -> int | Decimal | Doubtful:
    if foreign := _foreign_currency(shown_as, currency):
        return Doubtful(f"the cell is formatted in {foreign}, and the book's currency is {currency}")
    if not abs(value) < 10**_DIGITS:
        return Doubtful(f"a spreadsheet keeps only {_DIGITS} digits of a number; format the column as text")
    if "%" in shown_as and "%" in _LITERAL.sub("", shown_as):
        value *= 100
    # The noise of a subtraction, as in 1234.56 - 1234, reaches into the digits that Excel keeps.
    number = Decimal(f"{round(value, 9):.{_DIGITS}g}")
    return int(number) if number == int(number) else number


@lru_cache(maxsize=256)
def _foreign_currency(shown_as: str, currency: str) -> str | None:
    """The sign in a number format, such as `[$€-407]#,##0.00`, unless it can be the book's."""
    signs = {currency, get_currency_symbol(currency, "en")}
    if own := home_symbol(currency):
        signs.add(own.replace("￥", "¥").rstrip("."))
    text = re.sub(r'\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|["\\]', lambda found: found[1] or "", shown_as)
    for sign in _CURRENCY.findall(text):
        is_own = sign in signs or (sign[-1] in signs and currency.startswith(sign[:-1]))
        if not is_own and (is_currency(sign) or not re.fullmatch("[A-Z]+", sign)):
            return str(sign)
    return None
