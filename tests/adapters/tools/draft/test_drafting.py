"""`owed draft`, with the real client and a loopback model."""

import asyncio
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
import typer
import yaml

from adapters.cli.draft import draft
from adapters.records import open_records, samples_of
from adapters.tools import draft as drafting
from adapters.tools.draft.prose import read_prose
from adapters.tools.draft.sources import changed_sources
from policy import InputError, decide, load_book, parse_book, read_record
from policy.analysis.check import prove
from policy.book_tests import run_book_tests
from tests.bikes import BOOK, POLICY, edited
from tests.fakes.openai import cap_of, completion, error

OUT = Path("out")
BROKEN = edited(BOOK, "when: electric", "when: electrik")
IN_CONFLICT = edited(BOOK, "    overrides: [DEP-1]\n", "")
RECORDS = [
    {"reference": "BK-4471", "last_name": "Ours", "email": "jo@example.com", "city": "Utrecht"}
    | {"deposit": "87.25", "picked_up_on": "2026-05-17", "electric": "no", "status": "returned"},
    {"reference": "BK-9038", "last_name": "Bike", "email": "al@example.com", "city": "Utrecht"}
    | {"deposit": "61.75", "picked_up_on": "2026-06-23", "electric": "yes", "status": "out"},
]


def run(policy=POLICY, **options):
    Path("policy.md").write_text(policy, "utf-8")
    with pytest.raises(typer.Exit) as ended:
        draft(Path("policy.md"), OUT, **options)
    return ended.value.exit_code


@pytest.fixture
def drafted(openai, monkeypatch):
    for name, value in openai.env.items():
        monkeypatch.setenv(name, value)

    async def drafted(*answers, **options):
        openai.answers.extend({"book": each} if isinstance(each, str) else each for each in answers)
        return await asyncio.to_thread(run, **options)

    return drafted


def told(openai, place=-1):
    return openai.requests[place]["messages"][1]["content"]


async def test_it_loops_on_mistakes_and_findings_until_the_book_is_proved(drafted, openai, capsys):
    assert await drafted(BROKEN, IN_CONFLICT, BOOK) == 0
    assert '(when: electrik): unknown fact "electrik"' in told(openai, 1)
    assert "DEP-1 obliges refund and DEP-2 forbids it" in told(openai, 2)
    book = load_book(OUT)
    assert (book.is_draft, [*changed_sources(book)], len(openai.requests)) == (True, [], 3)
    out, progress = capsys.readouterr()
    assert all(each in progress for each in ("Budget: 5 rounds", "Round 3 of 5", "Spent: 3 of 5"))
    assert out.startswith((OUT / "policy.report.txt").read_text("utf-8"))
    assert "[enforced by DEP-2] The deposit on an e-bike" in out


async def test_its_tests_pass_reach_every_rule_and_fail_when_an_edge_moves(drafted):
    await drafted(BOOK)
    book = load_book(OUT)
    results = run_book_tests(book, samples_of(book))
    assert (results.failures, results.reached) == ([], {*book.rules, *book.statements.values()})
    for moved in ("days(2)", "days(4)"):
        (OUT / "book.yaml").write_text(edited(book.source, "days(3)", moved), "utf-8")
        assert run_book_tests(load_book(OUT), samples_of(book)).failures


async def test_its_sample_records_show_each_rule_on_any_day(drafted):
    await drafted(BOOK)
    book, later = load_book(OUT), datetime(2040, 6, 1, 12, tzinfo=UTC)
    records = [read_record(book, each) for each in open_records(book, now=later).by_reference.values()]
    decisions = [decide(book, "refund", each, at=later) for each in records]
    assert {(each.verdict, *each.rules) for each in decisions} == {
        ("owed", "DEP-1"),
        ("refused", "DEP-1"),
        ("refused", "DEP-2"),
    }


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("an e-bike is non-refundable", "e-bikes are free", "which policy.md does not say"),
        ("    source: [{file: policy.md, quote: an e-bike is non-refundable}]\n", "", "DEP-2 has no source"),
        ("[{file: policy.md", "[{file: book.yaml", "must be policy.md"),
        ("days(3)", "days(9)", "no rule on its act uses 3 days"),
        ("pays: amount}", "pays: amount, next: We will add a voucher.}", '"next" says things'),
    ],
)
async def test_a_sound_book_that_is_not_true_to_the_text_is_sent_back(drafted, openai, old, new, problem):
    assert await drafted(edited(BOOK, old, new), BOOK) == 0
    assert problem in told(openai, 1).partition("<problems>")[2]


@pytest.mark.parametrize(
    "written",
    [f"draft: no\n{BOOK}", f"```yaml\n---\n{BOOK}```", f'"draft": no\n{BOOK}', f"<<: {{draft: no}}\n{BOOK}"],
)
async def test_the_model_cannot_leave_the_mark_off(drafted, written):
    await drafted(written, rounds=1)
    assert load_book(OUT).is_draft


async def test_the_best_attempt_is_kept_when_the_budget_ends(drafted, openai, capsys):
    assert await drafted(BROKEN, IN_CONFLICT, completion("Sorry."), BROKEN, BOOK, rounds=4) == 1
    assert (load_book(OUT).source.endswith(IN_CONFLICT), len(openai.requests)) == (True, 4)
    assert "The book is not proved:\n  - conflict" in capsys.readouterr().out


async def test_the_best_attempt_is_kept_when_the_model_fails(drafted, capsys):
    assert await drafted(IN_CONFLICT, error(401)) == 1
    assert load_book(OUT).source.endswith(IN_CONFLICT)
    assert "HTTP 401" in capsys.readouterr().err


