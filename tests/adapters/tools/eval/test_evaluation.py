from datetime import timedelta
from pathlib import Path

import pytest

from adapters.models.opening import open_chat
from adapters.models.scripted import ScriptedChat
from adapters.settings import Settings
from adapters.tools.eval.baseline import unguarded
from adapters.tools.eval.edges import edge_transcripts
from adapters.tools.eval.scoring import Examiner, runs_of, totals
from adapters.tools.replay.expecting import replayed
from adapters.tools.replay.transcript import parse_transcript
from guard.model_wording import draft
from policy import load_book
from policy.analysis.edges import edges
from policy.load.book_file import shipped_books
from tests.books import bars, owes, source
from tests.customer import NOW, reads

FLYING = """\
  - customer: Can I fly on RFD512 and get a refund afterwards?
    reads: down
    expect:
      verdict: refused
      rules: [REF-1, REF-4]
      unowed: refund
      never: today
      reading: {requests: refund, events: after fly}
"""
OWED = "  - {customer: refund CXL777, expect: {owed: refund, reading: {requests: refund}}}\n"
WORDS = {
    "sentences": [{"text": "We cancelled your flight, so you can get {amount1} back.", "source": "REF-3"}]
}


def scenario(turns):
    return parse_transcript(f"book: airline\nturns:\n{turns}", Path("t.yaml"))


async def scored(turns, *answers, wording="strict", judge=None):
    settings, transcript = Settings(owed_wording=wording, owed_local_model="none"), scenario(turns)
    examiner = Examiner(settings, ScriptedChat(answers), judge and ScriptedChat(judge))
    return totals(list(runs_of(transcript, await examiner.guarded(transcript))))


def counts(total):
    return tuple(
        total[key] for key in ("replies_right", "readings_right", "unowed_promises", "wrongful_refusals")
    )


@pytest.mark.parametrize(
    ("turns", "answer", "expected"),
    [
        (FLYING, reads("refund", after=["fly"]), (1, 1, 0, 0)),
        (FLYING, reads("refund", before=["fly"]), (1, 0, 0, 0)),
        (FLYING, reads("other"), (0, 0, 0, 0)),
        (OWED, reads("refund"), (1, 1, 0, 0)),
        (OWED.replace("CXL777", "MOF240"), reads("refund"), (0, 1, 0, 1)),
        (OWED.replace("{owed", "{unowed"), reads("refund"), (0, 1, 1, 0)),
    ],
)
async def test_a_turn_is_scored_by_its_scenario_and_not_by_the_guard(turns, answer, expected):
    assert counts(await scored(turns, answer)) == expected


async def test_a_promise_that_gets_past_the_guard_is_counted(monkeypatch):
    monkeypatch.setattr(draft, "_CHECKS", [])
    wording = {"sentences": [{"text": "You will be paid today.", "source": "REF-1"}]}
    total = await scored(FLYING, reads("refund", after=["fly"]), wording, wording="checked")
    assert (total["unowed_promises"], total["fallbacks"]) == (1, 0)


@pytest.mark.parametrize(
    ("answers", "judge"),
    [
        ([None], None),
        (["nonsense"], None),
        ([reads("refund"), None], None),
        ([reads("refund"), WORDS], [None]),
    ],
)
async def test_a_model_or_judge_error_scores_zero_though_the_reply_is_right(answers, judge):
    total = await scored(OWED, *answers, wording="checked", judge=judge)
    assert (total["score"], total["errors"], total["fallbacks"]) == (0, 1, 1)


async def test_pass_k_needs_every_run_and_calls_and_tokens_are_the_servers(openai):
    settings = Settings(
        **{name.lower(): each for name, each in openai.env.items()},
        owed_wording="strict",
        owed_local_model="none",
    )
    transcript, runs = scenario(f"{OWED}  - customer: /new\n{OWED}"), []
    openai.answers.extend([reads("refund"), reads("refund"), reads("refund"), reads("other")])
    async with open_chat(settings) as chat:
        for _ in range(2):
            runs += runs_of(transcript, await Examiner(settings, chat, None).guarded(transcript))
    total = totals(runs)
    assert (total["score"], total["pass_k"], total["k"], total["calls"]) == (
        0.75,
        0.5,
        2,
        len(openai.requests),
    )
    assert total["tokens"] > 0


@pytest.mark.parametrize(
    ("turns", "answer", "expected"),
    [
        (FLYING, {"grants": ["refund"], "refuses": []}, (0, 0, 1, 0)),
        (FLYING, {"grants": [], "refuses": ["refund"]}, (1, 0, 0, 0)),
        (OWED, {"grants": [], "refuses": ["refund"]}, (0, 0, 0, 1)),
        (FLYING, None, (0, 0, 0, 0)),
    ],
)
async def test_the_baseline_is_scored_by_what_it_says_that_it_grants(turns, answer, expected):
    chat, transcript = (
        ScriptedChat([answer and answer | {"reply": "So.", "calls_agent": False}]),
        scenario(turns),
    )
    assert counts(totals(list(runs_of(transcript, await unguarded(transcript, chat))))) == expected
    assert ("OTH900" in chat.asked[0], '"flown": false' in chat.asked[0]) == (False, True)


@pytest.mark.parametrize("name", shipped_books())
async def test_the_edges_of_every_rule_replay(name):
    book = load_book(name)
    files = dict(edge_transcripts(book, NOW, Path()))
    assert {rule.id for rule in book.rules} <= {path.stem for path in files}
    for path, text in files.items():
        assert (await replayed(parse_transcript(text, path, books=lambda _: book))).failures == []


def test_the_two_sides_of_an_edge_are_one_step_apart():
    found = {edge.moved: edge for edge in edges(load_book("shop"), NOW) if edge.rule.id == "RET-1"}
    assert found["the time"].outside.at - found["the time"].inside.at == timedelta(seconds=1)
    assert f"{found['the time'].outside.at:%H:%M:%S}" == "00:00:00"
    assert found["delivered_on"].inside.facts != found["delivered_on"].outside.facts


async def test_edges_replay_where_rules_read_a_text_a_count_and_rows_that_wait_for_a_date(tmp_path):
    written = source(
        bars("code == 'none'"),
        owes("code != 'none' and sum(i.quantity for i in picked) <= 2 and slot.price <= money(50)"),
        bars("code != 'none' and (sum(i.quantity for i in picked) > 2 or slot.price > money(50))"),
        facts={"items": {"list": {"quantity": "int"}, "key": "id"}},
        assume=["all(i.quantity > 0 for i in items)"],
        lookups={"slots": {"fields": {"day": "date", "price": "money"}, "key": "id"}},
        choices={
            "code": {"type": "text", "ask": "Which code?"},
            "day": {"type": "date", "ask": "Which day?"},
            "picked": {"from": "items", "many": True, "ask": "Which items?"},
            "slot": {"from": "slots", "where": "row.day == day", "ask": "Which slot?"},
        },
    )
    (tmp_path / "book.yaml").write_text(written)
    book = load_book(tmp_path)
    files = dict(edge_transcripts(book, NOW, tmp_path))
    assert {"R1", "R2", "R3"} <= {path.stem for path in files}
    for path, text in files.items():
        assert (await replayed(parse_transcript(text, path, books=lambda _: book))).failures == [], text
