"""The processes of one run: a model, a Redis, and the runners. All are on loopback."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from secrets import token_hex
from typing import Any

from benchmarks.race.runner import Conversation, Figures
from benchmarks.race.workload import Workload
from tests.fakes.redis_server import RedisServer

AT_ONCE = 64
_ROOT = Path(__file__).parents[2]


def plain_environment() -> dict[str, str]:
    """With no setting, key or proxy of the developer's, and the peers' telemetry off."""
    kept = {
        name: each for name, each in os.environ.items() if name in ("PATH", "HOME") or name.startswith("HF_")
    }
    return kept | {"PYTHONPATH": str(_ROOT), "DO_NOT_TRACK": "1", "NEMO_GUARDRAILS_NO_USAGE_STATS": "1"}


class Process:
    """One that runs `runner.obey`."""

    def __init__(self, command: list[str], env: dict[str, str], log: Path) -> None:
        started, self._log = time.perf_counter(), log
        with log.open("w") as errors:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                command, env=env, cwd=log.parent, stdin=pipe, stdout=pipe, stderr=errors, text=True
            )
        self._figures()
        self.start_up = time.perf_counter() - started

    def __call__(self, command: str, **arguments: Any) -> Figures:
        print(json.dumps([command, arguments]), file=self._process.stdin, flush=True)
        return self._figures()

    def close(self) -> None:
        with self._process:
            self._process.kill()

    def _figures(self) -> Figures:
        assert self._process.stdout
        if not (line := self._process.stdout.readline()):
            sys.exit(f"{self._log.stem} failed:\n{self._log.read_text()[-3000:]}")
        return json.loads(line)


class Track:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._redis = stack.enter_context(RedisServer(durable=True))
        self.folder = self._redis.folder
        self._env = plain_environment()
        self._model = self.start("model", sys.executable, "model")
        self._env |= {"OPENAI_BASE_URL": self._model("address")["url"], "OPENAI_API_KEY": "none"}

    def start(self, name: str, python: str, module: str, *arguments: str, **env: str) -> Process:
        command = [python, "-m", f"benchmarks.race.{module}", *arguments]
        process = Process(command, self._env | env, self.folder / f"{name}.log")
        self._stack.callback(process.close)
        return process

    def owed(self, name: str, workload: Workload, **env: str) -> Process:
        """With an empty store of its own, and the default of every setting that it can do without."""
        (data := self.folder / name).mkdir()
        for stem, rows in (
            {"records": workload.records, "accounts": workload.accounts} | workload.lookups
        ).items():
            (data / f"{stem}.json").write_text(json.dumps(rows))
        env |= {"OWED_REDIS_URL": self._redis.url, "OWED_REDIS_PREFIX": name, "OWED_LINK_SECRET": token_hex()}
        return self.start(name, sys.executable, "owed", workload.book.name, str(data), OWED_MODEL="m", **env)

    def talk(
        self,
        runner: Process,
        conversations: list[Conversation],
        delay: float = 0,
        at_once: int = AT_ONCE,
        **more: Any,
    ) -> Figures:
        """The runner's figures, with the calls that the model counted."""
        self._model("expect", conversations=conversations, delay=delay)
        figures = runner("talk", conversations=conversations, at_once=at_once, ramp=delay, **more)
        return figures | self._model("calls")


@contextmanager
def open_track() -> Iterator[Track]:
    with ExitStack() as stack:
        yield Track(stack)
