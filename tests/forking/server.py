"""Imports Owed, and forks for each stand-in that connects, until its standard input is closed."""

import atexit
import gc
import marshal
import os
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from select import select
from threading import Thread

from adapters import book_reloader
from adapters.cli import main
from adapters.cli.loading import COMMANDS
from tests.forking import stand_in_for

# The commands import these only as they run.
LATE = (
    "adapters.app.doctor",
    "adapters.app.serve",
    "adapters.channels.discord.gateway",
    "adapters.channels.slack.gateway",
    "adapters.channels.terminal",
    "adapters.models.openai_chat",
    "adapters.tools.replay.running",
    "fakeredis",
    "policy.analysis.check",
)


def next_stand_in(listener):
    """Returns only in a child, once for each connection."""
    signal.signal(signal.SIGCHLD, lambda *_: os.waitpid(-1, os.WNOHANG))
    while sys.stdin not in select([listener, sys.stdin], [], [])[0]:
        stand_in, _ = listener.accept()
        if os.fork() == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            listener.close()
            return stand_in
        stand_in.close()
    os._exit(0)


def take_the_place_of(stand_in):
    """Returns only in a child. This process stays behind, to tell the stand-in how that one ended."""
    _, streams, *_ = socket.recv_fds(stand_in, 1, 3)
    with stand_in.makefile("rb") as request:
        sys.argv[1:], folder, environment = marshal.load(request)
    for number, each in enumerate(streams):
        os.dup2(each, number)
        os.close(each)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    if child := os.fork():
        Thread(target=pass_signals, args=(stand_in, child)).start()
        with suppress(OSError):
            stand_in.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        os._exit(0)
    stand_in.close()


def pass_signals(stand_in, child):
    """A stand-in that is gone was killed."""
    with suppress(OSError):
        while number := stand_in.recv(1):
            os.kill(child, number[0])
        os.kill(child, signal.SIGKILL)


def leave(status):
    """Once threads and exit handlers are done. To free every module would take longer than most commands."""
    if status and isinstance(status[0], int):
        sys.stdout.flush()
        os._exit(status[0])


if __name__ == "__main__":
    atexit.register(leave, status := [])
    for name in (*(f"adapters.cli.{module}" for module, *_ in COMMANDS.values()), *LATE):
        import_module(name)
    listener = socket.socket(fileno=int(sys.argv[1]))
    book_reloader.OWED = stand_in_for(listener.getsockname())
    gc.freeze()
    take_the_place_of(next_stand_in(listener))
    try:
        main()
    except SystemExit as stop:
        status.append(stop.code)
        raise
