"""Where the mail with a guest's code goes in `owed chat`."""

import asyncio
import shutil

import pytest

from policy import load_book
from tests.fakes.smtp import FakeSmtp


@pytest.mark.parametrize(
    ("accepted", "options", "is_sent"),
    [
        ("", ["--data", "own"], False),
        ("live_terminal", [], False),
        ("live_terminal", ["--data", "own"], True),
    ],
)
async def test_only_a_live_terminal_mails_and_never_for_samples(owed, accepted, options, is_sent):
    shutil.copytree(load_book("retail").folder, "own", ignore=shutil.ignore_patterns("*.yaml"))
    async with FakeSmtp() as smtp:
        arguments = ("chat", "retail", "--as", "guest", "--json", *options)
        done = await asyncio.to_thread(
            owed, *arguments, stdin="email me a code for W1000001\n", OWED_ACCEPT=accepted, **smtp.env
        )
    assert [each["question"] for each in done.lines] == ["proof"]
    assert (len(smtp.mails), "Your code is" in done.stderr) == (is_sent, not is_sent)
