"""`owed` in a process of its own, without the second or two that its imports take.

A server imports Owed once, and forks for each command. The test starts a small stand-in, which hands over its
arguments, folder, environment and streams, passes on its signals, and ends as the command did.

What Python or a library reads only as it starts is the server's. So a test of imports, of the streams'
encoding or buffering, or of certificates starts `FRESH` instead.
"""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

FRESH = (sys.executable, "-m", "adapters.cli")

_HERE = Path(__file__).parent
# As it is before any test has changed it.
_ENVIRONMENT = dict(os.environ)


def stand_in_for(address):
    return (sys.executable, "-I", "-S", str(_HERE / "stand_in.py"), address)


class _Forked:
    def __iter__(self):
        return iter(stand_in_for(_start_server()))


FORKED = _Forked()
"""The words that take the place of `owed` in a command. The server starts when they are first read."""


@cache
def _start_server():
    # Not pytest's folder, whose path can be too long for a socket.
    folder = tempfile.mkdtemp(prefix="owed-")
    atexit.register(shutil.rmtree, folder)
    address = f"{folder}/forking.sock"
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        server = subprocess.Popen(
            [sys.executable, "-m", "tests.forking.server", str(listener.fileno())],
            cwd=_HERE.parents[1],
            env=_ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[listener.fileno()],
        )
    atexit.register(server.communicate)
    return address
