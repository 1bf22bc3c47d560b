"""What doctor says of the records."""

import json
from contextlib import aclosing
from decimal import Decimal
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from adapters.app.doctor import examine
from adapters.records.diagnosis import refusals
from adapters.records.source import Source
from adapters.settings import Settings
from policy import load_book
from policy.language.types import DATETIME, MONEY, read_value

CARRIER = load_book("carrier")
TRIP = {
    "reference": "ABC123",
    "last_name": "Nowak",
    "booked_at": "2026-12-01T14:00:00Z",
    "segments": [{"status": "available", "price": 120000}],
    "Agent notes": "none",
}


def settings_of(records, **more):
    more = {f"owed_records_{name}": each for name, each in more.items()}
    return Settings(owed_records=records, owed_local_model="none", **more)


async def said(records, record=None, book="carrier", **more):
    """By status."""
    found = dict.fromkeys(("ok", "warning", "failed"), "")
    async for check, each in examine(book, settings_of(records, **more), record):
        found[each.status] += f"{each.found}\n{each.fix}\n" * (check == "records")
    assert "Nowak" not in str(found)
    return found


@pytest.fixture
async def url():
    async def answer(request):
        if request.path in ("/trips/ABC123", "/careless/ABC123"):
            return web.json_response(TRIP)
        return web.Response(status=403 if "careless" in request.path else 404)

    async with RawTestServer(answer, host="127.0.0.1") as server:
        yield f"{server.make_url('/trips')}/{{reference}}"


@pytest.mark.parametrize("way", ["file", "flag", "setting"])
async def test_one_record_is_shown_in_words_with_what_was_not_used_or_found(url, way):
    Path("trips.json").write_text(json.dumps([{"reference": "BARE01"}, TRIP]))
    found = await said(
        "trips.json" if way == "file" else url,
        "abc123" if way == "flag" else None,
        known="ABC123" if way == "setting" else None,
        money="minor",
    )
    for line in (
        "segments[1].price: 120000 is one thousand two hundred US dollars (USD 1,200.00)",
        "booked_at: 2026-12-01T14:00:00Z is Tuesday 1 December 2026 at 9:00 in the morning, New York time",
        "last_name: is there, and is not shown",
        "columns not used: Agent notes\n",
    ):
        assert line in found["ok"]
    assert ("not found: owners, cabin, membership" in found["warning"], found["failed"]) == (True, "")


async def test_an_open_fact_is_shown_with_its_setting():
    Path("trips.csv").write_text("reference,last_name,booked_at\nABC123,Nowak,2026-12-01 14:00\n")
    found = (await said("trips.csv"))["warning"]
    assert ("booked_at is left open" in found, "OWED_RECORDS_ZONE" in found) == (True, True)
    assert "at 9:00 in the morning" in (await said("trips.csv", zone="UTC"))["ok"]


async def test_a_label_does_not_give_the_proof_away():
    book = load_book("subscription").source.replace("find: identity", 'reference: "S[0-9]", proof: last_name')
    Path("own").mkdir()
    Path("own/book.yaml").write_text(book, "utf-8")
    months = [{"month": "1", "name": "Ann Nowak", "fee": "1.50"}]
    Path("plans.json").write_text(json.dumps([{"reference": "S1", "last_name": "Nowak", "months": months}]))
    assert "months[1, Ann ***].fee" in (await said("plans.json", book="own"))["ok"]


@pytest.mark.parametrize(
    ("path", "record", "why"),
    [
        ("wrong", None, "--record REFERENCE"),
        ("wrong", "ABC123", 'no record for "ABC123"'),
        ("trips", "ZZZ999", 'no record for "ZZZ999"'),
        ("careless", "ABC123", "for a record that does not exist"),
    ],
)
async def test_a_wrong_address_or_reference_fails(url, path, record, why):
    assert why in (await said(url.replace("trips", path), record, money="minor"))["failed"]


async def test_a_database_of_which_no_record_was_seen_is_not_ok():
    found = await said("sqlite://", query="select 1 where :reference = ''")
    assert (found["ok"], "no record was seen" in found["warning"]) == ("", True)


async def test_whole_amounts_with_no_units_fail(url):
    Path("trips.json").write_text(json.dumps([TRIP]))
    for found in (await said(url, "ABC123"), await said(url, known="ABC123"), await said("trips.json")):
        assert found["failed"].count("OWED_RECORDS_MONEY") == 1


@pytest.mark.parametrize(
    ("path", "more", "statuses"),
    [
        ("trips", {"known": "ABC123"}, ["failed"]),
        ("trips", {"known": "ABC123", "money": "minor"}, []),
        ("trips", {}, []),
        ("wrong", {"known": "ABC123"}, ["warning"]),
    ],
)
async def test_serve_refuses_whole_amounts_in_the_known_record_and_not_an_outage(url, path, more, statuses):
    settings = settings_of(url.replace("trips", path), **more)
    async with aclosing(Source(settings, print)) as source:
        assert [
            each.status for each in await refusals(source.for_book(CARRIER), settings, is_samples=False)
        ] == statuses


@pytest.mark.parametrize(
    ("type_", "given", "words"),
    [
        (MONEY, Decimal("412.50"), "four hundred twelve point five zero US dollars (USD 412.50)"),
        (MONEY, -1, "minus one US dollar (USD -1.00)"),
        (
            DATETIME,
            "2026-12-01T05:30Z",
            "Tuesday 1 December 2026 at 12:30 at night, as that day begins, New York time",
        ),
        (DATETIME, "2026-12-01T03:00Z", "Monday 30 November 2026 at 10:00 in the evening, New York time"),
    ],
)
def test_values_in_words(type_, given, words):
    # Its library takes seconds to import, which each worker would spend on collecting this file.
    from adapters.records.in_words import value_in_words

    assert (
        value_in_words(type_, read_value(type_, given, "it", CARRIER.conventions), CARRIER.conventions)
        == words
    )
