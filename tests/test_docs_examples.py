"""Does what each page says, from top to bottom in an empty folder, and sees what it shows.

- `console`: each `$` line is run by the shell, with the `>` lines after it as its input. It must exit 0,
  or as its comment says: `# exits 1`. Any output that is shown must match, blank lines aside; `...` is
  anything.
- `pycon` is a doctest, and `python` is run.
- A block after "Save this as `FILE`:" or "Add this to the end of `FILE`:" is written there. A `diff` is
  applied to the file named before it. `yaml` after "In the NAME's book:" replaces keys of that book.
- `sh` is for what installs, or needs a model or a platform. It is not run; test_docs.py checks its names.
"""

import doctest
import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import time
import uuid
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from adapters.webhook.callback import _Callback
from bot.commitments.commitment import description
from policy import load_book, parse_book
from tests.conftest import LOCAL_MODEL
from tests.customer import reads
from tests.fakes.redis_server import need
from tests.forking import FORKED
from tests.manual import PAGES, ROOT, blocks_of
from tests.ports import free_port

RUNNABLE = {"console", "pycon", "python", "yaml", "diff"}
NEEDS_REDIS = re.compile(r"\$ owed (cases|audit|gaps|wordings|doctor)")
DOCUMENTED_ADDRESS = "localhost:3000"


class Shell(ExitStack):
    """Has `owed` where the docs say that it is, and a port of its own."""

    def __init__(self, **env):
        super().__init__()
        need(os.name == "posix", "a POSIX shell")
        owed = Path(".venv/bin/owed").resolve()
        owed.parent.mkdir(parents=True)
        owed.write_text(f'#!/bin/sh\nexec {shlex.join(FORKED)} "$@"\n')
        owed.chmod(0o755)
        self._address = "127.0.0.1", free_port()
        self._env = os.environ | {
            "PATH": f"{owed.parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(ROOT),
            "PYTHONUTF8": "1",
            "OWED_HTTP_PORT": str(self._address[1]),
            "OWED_LOCAL_MODEL": "none",
            **env,
        }

    def run(self, command, typed):
        if command.startswith("curl"):
            need(shutil.which("curl"), "curl")
        done = subprocess.run(
            command.replace(DOCUMENTED_ADDRESS, "{}:{}".format(*self._address)),
            shell=True,
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=self._env,
            timeout=120,
        )
        return done.returncode, done.stdout

    def serve(self, command):
        server = subprocess.Popen(command, shell=True, env=self._env, start_new_session=True)
        self.callback(server.wait)
        self.callback(os.killpg, server.pid, signal.SIGKILL)
        for _ in range(1200):
            with socket.socket() as probe:
                if probe.connect_ex(self._address) == 0:
                    return
            assert server.poll() is None, f"{command} has ended"
            time.sleep(0.05)
        pytest.fail(f"{command} does not listen")


def shows(output, shown):
    lines = [re.escape(each.rstrip()) for each in shown if each.strip()]
    dots = re.escape("...")
    pattern = "".join("(?:.*\n)*" if each == dots else each.replace(dots, ".*") + "\n" for each in lines)
    return re.fullmatch(
        pattern, "".join(f"{each.rstrip()}\n" for each in output.splitlines() if each.strip())
    )


def run_session(text, shell):
    before, *steps = re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)
    assert not before, "a console block starts with a command"
    for step in steps:
        command, *lines = step.splitlines()
        if command.endswith("&"):
            shell.serve(command.removesuffix("&"))
            continue
        status, output = shell.run(
            command, "".join(f"{each[2:]}\n" for each in lines if each.startswith("> "))
        )
        stated = re.search(r"# exits (\d)", command)
        assert status == (int(stated[1]) if stated else 0), f"$ {command}\n{output}"
        shown = [each for each in lines if not each.startswith("> ")]
        assert not shown or shows(output, shown), f"$ {command}\n{output}"


def follow(block, shell):
    if saved := re.search(r"(Save this as|Add this to the end of) `(\S+)`:$", block.lead):
        path = Path(saved[2])
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w" if saved[1].startswith("Save") else "a", encoding="utf-8") as file:
            file.write(block.text)
    elif block.kind == "diff":
        path = Path(re.findall(r"`(\S+/\S+)`", block.lead)[-1])
        old, new = (each[1:] for each in block.text.splitlines(keepends=True))
        assert path.read_text("utf-8").count(old) == 1
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    elif block.kind == "yaml":
        named = re.search(r"In the (\w+)'s book:$", block.lead)
        assert named, f"nothing says where this goes:\n{block.text}"
        parse_book(yaml.safe_dump(yaml.safe_load(load_book(named[1]).source) | yaml.safe_load(block.text)))
    elif block.kind == "console":
        run_session(block.text, shell)
    elif block.kind == "python":
        exec(block.text, {})
    elif block.kind == "pycon":
        test = doctest.DocTestParser().get_doctest(block.text, {}, "the example", None, 0)
        failed, attempted = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(test)
        assert (failed, bool(attempted)) == (0, True)


def follow_page(page, **env):
    with Shell(**env) as shell:
        for block in blocks_of(page):
            follow(block, shell)


@pytest.mark.parametrize("page", [each for each in PAGES if RUNNABLE & {b.kind for b in blocks_of(each)}])
def test_a_page_runs_as_it_is_written(page, request):
    if any(NEEDS_REDIS.search(each.text) for each in blocks_of(page)):
        url = request.getfixturevalue("redis_server").url
        follow_page(page, OWED_REDIS_URL=url, OWED_REDIS_PREFIX=uuid.uuid4().hex)
    else:
        follow_page(page)


async def test_the_readme_is_as_true_with_the_local_readers_model_as_by_keywords(local_reader):
    await local_reader()
    with Shell(OWED_LOCAL_MODEL=LOCAL_MODEL) as shell:
        follow(next(each for each in blocks_of("README.md") if "\n> " in each.text), shell)


@pytest.mark.parametrize(
    ("session", "near"),
    [
        ("$ echo a\nb", "$ echo a\na"),
        ("$ echo a; echo b\na", "$ echo a; echo b\na\n..."),
        ("$ echo a b\n... a", "$ echo a b\n... b"),
        ("$ cat\n> a\nb", "$ cat\n> b\nb"),
        ("$ false", "$ false # exits 1"),
    ],
)
def test_an_example_that_shows_something_else_fails(session, near):
    with Shell() as shell:
        run_session(near, shell)
        with pytest.raises(AssertionError):
            run_session(session, shell)


async def test_the_webhooks_examples_are_what_is_sent_and_what_is_taken(me):
    sent, taken, *_ = (each.text for each in blocks_of("docs/webhooks.md") if each.kind == "json")
    await me.say("refund CXL777", reads("refund"))
    await me.say("yes")
    shown, real = json.loads(sent)["data"], description(*await me.ledger("CXL777"))
    shown["book"]["digest"] = real["book"]["digest"]
    assert shown | {"number": real["number"], "customer": me.person} == real
    for line in taken.splitlines():
        assert _Callback.model_validate_json(line).model_dump(exclude_none=True) == json.loads(line)
