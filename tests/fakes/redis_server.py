"""A real redis-server on a socket file of its own, and a set of them under Sentinel on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

DURABLE = ["--appendonly", "yes", "--appendfsync", "always"]


def need(available, what):
    """Under CI, what is missing is a failure."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")


class RedisServer:
    def __init__(self, *options, durable=False):
        self._options = [*(DURABLE if durable else []), *options]

    def __enter__(self):
        need(shutil.which("redis-server"), "redis-server")
        # Not pytest's folder, whose path can be too long for a socket.
        self.folder = Path(tempfile.mkdtemp(prefix="owed-"))
        self._socket = str(self.folder / "redis.sock")
        self.url = f"unix://{self._socket}"
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
        shutil.rmtree(self.folder)

    def start(self, *options, answers=b"+PONG"):
        command = [
            "redis-server",
            "--port",
            "0",
            "--unixsocket",
            self._socket,
            "--save",
            "",
            *self._options,
            *options,
        ]
        self._process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        for _ in range(1000):
            with socket.socket(socket.AF_UNIX) as probe:
                if probe.connect_ex(self._socket) == 0:
                    probe.sendall(b"PING\r\n")
                    if probe.recv(16).startswith(answers):
                        return
            time.sleep(0.01)
        raise TimeoutError("redis-server did not start")

    def kill(self):
        self._process.kill()
        self._process.wait()


def _until(is_so, what, seconds=60):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(RedisError):
            if is_so():
                return
        time.sleep(0.02)
    raise TimeoutError(f"waited in vain for {what}")


class Node:
    """A server on a loopback port. It starts from its own file, which Sentinel rewrites."""

    def __init__(self, folder, *options, config="", password=None):
        folder.mkdir()
        self.folder, self._options, self._password = folder, options, password or ""
        # Bound and never listening, so that nothing else is given the port while the server is down.
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind(("127.0.0.1", 0))
        self.port = self._reserved.getsockname()[1]
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{self.port}"
        self.client = Redis.from_url(
            self.url, decode_responses=True, protocol=2, socket_timeout=10, retry=Retry(NoBackoff(), 1)
        )
        login = f"requirepass {password}\n" if password else ""
        (folder / "redis.conf").write_text(f"bind 127.0.0.1\nport {self.port}\n{login}{config}")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
        self.client.close()
        self._reserved.close()

    @property
    def is_up(self):
        return self._process.poll() is None

    def start(self, *, empty=False):
        if empty:
            shutil.rmtree(self.folder / "appendonlydir", ignore_errors=True)
            (self.folder / "dump.rdb").unlink(missing_ok=True)
        command = ["redis-server", "./redis.conf", *self._options, "--logfile", "log"]
        self._process = subprocess.Popen(command, cwd=self.folder)
        _until(self.client.ping, "redis-server to start")

    def kill(self):
        self._process.kill()
        self._process.wait()

    def freeze(self):
        """It answers nobody, and its connections stay open."""
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def cut(self):
        """A replica hears no more from its primary, and still answers everyone else."""
        self.client.config_set("masterauth", "wrong")
        self.client.client_kill_filter(_type="master")

    def mend(self):
        self.client.config_set("masterauth", self._password)
        self.client.config_rewrite()


class Replicated:
    """A durable primary, its replicas and their sentinels, which fail over in a second or two.

    Every method blocks, so call a slow one through `asyncio.to_thread`.
    """

    NAME = "Owed"
    # Milliseconds. In a failover Sentinel hears of replicas once a second, whatever is set here. With quicker
    # pings it would find them too stale to promote, and with quicker publishing it would undo a promotion.
    _PERIODS = "info-period 200 ping-period 400 ask-period 100 publish-period 600 tilt-period 200"

    def __init__(self, replicas=2, sentinels=3, *, password=None, sentinel_password=None, down_after=1.0):
        self._counts = replicas, sentinels
        self._password, self._sentinel_password = password, sentinel_password
        self._down_after = int(down_after * 1000)

    def __enter__(self):
        need(shutil.which("redis-server"), "redis-server")
        replicas, sentinels = self._counts
        with ExitStack() as self._stack:
            self._folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="owed-")))
            self._first = self._node("primary")
            follow = f"replicaof 127.0.0.1 {self._first.port}\n"
            self.nodes = [self._first, *(self._node(f"replica-{each}", follow) for each in range(replicas))]
            self.sentinels = [self._sentinel(f"sentinel-{each}") for each in range(sentinels)]
            self.settle()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    @property
    def url(self):
        """For `OWED_REDIS_URL`."""
        login = f":{self._password}@" if self._password else ""
        hosts = ",".join(f"127.0.0.1:{each.port}" for each in self.sentinels)
        return f"redis+sentinel://{login}{hosts}/{self.NAME}"

    @property
    def primary(self):
        """As the first sentinel that is up has it. With no sentinels, the node that began as one."""
        views = self._views()
        return next(each for each in self.nodes if each.port == views[0]["port"]) if views else self._first

    @property
    def replicas(self):
        """Those that are up."""
        primary = self.primary
        return [each for each in self.nodes if each.is_up and each is not primary]

    def kill_primary(self):
        """Returns it at once. `settle` waits for its successor, and its `start` brings it back."""
        (primary := self.primary).kill()
        return primary

    def fail_over(self):
        """As an operator would. Returns the old primary, once it follows the new one."""
        old = self.primary
        _until(lambda: self.sentinels[0].client.sentinel_failover(self.NAME), "a replica fit to promote")
        _until(lambda: self.primary is not old, "the failover")
        self.settle()
        return old

    def settle(self):
        """Waits until the sentinels agree on a live primary, and every other live node follows it."""
        _until(self._is_settled, "the set to settle")

    def _is_settled(self):
        primary, replicas = self.primary, self.replicas
        # A replica that has only just joined is sent nothing until it first reports.
        primary.client.publish("settled", "")
        return primary.client.wait(len(replicas), 100) >= len(replicas) and all(
            (view["port"], view["flags"]) == (primary.port, "master")
            and view["num-slaves"] >= len(replicas)
            and view["num-other-sentinels"] >= len(self.sentinels) - 1
            for view in self._views()
        )

    def _views(self):
        return [each.client.sentinel_masters()[self.NAME] for each in self.sentinels if each.is_up]

    def _node(self, name, config=""):
        config += 'save ""\nrepl-diskless-sync-delay 0\n'
        config += f"masterauth {self._password}\n" if self._password else ""
        node = Node(self._folder / name, *DURABLE, config=config, password=self._password)
        return self._stack.enter_context(node)

    def _sentinel(self, name):
        lines = [
            f"monitor {self.NAME} 127.0.0.1 {self._first.port} {self._counts[1] // 2 + 1}",
            f"down-after-milliseconds {self.NAME} {self._down_after}",
            f"failover-timeout {self.NAME} 3000",
            *([f"auth-pass {self.NAME} {self._password}"] if self._password else []),
        ]
        config = "".join(f"sentinel {each}\n" for each in lines)
        node = Node(self._folder / name, "--sentinel", config=config, password=self._sentinel_password)
        self._stack.enter_context(node).client.execute_command("SENTINEL", "DEBUG", *self._PERIODS.split())
        return node