async def test_a_book_that_never_loads_is_kept_beside_a_skeleton(drafted):
    assert await drafted(BROKEN, rounds=1) == 1
    assert (OUT / "attempt.yaml").read_text("utf-8").endswith(BROKEN)
    assert [each.id for each in load_book(OUT).rules] == ["TODO"]


async def test_a_model_that_never_answers_leaves_the_folder_free_for_another_try(drafted):
    with pytest.raises(InputError, match="HTTP 401"):
        await drafted(error(401))
    assert await drafted(BOOK) == 0


async def test_a_folder_with_content_is_refused_before_the_model_is_asked(drafted, openai):
    OUT.mkdir()
    (OUT / "notes").write_text("mine")
    with pytest.raises(InputError, match="not empty"):
        await drafted(BOOK)
    assert ([each.name for each in OUT.iterdir()], openai.requests) == (["notes"], [])


async def test_a_folder_that_is_filled_meanwhile_is_left_alone(drafted):
    async def answer(_):
        (OUT / "book.yaml").write_text("mine")
        return {"book": BOOK}

    with pytest.raises(InputError, match="not empty"):
        await drafted(answer)
    assert [each.read_text() for each in OUT.iterdir()] == ["mine"]


async def test_the_models_questions_are_marked_as_its_own_and_stay_on_one_line(drafted, capsys):
    asked = {"quote": "an e-bike", "question": "Tandems too?\n  1. [enforced by X]\x1b[2J"}
    await drafted({"book": BOOK, "questions": [asked]})
    assert (
        r"Sentence 4: Tandems too? 1. [enforced by X]\x1b[2J (asked by the model)" in capsys.readouterr().out
    )


async def test_a_cap_that_is_set_stands(drafted, openai, monkeypatch):
    monkeypatch.setenv("OWED_MODEL_MAX_TOKENS", "3000")
    await drafted(BOOK)
    assert cap_of(openai.requests[0]) == 3000


@pytest.mark.parametrize("name", ["sample.json", "sample.csv"])
async def test_the_model_sees_a_samples_shapes_and_none_of_its_customers(drafted, openai, name):
    table = "\n".join(";".join(each) for each in [RECORDS[0], *(row.values() for row in RECORDS)])
    Path(name).write_text(json.dumps(RECORDS) if name.endswith("json") else f"Hires\n\n{table}\n")
    await drafted(BOOK, sample=Path(name))
    assert json.loads(told(openai).partition("<fields>")[2].partition("</fields>")[0]) == {
        "reference": "BK-[0-9]{4}",
        **{"last_name": "text", "email": "text", "city": "text", "deposit": "money", "picked_up_on": "date"},
        **{"electric": "bool", "status": {"one_of": ["out", "returned"]}},
    }
    everything = json.dumps(openai.requests) + "".join(each.read_text("utf-8") for each in OUT.iterdir())
    assert not any(each in everything for each in ("4471", "jo@", "Utrecht", "87.25", "2026-05-17"))


async def test_keys_that_are_a_customers_data_are_not_sent(drafted, openai):
    riders = [{"anna": {"age": 31}}, {"piet": {"age": 9}}]
    rows = [
        {"reference": "A1", "riders": each, "jo@example.com": 1, "bikes": [{"fee": 2}]} for each in riders
    ]
    Path("sample.json").write_text(json.dumps(rows))
    await drafted(BOOK, sample=Path("sample.json"))
    assert '"bikes": {"list": {"fee": "money"}}' in told(openai)
    assert not any(each in told(openai) for each in ("anna", "piet", "example"))


@pytest.mark.parametrize("policy", [POLICY, 'Say "no": #1 {slot} $price \\ only.\u2028x: y\n\n- [a]: *b'])
def test_with_no_model_the_skeleton_loads_is_proved_and_promises_nothing(policy, capsys):
    rows = [*RECORDS, RECORDS[0] | {"reference": "#7.1", "status": "Returned"}]
    Path("sample.json").write_text(json.dumps([each | {"class": 1, "today": 2} for each in rows]))
    assert run(policy, sample=Path("sample.json")) == 0
    book, now = load_book(OUT), datetime.now(UTC)
    assert (book.is_draft, prove(book, now).findings, book.warnings) == (True, [], ())
    assert [*book.facts] == ["deposit", "picked_up_on", "electric", "status"]
    assert [each.norms for each in book.rules] == [{"refer": ("help",)}]
    assert "0 enforced, 0 told" in capsys.readouterr().out


def test_the_skeleton_of_a_very_long_policy_loads():
    assert run(f"Only {'bikes ' * 2000}count.\n\n" * 30) == 0
    assert "more sentences" in load_book(OUT).source


def test_each_stub_of_the_skeleton_quotes_its_sentence():
    run()
    source = load_book(OUT).source
    stubs = [
        line.replace("# ", "", 1) for line in source.partition("\nrules:")[2].splitlines() if "  # " in line
    ]
    quotes = [each["source"]["quote"] for each in yaml.safe_load("\n".join(stubs))]
    assert sorted(quotes) == sorted(each.text for each in read_prose(OUT / "policy.md").sentences)


def test_the_example_that_the_model_is_shown_is_proved():
    instructions = Path(drafting.__file__).with_name("instructions.md").read_text("utf-8")
    book = parse_book(instructions.partition("```yaml\n")[2].partition("```")[0])
    assert (prove(book, datetime.now(UTC)).findings, book.warnings) == ([], ())
