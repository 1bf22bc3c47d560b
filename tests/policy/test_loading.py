from pathlib import Path

import pytest

from policy import BookError, InputError, load_book, parse_book
from policy.book_tests import run_book_tests
from tests.books import owes, small
from tests.customer import AIRLINE, SAMPLES, airline_with

FLOWN = "when: flown\n"


def line_of(text):
    return AIRLINE.source[: AIRLINE.source.index(text)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (FLOWN, "when: flwon\n", 'unknown fact "flwon"; did you mean "flown"?'),
        (FLOWN, "wehn: flown\n", 'unknown key "wehn"; did you mean "when"?'),
        (FLOWN, "when: price\n", "a condition needs a yes or no, not money"),
        (FLOWN, 'when: fare == "refundible"\n', 'did you mean "refundable"?'),
        (FLOWN, "when: fare = 1\n", "compare with =="),
        (FLOWN, "when: legal_threat\n", 'a signal, which only "escalate" may use'),
        (FLOWN, "when: round(price) > 1\n", 'unknown function "round"'),
        (FLOWN, "when: __import__('os').getcwd()\n", "outside the language"),
        (FLOWN, "when: flown.__class__\n", "only an item of a list has fields"),
        (FLOWN, "when: !!python/object/apply:os.getcwd []\n", "YAML tags are not allowed"),
        (FLOWN, "when: add_months(today, 1) > today\n", "no deadline can be computed"),
        ("id: CRD-1", "id: REF-1", 'duplicate id "REF-1"'),
        ("We cancelled your flight,", "We owe {fee},", "the slot {fee} has no value"),
        ("  price: money", "  price: cash", "cash"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, message):
    with pytest.raises(BookError) as error:
        airline_with(old, new)
    assert any(message in each.message and each.line == line_of(old) for each in error.value.mistakes), (
        error.value
    )


def test_every_mistake_is_reported_at_once():
    with pytest.raises(BookError) as error:
        small(
            owes("x", overrides="R2", text={"en": "Yes."}),
            owes("flwon", overrides="R1", colour="red"),
            define={"x": "y", "y": "x"},
            languages=["en", "pl"],
        )
    for part in (
        "definitions form a cycle",
        "overrides form a cycle",
        "missing translation",
        "flwon",
        "colour",
    ):
        assert part in str(error.value)


def test_yamls_traps_are_caught():
    with pytest.raises(BookError, match="stray key"):
        airline_with("\nrules:\n", "\nrules:\n  - {id: X, notice: refund, text: Sorry, that is final.}\n")
    (warning,) = airline_with("We cancelled your flight,", "We cancelled flight #5,").warnings
    assert 'the text ends at "#"' in warning.message


def test_a_book_saved_by_notepad_is_the_same_book():
    Path("book.yaml").write_bytes(AIRLINE.source.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_book(".").digest == AIRLINE.digest
    Path("book.yaml").write_bytes(AIRLINE.source.encode("utf-16"))
    with pytest.raises(InputError, match="save the file again as UTF-8"):
        load_book(".")


def test_yes_and_no_are_booleans():
    book = airline_with("{boarded: false, missed: true}", "{boarded: No, missed: Yes}")
    assert book.events["miss"].sets == AIRLINE.events["miss"].sets


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("#" * 600_000, "512 KiB"),
        ("a: " + "[" * 5000, "16 levels"),
        ("a: &a x\nb: [" + "*a," * 300 + "]", "aliases than the limit"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)),
            "counting aliases",
        ),
        (AIRLINE.source.replace(FLOWN, f"when: {'not ' * 200}flown\n"), "nested deeper"),
        ("format: 2\n" + AIRLINE.source, "reads format 1"),
    ],
    ids=["size", "nesting", "aliases", "laughs", "expression", "format"],
)
def test_a_book_past_a_limit_is_refused(source, limit):
    with pytest.raises(BookError, match=limit):
        parse_book(source)


def book_with_tests(text):
    Path("book.yaml").write_text(AIRLINE.source)
    Path("tests.yaml").write_text(text)
    return run_book_tests(load_book("."), lambda _: SAMPLES)


def test_a_books_test_fails_on_any_expectation():
    base = "- {request: refund, record: RFD512, expect: "
    results = book_with_tests(
        f"{base}refused}}\n{base}owed, rules: REF-3}}\n{base}owed, values: {{amount: 412.51}}}}\n{base}owed}}"
    )
    assert [str(each) for each in results.failures] == [
        'tests.yaml:1: "refund": expected refused, got owed (REF-1)',
        'tests.yaml:2: "refund": expected rules [REF-3], got [REF-1]',
        'tests.yaml:3: "refund": expected amount = 412.51, got 412.50',
    ]
    assert results.passed == 1


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("record: RFD512", 'lacks "expect"'),
        ("expect: owed, record: X", "no sample record"),
        ("expect: owed, facts: {flwon: no}", "flown"),
    ],
)
def test_a_books_test_that_cannot_run_is_an_error(test, message):
    with pytest.raises(BookError, match=f"tests.yaml:1: .*{message}"):
        book_with_tests(f"- {{request: refund, {test}}}")
