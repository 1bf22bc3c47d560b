"""Accounts and lookups from files."""

import json
import os
import time
from pathlib import Path

import pytest

from adapters.app.doctor import examine
from adapters.records import RecordFile, open_records
from adapters.records.files.packed import PackedRows
from adapters.records.source import Source
from adapters.settings import Settings
from bot.records import STALE, RecordsDown
from policy import InputError, parse_book, read_record
from policy.language.types import LABEL
from tests.adapters.records.retailer import DATA, LAMPS, MAYA, RETAIL, own_data
from tests.adapters.records.saving import as_csv, as_xlsx

HEADER = ["id", "product", "options", "price", "available"]


def opened(book=RETAIL, warn=print, **options):
    source = Source(Settings(), warn, **options)
    source.require_tables(book)
    return source.for_book(book)


def with_variants(name, content):
    data = own_data()
    (data / "variants.json").unlink()
    (data / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return data


async def test_the_samples_have_their_accounts_and_lookups_by_exact_key():
    samples = open_records(RETAIL)
    assert (await samples.account("maya"), await samples.account("MAYA")) == (MAYA, None)
    assert (await samples.rows("variants", "lamp"), await samples.rows("variants", "sofa")) == (LAMPS, ())
    assert (await samples.rows("products", None), samples.warnings) == (DATA["products"], [])


async def test_a_table_that_was_not_given_is_down_and_not_empty():
    records = RecordFile([], lookups={"variants": LAMPS}, book=RETAIL)
    assert await records.rows("variants", "lamp") == LAMPS
    for asking in (records.account("maya"), records.rows("products", None)):
        with pytest.raises(RecordsDown, match="there is no source"):
            await asking


@pytest.mark.parametrize("name", ["variants.csv", "variants.xlsx", "Variants.jsonl"])
async def test_a_lookup_is_the_same_in_each_format(name):
    rows = [["Stock"], HEADER, *([each[key] for key in HEADER] for each in DATA["variants"])]
    lines = "\n".join(map(json.dumps, DATA["variants"]))
    content = {".csv": as_csv(rows, ";"), ".xlsx": as_xlsx(*rows), ".jsonl": lines}[Path(name).suffix]
    assert await opened(data=with_variants(name, content)).rows("variants", "lamp") == LAMPS


async def test_an_account_may_have_a_row_for_each_way_of_payment_and_its_own_column_names(monkeypatch):
    Path("customers.csv").write_text(
        "Customer,Address,Method,Kind,Name,Balance\n"
        "007,1 Elm St,a,Gift,Gift card,12.50\n007,1 Elm St,b,paypal,PayPal,\n"
        "ab,2 Elm St,c,paypal,PayPal,\nAB,3 Elm St,d,paypal,PayPal,\n"
    )
    monkeypatch.setenv("OWED_ACCOUNTS", "customers.csv")
    monkeypatch.setenv("OWED_ACCOUNTS_MAP", "id=Customer, methods.id=Method")
    Path(".env").write_text('OWED_ACCOUNTS_VALUES="methods.kind: Gift=gift_card"\n')
    records = opened()
    methods = (await records.account("007"))["methods"]
    assert [(each["kind"], each["balance"]) for each in methods] == [("gift_card", "12.50"), ("paypal", None)]
    assert [(await records.account(each))["address"] for each in ("ab", "AB")] == ["2 Elm St", "3 Elm St"]
    assert await records.account("7") is None


@pytest.mark.parametrize(
    ("bad", "cause"),
    [("b,lamp,big,cheap,yes", "expected an amount"), ("a,lamp,big,2.00,yes", 'two rows have the same "id"')],
)
async def test_a_bad_row_takes_its_own_key_down_and_no_other(bad, cause):
    rows = f"{','.join(HEADER)}\na,lamp,small,1.00,yes\n{bad}\na,kettle,steel,3.00,no\n"
    warnings = []
    records = opened(warn=warnings.append, data=with_variants("variants.csv", rows))
    with pytest.raises(RecordsDown, match=cause):
        await records.rows("variants", "lamp")
    assert [each["price"] for each in await records.rows("variants", "kettle")] == ["3.00"]
    assert [cause in each for each in warnings] == [True]


async def test_a_line_that_could_be_of_any_key_takes_the_lookup_down():
    records = opened(data=with_variants("variants.jsonl", json.dumps(LAMPS[0]) + '\n{"id": "b", "pro'))
    with pytest.raises(RecordsDown, match=r"variants\.jsonl:2"):
        await records.rows("variants", "lamp")


async def test_a_lookups_fields_may_have_the_names_of_a_records_own():
    fields = "{fields: {name: text, reference: text, owners: int}, key: id"
    book = parse_book(RETAIL.source.replace("{fields: {name: text}, key: id", fields))
    data, row = own_data(), {"id": "a", "name": "Lamp", "reference": "r-1", "owners": "2"}
    (data / "products.json").write_text(json.dumps([row]))
    assert await opened(book, data=data).rows("products", None) == [row]


async def test_a_changed_file_is_read_again_and_a_broken_one_is_down():
    records = opened(data=(data := own_data()))
    (data / "variants.json").write_text(json.dumps([LAMPS[0] | {"price": "1.25"}]))
    assert STALE not in await records.find("W1000001")
    assert [each["price"] for each in await records.rows("variants", "lamp")] == ["1.25"]
    (data / "variants.json").write_text("[{")
    with pytest.raises(RecordsDown, match="not JSON"):
        await records.rows("variants", "lamp")
    assert await records.account("maya") == MAYA


async def test_a_large_lookup_is_read_apart_and_answers_alike():
    rows = [LAMPS[0] | {"id": str(each), "product": f"p{each // 3}"} for each in range(1500)]
    records = opened(data=with_variants("variants.json", json.dumps(rows)))
    assert isinstance(records.tables["variants"]._version.records, PackedRows)
    assert (await records.rows("variants", "p7"), await records.rows("variants", "P7")) == (rows[21:24], ())


@pytest.mark.parametrize("stem", ["accounts", "variants"])
async def test_an_old_file_holds_commitments_unless_that_risk_is_accepted(stem, monkeypatch):
    data = own_data()
    assert STALE not in await opened(data=data, marks_stale=True).find("W1000001")
    os.utime(data / f"{stem}.json", (time.time() - 2 * 86400,) * 2)
    records = opened(data=data, marks_stale=True)
    for found in (await records.find("W1000001"), await records.account("maya")):
        assert f"{stem}.json was last written" in found[STALE]
    monkeypatch.setenv("OWED_ACCEPT", "stale_records")
    assert STALE not in await opened(data=data, marks_stale=True).find("W1000001")


async def test_real_records_never_get_the_books_sample_accounts_or_lookups(monkeypatch):
    path = own_data() / "records.json"
    with pytest.raises(InputError, match=r"(?s)OWED_ACCOUNTS.*OWED_LOOKUP_VARIANTS"):
        opened(path=path)
    for name in ("ACCOUNTS", "LOOKUP_PRODUCTS", "LOOKUP_VARIANTS"):
        monkeypatch.setenv(f"OWED_{name}", "none")
    with pytest.raises(RecordsDown, match="no source for the accounts"):
        await opened(path=path).account("maya")
    monkeypatch.setenv("OWED_ACCOUNTS", str(RETAIL.folder / "accounts.json"))
    with pytest.raises(InputError, match="a book's sample, and the records are not"):
        opened(path=path)


def test_a_folder_that_lacks_a_file_or_has_it_twice_is_refused():
    data = own_data()
    (data / "variants.csv").write_text("id,name\n")
    with pytest.raises(InputError, match=r"both variants\.csv and variants\.json"):
        opened(data=data)
    for each in data.glob("variants.*"):
        each.unlink()
    with pytest.raises(InputError, match=r"data has no variants\.json"):
        opened(data=data)


@pytest.mark.parametrize(
    ("name", "cell", "text"),
    [
        ("r.csv", "009400111899223344556677", "009400111899223344556677"),
        ("r.csv", '="0012"', "0012"),
        ("r.csv", "'0012", "0012"),
        ("r.csv", "12.0", "12.0"),
        ("r.csv", "None", "None"),
        ("r.csv", "'t Hoff &amp; Co", "'t Hoff &amp; Co"),
        ("r.csv", "NULL", None),
        ("r.csv", "9.40011E+21", None),
        ("r.json", 9400111899223344556677, "9400111899223344556677"),
        ("r.json", "null", "null"),
        ("r.xlsx", "009400111899223344556677", "009400111899223344556677"),
        ("r.xlsx", (2138, "00000"), "02138"),
        ("r.xlsx", 9400111899223344556677, None),
    ],
)
def test_text_is_unaltered_and_is_unknown_where_a_spreadsheet_has_lost_digits(name, cell, text):
    rows = [["reference", "tracking"], ["W1000001", cell]]
    if name.endswith("xlsx"):
        Path(name).write_bytes(as_xlsx(*rows))
    else:
        Path(name).write_text(
            as_csv(rows) if name.endswith("csv") else json.dumps(dict(zip(*rows, strict=True)))
        )
    assert open_records(RETAIL, name).get("W1000001")["tracking"] == text


def test_the_email_and_a_labels_fields_survive_the_mapper():
    Path("r.csv").write_text(
        "Reference,E-mail,items.id,items.name,items.options\nW1000001,a@example.com,1,Lamp,007\n"
    )
    fields = open_records(RETAIL, "r.csv").get("W1000001")
    assert fields["email"] == "a@example.com"
    assert read_record(RETAIL, fields).facts["items"][0][LABEL] == "Lamp (007)"


async def test_doctor_shows_each_file_and_refuses_whole_money_by_its_own_setting(monkeypatch):
    data = with_variants("variants.csv", "id,product,options,price,Colour\na,lamp,small,3400,red\n")
    monkeypatch.setenv("OWED_LOOKUP_VARAINTS", "x.csv")

    async def said():
        found = examine("retail", Settings(owed_local_model="none"), data=data)
        return "\n".join([" ".join(each) async for check, each in found if check == "records"])

    async def passing(book):
        """The proof of the book has its own tests."""

    monkeypatch.setattr("adapters.app.preflight.check_book", passing)
    first = await said()
    for words in (
        "the accounts: data/accounts.json has 2 rows",
        'failed the amounts in the lookup "variants" are all whole',
        "OWED_LOOKUP_VARIANTS_MONEY",
        "columns not used: Colour",
        "not found: available",
        "no use for OWED_LOOKUP_VARAINTS",
    ):
        assert words in first
    monkeypatch.setenv("OWED_LOOKUP_VARIANTS_MONEY", "minor")
    assert ("price = 34.00" in (second := await said()), "failed" in second) == (True, False)


def test_a_lookup_on_which_no_verdict_rests_may_be_lacking():
    data, warnings = own_data(), []
    (data / "products.json").unlink()
    opened(warn=warnings.append, data=data)
    assert len(warnings) == 1
    assert warnings[0].startswith("OWED_LOOKUP_PRODUCTS is not set")
