"""The first release's books and public API."""

import inspect
import json
from datetime import datetime
from decimal import Decimal

import pytest

import guard
import policy
from adapters.tools.replay.running import Replayer
from tests.released.stored import BOOKS, RELEASED, rows_of

IDENTITIES = json.loads((RELEASED / "digests.json").read_text())
SIGNATURES = {
    policy.load_book: lambda book: None,
    policy.parse_book: lambda source, file="book.yaml": None,
    policy.read_record: lambda book, fields: None,
    policy.decide: lambda book, request, record=None, *, at, plan=(), say={}, granted=(): None,
    guard.plain_wording: lambda decision, language=None: None,
    guard.review: lambda decision, text, language=None: None,
}


def record_of(book, reference):
    records = json.loads((BOOKS / book.name / "records.json").read_text("utf-8"))
    return policy.read_record(book, next(each for each in records if each["reference"] == reference))


@pytest.mark.parametrize("name", IDENTITIES)
def test_a_book_keeps_its_digest_and_its_decisions(name):
    book = policy.load_book(BOOKS / name)
    assert {"name": book.name, "version": book.version, "digest": book.digest} == IDENTITIES[name]
    rows = [each for each in rows_of(RELEASED / "decisions.jsonl") if each["book"] == name]
    assert rows
    for row in rows:
        given = {key: row[key] for key in ("plan", "say", "granted")}
        at, record = datetime.fromisoformat(row["at"]), record_of(book, row["record"])
        decided = policy.decide(book, row["request"], record, at=at, **given).as_json()
        assert {key: decided[key] for key in row["decision"]} == row["decision"], row


@pytest.mark.parametrize("name", IDENTITIES)
def test_a_book_still_passes_its_check_and_its_tests(owed, name):
    assert json.loads(owed("check", BOOKS / name, "--json"))["findings"] == []


@pytest.mark.parametrize(
    "path", sorted(BOOKS.glob("*/transcripts/**/*.yaml")), ids=lambda each: str(each.relative_to(BOOKS))
)
async def test_a_transcript_holds_in_all_but_its_exact_text(path):
    result = await Replayer().replay(path)
    differences = [each for _, found in result.turns for each in found if each.key != "text"]
    # A legal threat now opens a case, and is otherwise answered as it was.
    meant = ["state is flagged, not idle"] if path.name == "lawyer.yaml" else []
    assert (result.error, [each.message for each in differences], result.is_idle) == ("", meant, False)


@pytest.mark.parametrize("function", SIGNATURES, ids=lambda each: each.__name__)
def test_a_function_takes_what_it_took_and_needs_no_more(function):
    today, released = (inspect.signature(each).parameters for each in (function, SIGNATURES[function]))
    for place, (name, each) in enumerate(released.items()):
        assert (today[name].kind, today[name].default) == (each.kind, each.default)
        assert each.kind == each.KEYWORD_ONLY or [*today][place] == name
    assert all(each.default is not each.empty for name, each in today.items() if name not in released)


def test_each_class_has_its_attributes():
    book = policy.parse_book((BOOKS / "airline/book.yaml").read_text("utf-8"))
    record = record_of(book, "RFD512")
    decision = policy.decide(book, "refund", record, at=datetime.fromisoformat("2026-12-10T15:00Z"))
    wording, review = guard.plain_wording(decision), guard.review(decision, "You can have a voucher.")
    money = decision.values["amount"]
    for kind, value, attributes in [
        (policy.Book, book, "name version digest"),
        (policy.Record, record, "reference owners"),
        (policy.Decision, decision, "verdict rules owed values question conditions lapses as_json"),
        (policy.Lapse, decision.lapses[0], "act rule on at never_again"),
        (policy.Money, money, "amount currency"),
        (guard.Wording, wording, "text rules"),
        (guard.Review, review, "ok violations omissions fallback reply as_json"),
        (guard.Violation, review.violations[0], "kind reason sentence"),
    ]:
        assert isinstance(value, kind)
        assert [each for each in attributes.split() if not hasattr(value, each)] == []
    assert (money.amount, money.currency, review.ok) == (Decimal("412.50"), "CAD", False)


def test_bad_input_raises_the_same_errors():
    assert issubclass(policy.InputError, ValueError)
    assert all(issubclass(each, policy.InputError) for each in (policy.BookError, policy.PlanError))
    with pytest.raises(policy.BookError):
        policy.parse_book("name: nothing else")
    book, at = policy.load_book(BOOKS / "airline"), datetime.fromisoformat("2026-12-10T15:00Z")
    with pytest.raises(policy.PlanError):
        policy.decide(book, "refund", record_of(book, "MOF240"), at=at, plan=["fly"])
