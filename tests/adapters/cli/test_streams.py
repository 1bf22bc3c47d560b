"""Pipes, terminals, and the first download, whose progress must keep to its own stream."""

import json
import os
import pty
import re
import signal
import subprocess
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from select import select
from subprocess import PIPE
from termios import tcsetwinsize
from threading import Event, Thread

import pytest

from tests.forking import FRESH

QUESTION = b"Can I get a refund on RFD512?\n"


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in os.environ:
        if name.startswith(("HF_", "TQDM_", "TTY_")) or name in (
            "PYTHONUNBUFFERED",
            "NO_COLOR",
            "FORCE_COLOR",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("TERM", "xterm")


@contextmanager
def started(arguments, *, stdout=PIPE, stderr=PIPE, **env):
    command = [*FRESH, *arguments.split()]
    env = os.environ | {"OWED_LOCAL_MODEL": "none"} | env
    with subprocess.Popen(command, stdin=PIPE, stdout=stdout, stderr=stderr, env=env) as process:
        try:
            yield process
        finally:
            process.kill()


def at_a_terminal(arguments, **env):
    """What standard output got in a pipe, and standard error at a terminal."""
    ours, theirs = pty.openpty()
    tcsetwinsize(theirs, (24, 100))
    shown = b""
    with started(arguments, stderr=theirs, **env) as process, open(ours, "rb", 0) as terminal:  # noqa: PTH123
        os.close(theirs)
        process.stdin.write(QUESTION)
        process.stdin.close()
        with suppress(OSError):
            while more := terminal.read(4096):
                shown += more
        return process.stdout.read().decode(), shown.decode()


@pytest.mark.parametrize("arguments", ["decide airline refund --record RFD512", "chat airline"])
def test_a_closed_pipe_ends_a_command_quietly(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with started(arguments, stdout=writing) as process:
        os.close(writing)
        assert (process.communicate(QUESTION, 120)[1], process.returncode) == (b"", 141)


def test_a_batch_from_a_pipe_is_answered_line_by_line():
    with started("decide airline --batch -") as process:
        process.stdin.write(b'{"request": "refund", "record": "RFD512"}\n')
        process.stdin.flush()
        assert select([process.stdout], [], [], 120)[0]
        assert json.loads(process.stdout.readline())["verdict"] == "owed"


def test_a_character_that_the_output_cannot_hold_is_escaped(owed):
    question = b"Can I fly first on RFD512 and get a refund after?\n"
    done = owed("chat", "airline", stdin=question, fresh=True, PYTHONIOENCODING="ascii")
    assert "\\u2022 Now" in done.stdout


@pytest.mark.parametrize(("env", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_progress_has_colour_unless_told_otherwise(env, has_colour):
    piped, shown = at_a_terminal("eval permit -k 1", **env)
    assert ("Scenarios" in shown, "\x1b" in piped) == (True, False)
    assert bool(re.search(r"\x1b\[[39]\d[\d;]*m", shown)) == has_colour


class Hub(BaseHTTPRequestHandler):
    """Every file is two megabytes of zeros."""

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", self.path.rpartition(".")[2])
        self.send_header("Content-Length", "2000000")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.server.asked.set()
        self.server.flowing.wait()
        with suppress(OSError):
            self.wfile.write(bytes(2_000_000))


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.flowing = Event(), Event()
        server.env = {
            "OWED_LOCAL_MODEL": "some/model",
            "HF_HOME": str(tmp_path),
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
        }
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.flowing.set()
        server.shutdown()


def test_the_first_download_shows_progress_and_there_is_no_second(hub):
    hub.flowing.set()
    piped, shown = at_a_terminal("chat airline --json", **hub.env)
    assert ("some/model, 2 MB" in shown, "100%" in shown) == (True, True)
    assert json.loads(piped)["verdict"] == "owed"
    hub.asked.clear()
    assert "Fetching" not in at_a_terminal("chat airline --json", **hub.env)[1]
    assert not hub.asked.is_set()


def test_with_no_terminal_a_download_is_a_line_of_the_log(owed, hub):
    hub.flowing.set()
    log = owed("chat", "airline", stdin=QUESTION, **hub.env).stderr
    assert [json.loads(line).get("megabytes") for line in log.splitlines()] == [2, None]


def test_ctrl_c_does_not_wait_for_a_download(hub):
    with started("chat airline", HF_HUB_DOWNLOAD_TIMEOUT="600", **hub.env) as process:
        process.stdin.write(QUESTION)
        process.stdin.flush()
        assert hub.asked.wait(120)
        process.send_signal(signal.SIGINT)
        assert (b"Traceback" in process.communicate(timeout=120)[1], process.returncode) == (False, 130)
