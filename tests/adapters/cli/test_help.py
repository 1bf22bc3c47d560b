"""`--help`, its examples, and completion."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from typer.main import get_command

from adapters.cli import app
from tests.forking import FORKED

NEED_REDIS = ("serve", "mcp", "cases", "pause", "resume", "audit", "gaps", "wordings", "doctor")


def examples(command=None, name="owed", parent=None):
    """Each command's path, with the examples that its help shows."""
    command = command or get_command(app)
    context = command.context_class(command, parent, name)
    shown = re.search(r"Examples:\n((?: {4}\S.*\n)*)", command.get_help(context))
    found = {context.command_path: [*map(str.strip, shown[1].splitlines())]}
    for each in list(getattr(command, "commands", ())):
        found |= examples(command.resolve_command(context, [each])[1], each, context)
    return found


EXAMPLES = examples()


@pytest.mark.parametrize("path", EXAMPLES)
def test_every_command_has_examples_of_itself_that_parse(path):
    assert EXAMPLES[path]
    for line in EXAMPLES[path]:
        name, *words = shlex.split(line.rpartition("| ")[2].removesuffix(" --help"))
        assert " ".join([name, *words]).startswith(path)
        command, context = get_command(app), None
        while words and words[0] in getattr(command, "commands", ()):
            context = command.context_class(command, context, name)
            name, command, words = command.resolve_command(context, words)
        if not line.endswith("--help"):
            assert command.make_context(name, words, context).args == []


@pytest.fixture
def shell(monkeypatch):
    """Runs a line with `owed` on the path."""
    script = Path("owed").resolve()
    script.write_text(f'#!/bin/sh\nexec {shlex.join(FORKED)} "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("OWED_LOCAL_MODEL", "none")
    return lambda line: subprocess.run(
        line, shell=True, input="", capture_output=True, text=True, timeout=120
    )


def test_the_examples_that_need_no_redis_run(shell):
    assert shell(*EXAMPLES["owed init"]).returncode == 0
    shutil.copytree("my-shop", "next-year")
    Path("my-shop/articles").mkdir(exist_ok=True)
    Path("my-shop/articles/returns.md").write_text("## Sale items\nThey can be returned too.\n")
    Path("returns.md").write_text("We refund an unused item within 30 days of delivery.")
    for path, lines in EXAMPLES.items():
        if path != "owed" and path.split()[1] not in ("init", *NEED_REDIS):
            for line in lines:
                done = shell(line)
                is_refused = '"ok": false' in done.stdout
                assert (done.returncode, done.stderr) == (int(is_refused), ""), line


def completing(typed):
    return {"_OWED_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("owed ch", ["chat", "check"]),
        ("owed cases ha", ["handback"]),
        ("owed chat s", ["shop", "stall", "subscription"]),
        ("owed replay airline --book pe", ["permit"]),
        ("owed --version de", ["decide"]),
        ("owed decide airline tr", ["travel_credit"]),
        ("owed decide stall ", []),
        ("owed chat airline --records ", []),
    ],
)
def test_completion_offers_commands_books_and_requests_and_leaves_paths_to_the_shell(owed, typed, offered):
    for name in ("stall", "s$(date)"):
        Path(name).mkdir()
        Path(name, "book.yaml").touch()
    assert owed(**completing(typed)).stdout.split() == offered


@pytest.mark.parametrize("name", ["bash", "zsh", "fish"])
def test_each_shell_has_a_script(owed, name):
    assert f"_OWED_COMPLETE=complete_{name}" in owed(_OWED_COMPLETE=f"source_{name}").stdout


SDKS = {"slack_bolt", "slack_sdk", "discord", "openai", "aiohttp", "onnxruntime", "numpy", "z3"}
BOT = SDKS | {"redis", "asyncio", "bot", "guard"}


@pytest.mark.parametrize(
    ("arguments", "env", "unwanted"),
    [
        ("--version", {}, BOT | {"policy", "rich"}),
        ("--help", {}, BOT | {"policy", "rich"}),
        ("cases --help", {}, BOT),
        ("", completing("owed chat a"), BOT),
        ("", completing("owed review airline r"), BOT),
        ("decide airline refund --record RFD512", {}, SDKS | {"redis"}),
        ("chat airline", {}, SDKS - {"numpy"}),
    ],
)
def test_a_command_imports_only_what_it_uses(owed, arguments, env, unwanted):
    report = owed(*arguments.split(), fresh=True, PYTHONPROFILEIMPORTTIME="1", **env).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}
    assert ("typer" in imported, imported & unwanted) == (True, set())
