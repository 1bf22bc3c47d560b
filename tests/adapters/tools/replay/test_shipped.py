"""The shipped transcripts are run by the pytest plugin. These show that they can fail."""

import re
from contextlib import aclosing
from functools import cache

import pytest

from adapters.tools.replay.expecting import differences
from adapters.tools.replay.finding import transcripts_in
from adapters.tools.replay.script import scripted
from adapters.tools.replay.stage import playing
from adapters.tools.replay.transcript import load_transcript
from bot.desk import agent_replies
from bot.dialogue import deciding
from guard import plan
from guard.model_wording import draft
from guard.review import reviewer
from guard.review.checks import CHECKS
from guard.review.checks.amount_lasts_as_long import amount_lasts_as_long
from policy import load_book, parse_book
from policy.load.book_file import shipped_books

BOOKS = cache(load_book)


async def one_fails(files, book=None):
    for file in files:
        async with aclosing(playing(load_transcript(file, book, BOOKS), scripted)) as turns:
            async for each in turns:
                if [*differences(each)]:
                    return True
    return False


async def test_with_nothing_changed_none_fails():
    assert not await one_fails(transcripts_in(["permit"]), parse_book(BOOKS("permit").source))


def changes():
    """Each rule's condition turned round, its text reworded, and each number in its values raised."""
    for name in shipped_books():
        source = BOOKS(name).source
        start = source.index("\nrules:")
        for rule in re.finditer(r"^  - id: (\S+)\n(?:    .*\n)+", source[start:], re.MULTILINE):
            variants = {
                "condition": re.sub(r"(when|if): (.*)", r"\1: not (\2)", rule[0], count=1),
                "text": re.sub(r"(text:(?: >)?\s+(?:en: )?\"?)", r"\1Mind you ", rule[0], count=1),
                "value": re.sub(r"(values:.*money\()(\d+)", r"\g<1>1\2", rule[0], count=1),
            }
            for kind, changed in variants.items():
                if changed != rule[0]:
                    yield pytest.param(
                        name, rule[1], source.replace(rule[0], changed), id=f"{name} {rule[1]} {kind}"
                    )


@pytest.mark.parametrize(("name", "rule", "source"), list(changes()))
async def test_changing_one_rule_fails_a_transcript(name, rule, source):
    files = sorted(
        transcripts_in([name]),
        key=lambda file: (f"({rule})" not in file.read_text("utf-8"), file.stat().st_size),
    )
    assert await one_fails(files, parse_book(source))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("shop", "days(14)", "days(15)"),
        ("shop", "days(14)", "days(13)"),
        ("carrier", "hours(24)", "hours(25)"),
        ("subscription", "below: 99,", "below: 99.1,"),
        ("subscription", "last_day, 20", "last_day, 21"),
        ("permit", "from: 2027-01-01", "from: 2027-01-02"),
    ],
)
async def test_moving_a_limit_fails_a_transcript(name, old, new):
    assert await one_fails(transcripts_in([name]), parse_book(BOOKS(name).source.replace(old, new)))


def worded():
    return [file for file in transcripts_in(shipped_books()) if file.stem == "wordings"]


@pytest.mark.parametrize(
    ("checks", "check"),
    [
        pytest.param(checks, each, id=each.__name__)
        for checks in (CHECKS, draft._CHECKS)
        for each in checks
        # No model words an amount that moves with the clock, so only the review's own tests reach this one.
        if each is not amount_lasts_as_long
    ],
)
async def test_removing_one_check_of_a_wording_fails_a_transcript(checks, check):
    place = checks.index(check)
    del checks[place]
    try:
        assert await one_fails(worded())
    finally:
        checks.insert(place, check)


@pytest.mark.parametrize(
    ("module", "name", "without"),
    [
        (deciding, "check_promises", lambda *_: []),
        (deciding, "check_plan", lambda now, *_: plan.check_plan(now, [])),
        (draft, "_undeclared", lambda *_: []),
        (reviewer, "_in_context", lambda *_: []),
        (reviewer, "_NOT_PLAIN", re.compile("(?!)")),
        (agent_replies, "unowed_promises", lambda *_, at: []),
    ],
)
async def test_removing_any_other_check_fails_a_transcript(monkeypatch, module, name, without):
    monkeypatch.setattr(module, name, without)
    assert await one_fails(transcripts_in(["airline"]))
