"""Has the server run `owed` as if in this process. It imports little, so as to start at once."""

import marshal
import os
import signal
import socket
import sys

_, address, *arguments = sys.argv
with socket.socket(socket.AF_UNIX) as server:
    server.connect(address)
    socket.send_fds(server, [b"."], [0, 1, 2])
    server.sendall(marshal.dumps((arguments, os.getcwd(), dict(os.environ))))  # noqa: PTH109
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, lambda number, _: server.send(bytes([number])))
    status = int(server.recv(16))
if status < 0:
    if -status != signal.SIGKILL:
        signal.signal(-status, signal.SIG_DFL)
    signal.raise_signal(-status)
sys.exit(status)
