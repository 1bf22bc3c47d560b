import io
import zipfile
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest

from adapters.records.files import workbook
from adapters.records.files.formats import read_sheet
from adapters.records.layout import Layout
from adapters.records.mapping.mapper import Mapper
from adapters.records.rows import Doubtful
from policy import InputError
from tests.adapters.records.saving import as_xlsx, known, rewritten, saved
from tests.customer import AIRLINE

HEADER = ["reference", "price", "fare"]
MORNING = datetime.fromisoformat("2026-12-01 09:30")
CALCULATED = (' fullCalcOnLoad="1"', "")


def cell_of(content):
    Path("r.xlsx").write_bytes(content)
    (row,), _ = read_sheet(Path("r.xlsx"), Mapper(AIRLINE, Layout()), Layout())
    return row.cells["price"]


def holding(cell):
    return as_xlsx(HEADER, ["RFD512", cell, "refundable"])


def price(records):
    return known(AIRLINE, records.get("RFD512")).get("price")


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (412.5, Decimal("412.5")),
        (412.50000000000006, Decimal("412.5")),
        (1234.56 - 1234, Decimal("0.56")),
        (0.1 + 0.2 - 0.3, 0),
        (1.125, Decimal("1.125")),
        ((10.005, "0.00"), Decimal("10.005")),
        (1003.0, 1003),
        (123456789012345, 123456789012345),
        ((0.9995, "0.00%"), Decimal("99.95")),
        ((99.95, '0.00"%"'), Decimal("99.95")),
        ((412.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)'), Decimal("412.5")),
        ((412.5, "[$CAD-1009]\\ #,##0.00"), Decimal("412.5")),
        ((412.5, '"C$"0.00'), Decimal("412.5")),
        ((46357, "d-mmm-yy"), date(2026, 12, 1)),
        ((46357, "YYYY-MM-DD HH:MM"), MORNING.replace(hour=0, minute=0)),
        ((46357.3958333, "m/d/yy h:mm"), MORNING),
        ((MORNING, "yyyy-mm-dd"), MORNING),
        (timedelta(hours=36), "129600s"),
        (True, True),
        (" 0012 ", "0012"),
        (None, ""),
    ],
)
def test_a_cell_has_its_own_type(cell, value):
    assert repr(cell_of(holding(cell))) == repr(value)


def test_a_workbook_that_counts_days_from_1904():
    content = rewritten(holding((44895, "d-mmm-yy")), ("<workbookPr/", '<workbookPr date1904="1"/'))
    assert cell_of(content) == date(2026, 12, 1)


@pytest.mark.parametrize(
    ("cell", "why"),
    [
        ("#DIV/0!", "holds the error #DIV/0!"),
        ("=400+12.5", "no saved value"),
        ((412.5, "#,##0.00\\ [$€-407]"), "formatted in €"),
        ((412.5, '"US$"0.00'), "formatted in US$"),
        ((412.5, "[$JPY] 0"), "formatted in JPY"),
        (1234567890123456789, "only 15 digits"),
        ((0, "yyyy-mm-dd"), "no day"),
    ],
)
def test_a_cell_that_cannot_be_trusted_is_unknown_and_the_rest_of_its_row_serves(cell, why):
    records = saved(holding(cell), "r.xlsx")
    assert known(AIRLINE, records.get("RFD512")) == {"fare": "refundable"}
    assert any("r.xlsx:2" in each and why in each for each in records.warnings)


def test_a_formula_is_its_saved_value_unless_nothing_has_calculated_it():
    def formula(value, *changes):
        return cell_of(rewritten(holding("=A1"), ("<v></v>", f"<v>{value}</v>"), *changes))

    assert (formula(412.5), formula(0, CALCULATED)) == (Decimal("412.5"), 0)
    assert formula("", CALCULATED, ('<c r="B2"', '<c r="B2" t="str"')) == ""
    assert isinstance(formula(0), Doubtful)


def test_a_reference_that_has_lost_digits_names_no_record():
    records = saved(as_xlsx(HEADER, [1234567890123456789, 1.5], ["RFD512", 412.5]), "r.xlsx")
    assert [*records.by_reference] == ["RFD512"]
    assert any("only 15 digits" in each for each in records.warnings)


def test_titles_blank_rows_a_wrong_size_and_other_sheets_are_passed_over():
    rows = [
        ["Bookings"],
        [],
        [None, *HEADER, "x", "x"],
        [],
        [None, *HEADER, "x", "x"],
        [None, "RFD512", 412.5],
    ]
    old, notes = [HEADER, ["RFD512", 1.5]], [["reference", "remark"], ["RFD512", "called"]]
    content = as_xlsx(Notes=notes, Old=old, Bookings=rows, hidden=["Old"])
    records = saved(rewritten(content, ('ref="A1:F6"', 'ref="A1:A1"')), "r.xlsx")
    assert ([*records.by_reference], price(records)) == (["RFD512"], Decimal("412.5"))


def test_of_two_sheets_of_records_the_operator_names_one():
    content = as_xlsx(May=[HEADER, ["RFD512", 1.5]], June=[HEADER[:2], ["RFD512", 412.5]])
    with pytest.raises(InputError, match=r'"May" and "June" both hold records.*records=YOUR SHEET'):
        saved(content, "r.xlsx")
    with pytest.raises(InputError, match='unknown sheet "Jume"'):
        saved(content, "r.xlsx", map="records=Jume")
    assert price(saved(content, "r.xlsx", map="records=June")) == Decimal("412.5")


def archive_of(name):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(name, "")
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        (
            "r.xls",
            bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504),
            "old .xls workbook, or one with a password",
        ),
        ("r.ods", archive_of("content.xml"), "not an .xlsx workbook"),
        ("r.numbers", archive_of("Index/Document.iwa"), "not an .xlsx workbook"),
        ("r.xlsx", holding(412.5)[:-200], "half written or damaged"),
        ("r.xlsx", rewritten(holding(412.5), ("</sheetData>", "")), "half written or damaged"),
        ("r.xlsx", as_xlsx(["id", "price"]), 'has a column "reference"'),
        ("r.xlsx", as_xlsx([*HEADER, "Price"]), 'two columns are called "price"'),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_no_whole_workbook_is_refused_with_its_cause(name, content, why):
    with pytest.raises(InputError, match=why):
        saved(content, name)


def test_a_table_of_text_that_is_called_xls_is_read():
    assert price(saved("reference\tprice\nRFD512\t412.50\n", "r.xls")) == Decimal("412.5")


def test_the_limit_is_on_the_unpacked_size(monkeypatch):
    content = holding("x" * 30_000)
    monkeypatch.setattr(workbook, "MAX_UNPACKED", 30_000)
    assert len(content) < 30_000
    with pytest.raises(InputError, match="unpacked, it is over the limit"):
        saved(content, "r.xlsx")
    assert price(saved(holding(412.5), "r.xlsx")) == Decimal("412.5")
