"""Samples whose dates follow the clock."""

import shutil
from datetime import UTC, datetime

import pytest

from adapters.cli.welcome import welcome
from adapters.records import open_records
from adapters.records.mapping.relative import from_now
from policy import decide, load_book, read_record
from policy.record import FAULT

SHOP, SUBSCRIPTION = load_book("shop"), load_book("subscription")
LATE = datetime(2027, 3, 26, 23, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("today", "2027-03-27"),
        ("today-3d", "2027-03-24"),
        ("today+2d 09:30", "2027-03-29T09:30:00+02:00"),
        ("now-2h", "2027-03-26T22:30:00+01:00"),
        ("today-3h", None),
    ],
)
def test_they_are_counted_on_the_books_clocks(given, meant):
    assert from_now(given, LATE, SHOP.conventions) == meant


@pytest.mark.parametrize("now", [LATE, datetime(2027, 11, 1, tzinfo=UTC)])
def test_the_shipped_ones_keep_their_verdicts(now):
    def verdict(book, request, reference, **say):
        record = read_record(book, open_records(book, now=now).get(reference))
        return decide(book, request, record, at=now, say=say).verdict

    assert [verdict(SHOP, "return", each) for each in ("ORD-1004", "ORD-1005")] == ["owed", "refused"]
    assert verdict(SUBSCRIPTION, "service_credit", "SUB-3001", item="2") == "owed"


def test_only_a_books_own_samples_may_have_them():
    shutil.copy(SHOP.folder / "records.json", "records.json")
    assert "today-3d" in open_records(SHOP, "records.json").get("ORD-1004")[FAULT]
    assert FAULT not in open_records(SHOP, SHOP.folder / "records.json").get("ORD-1004")


def test_the_welcome_suggests_them():
    own = open_records(SHOP).readable[:5]
    assert [*welcome(SHOP, None, own, LATE)][-1].startswith("Try ORD-1004 or ORD-1005,")
    assert "SUB-3001 (with --as recent)" in [*welcome(SUBSCRIPTION, None, [], LATE)][-1]
    assert "Try" not in str([*welcome(SHOP, None, own, None)])
